//! Compares the samples of state that recordings hold once a second.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_world::Sim;
use serde_json::{Value, json};

use crate::difference::{Difference, differences_within};

/// Numbers this close count as equal when samples come from different rules versions. For a position,
/// this is one centimetre.
pub const SAMPLE_TOLERANCE: f64 = 0.01;

/// Encodes a sample of `sim`: the partial copy of its state that a recording stores once a second.
pub fn sample_of(sim: &Sim) -> Vec<u8> {
    let mut bytes = Vec::new();
    sim.write_sample(&mut bytes);
    bytes
}

/// Lists the differences between two samples, which are excerpts of the state at the same
/// tick. Returns `None` if they cannot be compared. `sim` supplies the registered types and the
/// entities' names.
///
/// If `have_the_same_rules` is set, both come from the same version of the simulation, and must
/// match exactly. Otherwise numbers may differ by [`SAMPLE_TOLERANCE`], and only the components and
/// resources that this build can read in both samples are compared.
pub fn sample_differences(
    samples: [&[u8]; 2],
    sim: &Sim,
    have_the_same_rules: bool,
) -> Option<Vec<Difference>> {
    // For each sample, the encoded size of each type of component.
    let [first_sizes, second_sizes] = samples.map(Sim::component_sizes_in_sample);
    let [first, second] = samples.map(|bytes| sim.read_sample(bytes));
    let mut samples = [first?, second?];
    let [first_types, second_types] = samples.each_ref().map(readable_types);
    let mut shared = BTreeSet::from_iter(first_types.intersection(&second_types).cloned());
    // Without poses, too little is left for a match to mean that the runs agree.
    if !shared.contains("pose") {
        return None;
    }

    // A field that only one sample has counts as a difference.
    let is_partial = false;
    if have_the_same_rules {
        return Some(differences_within(samples.each_ref(), is_partial, 0.0));
    }

    // Between versions, a component's fields may have changed, and its old bytes may still decode
    // by chance, as nonsense. So a component is compared only if it has the same encoded size in
    // both samples.
    //
    // Poses are always compared. Their fields never change, so a different size means a different
    // number of entities.
    let [first_sizes, second_sizes] = [first_sizes?, second_sizes?];
    shared.retain(|name| name == "pose" || first_sizes.get(&**name) == second_sizes.get(&**name));
    for sample in &mut samples {
        retain_types(sample, &shared);
    }
    Some(differences_within(samples.each_ref(), is_partial, SAMPLE_TOLERANCE))
}

/// Lists the differences between a recording's `sample`, which is a partial copy of the state, and
/// the `line` of a JSON trace for the same tick. Only the positions of the sample's entities are
/// compared, because the two formats share nothing else.
///
/// Unless `have_the_same_rules` is set, the two come from different versions of the simulation, and
/// positions may differ by [`SAMPLE_TOLERANCE`]. Returns `None` if either cannot be read, or if the
/// sample has no positions.
pub fn sample_differences_from_trace(
    sample: &[u8],
    line: &Value,
    sim: &Sim,
    have_the_same_rules: bool,
) -> Option<Vec<Difference>> {
    let sample = sim.read_sample(sample)?;
    let traced = line["entities"].as_array()?.iter();
    let traced = BTreeMap::from_iter(traced.map(|entity| (entity["id"].as_u64(), entity)));

    // Reduce both sides to the same form: a list of entities with their positions.
    let mut from_sample = Vec::new();
    let mut from_trace = Vec::new();
    for entity in sample["entities"].as_array()? {
        let Some(pose) = entity.get("pose") else { continue };
        let id = &entity["id"];
        from_sample.push(json!({ "id": id, "name": entity["name"], "pos": pose["pos"] }));
        if let Some(traced_entity) = traced.get(&id.as_u64()) {
            from_trace.push(json!({ "id": id, "pos": traced_entity["pos"] }));
        }
    }
    if from_sample.is_empty() {
        return None;
    }

    let tolerance = if have_the_same_rules { 0.0 } else { SAMPLE_TOLERANCE };
    let lines = [from_sample, from_trace].map(|entities| json!({ "entities": entities }));
    // Only the sample's entities have a `name`, which must not count as a difference.
    let is_partial = true;
    Some(differences_within(lines.each_ref(), is_partial, tolerance))
}

/// The names of the components and resources that this build could decode in a recorded `sample` of
/// the state. The set also has the keys `id` and `name`, which identify entities.
fn readable_types(sample: &Value) -> BTreeSet<String> {
    let entities = sample["entities"].as_array().into_iter().flatten();
    let tables = entities.chain([&sample["resources"]]).filter_map(Value::as_object);
    // A type that this build cannot decode has the value null. `name` is not a type, so it is kept
    // even when it is null.
    let readable = tables.flatten().filter(|(key, value)| *key == "name" || !value.is_null());
    readable.map(|(key, _)| key.clone()).collect()
}

/// Removes the components and resources that are not in `types`, and any entity that is left with none.
fn retain_types(sample: &mut Value, types: &BTreeSet<String>) {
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
