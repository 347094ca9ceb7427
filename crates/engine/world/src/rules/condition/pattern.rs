//! Patterns that match the JSON form of a component, an event's field or a field of `game`.

use std::fmt;

use onigokko_document::{Fault, Value, same_word, suggest};
use serde::Serialize;
use serde_json::Value as Json;

use super::bounds::Bounds;
use super::json;
use super::migration::{OLD_OFF_HAND_SELECT_NAME, OLD_SELECT_NAME};
use crate::{Actions, ControlScheme};

/// The default tolerance for each number in a list, such as a position.
const DEFAULT_LIST_TOLERANCE: f32 = 0.01;

/// A pattern that is matched against a value's JSON, as a trace would write it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Pattern {
    /// A number within these bounds.
    Number(Bounds),
    /// `false` matches false and null. `true` matches every other value.
    Flag(bool),
    /// This text, in any letter case and with `-` for `_`.
    Text(String),
    /// A list with exactly these items.
    List(Vec<Self>),
    /// A set of [`Actions`](crate::Actions) that has, or lacks, the action with this code.
    Action { code: u32, is_down: bool },
    /// An object with at least these fields.
    Fields(Vec<(String, Self)>),
}

impl Pattern {
    /// Converts a TOML value into the pattern that matches it. Lists and tables are converted
    /// recursively, and a number or a `{ min, max }` table becomes a range.
    ///
    /// `within` is the tolerance for numbers, if the condition gives one. Otherwise a number must
    /// match exactly, unless it is in a list, where it gets `DEFAULT_LIST_TOLERANCE`.
    pub(super) fn read(value: Value<'_>, within: Option<f32>) -> Result<Self, Fault> {
        // A table whose only keys are `min` and `max` is a range, and not a set of fields.
        let is_a_bound = |(key, _): (&str, _)| same_word(key, "min") || same_word(key, "max");
        if let Some(flag) = value.as_flag() {
            Ok(Self::Flag(flag))
        } else if let Some(text) = value.as_text() {
            Ok(Self::Text(text.into()))
        } else if value.is_list() {
            let read_item = |item| Self::read(item, within.or(Some(DEFAULT_LIST_TOLERANCE)));
            value.items().map(read_item).collect::<Result<_, _>>().map(Self::List)
        } else if value.is_table() && !value.fields()?.all(is_a_bound) {
            let read_field =
                |(key, field): (&str, _)| Ok((key.to_owned(), Self::read(field, within)?));
            value.fields()?.map(read_field).collect::<Result<_, _>>().map(Self::Fields)
        } else {
            Bounds::read_signed(value, within.unwrap_or(0.0)).map(Self::Number)
        }
    }

    /// Lets a pattern for the player's `held` buttons use the names that scripts use.
    /// It rewrites each such key to the field that stores that button.
    pub(super) fn resolve_button_names(&mut self, controls: &ControlScheme) {
        let Self::Fields(fields) = self else { return };
        for (key, pattern) in fields {
            let action = controls.all_actions().find(|options| same_word(key, options.action.name));
            let action = action
                .or(same_word(key, OLD_OFF_HAND_SELECT_NAME).then_some(&controls.off_hand_select));
            let is_select = same_word(key, controls.select_key) || same_word(key, OLD_SELECT_NAME);

            if let (Some(options), &Self::Flag(is_down)) = (action, &*pattern) {
                *key = "actions".into();
                *pattern = Self::Action { code: options.action.code(), is_down };
            } else if is_select {
                *key = "select".into();
            }
        }
    }

    /// A JSON value of the same shape as the pattern, for testing whether a field's type could
    /// match it.
    pub(super) fn example(&self) -> Json {
        match self {
            Self::Number(_) => 0.into(),
            &Self::Flag(flag) => flag.into(),
            Self::Text(text) => text.to_lowercase().replace('-', "_").into(),
            Self::List(items) => items.iter().map(Self::example).collect(),
            Self::Action { .. } => Actions::default().0.as_slice().into(),
            Self::Fields(fields) => {
                fields.iter().map(|(key, pattern)| (key, pattern.example())).collect()
            }
        }
    }

    /// Checks whether this pattern suits the Rust type of the field that it tests. For example,
    /// text can never match a number. Returns the reason if it can never match.
    ///
    /// `validate` tries to store a JSON value in the field, and returns serde's error if that
    /// fails. It is first given [`Self::example`]. If that is rejected, other values that the
    /// pattern could match are tried.
    pub(super) fn why_mistyped(&self, validate: impl Fn(Json) -> Option<String>) -> Option<String> {
        let why = validate(self.example())?;
        let can_match_anyway = match self {
            // The example is in lower case, so try the text as it was written.
            Self::Text(text) => validate(text.as_str().into()).is_none(),
            // `true` matches any value, and `false` matches null.
            &Self::Flag(flag) => flag || validate(Json::Null).is_none(),
            // The example is 0, which some kinds of number cannot be.
            Self::Number(_) => validate(1.into()).is_none(),
            Self::List(_) | Self::Action { .. } => false,
            // A pattern lists only some of the fields, so only a wrong type is an error.
            Self::Fields(_) => !why.starts_with("invalid type"),
        };
        (!can_match_anyway).then_some(why)
    }

    /// Whether the JSON text `found` matches. If not, `on_mismatch` is called with a description of
    /// what was found.
    pub(super) fn matches(
        &self,
        found: &str,
        on_mismatch: &mut dyn FnMut(fmt::Arguments<'_>),
    ) -> bool {
        let holds = match self {
            Self::Number(bounds) => found.parse().is_ok_and(|number| bounds.contains(number)),
            &Self::Flag(flag) => {
                let is_truthy = !matches!(found, "false" | "null");
                flag == is_truthy
            }
            Self::Text(text) => json::with_json(text, |wanted| same_word(wanted, found)),
            Self::List(items) => {
                // `found` must be an array, whose items match the patterns one for one.
                let mut wanted = items.iter();
                let mut all_match = found.starts_with('[');
                json::for_each(found, |_, item| {
                    all_match &=
                        wanted.next().is_some_and(|pattern| pattern.matches(item, &mut |_| {}));
                });
                all_match && wanted.next().is_none()
            }
            &Self::Action { code, is_down } => {
                let mut has_action = false;
                json::for_each(found, |_, item| has_action |= item.parse() == Ok(code));
                has_action == is_down
            }
            // `found` is an object, and each listed field must match. This arm returns early, since
            // the field that fails reports the mismatch itself.
            Self::Fields(fields) if found.starts_with('{') => {
                return fields.iter().all(|(key, wanted)| match json::field(found, key) {
                    Some(value) => wanted.matches(value, on_mismatch),
                    None => {
                        on_mismatch(format_args!(
                            "no such field; {}",
                            fmt::from_fn(|out| out.write_str(&suggest_field(key, found)))
                        ));
                        false
                    }
                });
            }
            Self::Fields(_) => false,
        };
        if !holds {
            on_mismatch(format_args!("{found}"));
        }
        holds
    }
}

/// Help text that suggests which field of the JSON `object` was meant by `key`.
fn suggest_field(key: &str, object: &str) -> String {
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
            Self::Action { is_down, .. } => {
                write!(out, "with that button {}", if *is_down { "down" } else { "up" })
            }
            Self::List(items) => {
                write!(out, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Fields(fields) => {
                let fields = fields.iter().map(|(key, pattern)| format!("`{key}` {pattern}"));
                write!(out, "{{ {} }}", Vec::from_iter(fields).join(", "))
            }
        }
    }
}
