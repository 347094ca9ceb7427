//! The stages of a night.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

/// A stage of the night began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Began {
    pub stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    Gathering,
    Watch,
    Won,
    Lost,
}

impl Stage {
    /// For this long the fortune slip takes no press, so that a last frantic throw does not dismiss
    /// it, and a sunrise is seen.
    pub fn slip_seconds(self) -> f32 {
        if self == Self::Won { 6.0 } else { 2.0 }
    }

    /// As a trace's `game.phase`.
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
