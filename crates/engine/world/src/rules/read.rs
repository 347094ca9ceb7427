//! Reads the `[[rule]]` tables of a scene's files.

use std::collections::HashMap;
use std::sync::Arc;

use onigokko_document::{Fault, Table, Value, suggest};

use super::action::ActionReader;
use super::condition::{Condition, ConditionError, Pattern, Selector, When};
use super::event_sources::EventSources;
use super::feedback;
use super::keys::{CLAUSE, RULE};
use super::rule::{Clause, MAX_NAME_BYTES, Rule, Rules};
use crate::base::hash::hash;
use crate::player::hands::Grab;
use crate::scene::{Linker, Prefab, SCENE, SceneFile, Section, refuse_misplaced_include, scopes};
use crate::{PrefabId, Registry};

/// Rules are limited because every one is checked in every tick.
const MAX_RULES: usize = 10_000;

/// Where a rule is written, and the names in it that can be resolved only once all rules are read.
struct RuleSource<'a> {
    /// A fault with no message that points at the rule's table.
    location: Fault,
    /// The name prefix of the rule's file.
    scope: &'a str,
    names: OtherRules,
}

/// The names of other rules that a rule refers to.
struct OtherRules {
    waits_for: Vec<AwaitedName>,
    until: Vec<AwaitedName>,
}

/// One name in a rule's `waits_for` or `until`.
struct AwaitedName {
    name: String,
    /// A fault with no message that points at the name.
    location: Fault,
}

/// Reads and validates the `[[rule]]` tables of all the scene's files. Returns the rules, as a
/// type-erased `Section` of the scene, together with their hash. Returns `None` if there are no
/// rules.
pub(super) fn read(
    linker: &mut Linker<'_, '_, '_>,
    scene_table: &mut Table<'_>,
    registry: &Registry,
) -> Result<Option<(Section, u64)>, Fault> {
    let mut rules = Rules::default();
    let mut sources = Vec::new();
    for file in linker.files {
        file.read(scene_table, |table| {
            for (number, value) in
                (1..).zip(SCENE.rule.get(table).into_iter().flat_map(Value::items))
            {
                if rules.all.len() == MAX_RULES {
                    return Err(value
                        .fault("too many rules")
                        .help(format!("a scene has at most {MAX_RULES}")));
                }
                let (rule, names) = value
                    .table(|table| read_rule(table, number, file, linker, registry, &mut rules))?;
                rules.all.push(rule);
                sources.push(RuleSource {
                    location: value.fault("").in_file(file.source.as_ref()),
                    scope: &file.scope,
                    names,
                });
            }
            Ok(())
        })?;
    }

    resolve_rule_names(&mut rules.all, &sources)?;
    mark_tools(&rules, linker.prefabs);
    if linker.is_strict {
        refuse_impossible_events(&rules, &sources, linker)?;
    }
    // Index the rules by the events that they count, so that an event is offered to few rules.
    for (index, rule) in rules.all.iter().enumerate() {
        for events in rule.when.iter().flat_map(|clause| &clause.condition.events) {
            rules.listeners.insert(&events.filter, index);
        }
    }
    feedback::refuse_cycles(&rules.all, linker.prefabs).map_err(|refusal| {
        sources[refusal.rule].location.with_message(refusal.message).help(refusal.help)
    })?;

    let digest = hash(&rules);
    Ok((!rules.all.is_empty()).then(|| (Arc::new(rules) as Section, digest)))
}

/// Reads one `[[rule]]` table. `number` is the rule's place within its file, counting from 1, and
/// names a rule that has no `name`.
///
/// The rule's `waits_for` may name rules that have not been read yet. So the names are returned
/// separately, for [`resolve_rule_names`] to link later.
fn read_rule(
    table: &mut Table<'_>,
    number: usize,
    file: &SceneFile,
    linker: &mut Linker<'_, '_, '_>,
    registry: &Registry,
    rules: &mut Rules,
) -> Result<(Rule, OtherRules), Fault> {
    refuse_misplaced_include(table)?;
    let written_name = RULE.name.read(table)?;
    let is_named = written_name.is_some();
    let name = match written_name {
        Some(name) => format!("{}{name}", file.scope),
        None => format!("{}rule {number}", file.scope),
    };
    if name.len() > MAX_NAME_BYTES {
        return Err(table
            .fault("this rule's name is too long")
            .help(format!("keep it to {MAX_NAME_BYTES} bytes, with those of its includes")));
    }

    let waits_for = read_rule_names(RULE.waits_for.get(table), file)?;
    let until = read_rule_names(RULE.until.get(table), file)?;
    let every = RULE.every.read(table)?;
    if let Some(value) = RULE.every.peek(table).filter(|_| every == Some(0)) {
        return Err(value.fault("this timer is shorter than a tick").help("use 0.011 or more"));
    }

    // Getting a key marks it as known. Without this, the error for a missing `when` would suggest
    // that `then` is a mistyping of it.
    RULE.then.get(table);
    // A rule that waits for other rules, or has a timer, needs no condition of its own.
    let needs_when = waits_for.is_empty() && every.is_none();
    let written_when =
        if needs_when { Some(RULE.when.require(table)?) } else { RULE.when.get(table) };
    let when = match written_when {
        Some(value) => read_when(value, file, linker, registry)?,
        None => Vec::new(),
    };
    let repeats = RULE.repeat.read(table)?.unwrap_or(false) && every.is_none();

    // A named rule needs no actions, since other rules can wait for it.
    let written_then =
        if is_named { RULE.then.get(table) } else { Some(RULE.then.require(table)?) };
    // A timer fires long after any event, so its actions cannot single out that event's entities.
    let triggers = if every.is_some() { &[] } else { &when[..] };
    let mut reader = ActionReader { file, linker, rules, when: triggers, actions: Vec::new() };
    for value in written_then.into_iter().flat_map(Value::items) {
        value.table(|table| reader.read(table))?;
    }
    let then = reader.actions;

    let rule = Rule {
        name,
        is_named,
        when,
        waits_for: Vec::new(),
        awaited_by: Vec::new(),
        repeats,
        every,
        stops: Vec::new(),
        then,
    };
    Ok((rule, OtherRules { waits_for, until }))
}

