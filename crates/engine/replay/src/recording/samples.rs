//! Compares the samples of state that recordings hold once a second.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_world::Sim;
use serde_json::{Value, json};

use crate::difference::{Difference, differences_within};

/// Under other rules, numbers this close count as the same. For a position that is a centimetre.
pub const SAMPLE_TOLERANCE: f64 = 0.01;

/// The sample that `sim` gives now.
pub fn sample_of(sim: &Sim) -> Vec<u8> {
    let mut bytes = Vec::new();
    sim.write_sample(&mut bytes);
    bytes
}

/// How two samples of one tick differ. `sim` supplies their types and the entities' names.
///
/// Samples of different rules are compared within [`SAMPLE_TOLERANCE`], in the components and resources
/// that both have and that this build can read. `None` means that nothing could be compared.
pub fn sample_differences(
    samples: [&[u8]; 2],
    sim: &Sim,
    have_the_same_rules: bool,
) -> Option<Vec<Difference>> {
    let [first, second] = samples.map(|bytes| sim.read_sample(bytes));
    let mut samples = [first?, second?];
    let shared = &readable_types(&samples[0]) & &readable_types(&samples[1]);
    if !shared.contains("pose") {
        return None;
    }
    if have_the_same_rules {
        return Some(differences_within(samples.each_ref(), false, 0.0));
    }
    for sample in &mut samples {
        keep_types(sample, &shared);
    }
    Some(differences_within(samples.each_ref(), false, SAMPLE_TOLERANCE))
}

/// As [`sample_differences`], between a sample and a line of a trace. All that both hold is the
/// positions of some entities.
pub fn sample_differences_from_trace(
    sample: &[u8],
    line: &Value,
    sim: &Sim,
    have_the_same_rules: bool,
) -> Option<Vec<Difference>> {
    let sample = sim.read_sample(sample)?;
    let traced = line["entities"].as_array()?.iter();
    let traced = BTreeMap::from_iter(traced.map(|entity| (entity["id"].as_u64(), entity)));
    let mut sides = [Vec::new(), Vec::new()];
    for entity in sample["entities"].as_array()? {
        let Some(pose) = entity.get("pose") else { continue };
        let id = &entity["id"];
        sides[0].push(json!({ "id": id, "name": entity["name"], "pos": pose["pos"] }));
        let other = traced.get(&id.as_u64());
        sides[1].extend(other.map(|other| json!({ "id": id, "pos": other["pos"] })));
    }
    if sides[0].is_empty() {
        return None;
    }
    let tolerance = if have_the_same_rules { 0.0 } else { SAMPLE_TOLERANCE };
    let lines = sides.map(|entities| json!({ "entities": entities }));
    Some(differences_within(lines.each_ref(), true, tolerance))
}

/// The keys of a sample's entities and resources. The entities' `id` and `name` are among them.
fn readable_types(sample: &Value) -> BTreeSet<String> {
    let entities = sample["entities"].as_array().into_iter().flatten();
    let tables = entities.chain([&sample["resources"]]).filter_map(Value::as_object);
    let readable = tables.flatten().filter(|(key, value)| *key == "name" || !value.is_null());
    readable.map(|(key, _)| key.clone()).collect()
}

fn keep_types(sample: &mut Value, types: &BTreeSet<String>) {
    if let Some(resources) = sample["resources"].as_object_mut() {
        resources.retain(|key, _| types.contains(key));
    }
    if let Some(entities) = sample["entities"].as_array_mut() {
        entities.retain_mut(|entity| {
            let Some(fields) = entity.as_object_mut() else { return false };
            fields.retain(|key, _| types.contains(key));
            fields.keys().any(|key| key != "id" && key != "name")
        });
    }
}
