//! Writes down what came of a run: its named rules in order, what ended up where, and its result.

use std::collections::BTreeSet;

use onigokko_document::{fold_word, quoted};
use onigokko_world::player::hands::Socket;
use onigokko_world::rules::{Fired, Rule, Rules};
use onigokko_world::{Id, Sim, seconds_at};

use super::carrying::smallest_zone_round;
use super::draft::{Draft, Entry, Guard, Role};
use super::names::{Reference, number, position};
use crate::to_json;

/// A wait that may be longer than this many seconds states its own timeout.
const LONGEST_PLAIN_WAIT: f64 = 20.0;
/// The status fields that a test must reproduce. A game's other counts are kept if they come out the
/// same.
const RESULT_FIELDS: [&str; 2] = ["phase", "score"];

#[derive(Default)]
pub struct Outcomes {
    /// The folded names of the rules that have fired.
    fired: BTreeSet<String>,
}

pub fn rules(sim: &Sim) -> impl Iterator<Item = &Rule> {
    sim.scene().section::<Rules>().into_iter().flat_map(|rules| &rules.all)
}

impl Outcomes {
    pub fn observe(&mut self, sim: &Sim, draft: &mut Draft) {
        for Fired { rule: name } in sim.events().of() {
            draft.note_rule(sim.tick());
            if !self.fired.insert(fold_word(&name)) {
                continue;
            }
            let Some(rule) = rules(sim).find(|rule| rule.name == *name) else { continue };
            let condition = format!("event = \"fired\", rule = {}", quoted(&name));
            // A rule with a delay was set going that much earlier. A mere timer has no deed before it.
            let guard = rule.is_named.then(|| Guard {
                text: format!("expect = {{ {condition}, count = 0 }}"),
                caused_by: sim.tick().saturating_sub(rule.delay()),
            });
            let mut entry = wait_for(&condition, guard, sim, draft);
            if !rule.is_named {
                // A rule with no name is not expected, since its number changes with any edit. The
                // entry only keeps its place, in case the result needs the player to go there.
                entry.text.clear();
                entry.fallbacks.clear();
            }
            if rule.has_delay() {
                entry.preparations.truncate(usize::from(rule.is_named));
            }
            draft.add(entry);
        }

        if sim.has_just_ended()
            && let Some(phase) = sim.phase()
        {
            draft.add(wait_for(
                &format!("game = {{ phase = {} }}", to_json(&phase)),
                None,
                sim,
                draft,
            ));
        }
    }

    /// Adds the expectations for the end of the run.
    pub fn finish(&self, end: &Sim, draft: &mut Draft) {
        let tick = end.tick();
        let mut entries = final_places(end, &draft.moved);

        let mut silent_rules = BTreeSet::new();
        for rule in rules(end).filter(|rule| rule.is_named) {
            let name = fold_word(&rule.name);
            if !self.fired.contains(&name) && silent_rules.insert(name) {
                let text = format!("event = \"fired\", rule = {}, count = 0", quoted(&rule.name));
                entries.push(Entry::optional(tick, Role::Final, text));
            }
        }

        let mut result = Vec::new();
        for (name, value) in end.status() {
            let field = format!("{name} = {}", to_json(&value));
            if RESULT_FIELDS.contains(&name) && !value.is_null() {
                result.push(field);
            } else if value.is_u64() {
                entries.push(Entry::optional(tick, Role::Final, format!("game = {{ {field} }}")));
            }
        }
        if !result.is_empty() {
            entries.push(Entry::required(
                tick,
                Role::Final,
                format!("game = {{ {} }}", result.join(", ")),
            ));
        }

        let mut written = BTreeSet::new();
        for entry in entries.into_iter().filter(|entry| written.insert(entry.text.clone())) {
            draft.add(entry);
        }
    }
}

/// A step that waits for `condition`, which has just come true.
fn wait_for(condition: &str, guard: Option<Guard>, sim: &Sim, draft: &Draft) -> Entry {
    // The test may get to this step much sooner than the run did, so it may have all that time to wait.
    let longest_wait = seconds_at(sim.tick() - draft.first_tick);
    let plain = format!("wait = {{ {condition} }}");
    let patient =
        format!("{plain}, timeout = {}", number((longest_wait + LONGEST_PLAIN_WAIT) as f32, 0));

    let role = Role::Await { guard };
    let idle_seconds = seconds_at(sim.tick() - draft.last_action_tick().min(sim.tick()));
    let mut entry = if idle_seconds > LONGEST_PLAIN_WAIT {
        Entry::required(sim.tick(), role, patient)
    } else {
        Entry::required(sim.tick(), role, plain).or(patient)
    };
    // The condition may depend on where the player stood.
    entry.preparations.push(format!("walk_to = {}", position(sim.world().pose(Id::PLAYER).pos, 2)));
    entry
}

/// Expects each filled socket to hold its object, and each of the `moved` entities to be in its zone.
fn final_places(end: &Sim, moved: &[Id]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut in_sockets = Vec::new();
    for (id, socket) in end.world().all::<Socket>() {
        let object = socket.holds.and_then(|object| Reference::to(end, object));
        let Some((object, socket)) = object.zip(Reference::to(end, id)) else { continue };
        in_sockets.push(object.id);
        let [object, socket] = [object.name, socket.name];
        let is_there = format!("entity = {object}, distance = 0, to = {socket}");
        let has_got_there = format!("event = \"socketed\", entity = {object}, other = {socket}");
        entries.push(Entry::optional(end.tick(), Role::Final, is_there).or(has_got_there));
    }

    let is_put_down =
        |id: &&Id| end.world().activity(**id).state != onigokko_world::activity::State::HELD;
    for &id in moved.iter().filter(|id| !in_sockets.contains(id)).filter(is_put_down) {
        let Some((object, zone)) = Reference::to(end, id).zip(smallest_zone_round(end, id)) else {
            continue;
        };
        let [object, zone] = [object.name, zone.name];
        let is_there = format!("entity = {object}, inside = {zone}");
        let has_got_there = format!("event = \"entered\", entity = {zone}, other = {object}");
        entries.push(Entry::optional(end.tick(), Role::Final, is_there).or(has_got_there));
    }
    entries
}
