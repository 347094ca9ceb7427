//! Writes what came of a run as expectations.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_document::{fold_word, quoted};
use onigokko_world::condition::Selector;
use onigokko_world::joint::{Hinge, Slider};
use onigokko_world::rules::{Fired, Rules};
use onigokko_world::scene::{FARTHEST, NameIndex};
use onigokko_world::{Id, Pose, Sim, World, seconds_at};

use crate::{Line, json};

/// A joint is pinned as closely as an expectation's angles and positions are by default.
const HINGE_DEGREES: f32 = 1.0;
const SLIDER_METRES: f32 = 0.01;

/// What has happened in a run so far.
#[derive(Default)]
pub struct Outcome {
    event_counts: BTreeMap<&'static str, u64>,
    /// By the folded name, since an expectation matches every spelling of one.
    rule_firings: BTreeMap<String, u64>,
    /// An expectation for each game that has ended.
    endings: String,
}

impl Outcome {
    /// Call it after each step.
    pub fn observe(&mut self, sim: &Sim) {
        for event in sim.events().iter() {
            *self.event_counts.entry(event.name).or_default() += 1;
        }
        for Fired { rule } in sim.events().of() {
            *self.rule_firings.entry(fold_word(&rule)).or_default() += 1;
        }
        if sim.has_just_ended()
            && let Some(game) = game_key(sim)
        {
            self.endings += &expectation(&format!("at = {:.4}\n{game}", seconds_at(sim.tick())));
        }
    }

    /// The `[[expect]]` tables of a run that has ended at `end`.
    pub fn expectations(&self, end: &Sim) -> String {
        let mut text = self.endings.clone();
        text.extend(game_key(end).as_deref().map(expectation));
        text + &entities(end) + &self.named_rules(end) + &self.events(end)
    }

    fn named_rules(&self, end: &Sim) -> String {
        let rules = end.scene().section::<Rules>().into_iter().flat_map(|rules| &rules.all);
        let mut seen = BTreeSet::new();
        let mut text = String::new();
        for rule in rules.filter(|rule| rule.is_named) {
            let folded = fold_word(&rule.name);
            let count = self.rule_firings.get(&folded).unwrap_or(&0);
            if seen.insert(folded) {
                let name = quoted(&rule.name);
                text += &expectation(&format!("event = \"fired\"\nrule = {name}\ncount = {count}"));
            }
        }
        text
    }

    fn events(&self, end: &Sim) -> String {
        let registry = &end.scene().registry;
        let mut text = String::new();
        for name in BTreeSet::from_iter(registry.event_names()) {
            let count = self.event_counts.get(name).copied().unwrap_or(0);
            if count > 0 || registry.can_report(name, end.scene()) {
                text += &expectation(&format!("event = \"{name}\"\ncount = {count}"));
            }
        }
        text
    }
}

fn expectation(keys: &str) -> String {
    format!("\n[[expect]]\n{keys}\n")
}

/// The `game` key that pins how the game stands, if this scene has any status.
fn game_key(sim: &Sim) -> Option<String> {
    let field = |(name, value): (&str, serde_json::Value)| {
        if value.is_null() {
            format!("{name} = false")
        } else {
            format!("{name} = {}", json(&value))
        }
    };
    let fields = Vec::from_iter(sim.status().map(field));
    (!fields.is_empty()).then(|| format!("game = {{ {} }}", fields.join(", ")))
}

/// Pins the pose and state of each entity that is alone with its name, and counts the others.
fn entities(end: &Sim) -> String {
    let world = end.world();
    let traced = Line::new(end).entities;
    let tilting =
        BTreeSet::from_iter(traced.iter().filter_map(|entity| entity.quat.and(Some(entity.id))));
    let index = NameIndex::new(&end.scene().prefabs);
    let mut text = String::new();
    for name in BTreeSet::from_iter(traced.iter().map(|entity| entity.name)) {
        let found = Vec::from_iter(Selector::new(name, &index, "").find(world));
        let mut keys = vec![format!("entity = {}", quoted(name))];
        match found[..] {
            [(id, pose)] if pose.pos.abs().max_element() < FARTHEST => {
                keys.push(format!("pos = {:.3}", pose.pos).replace("-0.000", "0.000"));
                keys.push(rotation_key(pose, tilting.contains(&id)));
                keys.push(format!("state = \"{}\"", world.activity(id).state.name()));
            }
            _ => keys.push(format!("count = {}", found.len())),
        }
        keys.extend(joint_keys(world, &Vec::from_iter(found.iter().map(|&(id, _)| id))));
        text += &expectation(&keys.join("\n"));
    }
    text
}

fn rotation_key(pose: Pose, can_tilt: bool) -> String {
    if can_tilt {
        format!("quat = {:.4}", pose.rot).replace("-0.0000", "0.0000")
    } else {
        format!("yaw = {:.1}", pose.yaw().to_degrees()).replace("-0.0", "0.0")
    }
}

/// Pins the range that the entities' joints are in, if they all have the same sort of joint.
fn joint_keys(world: &World, ids: &[Id]) -> impl Iterator<Item = String> {
    let key = |name: &str, margin: f32, position: &dyn Fn(Id) -> Option<f32>| {
        let positions: Vec<f32> = ids.iter().map(|&id| position(id)).collect::<Option<_>>()?;
        let min = positions.iter().copied().reduce(f32::min)? - margin;
        let max = positions.iter().copied().reduce(f32::max)? + margin;
        Some(format!("{name} = {{ position = {{ min = {min:.3}, max = {max:.3} }} }}"))
    };
    let hinge = key("hinge", HINGE_DEGREES, &|id| Some(world.get::<Hinge>(id)?.position));
    let slider = key("slider", SLIDER_METRES, &|id| Some(world.get::<Slider>(id)?.position));
    hinge.into_iter().chain(slider)
}
