//! Finds rules that wait for each other, and rules that would fire each other without end.

use std::collections::HashMap;

use super::rule::{Action, Clause, Rule};
use crate::PrefabId;
use crate::condition::{Bounds, Check, Pattern, Selector};
use crate::prefab::Prefab;
use crate::zone::{self, Zone};

/// A rule's index, what is wrong, and help.
type Refusal = (usize, String, &'static str);

pub(super) fn refuse(rules: &[Rule], prefabs: &[Prefab]) -> Result<(), Refusal> {
    let names = |circle: &[usize], joint| {
        Vec::from_iter(circle.iter().chain(&circle[..1]).map(|&it| format!("`{}`", rules[it].name)))
            .join(joint)
    };
    let must_wait = |index: usize| {
        rules[index].waits_for.iter().filter(|it| it.len() == 1).map(|it| it[0]).collect()
    };
    if let Some(circle) = circle(rules.len(), must_wait) {
        let message = format!("this rule can never fire: {}", names(&circle, " waits for "));
        return Err((circle[0], message, "remove one of them from `waits_for`"));
    }

    let graph = FiringGraph::new(rules, prefabs);
    circle(rules.len(), |giver| graph.fired_by(giver)).map_or(Ok(()), |circle| {
        let message = format!("these rules would go on without end: {}", names(&circle, " fires "));
        Err((circle[0], message, "remove `repeat` from one of them, or give its `when` an `after`"))
    })
}

/// What an action changes and a condition watches. Only rules that share a topic are compared, so that
/// thousands of rules are not each tried against all the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic<'a> {
    /// Every event of this type.
    Event(&'static str),
    /// The firing of the rules of this name.
    Rule(&'a str),
    /// The entities of a prefab.
    Prefab(PrefabId),
    Score,
}

/// Which rules can fire which others at once, among those that repeat with no delay.
struct FiringGraph<'a> {
    rules: &'a [Rule],
    prefabs: &'a [Prefab],
    /// The rules that each topic might fire.
    takers: HashMap<Topic<'a>, Vec<usize>>,
    /// For each rule, the checks that some action can undo.
    undoable_checks: Vec<Vec<(&'a Clause, &'a Check)>>,
}

fn is_eager(rule: &Rule) -> bool {
    rule.repeats && !rule.has_a_delay()
}

impl<'a> FiringGraph<'a> {
    fn new(rules: &'a [Rule], prefabs: &'a [Prefab]) -> Self {
        let actions = actions_by_topic(rules);
        let mut takers = HashMap::<_, Vec<_>>::new();
        let mut undoable_checks = vec![Vec::new(); rules.len()];
        for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| is_eager(rule)) {
            let mut topics = Vec::new();
            for clause in &rule.when {
                if clause.is_a_trigger() {
                    topics.extend(event_topics(clause, prefabs));
                }
                for check in &clause.condition.checks {
                    let watched = check_topics(clause, check);
                    let mut related =
                        watched.iter().filter_map(|topic| actions.get(topic)).flatten();
                    if related.any(|action| effect(action, clause, check, prefabs) == Some(false)) {
                        undoable_checks[index].push((clause, check));
                        topics.extend(watched);
                    }
                }
            }
            for topic in topics {
                takers.entry(topic).or_default().push(index);
            }
        }
        Self { rules, prefabs, takers, undoable_checks }
    }

    /// The rules that the rule at `giver` can fire, in ascending order.
    fn fired_by(&self, giver: usize) -> Vec<usize> {
        let rule = &self.rules[giver];
        if !is_eager(rule) {
            return Vec::new();
        }
        let own_topics = [Topic::Event("fired"), Topic::Rule(&rule.name)];
        let topics = rule.then.iter().flat_map(action_topics).chain(own_topics);
        let watchers = topics.filter_map(|topic| self.takers.get(&topic)).flatten().copied();
        let waiters = rule.awaited_by.iter().map(|&[waiter, _]| waiter);
        let mut takers = Vec::from_iter(watchers.chain(waiters));
        takers.sort_unstable();
        takers.dedup();
        takers.retain(|&taker| is_eager(&self.rules[taker]) && self.fires(giver, taker));
        takers
    }

    fn fires(&self, from: usize, to: usize) -> bool {
        let giver = &self.rules[from];
        let taker = &self.rules[to];
        if taker.has_a_trigger() {
            let mut triggers = taker.when.iter().filter(|clause| clause.is_a_trigger());
            return triggers.any(|clause| reports(giver, clause, self.prefabs));
        }
        if !taker.waits_for.is_empty() {
            return taker.waits_for.iter().any(|awaited| awaited.contains(&from));
        }
        // It fires again only if what it asks for is undone by another, between its firings.
        let brings_about = |&(clause, check): &(&Clause, &Check)| {
            giver
                .then
                .iter()
                .any(|action| effect(action, clause, check, self.prefabs) == Some(true))
        };
        from != to && self.undoable_checks[to].iter().any(brings_about)
    }
}

