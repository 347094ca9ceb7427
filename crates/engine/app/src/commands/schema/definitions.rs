//! Converts the descriptions of keys to JSON Schema.

use std::ops::RangeInclusive;

use onigokko_world::scene::keys::{KeySchema, Schema, TableSchema};
use serde_json::{Map, Value, json};

/// The schema's definitions, by name.
#[derive(Default)]
pub(super) struct Definitions(pub Map<String, Value>);

impl Definitions {
    /// The schema of the table `name`, which is created if it is new.
    pub fn table(&mut self, name: &str) -> &mut Value {
        self.0.entry(name).or_insert_with(
            || json!({ "type": "object", "properties": {}, "additionalProperties": false }),
        )
    }

    /// The schema of `key` in `table`, which is created if it is new.
    pub fn key(&mut self, table: &str, key: &str) -> &mut Value {
        let schema = &mut self.table(table)["properties"][key];
        if schema.is_null() {
            *schema = json!({});
        }
        schema
    }

    /// Makes `key` a required key of `table`.
    pub fn require(&mut self, table: &str, key: &str) {
        let required = &mut self.table(table)["required"];
        let mut names = required.as_array().cloned().unwrap_or_default();
        if !names.iter().any(|name| name == key) {
            names.push(key.into());
        }
        *required = names.into();
    }

    /// Defines a table, and every table that is nested in it.
    pub fn add_table(&mut self, table: &TableSchema) {
        self.table(table.name);
        for key in &table.keys {
            self.add_key(table.name, key);
        }
    }

    /// Defines one key of `table`, with its type, its help, its default and whether it is required.
    fn add_key(&mut self, table: &str, key: &KeySchema) {
        let mut schema = self.convert(&key.values);
        if !key.help.is_empty() {
            schema["description"] = key.help.as_str().into();
        }
        if let Some(default) = key.default {
            schema["default"] = rounded(default);
        }
        *self.key(table, key.name) = schema;

        if key.is_required {
            self.require(table, key.name);
        }
    }

    /// The JSON Schema of `values`. A table is added to the definitions, and referred to by name.
    fn convert(&mut self, values: &Schema) -> Value {
        match values {
            Schema::Flag => json!({ "type": "boolean" }),
            Schema::False => json!({ "const": false }),
            Schema::Text => json!({ "type": "string" }),
            Schema::Number(range) => number(range),
            Schema::Whole(range) => whole_number(range),
            Schema::Numbers(count, range) => array_of(*count, number(range)),
            Schema::Words(words) => json!({ "enum": words }),
            Schema::List(item) => list_of(self.convert(item)),
            Schema::AnyOf(options) => {
                json!({ "anyOf": Vec::from_iter(options.iter().map(|option| self.convert(option))) })
            }
            Schema::Table(table) => {
                self.add_table(table);
                reference(table.name)
            }
            Schema::Named(name) => reference(name),
        }
    }
}

/// The schema of a number within `range`.
fn number(range: &RangeInclusive<f32>) -> Value {
    json!({ "type": "number", "minimum": rounded(*range.start()), "maximum": rounded(*range.end()) })
}

/// The schema of an integer within `range`. An end of `u64::MAX` means that it has no maximum.
fn whole_number(range: &RangeInclusive<u64>) -> Value {
    let mut schema = json!({ "type": "integer", "minimum": range.start() });
    if *range.end() < u64::MAX {
        schema["maximum"] = (*range.end()).into();
    }
    schema
}

/// Rounds to four decimal places, so that an `f32` such as 0.01 prints as it was written.
fn rounded(number: f32) -> Value {
    ((f64::from(number) * 1e4).round() / 1e4).into()
}

/// An array of exactly `count` items.
pub(super) fn array_of(count: usize, item: Value) -> Value {
    json!({ "type": "array", "items": item, "minItems": count, "maxItems": count })
}

/// An array of any length, or a lone item.
pub(super) fn list_of(item: Value) -> Value {
    json!({ "anyOf": [{ "type": "array", "items": item }, item] })
}

/// A schema that refers to the definition called `name`.
///
/// The `$ref` is wrapped in an `allOf`, so that a description can be added beside it. JSON Schema
/// draft 7 ignores any key that is directly beside a `$ref`.
pub(super) fn reference(name: &str) -> Value {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}
