//! The rank on the fortune slip.

use serde::Serialize;
use strum::VariantNames;

use super::progress::Night;
use super::stage::Stage;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fortune {
    GreatBlessing,
    Blessing,
    SmallBlessing,
    LateBlessing,
    Curse,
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
