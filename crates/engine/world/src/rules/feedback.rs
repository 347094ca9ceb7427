//! Finds cycles among rules: rules that wait for each other, and rules that would fire each other
//! endlessly within one tick.

use std::collections::HashMap;

use super::condition::{Bounds, Check, EventFilter, Pattern, Selector};
use super::rule::{Action, Clause, Rule};
use super::zone::{self, Zone};
use crate::scene::Prefab;
use crate::{Pose, PrefabId};

/// Why a set of rules is refused.
pub(super) struct Refusal {
    /// The index of the rule to point at.
    pub rule: usize,
    pub message: String,
    pub help: &'static str,
}

/// Fails if the rules form either of two types of cycle: a deadlock, in which they wait for each
/// other through `waits_for`, or an endless loop, in which they fire each other within one tick.
pub(super) fn refuse_cycles(rules: &[Rule], prefabs: &[Prefab]) -> Result<(), Refusal> {
    // Joins the names of a cycle's rules and repeats the first, as in "`a` fires `b` fires `a`".
    let describe = |cycle: &[usize], separator| {
        let closed_cycle = cycle.iter().chain(&cycle[..1]);
        Vec::from_iter(closed_cycle.map(|&index| format!("`{}`", rules[index].name)))
            .join(separator)
    };

    // A `waits_for` name that several rules share is ignored. Any one of those rules satisfies it,
    // so a cycle through just one of them need not be a deadlock.
    let must_wait_for = |index: usize| {
        let unique = rules[index].waits_for.iter().filter(|awaited| awaited.len() == 1);
        unique.map(|awaited| awaited[0]).collect()
    };
    if let Some(cycle) = find_cycle(rules.len(), must_wait_for) {
        return Err(Refusal {
            rule: cycle[0],
            message: format!("this rule can never fire: {}", describe(&cycle, " waits for ")),
            help: "remove one of them from `waits_for`",
        });
    }

    let graph = FiringGraph::new(rules, prefabs);
    if let Some(cycle) = find_cycle(rules.len(), |source| graph.fired_by(source)) {
        return Err(Refusal {
            rule: cycle[0],
            message: format!(
                "these rules would go on without end: {}",
                describe(&cycle, " fires ")
            ),
            help: "remove `repeat` from one of them, or give its `when` an `after`",
        });
    }
    Ok(())
}

/// Something that actions change and conditions watch. Only rules that share a topic are compared,
/// which avoids testing every pair among thousands of rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic<'a> {
    /// Every event of this type.
    Event(&'static str),
    /// The firing of the rules with this name.
    Rule(&'a str),
    /// The entities of a prefab.
    Prefab(PrefabId),
    Score,
}

/// Which [eager](is_eager) rules can fire which others in the same tick.
struct FiringGraph<'a> {
    rules: &'a [Rule],
    prefabs: &'a [Prefab],
    /// For each topic, the rules that a change to it might fire.
    watchers: HashMap<Topic<'a>, Vec<usize>>,
    /// For each rule, the checks that some action can make false again.
    undoable_checks: Vec<Vec<(&'a Clause, &'a Check)>>,
}

/// Whether a rule repeats with no delay, so that it can fire any number of times in one tick.
fn is_eager(rule: &Rule) -> bool {
    rule.repeats && !rule.has_delay()
}

