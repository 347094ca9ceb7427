//! Describes what a file may contain. The `schema` command prints these descriptions as JSON Schema.

use std::ops::RangeInclusive;

/// The values that a key accepts.
#[derive(Debug, Clone, PartialEq)]
pub enum Schema {
    /// `true` or `false`.
    Flag,
    /// Only `false`.
    False,
    /// Any string.
    Text,
    /// A number within the range.
    Number(RangeInclusive<f32>),
    /// A whole number within the range.
    Whole(RangeInclusive<u64>),
    /// A list of this many numbers, each within the range.
    Numbers(usize, RangeInclusive<f32>),
    /// One of these strings.
    Words(Vec<&'static str>),
    /// A list of values, or a lone value in place of a list of one.
    List(Box<Schema>),
    /// Anything that one of these accepts.
    AnyOf(Vec<Schema>),
    /// A table.
    Table(TableSchema),
    /// A table or a set of names that depends on the game, and so is described elsewhere. The sets
    /// are `kind`, `category`, `event`, `state`, `model`, `sound_name` and `scene_name`.
    Named(&'static str),
}

impl Schema {
    /// Accepts what `other` accepts too.
    #[must_use]
    pub fn or(self, other: impl Into<Self>) -> Self {
        Self::AnyOf(vec![self, other.into()])
    }

    /// A list of `item`, or a lone one.
    pub fn list(item: impl Into<Self>) -> Self {
        Self::List(Box::new(item.into()))
    }
}

impl From<TableSchema> for Schema {
    fn from(table: TableSchema) -> Self {
        Self::Table(table)
    }
}

/// The keys of a table.
#[derive(Debug, Clone, PartialEq)]
pub struct TableSchema {
    /// The name of the table's definition in the JSON Schema. Tables with one name are merged.
    pub name: &'static str,
    /// The keys that the table accepts.
    pub keys: Vec<KeySchema>,
}

impl TableSchema {
    /// Adds more keys.
    #[must_use]
    pub fn with(mut self, keys: impl IntoIterator<Item = KeySchema>) -> Self {
        self.keys.extend(keys);
        self
    }
}

/// One key of a table.
#[derive(Debug, Clone, PartialEq)]
pub struct KeySchema {
    /// The key, in its standard spelling.
    pub name: &'static str,
    /// The values that it accepts.
    pub values: Schema,
    /// What it means, for an editor to show.
    pub help: String,
    /// Whether the table must have it.
    pub is_required: bool,
    /// The default of a component's number, in the unit that files use.
    pub default: Option<f32>,
}

impl KeySchema {
    /// An optional key with no stated default.
    pub fn new(name: &'static str, values: Schema, help: impl Into<String>) -> Self {
        Self { name, values, help: help.into(), is_required: false, default: None }
    }
}
