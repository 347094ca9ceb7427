//! Describes a run's events by the names of the entities in them, and compares two such lists.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use onigokko_document::printable;
use onigokko_world::{Id, Sim, TICKS_PER_SECOND, seconds_at};
use serde_json::Value;

/// The fields of an event that hold entities.
const ENTITY_FIELDS: [&str; 3] = ["id", "by", "other"];
/// Two events count as happening at the same time if they are at most this many ticks apart.
const SAME_TIME_TICKS: u64 = TICKS_PER_SECOND as u64 / 2;
/// What an entity is called if its name is not known.
const UNKNOWN: &str = "something";

/// An event without its ids, positions and other measurements.
#[derive(Debug, Clone)]
pub struct NamedEvent {
    /// The tick in which the event happened. In a trace that skips ticks, it is that of its line.
    pub tick: u64,
    /// The event's type.
    pub kind: String,
    /// The event's entities, each with its field and its name.
    entities: Vec<(String, String)>,
    /// The event's words, flags and whole numbers, each with its field.
    details: Vec<(String, String)>,
}

impl fmt::Display for NamedEvent {
    /// Writes the event as a phrase, such as "step4 fired" or "key socketed (other: lock)".
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_subject = |field: &str| field == "id" || field == "rule";
        let fields = || self.entities.iter().chain(&self.details);
        if let Some((_, subject)) = fields().find(|(field, _)| is_subject(field)) {
            write!(out, "{} ", printable(subject))?;
        }
        write!(out, "{}", printable(&self.kind))?;

        let others = fields().filter(|(field, _)| !is_subject(field));
        let others = Vec::from_iter(others.map(|(field, value)| format!("{field}: {value}")));
        if others.is_empty() { Ok(()) } else { write!(out, " ({})", printable(others.join(", "))) }
    }
}

/// Collects the events of a run or of a trace.
///
/// It leaves out `bumped` events and the continuations of contacts, which are the noise of physics.
#[derive(Default)]
pub struct Narrator {
    /// The events so far, in order.
    pub events: Vec<NamedEvent>,
    /// The names of the entities that cannot be looked up in a world.
    names: HashMap<u64, String>,
    /// Every name that a trace has listed, or `None` if the events do not come from a trace.
    traced_names: Option<BTreeSet<String>>,
}

impl Narrator {
    /// Adds the events of the tick that `sim` has just run.
    pub fn observe(&mut self, sim: &Sim) {
        for &(Id(id), prefab) in sim.world().despawned() {
            self.names.insert(id.into(), sim.scene().prefabs[prefab.0].name.clone());
        }
        for event in sim.events().iter() {
            let living_name = |id| Some(sim.prefab(Id(u32::try_from(id).ok()?))?.name.clone());
            self.add(sim.tick(), &serde_json::to_value(event).unwrap_or_default(), living_name);
        }
    }

    /// Adds the events of a line of a trace.
    pub fn read_line(&mut self, line: &Value) {
        let traced_names = self.traced_names.get_or_insert_default();
        for entity in line["entities"].as_array().into_iter().flatten() {
            if let (Some(id), Some(name)) = (entity["id"].as_u64(), entity["name"].as_str())
                && self.names.get(&id).is_none_or(|known| known != name)
            {
                self.names.insert(id, name.to_owned());
                traced_names.insert(name.to_owned());
            }
        }
        for event in line["events"].as_array().into_iter().flatten() {
            self.add(line["tick"].as_u64().unwrap_or(0), event, |_| None);
        }
    }

