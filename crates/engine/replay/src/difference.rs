//! Finds the fields in which two states of the world differ.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_document::printable;
use serde_json::Value;

use crate::to_json;

/// An entity's most informative fields, which are reported first and in this order.
const LEADING_FIELDS: [&str; 7] = ["kind", "name", "pos", "pose", "yaw", "quat", "state"];
/// Fields of an entity that are not compared, because they are derived from other fields, or
/// from its place in the scene's file.
const DERIVED_FIELDS: [&str; 3] = ["id", "previous", "prefab"];
/// A body's place in the physics engine's tables, which also shifts when an entity is added.
const PHYSICS_HANDLE: &str = "body.rigid";
/// Keys of a trace line that are compared separately (`entities`) or not at all.
const SKIPPED_LINE_KEYS: [&str; 4] = ["entities", "hash", "tick", "t"];
/// A reported value is truncated to this length.
const MAX_VALUE_BYTES: usize = 200;

/// One field that differs between two states.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// The owner of the field: an entity's name and id, or a top-level key of a trace line.
    pub owner: String,
    /// The field's path within its owner. It is empty if the owner differs as a whole, for example
    /// because only one side has it.
    pub field: String,
    /// Each side's value as JSON, or `none` if that side lacks the field.
    pub values: [String; 2],
}

/// Lists the differences between two trace lines. Differences in entities come first, in id order,
/// followed by those in the lines' other keys.
///
/// Set `is_partial` if the lines may have been written with different fields. An entity's field or
/// a top-level key that only one side has is then ignored.
pub fn differences(lines: [&Value; 2], is_partial: bool) -> Vec<Difference> {
    differences_within(lines, is_partial, 0.0)
}

/// Like [`differences`], but numbers that are at most `tolerance` apart count as equal.
pub(crate) fn differences_within(
    lines: [&Value; 2],
    is_partial: bool,
    tolerance: f64,
) -> Vec<Difference> {
    let mut comparison = Comparison { is_partial, tolerance, found: Vec::new() };

    for sides in pair_entities(lines) {
        comparison.compare_entity(sides);
    }

    for key in sorted_keys(lines, is_partial).filter(|key| !SKIPPED_LINE_KEYS.contains(key)) {
        comparison.compare_field(&printable(key), String::new(), lines.map(|line| line.get(key)));
    }
    comparison.found
}

/// Pairs each entity of one line with its counterpart in the other, in id order.
///
/// Entities are matched by name, because adding one to a scene shifts the ids of those after it.
/// Those that share a name are matched in order, unless the two sides have different numbers of them.
/// Their ids then show which are missing.
fn pair_entities(lines: [&Value; 2]) -> Vec<[Option<&Value>; 2]> {
    let mut by_name: BTreeMap<Option<&str>, [Vec<&Value>; 2]> = BTreeMap::new();
    for (side, line) in lines.into_iter().enumerate() {
        for entity in line["entities"].as_array().into_iter().flatten() {
            by_name.entry(entity["name"].as_str()).or_default()[side].push(entity);
        }
    }

    // An entity with no name, or whose name the other side lacks, can only be matched by its id.
    let mut by_id: BTreeMap<Option<u64>, [Option<&Value>; 2]> = BTreeMap::new();
    let mut pairs = Vec::new();
    let has_unnamed = by_name.contains_key(&None);
    for (name, [left, right]) in by_name {
        if name.is_some() && left.len() == right.len() {
            pairs.extend(left.into_iter().zip(right).map(|(a, b)| [Some(a), Some(b)]));
            continue;
        }
        for (side, entities) in [left, right].into_iter().enumerate() {
            for entity in entities {
                by_id.entry(entity["id"].as_u64()).or_default()[side] = Some(entity);
            }
        }
        if !has_unnamed {
            pairs.extend(std::mem::take(&mut by_id).into_values());
        }
    }
    pairs.extend(by_id.into_values());
    pairs.sort_by_key(|&sides| id_of(sides));
    pairs
}

/// The id of a pair of entities on the first side that has one. An entity with no valid id gives 0.
fn id_of(sides: [Option<&Value>; 2]) -> u64 {
    sides.iter().flatten().find_map(|entity| entity["id"].as_u64()).unwrap_or(0)
}

/// The keys of two JSON objects, in sorted order and without duplicates. With `only_shared`, a key
/// is included only if both objects have it.
fn sorted_keys(objects: [&Value; 2], only_shared: bool) -> impl Iterator<Item = &str> {
    let maps = objects.into_iter().filter_map(Value::as_object);
    let all_keys = BTreeSet::from_iter(maps.flat_map(|map| map.keys().map(String::as_str)));
    all_keys
        .into_iter()
        .filter(move |&key| !only_shared || objects.iter().all(|object| object.get(key).is_some()))
}

