//! Finds rules that wait for each other, and rules that would fire each other without end.

use super::rule::{Action, Clause, Rule};
use crate::PrefabId;
use crate::condition::{Bounds, Check, Selector, Wanted};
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

    let eager = Vec::from_iter(
        (0..rules.len()).filter(|&it| rules[it].repeats && !rules[it].has_a_delay()),
    );
    let actions = Vec::from_iter(eager.iter().flat_map(|&it| &rules[it].then));
    let feeds = |from: usize, to: usize| {
        let (giver, taker) = (&rules[from], &rules[to]);
        if taker.has_a_trigger() {
            return taker
                .when
                .iter()
                .filter(|it| it.is_a_trigger())
                .any(|it| reports(giver, it, prefabs));
        } else if !taker.waits_for.is_empty() {
            return taker.waits_for.iter().any(|it| it.contains(&from));
        }
        // It fires again only if what it asks for is undone by another, between its firings.
        from != to
            && taker.when.iter().any(|clause| {
                clause.condition.checks.iter().any(|check| {
                    let moves = |action: &Action, toward| {
                        effect(action, clause, check, prefabs) == Some(toward)
                    };
                    giver.then.iter().any(|it| moves(it, true))
                        && actions.iter().any(|it| moves(it, false))
                })
            })
    };
    let fed = |from: usize| match eager.binary_search(&from) {
        Ok(_) => eager.iter().copied().filter(|&to| feeds(from, to)).collect(),
        Err(_) => Vec::new(),
    };
    circle(rules.len(), fed).map_or(Ok(()), |circle| {
        let message = format!("these rules would go on without end: {}", names(&circle, " fires "));
        Err((circle[0], message, "remove `repeat` from one of them, or give its `when` an `after`"))
    })
}

/// Whether what `giver` does is an event that `clause` counts.
fn reports(giver: &Rule, clause: &Clause, prefabs: &[Prefab]) -> bool {
    let Some(filter) = clause.condition.events.as_ref().map(|it| &it.filter) else { return false };
    let is_of = |prefab: PrefabId| filter.parties.iter().all(|(_, it)| it.has(prefab));
    let lands_in_its_zone = |prefab: PrefabId, pose| {
        let zones = (0..).map(PrefabId).zip(prefabs).filter(|(_, it)| it.has::<Zone>());
        let mut named = zones.filter(|&(zone, _)| {
            filter.parties.iter().all(|(_, it)| it.has(zone) || it.has(prefab))
        });
        named.any(|(_, zone)| zone::would_hold(zone, &prefabs[prefab.0], pose))
    };
    let is_its_name =
        |(_, it): &(_, Wanted)| matches!(it, Wanted::Text(name) if *name == giver.name);
    let is_these = |points| {
        filter
            .fields
            .iter()
            .all(|(_, it)| matches!(it, Wanted::Number(it) if it.hold(points as f32)))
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
    let flag = |wanted: &Wanted, field: &str, set: bool| match wanted {
        Wanted::Fields(fields) => {
            fields.iter().find(|it| it.0 == field).map(|it| it.1 == Wanted::Flag(set))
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
        (&Action::Score(points), Check::Game("score", Wanted::Number(bounds))) => {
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