    fn add(&mut self, tick: u64, event: &Value, living_name: impl Fn(u64) -> Option<String>) {
        let kind = event["type"].as_str().unwrap_or_default().to_owned();
        if kind == "bumped" || (kind == "contact" && event["phase"] == "continue") {
            return;
        }

        let mut named = NamedEvent { tick, kind, entities: Vec::new(), details: Vec::new() };
        for (field, value) in event.as_object().into_iter().flatten() {
            match value {
                _ if field == "type" => {}
                Value::Number(id) if ENTITY_FIELDS.contains(&field.as_str()) => {
                    let id = id.as_u64().unwrap_or(0);
                    let name = living_name(id).or_else(|| self.names.get(&id).cloned());
                    named.entities.push((field.clone(), name.unwrap_or(UNKNOWN.into())));
                }
                Value::String(text) => named.details.push((field.clone(), text.clone())),
                Value::Bool(_) => named.details.push((field.clone(), value.to_string())),
                Value::Number(number) if !number.is_f64() => {
                    named.details.push((field.clone(), number.to_string()))
                }
                _ => {}
            }
        }
        self.events.push(named);
    }

    /// The ticks of the events, grouped by their descriptions.
    ///
    /// A trace does not name scenery. So if `other` is a trace, the names that it lacks are hidden here
    /// too.
    fn ticks_by_description(&self, other: &Self) -> BTreeMap<String, Vec<u64>> {
        let mut groups: BTreeMap<String, Vec<u64>> = BTreeMap::new();
        for event in &self.events {
            let mut event = event.clone();
            if let (None, Some(known)) = (&self.traced_names, &other.traced_names) {
                for (_, name) in event.entities.iter_mut().filter(|(_, name)| !known.contains(name))
                {
                    *name = UNKNOWN.into();
                }
            }
            groups.entry(event.to_string()).or_default().push(event.tick);
        }
        groups
    }
}

/// Describes each way in which the events of two runs differ, in a sentence. `labels` name the runs.
///
/// Events that one run lacks come first, the earliest first. Those that only came at another time
/// follow.
pub fn event_differences([a, b]: [&Narrator; 2], labels: [&str; 2]) -> Vec<String> {
    let groups = [a.ticks_by_description(b), b.ticks_by_description(a)];
    let mut found = Vec::new();
    for event in BTreeSet::from_iter(groups.iter().flat_map(BTreeMap::keys)) {
        let ticks = groups.each_ref().map(|side| side.get(event).map_or(&[][..], Vec::as_slice));
        let is_only_late = ticks[0].len() == ticks[1].len();
        let difference = if is_only_late {
            describe_delay(ticks, labels)
        } else {
            describe_absence(ticks, labels)
        };
        if let Some((tick, text)) = difference {
            // A rule explains the other events of its tick, so it goes before them.
            let is_a_consequence = !event.ends_with(" fired");
            found.push(((is_only_late, tick, is_a_consequence), format!("{event} {text}")));
        }
    }
    found.sort();
    found.into_iter().map(|(_, sentence)| sentence).collect()
}

/// For an event that happened more often in one run, the tick of its first unmatched occurrence, and
/// the words that follow the event in the report.
fn describe_absence(ticks: [&[u64]; 2], labels: [&str; 2]) -> Option<(u64, String)> {
    let more = usize::from(ticks[1].len() > ticks[0].len());
    let fewer = 1 - more;
    let tick = *ticks[more].get(ticks[fewer].len())?;
    let time = seconds_at(tick);
    let text = if ticks[fewer].is_empty() {
        format!("at {time:.1} s in {} and never in {}", labels[more], labels[fewer])
    } else {
        let [often, seldom] = [more, fewer].map(|side| ticks[side].len());
        format!(
            "{often} times in {} and {seldom} in {}, the first extra at {time:.1} s",
            labels[more], labels[fewer]
        )
    };
    Some((tick, text))
}

/// Like [`describe_absence`], for the first occurrence that is at a different time in the two runs.
fn describe_delay([a, b]: [&[u64]; 2], [a_label, b_label]: [&str; 2]) -> Option<(u64, String)> {
    let (&in_a, &in_b) =
        a.iter().zip(b).find(|(in_a, in_b)| in_a.abs_diff(**in_b) > SAME_TIME_TICKS)?;
    let text = format!(
        "at {:.1} s in {a_label} and at {:.1} s in {b_label}",
        seconds_at(in_a),
        seconds_at(in_b)
    );
    Some((in_a.min(in_b), text))
}
