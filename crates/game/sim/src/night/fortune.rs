//! The player's rank at the end of a night, which is shown as a shrine's fortune slip (omikuji).

use serde::Serialize;
use strum::VariantNames;

use super::stage::Stage;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fortune {
    /// Won with no retry and no lantern lost.
    GreatBlessing,
    /// Won with no retry, and one or two lanterns lost.
    Blessing,
    /// Won with no retry, and more than two lanterns lost.
    SmallBlessing,
    /// Won after a retry.
    LateBlessing,
    /// Lost.
    Curse,
}

/// The setbacks of a night so far, which lower the player's rank.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setbacks {
    pub lanterns_lost: u32,
    pub retries: u32,
}

impl Setbacks {
    /// The player's rank, or `None` until the night is won or lost.
    pub(super) fn fortune(self, stage: Stage) -> Option<Fortune> {
        match (stage, self.retries, self.lanterns_lost) {
            (Stage::Gathering | Stage::Watch, ..) => None,
            (Stage::Lost, ..) => Some(Fortune::Curse),
            (Stage::Won, 0, 0) => Some(Fortune::GreatBlessing),
            (Stage::Won, 0, 1..=2) => Some(Fortune::Blessing),
            (Stage::Won, 0, _) => Some(Fortune::SmallBlessing),
            (Stage::Won, ..) => Some(Fortune::LateBlessing),
        }
    }
}
