//! What a component, a field of an event or a field of `game` must be.

use std::fmt;

use onigokko_document::{Fault, Value, same_word, suggest};
use serde::Serialize;
use serde_json::Value as Json;

use super::bounds::Bounds;
use super::json;

/// Of each number in a list, such as a position.
const NEAR_ENOUGH: f32 = 0.01;

/// A pattern for a value, as a trace would write that.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Pattern {
    /// A number within these.
    Number(Bounds),
    /// That flag. False also stands for none, and true for anything else.
    Flag(bool),
    /// This text. One that is a plain word matches in any letter case.
    Text(String),
    /// Exactly these items.
    List(Vec<Self>),
    /// At least these fields.
    Fields(Vec<(String, Self)>),
}

impl Pattern {
    pub(super) fn read(value: Value<'_>, within: Option<f32>) -> Result<Self, Fault> {
        let is_a_bound = |(key, _): (&str, _)| same_word(key, "min") || same_word(key, "max");
        if let Some(simple) =
            value.as_flag().map(Self::Flag).or(value.as_text().map(|it| Self::Text(it.into())))
        {
            Ok(simple)
        } else if value.is_list() {
            let item = |it| Self::read(it, within.or(Some(NEAR_ENOUGH)));
            value.items().map(item).collect::<Result<_, _>>().map(Self::List)
        } else if value.is_table() && !value.fields()?.all(is_a_bound) {
            let field = |(key, it): (&str, _)| Ok((key.to_owned(), Self::read(it, within)?));
            value.fields()?.map(field).collect::<Result<_, _>>().map(Self::Fields)
        } else {
            Bounds::read_signed(value, within.unwrap_or(0.0)).map(Self::Number)
        }
    }

    /// A value that it matches, to try against a type.
    pub(super) fn example(&self) -> Json {
        match self {
            Self::Number(_) => 0.into(),
            &Self::Flag(flag) => flag.into(),
            Self::Text(text) => text.to_lowercase().replace('-', "_").into(),
            Self::List(items) => items.iter().map(Self::example).collect(),
            Self::Fields(fields) => fields.iter().map(|(key, it)| (key, it.example())).collect(),
        }
    }

    /// Why a field can never match, if it is of another type. `objection` says why the field cannot
    /// hold a value.
    pub(super) fn why_mistyped(
        &self,
        objection: impl Fn(Json) -> Option<String>,
    ) -> Option<String> {
        let why = objection(self.example())?;
        let has_another_reading = match self {
            Self::Text(text) => objection(text.as_str().into()).is_none(),
            // True stands for any value, and false for none.
            &Self::Flag(flag) => flag || objection(Json::Null).is_none(),
            // The example is 0, which some kinds of number cannot be.
            Self::Number(_) => objection(1.into()).is_none(),
            Self::List(_) => false,
            // A pattern gives only some of the fields, which no type would take as a whole value.
            Self::Fields(_) => !why.starts_with("invalid type"),
        };
        (!has_another_reading).then_some(why)
    }

    /// `miss` hears of what was found in its place.
    pub(super) fn matches(&self, found: &str, miss: &mut dyn FnMut(fmt::Arguments<'_>)) -> bool {
        let holds = match self {
            Self::Number(bounds) => found.parse().is_ok_and(|it| bounds.hold(it)),
            &Self::Flag(flag) => flag != matches!(found, "false" | "null"),
            Self::Text(text) => json::with_json(text, |it| same_word(it, found)),
            Self::List(items) => {
                let (mut wanted, mut all_match) = (items.iter(), found.starts_with('['));
                json::for_each(found, |_, item| {
                    all_match &= wanted.next().is_some_and(|it| it.matches(item, &mut |_| {}));
                });
                all_match && wanted.next().is_none()
            }
            Self::Fields(fields) if found.starts_with('{') => {
                return fields.iter().all(|(key, wanted)| match json::field(found, key) {
                    Some(value) => wanted.matches(value, miss),
                    None => {
                        miss(format_args!(
                            "no such field; {}",
                            fmt::from_fn(|out| out.write_str(&fields_like(key, found)))
                        ));
                        false
                    }
                });
            }
            Self::Fields(_) => false,
        };
        if !holds {
            miss(format_args!("{found}"));
        }
        holds
    }
}

fn fields_like(key: &str, object: &str) -> String {
    let mut known = Vec::new();
    json::for_each(object, |key, _| known.push(key.to_owned()));
    suggest(key, &Vec::from_iter(known.iter().map(String::as_str)))
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(bounds) => bounds.fmt(out),
            Self::Flag(flag) => flag.fmt(out),
            Self::Text(text) => write!(out, "{text:?}"),
            Self::List(items) => {
                write!(out, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Fields(fields) => {
                let fields = fields.iter().map(|(key, it)| format!("`{key}` {it}"));
                write!(out, "{{ {} }}", Vec::from_iter(fields).join(", "))
            }
        }
    }
}