impl<'a> FiringGraph<'a> {
    /// Builds the graph for the *eager* rules: those that repeat with no delay. Only they can keep
    /// firing each other within one tick.
    ///
    /// Each eager rule is listed under the topics that could fire it again. Those are the events
    /// that trigger it, and the subjects of any of its checks that an action can make false.
    fn new(rules: &'a [Rule], prefabs: &'a [Prefab]) -> Self {
        let actions = actions_by_topic(rules);
        let mut watchers = HashMap::<_, Vec<_>>::new();
        let mut undoable_checks = vec![Vec::new(); rules.len()];
        for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| is_eager(rule)) {
            let mut topics = Vec::new();
            for clause in &rule.when {
                if clause.is_trigger() {
                    topics.extend(event_topics(clause, prefabs));
                }
                for check in &clause.condition.checks {
                    let watched = check_topics(clause, check);
                    let mut related =
                        watched.iter().filter_map(|topic| actions.get(topic)).flatten();
                    let can_be_undone = related.any(|action| {
                        effect(action, clause, check, prefabs) == Some(Effect::Undoes)
                    });
                    // A check that stays true once it holds cannot fire its rule a second time.
                    if can_be_undone {
                        undoable_checks[index].push((clause, check));
                        topics.extend(watched);
                    }
                }
            }
            for topic in topics {
                watchers.entry(topic).or_default().push(index);
            }
        }
        Self { rules, prefabs, watchers, undoable_checks }
    }

    /// The indices of the rules that the rule at `source` can fire in the same tick, in ascending
    /// order. Only *eager* rules count on either side, which are those that repeat with no delay.
    fn fired_by(&self, source: usize) -> Vec<usize> {
        let rule = &self.rules[source];
        if !is_eager(rule) {
            return Vec::new();
        }

        // The candidates are the rules that watch something which this rule changes, including its
        // own `fired` event, and the rules that wait for it. `fires` then tests each exactly.
        let own_topics = [Topic::Event("fired"), Topic::Rule(&rule.name)];
        let topics = rule.then.iter().flat_map(action_topics).chain(own_topics);
        let watchers = topics.filter_map(|topic| self.watchers.get(&topic)).flatten().copied();
        let waiters = rule.awaited_by.iter().map(|&[waiter, _]| waiter);

        let mut targets = Vec::from_iter(watchers.chain(waiters));
        targets.sort_unstable();
        targets.dedup();
        targets.retain(|&target| is_eager(&self.rules[target]) && self.fires(source, target));
        targets
    }

    /// Whether firing the rule at index `from` can make the rule at index `to` fire. That can
    /// happen in one of three ways, depending on what the second rule waits for.
    fn fires(&self, from: usize, to: usize) -> bool {
        let source = &self.rules[from];
        let target = &self.rules[to];
        // A rule that is triggered by an event fires if `source` can send that event.
        if target.has_trigger() {
            let mut triggers = target.when.iter().filter(|clause| clause.is_trigger());
            return triggers.any(|clause| causes_event(source, clause, self.prefabs));
        }
        // A rule with `waits_for` fires if `source` is one of the rules that it waits for.
        if !target.waits_for.is_empty() {
            return target.waits_for.iter().any(|awaited| awaited.contains(&from));
        }

        // Any other rule fires again only when its condition turns false and then true. So `source`
        // must be able to satisfy one of the checks that some action can make false.
        let brings_about = |&(clause, check): &(&Clause, &Check)| {
            source.then.iter().any(|action| {
                effect(action, clause, check, self.prefabs) == Some(Effect::Satisfies)
            })
        };
        from != to && self.undoable_checks[to].iter().any(brings_about)
    }
}

/// Groups the actions of the [eager](is_eager) rules by the topics that they can change.
///
/// To keep the lists short, only one `score` action that adds points is kept, and one that does
/// not. Only the sign of the points matters to [`effect`].
fn actions_by_topic(rules: &[Rule]) -> HashMap<Topic<'_>, Vec<&Action>> {
    let mut by_topic = HashMap::<_, Vec<&Action>>::new();
    let mut has_gain = false;
    let mut has_loss = false;
    for action in rules.iter().filter(|rule| is_eager(rule)).flat_map(|rule| &rule.then) {
        if let &Action::Score(points) = action {
            let has_seen_sign = if points > 0 { &mut has_gain } else { &mut has_loss };
            if *has_seen_sign {
                continue;
            }
            *has_seen_sign = true;
        }
        for topic in action_topics(action) {
            by_topic.entry(topic).or_default().push(action);
        }
    }
    by_topic
}

/// One topic for each prefab that `selector` selects. A topic is something that actions change and
/// conditions watch.
fn prefab_topics<'a>(selector: &Selector) -> impl Iterator<Item = Topic<'a>> {
    selector.prefabs().iter().copied().map(Topic::Prefab)
}

/// The things that `action` can change and that another rule could be watching: the score, the
/// entities of a prefab, or a type of event.
fn action_topics<'a>(action: &Action) -> Vec<Topic<'a>> {
    match action {
        Action::Score(_) => vec![Topic::Score, Topic::Event("scored")],
        Action::Sound { .. } => vec![Topic::Event("sounded")],
        &Action::Spawn { prefab, .. } => {
            vec![Topic::Prefab(prefab), Topic::Event("spawned"), Topic::Event("entered")]
        }
        Action::Remove(target) => {
            prefab_topics(&target.selector).chain([Topic::Event("removed")]).collect()
        }
        Action::Lock(target, _) | Action::Run(target, _) => {
            prefab_topics(&target.selector).collect()
        }
        _ => Vec::new(),
    }
}