/// The options and the results so far of one call to [`differences_within`].
struct Comparison {
    is_partial: bool,
    tolerance: f64,
    found: Vec<Difference>,
}

impl Comparison {
    /// Notes the differences in one entity: that only one side has it, or else each field that
    /// differs, with the most informative first.
    fn compare_entity(&mut self, sides: [Option<&Value>; 2]) {
        let id = id_of(sides);
        let name = sides.iter().flatten().find_map(|entity| entity["name"].as_str());
        let name = name.map_or("an entity".into(), |name| to_json(&name));
        let owner = format!("{name} (id {id})");

        let [Some(a), Some(b)] = sides else {
            let values = sides.map(|side| if side.is_some() { "there" } else { "none" }.into());
            self.found.push(Difference { owner, field: String::new(), values });
            return;
        };

        let mut keys = Vec::from_iter(sorted_keys([a, b], self.is_partial));
        keys.retain(|key| !DERIVED_FIELDS.contains(key));
        keys.sort_by_key(|key| {
            LEADING_FIELDS.iter().position(|field| field == key).unwrap_or(LEADING_FIELDS.len())
        });
        for key in keys {
            self.compare_field(&owner, key.into(), [a.get(key), b.get(key)]);
        }
    }

    /// Records each difference between the two `sides` of one field. A side is `None` if it lacks
    /// the field. `owner` names the entity or top-level key, and `path` is the field's place within
    /// it.
    ///
    /// Objects, and arrays that contain objects, are compared member by member. Any other array,
    /// such as a position, is reported as one value.
    fn compare_field(&mut self, owner: &str, path: String, sides: [Option<&Value>; 2]) {
        match sides {
            [None, None] => {}
            _ if path == PHYSICS_HANDLE => {}
            [Some(a), Some(b)] if are_close(a, b, self.tolerance) => {}
            [Some(a @ Value::Object(_)), Some(b @ Value::Object(_))] => {
                for key in sorted_keys([a, b], false) {
                    let path =
                        if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
                    self.compare_field(owner, path, [a.get(key), b.get(key)]);
                }
            }
            [Some(Value::Array(a)), Some(Value::Array(b))]
                if a.iter().chain(b).any(Value::is_object) =>
            {
                for index in 0..a.len().max(b.len()) {
                    let items = [a.get(index), b.get(index)];
                    self.compare_field(owner, format!("{path}[{index}]"), items);
                }
            }
            _ => self.found.push(Difference {
                owner: owner.to_owned(),
                field: printable(path),
                values: sides.map(truncated_json),
            }),
        }
    }
}

/// Whether two values are equal, allowing floats and arrays of floats to be `tolerance` apart.
fn are_close(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        // Two integers must match exactly. They are ids, counts or ticks, which a float might round.
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= tolerance)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_close(a, b, tolerance))
        }
        _ => a == b,
    }
}

/// Formats a value for a report: as JSON cut to [`MAX_VALUE_BYTES`], or as `none` if it is absent.
fn truncated_json(value: Option<&Value>) -> String {
    let Some(value) = value else { return "none".into() };
    let text = to_json(value);
    if text.len() > MAX_VALUE_BYTES {
        format!("{}…", &text[..text.floor_char_boundary(MAX_VALUE_BYTES)])
    } else {
        text
    }
}

impl Difference {
    /// Formats differences as indented lines. The first difference is shown in full, with each value
    /// beside its side's label. The next few get one line each, and the rest are only counted.
    pub fn report(all: &[Self], labels: [&str; 2]) -> String {
        const MAX_OTHERS_LISTED: usize = 6;
        let Some((first, others)) = all.split_first() else { return String::new() };

        // Pad the labels to the longest one plus its colon, so that the two values line up.
        let width = labels.iter().map(|label| label.chars().count() + 1).max().unwrap_or(0);
        let mut text = format!("  {}", first.location());
        for (label, value) in labels.iter().zip(&first.values) {
            text += &format!("\n    {:width$} {value}", format!("{label}:"));
        }

        for other in others.iter().take(MAX_OTHERS_LISTED) {
            let [a, b] = &other.values;
            text += &format!("\n  also {}: {a} and {b}", other.location());
        }
        if others.len() > MAX_OTHERS_LISTED {
            text += &format!("\n  and {} more", others.len() - MAX_OTHERS_LISTED);
        }
        text
    }

    /// Names the field and its owner, or only the owner if that differs as a whole.
    fn location(&self) -> String {
        if self.field.is_empty() {
            self.owner.clone()
        } else {
            format!("`{}` of {}", self.field, self.owner)
        }
    }
}
