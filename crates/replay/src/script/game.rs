//! An expectation's `game` table.

use onigokko_document::{Fault, Table, Value};
use onigokko_sim::night::{Fortune, Lesson, Stage};
use serde_json::Value as Json;

use super::Bounds;
use crate::Standing;

/// What one field of the trace's `game` must be.
#[derive(Debug, Clone)]
pub struct GameCheck {
    key: &'static str,
    wanted: Wanted,
}

#[derive(Debug, Clone)]
enum Wanted {
    Number(Bounds),
    Exactly(Json),
}

impl GameCheck {
    pub(super) fn read_all(table: &mut Table<'_>) -> Result<Vec<Self>, Fault> {
        let mut checks = Vec::new();
        let mut check = |key, read: &dyn Fn(Value<'_>) -> Result<Wanted, Fault>| {
            table
                .optional(key, read)
                .map(|wanted| checks.extend(wanted.map(|wanted| Self { key, wanted })))
        };
        for key in ["lanterns", "score", "watch", "charge"] {
            check(key, &|value| Bounds::read(value, 0.0).map(Wanted::Number))?;
        }
        check("endless", &|value| Ok(Wanted::Exactly(value.flag()?.into())))?;
        let words: [(_, &[_]); 4] = [
            ("phase", &Standing::PHASES),
            ("stage", &Stage::NAMED.map(|(name, _)| name)),
            ("lesson", &Lesson::NAMED.map(|(name, _)| name)),
            ("fortune", &Fortune::NAMED.map(|(name, _)| name)),
        ];
        for (key, names) in words {
            let choices: Vec<_> = names.iter().map(|&name| (name, name)).collect();
            check(key, &|value| match value.as_flag() {
                Some(false) => Ok(Wanted::Exactly(Json::Null)),
                _ => Ok(Wanted::Exactly(value.choice(&choices)?.into())),
            })?;
        }
        Ok(checks)
    }

    /// What is expected, and as an error what was found in its place.
    pub(crate) fn judge(&self, standing: Option<Standing>) -> (String, Result<(), String>) {
        let found = &serde_json::json!(standing)[self.key];
        let (wanted, holds) = match &self.wanted {
            Wanted::Number(bounds) => {
                (bounds.to_string(), found.as_f64().is_some_and(|it| bounds.hold(it as f32)))
            }
            Wanted::Exactly(wanted) => (wanted.to_string(), found == wanted),
        };
        let outcome = match standing {
            None => Err("this scene has no `[[watch]]`, and so no game".into()),
            Some(_) if holds => Ok(()),
            Some(_) => Err(found.to_string()),
        };
        (format!("the game's `{}` to be {wanted}", self.key), outcome)
    }
}