/// Reads the `value` of a key that holds one name of a rule, or a list of them.
fn read_rule_names(value: Option<Value<'_>>, file: &SceneFile) -> Result<Vec<AwaitedName>, Fault> {
    let read = |name: Value<'_>| {
        let location = name.fault("").in_file(file.source.as_ref());
        Ok(AwaitedName { name: name.text()?.to_owned(), location })
    };
    value.into_iter().flat_map(Value::items).map(read).collect()
}

/// Stops a mouse or a gamepad from tossing the objects whose use a rule waits for.
fn mark_tools(rules: &Rules, prefabs: &mut [Prefab]) {
    let filters =
        rules.all.iter().flat_map(Rule::conditions).flat_map(|condition| &condition.events);
    for filter in filters.map(|events| &events.filter) {
        if !matches!(filter.name, "used" | "unused") {
            continue;
        }
        for (index, prefab) in prefabs.iter_mut().enumerate() {
            let is_named = filter.parties.iter().all(|(_, selector)| selector.has(PrefabId(index)));
            if let Some(&grab) = prefab.get::<Grab>().filter(|_| is_named) {
                prefab.set(Some(grab.without_toss()));
            }
        }
    }
}

/// Reads a `when`, which is one clause or a list of clauses.
fn read_when(
    value: Value<'_>,
    file: &SceneFile,
    linker: &Linker<'_, '_, '_>,
    registry: &Registry,
) -> Result<Vec<Clause>, Fault> {
    let mut clauses = Vec::new();
    for item in value.items() {
        clauses.push(item.table(|table| read_clause(table, file, linker, registry))?);
    }
    if clauses.is_empty() {
        return Err(value
            .fault("this `when` checks nothing")
            .help("write `{ after = 0 }` for a rule that fires at the start"));
    }

    // All the clauses must be met in one tick, so none may expire before the last can start.
    let earliest = clauses.iter().map(Clause::delay).max().unwrap_or(0);
    if linker.is_strict && clauses.iter().any(|clause| clause.deadline() < earliest) {
        return Err(value
            .fault("the times of this `when` never overlap, so it can never hold")
            .help("lower `after`, or make `at` or `between` later"));
    }
    Ok(clauses)
}

/// Reads one *clause*, which is one table of a rule's `when`, and resolves the entity names in it.
/// Fails if the clause names an unknown entity, checks nothing, or can never hold.
fn read_clause(
    table: &mut Table<'_>,
    file: &SceneFile,
    linker: &Linker<'_, '_, '_>,
    registry: &Registry,
) -> Result<Clause, Fault> {
    if let Some(time) = table.peek("time") {
        return Err(time.fault("unknown key `time`").help("write `after`, in seconds"));
    }
    let after = CLAUSE.after.read(table)?;
    let when = When::read(table)?;
    let mut condition = Condition::read(table, registry)?;
    // Positions in an included file are relative to that file's pose, so move them to world space.
    if let Some(frame) = file.frame {
        condition.move_into(frame);
    }

    // Makes an error that points at `key`, or at the whole table if the table has no such key.
    let fault_at = |key, message: String| match table.peek(key) {
        Some(value) => value.fault(message),
        None => table.fault(message),
    };
    for (key, selector) in condition.selectors() {
        *selector = Selector::new(&selector.word, &linker.names, &file.scope);
        if selector.prefabs().is_empty() {
            return Err(fault_at(key, format!("no entity is called `{}`", selector.word))
                .help(linker.names.suggest(&selector.word)));
        }
    }

    // Find the first problem with the clause. If there is none, the last arm returns the clause.
    let why_never = || condition.why_never(linker.prefabs, registry).filter(|_| linker.is_strict);
    let error = match condition.validate_selectors(linker.prefabs, registry).or_else(why_never) {
        Some(error) => error,
        None if condition.has_unused_entity() => ConditionError::new(
            "entity",
            "`entity` does nothing here",
            "add a check of it, such as `event` or `inside`",
        ),
        None if when == When::Throughout(None) => ConditionError::new(
            "throughout",
            "a rule cannot wait for the end of the run",
            "give a span, such as [0, 3]",
        ),
        // A table with only unknown keys passes, so that the caller reports the mistyped key, which
        // is more helpful.
        None if condition.is_empty()
            && after.is_none()
            && when == When::End
            && table.refuse_empty().is_err() =>
        {
            ConditionError::new(
                "",
                "this `when` checks nothing",
                "write `{ after = 0 }` for a rule that fires at the start",
            )
        }
        None => return Ok(Clause { after: after.unwrap_or(0), when, condition }),
    };
    Err(fault_at(error.key, error.cause).help(error.help))
}

