//! Reads the `[[rule]]` tables of a scene's files.

use std::collections::HashMap;
use std::sync::Arc;

use onigokko_document::{Fault, Table, Value, suggest};

use super::action::ActionReader;
use super::event_sources::EventSources;
use super::feedback;
use super::rule::{Clause, LONGEST_NAME, Rule, Rules};
use crate::condition::{Condition, Objection, Pattern, Selector, When};
use crate::hash::hash;
use crate::prefab::scopes;
use crate::read_tick;
use crate::registry::Shared;
use crate::scene::{Linker, Part, refuse_a_late_include};

/// Each is looked at in every tick.
const MOST_RULES: usize = 10_000;

/// Where a rule is written, and the other rules that it names.
struct Written<'a> {
    place: Fault,
    scope: &'a str,
    waits_for: Vec<(String, Fault)>,
}

pub(super) fn read(
    linker: &mut Linker<'_, '_, '_>,
    own: &mut Table<'_>,
) -> Result<Option<(Shared, u64)>, Fault> {
    let (mut rules, mut written) = (Rules::default(), Vec::new());
    for part in linker.parts {
        part.read(own, |table| {
            for (number, value) in (1..).zip(table.get("rule").into_iter().flat_map(Value::items)) {
                if rules.all.len() == MOST_RULES {
                    return Err(value
                        .fault("too many rules")
                        .help(format!("a scene has at most {MOST_RULES}")));
                }
                let (rule, waits_for) =
                    value.table(|table| read_rule(table, number, part, linker, &mut rules))?;
                rules.all.push(rule);
                written.push(Written {
                    place: value.fault("").in_file(part.source.as_ref()),
                    scope: &part.scope,
                    waits_for,
                });
            }
            Ok(())
        })?;
    }
    link_names(&mut rules.all, &written)?;
    if linker.is_strict {
        refuse_impossible_events(&rules, &written, linker)?;
    }
    for (index, rule) in rules.all.iter().enumerate() {
        for events in rule.when.iter().flat_map(|clause| &clause.condition.events) {
            rules.listeners.insert(&events.filter, index);
        }
    }
    feedback::refuse(&rules.all, linker.prefabs)
        .map_err(|(rule, message, help)| written[rule].place.saying(message).help(help))?;
    let digest = hash(&rules);
    Ok((!rules.all.is_empty()).then(|| (Arc::new(rules) as Shared, digest)))
}

fn read_rule(
    table: &mut Table<'_>,
    number: usize,
    part: &Part,
    linker: &mut Linker<'_, '_, '_>,
    rules: &mut Rules,
) -> Result<(Rule, Vec<(String, Fault)>), Fault> {
    refuse_a_late_include(table)?;
    let own_name =
        table.optional("name", Value::text)?.map_or(format!("rule {number}"), str::to_owned);
    let name = format!("{}{own_name}", part.scope);
    if name.len() > LONGEST_NAME {
        return Err(table
            .fault("this rule's name is too long")
            .help(format!("keep it to {LONGEST_NAME} bytes, with those of its includes")));
    }
    let awaited =
        |it: Value<'_>| Ok((it.text()?.to_owned(), it.fault("").in_file(part.source.as_ref())));
    let waits_for: Vec<_> = table
        .get("waits_for")
        .into_iter()
        .flat_map(Value::items)
        .map(awaited)
        .collect::<Result<_, _>>()?;
    // So that it is not taken for a mistyped `when`.
    table.get("then");
    let written =
        if waits_for.is_empty() { Some(table.require("when")?) } else { table.get("when") };
    let clauses = written.into_iter().flat_map(Value::items);
    let when: Vec<_> = clauses
        .map(|it| it.table(|table| read_clause(table, part, linker)))
        .collect::<Result<_, _>>()?;
    if let Some(empty) = written.filter(|_| when.is_empty()) {
        return Err(empty
            .fault("this `when` checks nothing")
            .help("write `{ after = 0 }` for a rule that fires at the start"));
    }
    let earliest = when.iter().map(Clause::delay).max().unwrap_or(0);
    let is_too_late = when.iter().any(|clause| clause.deadline() < earliest);
    if let Some(value) = written.filter(|_| is_too_late && linker.is_strict) {
        return Err(value
            .fault("the times of this `when` never overlap, so it can never hold")
            .help("lower `after`, or make `at` or `between` later"));
    }
    let repeats = table.optional("repeat", Value::flag)?.unwrap_or(false);
    // One that does nothing can still be waited for, if it has a name.
    let actions =
        if table.peek("name").is_some() { table.get("then") } else { Some(table.require("then")?) };
    let mut reader = ActionReader { part, linker, rules, when: &when, actions: Vec::new() };
    actions
        .into_iter()
        .flat_map(Value::items)
        .try_for_each(|it| it.table(|table| reader.read(table)))?;
    let then = reader.actions;
    let is_named = table.peek("name").is_some();
    Ok((
        Rule { name, is_named, when, waits_for: Vec::new(), awaited_by: Vec::new(), repeats, then },
        waits_for,
    ))
}

