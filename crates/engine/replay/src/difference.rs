//! Where two states of the world differ.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_document::plain;
use serde_json::Value;

use crate::json;

/// The fields of an entity that say most come first.
const FIRST: [&str; 7] = ["kind", "name", "pos", "pose", "yaw", "quat", "state"];
/// These follow from the others.
const DERIVED: [&str; 2] = ["previous", "prefab"];
const LONGEST_VALUE: usize = 200;

/// One field that differs.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// An entity's name and id, or a part of a trace's line.
    pub of: String,
    /// The path within that, which is empty if only one side has it at all.
    pub field: String,
    /// As JSON, or `none`.
    pub values: [String; 2],
}

/// All the differences of two lines of traces: of entities in id order, and then of the rest. With
/// `is_partial`, a field of an entity or of the line that only one side has is passed over.
pub fn differences(lines: [&Value; 2], is_partial: bool) -> Vec<Difference> {
    differences_within(lines, is_partial, 0.0)
}

/// As [`differences`], but numbers that are at most `tolerance` apart count as the same.
pub(crate) fn differences_within(
    lines: [&Value; 2],
    is_partial: bool,
    tolerance: f64,
) -> Vec<Difference> {
    let mut found = Vec::new();
    let entities = lines.map(|line| {
        let all = line["entities"].as_array().into_iter().flatten();
        BTreeMap::from_iter(all.map(|it| (it["id"].as_u64(), it)))
    });
    for id in BTreeSet::from_iter(entities.iter().flat_map(BTreeMap::keys)) {
        let both = entities.each_ref().map(|it| it.get(id).copied());
        let name = both.iter().flatten().find_map(|it| it["name"].as_str());
        let of =
            format!("{} (id {})", name.map_or("an entity".into(), |it| json(&it)), id.unwrap_or(0));
        let [Some(a), Some(b)] = both else {
            found.push(Difference {
                of,
                field: String::new(),
                values: both.map(|it| it.map_or("none", |_| "there").into()),
            });
            continue;
        };
        let mut keys = Vec::from_iter(keys([a, b], is_partial).filter(|it| !DERIVED.contains(it)));
        keys.sort_by_key(|key| FIRST.iter().position(|it| it == key).unwrap_or(FIRST.len()));
        for key in keys {
            compare(&of, key.into(), [a.get(key), b.get(key)], tolerance, &mut found);
        }
    }
    for key in keys(lines, is_partial).filter(|it| !["entities", "hash", "tick", "t"].contains(it))
    {
        compare(&plain(key), String::new(), lines.map(|it| it.get(key)), tolerance, &mut found);
    }
    found
}

fn keys(both: [&Value; 2], only_shared: bool) -> impl Iterator<Item = &str> {
    let all =
        both.into_iter().filter_map(Value::as_object).flat_map(|it| it.keys().map(String::as_str));
    BTreeSet::from_iter(all)
        .into_iter()
        .filter(move |&key| !only_shared || both.iter().all(|it| it.get(key).is_some()))
}

/// Whether two numbers, or two lists of them, are at most `tolerance` apart.
fn are_close(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        // Two whole numbers are ids, counts or ticks, which a float could not hold exactly.
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= tolerance)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_close(a, b, tolerance))
        }
        _ => a == b,
    }
}

fn compare(
    of: &str,
    path: String,
    both: [Option<&Value>; 2],
    tolerance: f64,
    found: &mut Vec<Difference>,
) {
    match both {
        [None, None] => {}
        [Some(a), Some(b)] if are_close(a, b, tolerance) => {}
        [Some(a @ Value::Object(_)), Some(b @ Value::Object(_))] => {
            for key in keys([a, b], false) {
                let path = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
                compare(of, path, [a.get(key), b.get(key)], tolerance, found);
            }
        }
        [Some(Value::Array(a)), Some(Value::Array(b))]
            if a.iter().chain(b).any(Value::is_object) =>
        {
            for index in 0..a.len().max(b.len()) {
                let both = [a.get(index), b.get(index)];
                compare(of, format!("{path}[{index}]"), both, tolerance, found);
            }
        }
        _ => {
            let shown = |it: Option<&Value>| match it.map(json) {
                Some(text) if text.len() > LONGEST_VALUE => {
                    format!("{}…", &text[..text.floor_char_boundary(LONGEST_VALUE)])
                }
                text => text.unwrap_or("none".into()),
            };
            found.push(Difference {
                of: of.to_owned(),
                field: plain(path),
                values: both.map(shown),
            });
        }
    }
}

impl Difference {
    /// Indented lines: the first of `all` with both its values, each under its label, and then a
    /// few of the others.
    pub fn report(all: &[Self], labels: [&str; 2]) -> String {
        const MOST_NAMED: usize = 6;
        let Some((first, rest)) = all.split_first() else { return String::new() };
        let width = labels.map(|it| it.chars().count() + 1).into_iter().max().unwrap_or(0);
        let mut text = format!("  {}", first.place());
        for (label, value) in labels.iter().zip(&first.values) {
            text += &format!("\n    {:width$} {value}", format!("{label}:"));
        }
        for other in rest.iter().take(MOST_NAMED) {
            text +=
                &format!("\n  also {}: {} and {}", other.place(), other.values[0], other.values[1]);
        }
        text.extend(
            (rest.len() > MOST_NAMED).then(|| format!("\n  and {} more", rest.len() - MOST_NAMED)),
        );
        text
    }

    fn place(&self) -> String {
        if self.field.is_empty() {
            self.of.clone()
        } else {
            format!("`{}` of {}", self.field, self.of)
        }
    }
}