/// The things that `check` depends on and that an action could change: the score, or the prefabs of
/// the entity that `clause` names. The list is empty for any other check.
fn check_topics<'a>(clause: &Clause, check: &Check) -> Vec<Topic<'a>> {
    match check {
        Check::Game("score", _) => vec![Topic::Score],
        Check::Count(_) | Check::Inside(_) | Check::Component(..) => {
            clause.condition.entity.iter().flat_map(prefab_topics).collect()
        }
        _ => Vec::new(),
    }
}

/// The topics to watch, in order to notice every action that could cause an event which `clause`
/// counts.
///
/// The narrowest available topic is used: a rule's name for a `fired` event, or else the prefabs
/// that the event must involve, or else the event's type.
fn event_topics<'a>(clause: &'a Clause, prefabs: &[Prefab]) -> Vec<Topic<'a>> {
    let Some(filter) = clause.condition.events.as_ref().map(|events| &events.filter) else {
        return Vec::new();
    };
    if let ("fired", [(_, Pattern::Text(name))]) = (filter.name, &filter.fields[..]) {
        return vec![Topic::Rule(name)];
    }
    // Selectors of zones are skipped. An action causes `entered` by spawning the entity that
    // enters, and not by changing the zone.
    let is_a_zone = |id: &PrefabId| prefabs[id.0].has::<Zone>();
    let mut parties = filter.parties.iter().map(|(_, selector)| selector);
    match parties.find(|selector| !selector.prefabs().iter().any(is_a_zone)) {
        Some(selector) => prefab_topics(selector).collect(),
        None => vec![Topic::Event(filter.name)],
    }
}

/// Whether firing `rule` can send an event that `clause` counts. The event is either the rule's own
/// `fired` event, or one that its actions send.
fn causes_event(rule: &Rule, clause: &Clause, prefabs: &[Prefab]) -> bool {
    let Some(events) = &clause.condition.events else { return false };
    let filter = &events.filter;
    let is_the_rules_name =
        |pattern: &Pattern| matches!(pattern, Pattern::Text(name) if *name == rule.name);
    let counts_the_firing = filter.name == "fired"
        && filter.fields.iter().all(|(_, pattern)| is_the_rules_name(pattern));
    counts_the_firing || rule.then.iter().any(|action| action_matches(action, filter, prefabs))
}

/// Whether `action` can report an event that matches `filter`.
fn action_matches(action: &Action, filter: &EventFilter, prefabs: &[Prefab]) -> bool {
    let selects = |prefab| filter.parties.iter().all(|(_, selector)| selector.has(prefab));
    match (filter.name, action) {
        ("scored", &Action::Score(points)) => {
            let allows_the_points = |pattern: &Pattern| match pattern {
                Pattern::Number(bounds) => bounds.contains(points as f32),
                _ => false,
            };
            filter.fields.iter().all(|(_, pattern)| allows_the_points(pattern))
        }
        ("sounded", Action::Sound { loops: false, .. }) => filter.parties.is_empty(),
        ("removed", Action::Remove(target)) => {
            target.selector.prefabs().iter().any(|&prefab| selects(prefab))
        }
        ("spawned", &Action::Spawn { prefab, .. }) => selects(prefab),
        ("entered", &Action::Spawn { prefab, at: None, pose, .. }) => {
            let spawned = &prefabs[prefab.0];
            // Only a spawn at a known place counts, since no other is certain to be in the zone.
            zone::can_enter(spawned)
                && spawned.spread.is_none()
                && lands_in_zone(prefab, pose.unwrap_or(spawned.pose), filter, prefabs)
        }
        _ => false,
    }
}

/// Whether spawning the prefab `spawned` at `pose` would send an `entered` event that matches
/// `filter`, because the new entity starts inside a zone.
fn lands_in_zone(spawned: PrefabId, pose: Pose, filter: &EventFilter, prefabs: &[Prefab]) -> bool {
    let contains_it =
        |zone: &Prefab| zone.has::<Zone>() && zone::would_contain(zone, &prefabs[spawned.0], pose);
    // The event has two entities, so each selector must select the zone or the spawned entity.
    let matches_filter = |zone: PrefabId| {
        filter.parties.iter().all(|(_, selector)| selector.has(zone) || selector.has(spawned))
    };

    // A selector that does not select the spawned entity must be the one for the zone. If there is
    // no such selector, any zone of the scene will do.
    match filter.parties.iter().find(|(_, selector)| !selector.has(spawned)) {
        Some((_, zones)) => zones
            .prefabs()
            .iter()
            .any(|&zone| matches_filter(zone) && contains_it(&prefabs[zone.0])),
        None => prefabs.iter().any(contains_it),
    }
}

