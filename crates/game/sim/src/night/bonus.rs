//! What points are for, and what skill is worth.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::scene::{Knob, Tune, Unit};

/// What points are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumCount)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Foes,
    Streak,
    HeadShot,
    Swing,
    /// More than one with one ball.
    Combo,
    /// A parry, a duck, or a spirit that the bell caught.
    Timing,
    Return,
    Spirits,
    Lanterns,
}

/// Points, by [`Source`].
pub type Tally = [u32; Source::COUNT];

/// Skill earned points at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bonus {
    pub source: Source,
    pub points: u32,
    pub pos: Vec3,
}

/// What skill is worth, in a night that rewards it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Bonuses {
    pub(super) head_shot: f32,
    pub(super) swing: f32,
    pub(super) combo: f32,
    pub(super) timing: f32,
    pub(super) returned: f32,
    pub(super) streak: f32,
    pub(super) longest_streak: f32,
}

impl Default for Bonuses {
    fn default() -> Self {
        Self {
            head_shot: 500.0,
            swing: 150.0,
            combo: 300.0,
            timing: 400.0,
            returned: 1000.0,
            streak: 0.05,
            longest_streak: 20.0,
        }
    }
}

impl Tune for Bonuses {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("head_shot", Unit::Plain, &mut self.head_shot),
            ("swing", Unit::Plain, &mut self.swing),
            ("combo", Unit::Plain, &mut self.combo),
            ("timing", Unit::Plain, &mut self.timing),
            ("returned", Unit::Plain, &mut self.returned),
            ("streak", Unit::Factor, &mut self.streak),
            ("longest_streak", Unit::Plain, &mut self.longest_streak),
        ]
    }
}
