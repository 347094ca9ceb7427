//! The types of ball. A charged ball has a *nature*, which gives it a special effect.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::GRAVITY;

const CROW_SPEED_FACTOR: f32 = 1.7;

/// The type and strength of one ball.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Charge {
    /// `None` for a weak ball.
    pub nature: Option<Nature>,
    /// The amount that the ball takes from its victim's health.
    pub damage: f32,
}

/// The type of a charged ball. All but `Plain` are named after the creature that lends them.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Nature {
    /// Has no special effect.
    #[default]
    Plain,
    /// Strikes over a wide radius, and carries on through every foe that it defeats.
    Tanuki,
    /// Flies fast, and ignores gravity.
    Crow,
    /// Passes through shields.
    Ghost,
}

impl Charge {
    /// The ball that is thrown when no charged ball is ready.
    pub(crate) const WEAK: Self = Self { nature: None, damage: 1.0 };

    /// The ball's downward acceleration, in m/s².
    pub fn gravity(self) -> f32 {
        if self.nature == Some(Nature::Crow) { 0.0 } else { GRAVITY }
    }

    /// The multiplier on the ball's launch speed.
    pub fn speed_factor(self) -> f32 {
        if self.nature == Some(Nature::Crow) { CROW_SPEED_FACTOR } else { 1.0 }
    }
}