/// Refuses a rule that counts an event which nothing in its scene can report.
fn refuse_impossible_events(
    rules: &Rules,
    sources: &[RuleSource<'_>],
    linker: &mut Linker<'_, '_, '_>,
) -> Result<(), Fault> {
    let event_sources = EventSources::new(linker.prefabs, rules, &linker.sounds.names);
    for (rule, RuleSource { location, .. }) in rules.all.iter().zip(sources) {
        for events in rule.when.iter().flat_map(|clause| &clause.condition.events) {
            if let Some(error) = event_sources.why_never(&events.filter, linker.prefabs) {
                return Err(location.with_message(error.cause).help(error.help));
            }
            // Whether the scene can send this type of event at all is known only once it is
            // complete. Store the error now, for the loader to report if it cannot.
            if events.needs_an_event() {
                let name = events.filter.name;
                linker.awaited_events.entry(name).or_insert_with(|| {
                    let cause = format!("nothing in this scene can report a `{name}` event");
                    location
                        .with_message(cause)
                        .help("add an entity that sends this event, or wait for another; a loose body that touches something sends `contact`")
                });
            }
        }
    }
    Ok(())
}

/// Resolves the names by which rules refer to each other, in `waits_for`, `until` and `fired` events.
fn resolve_rule_names(rules: &mut [Rule], sources: &[RuleSource<'_>]) -> Result<(), Fault> {
    let mut by_name = HashMap::<String, Vec<usize>>::new();
    for (index, rule) in rules.iter().enumerate() {
        by_name.entry(rule.name.clone()).or_default().push(index);
    }

    for (index, source) in sources.iter().enumerate() {
        // Link each `waits_for` entry in both directions. Several rules may share the name.
        for (slot, awaited) in source.names.waits_for.iter().enumerate() {
            let name = full_rule_name(&awaited.name, source.scope, &by_name, &awaited.location)?;
            let awaited_rules = &by_name[&name];
            for &other in awaited_rules {
                rules[other].awaited_by.push([index, slot]);
            }
            rules[index].waits_for.push(awaited_rules.clone());
        }

        for stopper in &source.names.until {
            let name = full_rule_name(&stopper.name, source.scope, &by_name, &stopper.location)?;
            for &other in &by_name[&name] {
                rules[other].stops.push(index);
            }
        }

        // A `fired` event carries a rule's full name, with the prefix of its included file. So
        // expand the names in this rule's `fired` filters to match.
        let events = rules[index].when.iter_mut().flat_map(|clause| &mut clause.condition.events);
        for fired in events.filter(|events| events.filter.name == "fired") {
            for (_, pattern) in &mut fired.filter.fields {
                if let Pattern::Text(name) = pattern {
                    *name = full_rule_name(name, source.scope, &by_name, &source.location)?;
                }
            }
        }
    }
    Ok(())
}

/// Resolves a rule name, as it is written in a file, to the rule's full name.
///
/// `scope` is that file's name prefix. With `house/attic/`, the names tried are `house/attic/word`,
/// `house/word` and `word`. If no rule has any of them, the error points at `location`.
fn full_rule_name(
    word: &str,
    scope: &str,
    by_name: &HashMap<String, Vec<usize>>,
    location: &Fault,
) -> Result<String, Fault> {
    let mut candidates = scopes(scope).map(|scope| format!("{scope}{word}"));
    candidates.find(|name| by_name.contains_key(name)).ok_or_else(|| {
        let mut names =
            Vec::from_iter(by_name.keys().map(|name| name.strip_prefix(scope).unwrap_or(name)));
        names.sort_unstable();
        location.with_message(format!("no rule is named `{word}`")).help(suggest(word, &names))
    })
}
