//! The stages of a night.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

/// Event: a stage of the night began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Began {
    pub stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// The pause before a watch, in which the player catches spirits to earn charged balls.
    Gathering,
    /// Waves of oni attack.
    Watch,
    /// The last watch was cleared, and the result is showing.
    Won,
    /// The last lantern went out, and the result is showing.
    Lost,
}

impl Stage {
    /// The seconds for which the result screen (a fortune slip) ignores presses. The delay keeps a
    /// last hurried throw from dismissing the result, and lets a winner see the sunrise.
    pub fn input_lockout_seconds(self) -> f32 {
        if self == Self::Won { 6.0 } else { 2.0 }
    }

    /// The value of `game.phase` in a trace.
    pub fn phase(self) -> &'static str {
        match self {
            Self::Gathering | Self::Watch => "playing",
            Self::Won => "won",
            Self::Lost => "lost",
        }
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}
