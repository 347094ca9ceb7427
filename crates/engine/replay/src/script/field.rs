//! Expectations of the fields of the trace's `game`, and of components.

use std::fmt;

use onigokko_document::{Fault, Value};
use onigokko_world::{Status, StatusValues};
use serde_json::Value as Json;

use super::bounds::Bounds;

/// What one field must be.
#[derive(Debug, Clone)]
pub struct Field {
    pub key: String,
    wanted: Wanted,
}

#[derive(Debug, Clone)]
enum Wanted {
    Number(Bounds),
    Exactly(Json),
}

impl Field {
    pub fn read_game(value: Value<'_>, statuses: &[Status]) -> Result<Vec<Self>, Fault> {
        let wanted = |values, value: Value<'_>| match values {
            StatusValues::Count => Bounds::read(value, 0.0).map(Wanted::Number),
            StatusValues::Number => Bounds::read_signed(value).map(Wanted::Number),
            StatusValues::Words(words) if value.as_flag() != Some(false) => {
                Ok(Wanted::Exactly(value.word(words.iter().copied())?.into()))
            }
            _ => Ok(Wanted::Exactly(value.flag()?.into())),
        };
        value.table(|table| {
            let given = statuses.iter().filter_map(|it| Some((it, table.get(it.name)?)));
            given
                .map(|(it, value)| {
                    Ok(Self { key: it.name.into(), wanted: wanted(it.values, value)? })
                })
                .collect()
        })
    }

    pub fn read_component(value: Value<'_>) -> Result<Vec<Self>, Fault> {
        let field = |(key, value): (&str, Value<'_>)| {
            let exactly = value.as_flag().map(Json::from).or(value.as_text().map(Json::from));
            let wanted = match exactly {
                Some(wanted) => Wanted::Exactly(wanted),
                None => Wanted::Number(Bounds::read_signed(value)?),
            };
            Ok(Self { key: key.to_owned(), wanted })
        };
        value.fields()?.map(field).collect()
    }

    /// An error is what was found in its place. `false` stands for none too.
    pub fn check(&self, found: &Json) -> Result<(), String> {
        let holds = match &self.wanted {
            Wanted::Number(bounds) => found.as_f64().is_some_and(|it| bounds.hold(it as f32)),
            Wanted::Exactly(wanted) => found == wanted || found.is_null() && *wanted == false,
        };
        if holds { Ok(()) } else { Err(found.to_string()) }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.wanted {
            Wanted::Number(bounds) => write!(out, "`{}` to be {bounds}", self.key),
            Wanted::Exactly(wanted) => write!(out, "`{}` to be {wanted}", self.key),
        }
    }
}