/// The actions of the eager rules. One gain and one loss of points stand for all the others.
fn actions_by_topic(rules: &[Rule]) -> HashMap<Topic<'_>, Vec<&Action>> {
    let mut by_topic = HashMap::<_, Vec<&Action>>::new();
    let mut has_seen_a_gain_or_loss = [false; 2];
    for action in rules.iter().filter(|rule| is_eager(rule)).flat_map(|rule| &rule.then) {
        if let &Action::Score(points) = action
            && std::mem::replace(&mut has_seen_a_gain_or_loss[usize::from(points > 0)], true)
        {
            continue;
        }
        for topic in action_topics(action) {
            by_topic.entry(topic).or_default().push(action);
        }
    }
    by_topic
}

fn prefab_topics<'a>(selector: &Selector) -> impl Iterator<Item = Topic<'a>> {
    selector.prefabs().iter().copied().map(Topic::Prefab)
}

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

fn check_topics<'a>(clause: &Clause, check: &Check) -> Vec<Topic<'a>> {
    match check {
        Check::Game("score", _) => vec![Topic::Score],
        Check::Count(_) | Check::Inside(_) | Check::Component(..) => {
            clause.condition.entity.iter().flat_map(prefab_topics).collect()
        }
        _ => Vec::new(),
    }
}

fn event_topics<'a>(clause: &'a Clause, prefabs: &[Prefab]) -> Vec<Topic<'a>> {
    let Some(filter) = clause.condition.events.as_ref().map(|events| &events.filter) else {
        return Vec::new();
    };
    if let ("fired", [(_, Pattern::Text(name))]) = (filter.name, &filter.fields[..]) {
        return vec![Topic::Rule(name)];
    }
    // A zone is not what a rule spawns, so it narrows nothing down.
    let is_a_zone = |id: &PrefabId| prefabs[id.0].has::<Zone>();
    let mut parties = filter.parties.iter().map(|(_, selector)| selector);
    match parties.find(|selector| !selector.prefabs().iter().any(is_a_zone)) {
        Some(selector) => prefab_topics(selector).collect(),
        None => vec![Topic::Event(filter.name)],
    }
}

/// Whether what `giver` does is an event that `clause` counts.
fn reports(giver: &Rule, clause: &Clause, prefabs: &[Prefab]) -> bool {
    let Some(filter) = clause.condition.events.as_ref().map(|it| &it.filter) else { return false };
    let is_of = |prefab: PrefabId| filter.parties.iter().all(|(_, it)| it.has(prefab));
    let lands_in_its_zone = |prefab: PrefabId, pose| {
        let own = &prefabs[prefab.0];
        let holds = |zone: &Prefab| zone.has::<Zone>() && zone::would_hold(zone, own, pose);
        let is_named =
            |zone: PrefabId| filter.parties.iter().all(|(_, it)| it.has(zone) || it.has(prefab));
        match filter.parties.iter().find(|(_, selector)| !selector.has(prefab)) {
            Some((_, zones)) => {
                zones.prefabs().iter().any(|&id| is_named(id) && holds(&prefabs[id.0]))
            }
            None => prefabs.iter().any(holds),
        }
    };
    let is_its_name =
        |(_, it): &(_, Pattern)| matches!(it, Pattern::Text(name) if *name == giver.name);
    let is_these = |points| {
        filter
            .fields
            .iter()
            .all(|(_, it)| matches!(it, Pattern::Number(it) if it.hold(points as f32)))
    };
    filter.name == "fired" && filter.fields.iter().all(is_its_name)
        || giver.then.iter().any(|action| match (filter.name, action) {
            ("scored", &Action::Score(points)) => is_these(points),
            ("sounded", Action::Sound { loops: false, .. }) => filter.parties.is_empty(),
            ("removed", Action::Remove(target)) => {
                target.selector.prefabs().iter().any(|&it| is_of(it))
            }
            ("spawned", &Action::Spawn { prefab, .. }) => is_of(prefab),
            ("entered", &Action::Spawn { prefab, at: None, pose, .. }) => {
                let own = &prefabs[prefab.0];
                zone::can_enter(own)
                    && own.spread.is_none()
                    && lands_in_its_zone(prefab, pose.unwrap_or(own.pose))
            }
            _ => false,
        })
}