fn read_clause(
    table: &mut Table<'_>,
    part: &Part,
    linker: &Linker<'_, '_, '_>,
) -> Result<Clause, Fault> {
    if let Some(time) = table.peek("time") {
        return Err(time.fault("unknown key `time`").help("write `after`, in seconds"));
    }
    let (after, when) = (table.optional("after", read_tick)?, When::read(table)?);
    let mut condition = Condition::read(table, linker.registry)?;
    part.frame.into_iter().for_each(|frame| condition.move_into(frame));
    let fault_at = |key, message| {
        table.peek(key).map_or_else(|| table.fault(&message), |it: Value<'_>| it.fault(&message))
    };
    for (key, selector) in condition.selectors() {
        *selector = Selector::new(&selector.word, &linker.names, &part.scope);
        if selector.prefabs().is_empty() {
            return Err(fault_at(key, format!("no entity is called `{}`", selector.word))
                .help(selector.help(linker.prefabs)));
        }
    }
    let why_never =
        || condition.why_never(linker.prefabs, linker.registry).filter(|_| linker.is_strict);
    let objection = match condition.objection(linker.prefabs, linker.registry).or_else(why_never) {
        Some(objection) => objection,
        None if condition.has_an_idle_entity() => Objection::new(
            "entity",
            "`entity` does nothing here",
            "add a check of it, such as `event` or `inside`",
        ),
        None if when == When::Throughout(None) => Objection::new(
            "throughout",
            "a rule cannot wait for the end of the run",
            "give a span, such as [0, 3]",
        ),
        // A mistyped key is a better thing to report, and that comes once this has returned.
        None if condition.is_empty()
            && after.is_none()
            && when == When::End
            && table.refuse_empty().is_err() =>
        {
            Objection::new(
                "",
                "this `when` checks nothing",
                "write `{ after = 0 }` for a rule that fires at the start",
            )
        }
        None => return Ok(Clause { after: after.unwrap_or(0), when, condition }),
    };
    Err(fault_at(objection.key, objection.cause).help(objection.help))
}

/// Refuses a rule that counts an event which nothing in its scene reports.
fn refuse_impossible_events(
    rules: &Rules,
    written: &[Written<'_>],
    linker: &mut Linker<'_, '_, '_>,
) -> Result<(), Fault> {
    let sources = EventSources::new(linker.prefabs, rules, &linker.sounds.names);
    for (rule, Written { place, .. }) in rules.all.iter().zip(written) {
        for events in rule.when.iter().flat_map(|clause| &clause.condition.events) {
            if let Some(objection) = sources.why_never(&events.filter, linker.prefabs) {
                return Err(place.saying(objection.cause).help(objection.help));
            }
            if !events.count.hold(0.0) {
                let name = events.filter.name;
                linker.awaited_events.entry(name).or_insert_with(|| {
                    let cause = format!("nothing in this scene can report a `{name}` event");
                    place.saying(cause).help("add what it is an event of, or remove this rule")
                });
            }
        }
    }
    Ok(())
}

fn link_names(rules: &mut [Rule], written: &[Written<'_>]) -> Result<(), Fault> {
    let mut named = HashMap::<String, Vec<usize>>::new();
    rules
        .iter()
        .enumerate()
        .for_each(|(index, it)| named.entry(it.name.clone()).or_default().push(index));
    for (index, Written { place, scope, waits_for }) in written.iter().enumerate() {
        let find = |word: &str, place: &Fault| {
            let mut names = scopes(scope).map(|scope| format!("{scope}{word}"));
            names.find(|it| named.contains_key(it)).ok_or_else(|| {
                let mut names =
                    Vec::from_iter(named.keys().map(|it| it.strip_prefix(scope).unwrap_or(it)));
                names.sort_unstable();
                place.saying(format!("no rule is named `{word}`")).help(suggest(word, &names))
            })
        };
        for (number, (word, place)) in waits_for.iter().enumerate() {
            let others = &named[&find(word, place)?];
            others.iter().for_each(|&other| rules[other].awaited_by.push([index, number]));
            rules[index].waits_for.push(others.clone());
        }
        let filters = rules[index]
            .when
            .iter_mut()
            .flat_map(|it| &mut it.condition.events)
            .map(|it| &mut it.filter);
        for (_, wanted) in filters.filter(|it| it.name == "fired").flat_map(|it| &mut it.fields) {
            if let Pattern::Text(word) = wanted {
                *word = find(word, place)?;
            }
        }
    }
    Ok(())
}
