//! The player's choices: their comfort settings, and the options for a new game.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// The options that a game starts with. Each game decides what the difficulty and the endless mode
/// mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct NewGame {
    /// The seed of the simulation's random number generator.
    pub seed: u64,
    /// The difficulty that the player chose.
    pub difficulty: Difficulty,
    /// Whether the player chose the endless mode.
    pub endless: bool,
    /// Which of the game's [`Stages`](crate::Stages) to start at, counting from 1.
    pub stage: Option<u32>,
}

/// How hard the player wants the game to be.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Difficulty {
    /// Returns the name that files use for this difficulty.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The comfort settings, which control how the player moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comfort {
    /// What the turn stick does.
    pub turning: Turning,
    /// What the walk stick does.
    pub movement: Movement,
    /// Whether a vignette narrows the view while the player moves.
    pub vignette: bool,
}

impl Default for Comfort {
    fn default() -> Self {
        Self { turning: Turning::Snap, movement: Movement::Walk, vignette: true }
    }
}

/// How the stick turns the player.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Turning {
    /// By a fixed angle for each push of the stick.
    Snap,
    /// Continuously, while the stick is pushed.
    Smooth,
}

/// How the stick moves the player.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Movement {
    /// Continuously, while the stick is pushed.
    Walk,
    /// By aiming an arc and jumping to where it lands.
    Teleport,
}