/// Whether `action` moves the world toward `check` holding, or away from that.
fn effect(action: &Action, clause: &Clause, check: &Check, prefabs: &[Prefab]) -> Option<bool> {
    let entity = clause.condition.entity.as_ref();
    let is_its = |prefab| entity.is_some_and(|it| it.has(prefab));
    let shares = |other: &Selector| other.prefabs().iter().any(|&it| is_its(it));
    let toward = |bounds: &Bounds, rises: bool| {
        if rises { bounds.min > 0.0 } else { bounds.max.is_finite() }
    };
    let flag = |wanted: &Pattern, field: &str, set: bool| match wanted {
        Pattern::Fields(fields) => {
            fields.iter().find(|it| it.0 == field).map(|it| it.1 == Pattern::Flag(set))
        }
        _ => None,
    };
    match (action, check) {
        (&Action::Spawn { prefab, .. }, Check::Count(bounds)) if is_its(prefab) => {
            Some(toward(bounds, true))
        }
        (Action::Remove(target), Check::Count(bounds)) if shares(&target.selector) => {
            Some(toward(bounds, false) && bounds.hold(0.0))
        }
        (&Action::Spawn { prefab, at: None, pose, .. }, Check::Inside(zones)) if is_its(prefab) => {
            let own = &prefabs[prefab.0];
            Some(
                zones
                    .prefabs()
                    .iter()
                    .any(|it| zone::would_hold(&prefabs[it.0], own, pose.unwrap_or(own.pose))),
            )
        }
        (Action::Remove(target), Check::Inside(_)) if shares(&target.selector) => Some(false),
        (&Action::Score(points), Check::Game("score", Pattern::Number(bounds))) => {
            Some(toward(bounds, points > 0))
        }
        (&Action::Lock(ref target, set), Check::Component(_, wanted))
            if shares(&target.selector) =>
        {
            flag(wanted, "locked", set)
        }
        (&Action::Run(ref target, set), Check::Component(_, wanted))
            if shares(&target.selector) =>
        {
            flag(wanted, "running", set)
        }
        _ => None,
    }
}

/// Some circle in a directed graph, from its lowest node.
fn circle(nodes: usize, next: impl Fn(usize) -> Vec<usize>) -> Option<Vec<usize>> {
    let (mut is_seen, mut is_open) = (vec![false; nodes], vec![false; nodes]);
    for root in 0..nodes {
        let mut path: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut entering = Some(root);
        loop {
            match entering {
                Some(node) if is_open[node] => {
                    let mut circle =
                        Vec::from_iter(path.iter().map(|it| it.0).skip_while(|&it| it != node));
                    let lowest = (0..circle.len()).min_by_key(|&it| circle[it])?;
                    circle.rotate_left(lowest);
                    return Some(circle);
                }
                Some(node) if !std::mem::replace(&mut is_seen[node], true) => {
                    is_open[node] = true;
                    path.push((node, next(node)));
                }
                _ => {}
            }
            let Some((node, others)) = path.last_mut() else { break };
            entering = others.pop();
            if entering.is_none() {
                is_open[*node] = false;
                path.pop();
            }
        }
    }
    None
}