/// Which way an action moves the world, relative to a check.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    /// Towards the check holding.
    Satisfies,
    /// Away from the check holding.
    Undoes,
}

/// Whether `action` moves the world towards `check` holding, or away from it. For example, spawning
/// an entity helps to satisfy `count = { min = 3 }`, and removing one undoes it.
///
/// `clause` is the clause that has the check. Returns `None` if the action cannot affect the check.
fn effect(action: &Action, clause: &Clause, check: &Check, prefabs: &[Prefab]) -> Option<Effect> {
    let entity = clause.condition.entity.as_ref();
    let is_checked = |prefab| entity.is_some_and(|selector| selector.has(prefab));
    let any_is_checked = |target: &Selector| target.prefabs().iter().any(|&id| is_checked(id));
    // A range with a positive minimum is approached by adding, and one with a maximum by taking
    // away.
    let wants_more = |bounds: &Bounds| bounds.min > 0.0;
    let wants_less = |bounds: &Bounds| bounds.max.is_finite();

    let satisfies = match (action, check) {
        (&Action::Spawn { prefab, .. }, Check::Count(bounds)) if is_checked(prefab) => {
            wants_more(bounds)
        }
        (Action::Remove(target), Check::Count(bounds)) if any_is_checked(&target.selector) => {
            wants_less(bounds) && bounds.contains(0.0)
        }
        (&Action::Spawn { prefab, at: None, pose, .. }, Check::Inside(zones))
            if is_checked(prefab) =>
        {
            let spawned = &prefabs[prefab.0];
            let pose = pose.unwrap_or(spawned.pose);
            zones.prefabs().iter().any(|zone| zone::would_contain(&prefabs[zone.0], spawned, pose))
        }
        (Action::Remove(target), Check::Inside(_)) if any_is_checked(&target.selector) => false,
        (&Action::Score(points), Check::Game("score", Pattern::Number(bounds))) => {
            if points > 0 {
                wants_more(bounds)
            } else {
                wants_less(bounds)
            }
        }
        (Action::Lock(target, locks), Check::Component(_, pattern))
            if any_is_checked(&target.selector) =>
        {
            wants_flag(pattern, "locked", *locks)?
        }
        (Action::Run(target, runs), Check::Component(_, pattern))
            if any_is_checked(&target.selector) =>
        {
            wants_flag(pattern, "running", *runs)?
        }
        _ => return None,
    };
    Some(if satisfies { Effect::Satisfies } else { Effect::Undoes })
}

/// Whether `pattern` requires `field` to be `value`. `None` if it does not mention the field.
fn wants_flag(pattern: &Pattern, field: &str, value: bool) -> Option<bool> {
    let Pattern::Fields(fields) = pattern else { return None };
    let (_, wanted) = fields.iter().find(|(key, _)| key == field)?;
    Some(*wanted == Pattern::Flag(value))
}

/// Finds a cycle in a directed graph whose nodes are `0..node_count`. Returns the cycle's nodes in
/// order, starting with the lowest.
///
/// This is a depth-first search with an explicit stack, `path`. An edge that leads back to a node
/// on that path closes a cycle.
fn find_cycle(node_count: usize, successors: impl Fn(usize) -> Vec<usize>) -> Option<Vec<usize>> {
    let mut is_visited = vec![false; node_count];
    let mut is_on_path = vec![false; node_count];
    for root in 0..node_count {
        // Each node from the root down, with the successors that are still to be visited.
        let mut path: Vec<(usize, Vec<usize>)> = Vec::new();
        // The node to step into next, or `None` after backing out of one.
        let mut entering = Some(root);
        loop {
            match entering {
                Some(node) if is_on_path[node] => {
                    let nodes = path.iter().map(|&(ancestor, _)| ancestor);
                    let mut cycle = Vec::from_iter(nodes.skip_while(|&ancestor| ancestor != node));
                    let lowest = (0..cycle.len()).min_by_key(|&position| cycle[position])?;
                    cycle.rotate_left(lowest);
                    return Some(cycle);
                }
                Some(node) if !is_visited[node] => {
                    is_visited[node] = true;
                    is_on_path[node] = true;
                    path.push((node, successors(node)));
                }
                _ => {}
            }

            let Some((node, unvisited)) = path.last_mut() else { break };
            entering = unvisited.pop();
            if entering.is_none() {
                is_on_path[*node] = false;
                path.pop();
            }
        }
    }
    None
}
