//! The rank on the fortune slip.

use serde::Serialize;

use super::{Night, Stage};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fortune {
    GreatBlessing,
    Blessing,
    SmallBlessing,
    LateBlessing,
    Curse,
}

impl Fortune {
    pub const NAMED: [(&str, Self); 5] = [
        ("great_blessing", Self::GreatBlessing),
        ("blessing", Self::Blessing),
        ("small_blessing", Self::SmallBlessing),
        ("late_blessing", Self::LateBlessing),
        ("curse", Self::Curse),
    ];
}

impl Night {
    /// `None` until the night is won or lost.
    pub fn fortune(&self) -> Option<Fortune> {
        match (self.stage, self.retries, self.lanterns_lost) {
            (Stage::Gathering | Stage::Watch, ..) => None,
            (Stage::Lost, ..) => Some(Fortune::Curse),
            (Stage::Won, 0, 0) => Some(Fortune::GreatBlessing),
            (Stage::Won, 0, 1..=2) => Some(Fortune::Blessing),
            (Stage::Won, 0, _) => Some(Fortune::SmallBlessing),
            (Stage::Won, ..) => Some(Fortune::LateBlessing),
        }
    }
}
