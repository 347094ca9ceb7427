//! What sets one ball apart from another.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::GRAVITY;

const CROW_HASTE: f32 = 1.7;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Charge {
    /// `None` for a weak ball.
    pub nature: Option<Nature>,
    pub damage: f32,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Nature {
    #[default]
    Plain,
    /// Wide, and goes on through all that it fells.
    Tanuki,
    /// Fast, and does not drop.
    Crow,
    /// Passes shields.
    Ghost,
}

impl Charge {
    pub(crate) const WEAK: Self = Self { nature: None, damage: 1.0 };

    pub fn gravity(self) -> f32 {
        if self.nature == Some(Nature::Crow) { 0.0 } else { GRAVITY }
    }

    pub(crate) fn haste(self) -> f32 {
        if self.nature == Some(Nature::Crow) { CROW_HASTE } else { 1.0 }
    }
}
