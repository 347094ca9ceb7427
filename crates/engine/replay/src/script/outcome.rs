//! Writes the outcome of a run as `[[expect]]` tables.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_document::{fold_word, quoted};
use onigokko_world::joint::{Hinge, Slider};
use onigokko_world::rules::condition::Selector;
use onigokko_world::rules::{Fired, Rules};
use onigokko_world::scene::FARTHEST;
use onigokko_world::{Id, Pose, Sim, World, seconds_at};

use crate::{TraceLine, to_json};

// The margins around a joint's position match an expectation's default tolerances.
const HINGE_MARGIN_DEGREES: f32 = 1.0;
const SLIDER_MARGIN_METRES: f32 = 0.01;

/// The events and game results of a run so far.
#[derive(Default)]
pub struct Outcome {
    event_counts: BTreeMap<&'static str, u64>,
    /// How often each rule has fired. The key is the name after [`fold_word`], because an expectation
    /// matches every spelling of a name.
    rule_firings: BTreeMap<String, u64>,
    /// An `[[expect]]` table for each game that has ended.
    ending_expectations: String,
}

impl Outcome {
    /// Counts the current tick's events, and the firings of the scene's rules. If a game has just
    /// ended, this also writes an `[[expect]]` table for its result. Call this after each step.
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
            self.ending_expectations +=
                &expect_table(&format!("at = {:.4}\n{game}", seconds_at(sim.tick())));
        }
    }

    /// The `[[expect]]` tables of a run that has ended at `end`.
    pub fn expectations(&self, end: &Sim) -> String {
        let mut text = self.ending_expectations.clone();
        if let Some(game) = game_key(end) {
            text += &expect_table(&game);
        }
        text += &entity_expectations(end);
        text += &self.rule_expectations(end);
        text += &self.event_expectations(end);
        text
    }

    /// Writes an `[[expect]]` table for each named `[[rule]]` of the final scene, which expects the
    /// rule to fire as often as it did in this run.
    fn rule_expectations(&self, end: &Sim) -> String {
        let rules = end.scene().section::<Rules>().into_iter().flat_map(|rules| &rules.all);
        let mut seen = BTreeSet::new();
        let mut text = String::new();
        for rule in rules.filter(|rule| rule.is_named) {
            let folded = fold_word(&rule.name);
            let count = self.rule_firings.get(&folded).unwrap_or(&0);
            // `fold_word` reduces the spellings of a name to one form. Rules with the same folded
            // name share one count, so they get one expectation.
            if seen.insert(folded) {
                let name = quoted(&rule.name);
                text +=
                    &expect_table(&format!("event = \"fired\"\nrule = {name}\ncount = {count}"));
            }
        }
        text
    }

    /// Writes an `[[expect]]` table for each type of event, which expects as many events as this
    /// run had. An event that never occurred gets a count of 0, but only if the final scene could
    /// produce it.
    fn event_expectations(&self, end: &Sim) -> String {
        let registry = &end.scene().registry;
        let mut text = String::new();
        for name in BTreeSet::from_iter(registry.event_names()) {
            let count = self.event_counts.get(name).copied().unwrap_or(0);
            if count > 0 || registry.can_report(name, end.scene()) {
                text += &expect_table(&format!("event = \"{name}\"\ncount = {count}"));
            }
        }
        text
    }
}

/// An `[[expect]]` table with these lines of keys.
fn expect_table(keys: &str) -> String {
    format!("\n[[expect]]\n{keys}\n")
}

/// Formats the game's current status, such as its score, as the line `game = { … }` of an
/// expectation. Returns `None` if the scene has no status fields.
fn game_key(sim: &Sim) -> Option<String> {
    let field = |(name, value): (&str, serde_json::Value)| {
        // TOML has no null. In an expectation, `false` matches it.
        if value.is_null() {
            format!("{name} = false")
        } else {
            format!("{name} = {}", to_json(&value))
        }
    };
    let fields = Vec::from_iter(sim.status().map(field));
    (!fields.is_empty()).then(|| format!("game = {{ {} }}", fields.join(", ")))
}

/// Writes an `[[expect]]` table for each entity name in the final state, `end`.
///
/// If one entity has the name, the table expects its position, rotation and state. If several share
/// the name, the table expects their number.
fn entity_expectations(end: &Sim) -> String {
    let world = end.world();
    let traced = TraceLine::new(end).entities;
    // A trace gives a quaternion only to the entities that can tilt.
    let tilting = traced.iter().filter(|entity| entity.quat.is_some());
    let tilting_ids = BTreeSet::from_iter(tilting.map(|entity| entity.id));

    let mut text = String::new();
    for name in BTreeSet::from_iter(traced.iter().map(|entity| entity.name)) {
        // The id and pose of each entity with this name. The empty scope is the scene's main file.
        let found = Vec::from_iter(Selector::new(name, end.scene().names(), "").find(world));
        let mut keys = vec![format!("entity = {}", quoted(name))];
        match found[..] {
            // A script cannot state a position beyond `FARTHEST`, so such an entity is only
            // counted.
            [(id, pose)] if pose.pos.abs().max_element() < FARTHEST => {
                // A tiny negative number is formatted as `-0.000`, so that sign is removed.
                keys.push(format!("pos = {:.3}", pose.pos).replace("-0.000", "0.000"));
                keys.push(rotation_key(pose, tilting_ids.contains(&id)));
                keys.push(format!("state = \"{}\"", world.activity(id).state.name()));
            }
            _ => keys.push(format!("count = {}", found.len())),
        }
        let ids = Vec::from_iter(found.iter().map(|&(id, _)| id));
        keys.extend(joint_keys(world, &ids));
        text += &expect_table(&keys.join("\n"));
    }
    text
}

/// Formats the key of an expectation that checks an entity's rotation. It is `quat` if the entity
/// can tilt, and otherwise `yaw`. A number that rounds to negative zero loses its sign.
fn rotation_key(pose: Pose, can_tilt: bool) -> String {
    if can_tilt {
        format!("quat = {:.4}", pose.rot).replace("-0.0000", "0.0000")
    } else {
        format!("yaw = {:.1}", pose.yaw().to_degrees()).replace("-0.0", "0.0")
    }
}

/// Formats the keys of an expectation that check the joint positions of the entities `ids`.
///
/// There is a `hinge` key if all the entities have hinges, and a `slider` key if all have sliders.
/// Each key accepts the range from the lowest of their current positions to the highest, widened by
/// a margin.
fn joint_keys(world: &World, ids: &[Id]) -> impl Iterator<Item = String> {
    // `position` reads one entity's joint position. If any entity lacks that joint, there is no
    // key.
    let key = |name: &str, margin: f32, position: &dyn Fn(Id) -> Option<f32>| {
        let positions: Vec<f32> = ids.iter().map(|&id| position(id)).collect::<Option<_>>()?;
        let min = positions.iter().copied().reduce(f32::min)? - margin;
        let max = positions.iter().copied().reduce(f32::max)? + margin;
        Some(format!("{name} = {{ position = {{ min = {min:.3}, max = {max:.3} }} }}"))
    };
    let hinge = key("hinge", HINGE_MARGIN_DEGREES, &|id| Some(world.get::<Hinge>(id)?.position));
    let slider = key("slider", SLIDER_MARGIN_METRES, &|id| Some(world.get::<Slider>(id)?.position));
    hinge.into_iter().chain(slider)
}
