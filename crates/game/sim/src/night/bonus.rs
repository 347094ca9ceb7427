//! The sources of points, and the bonuses for skilful play.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::scene::keys::Field;
use crate::scene::{Tune, Unit};

/// The reason that points were earned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumCount)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A defeated foe's own worth.
    Foes,
    /// The extra points for a foe that was defeated during a streak of hits.
    Streak,
    HeadShot,
    /// A hit with a real throw of the arm, rather than a pointed shot.
    Swing,
    /// One ball hit more than one foe.
    Combo,
    /// A parry, a duck, or a spirit that the bell made explode.
    Timing,
    /// A hit with a fireball that was caught and thrown back.
    Return,
    /// Spirits delivered to the offering box, or to an altar.
    Spirits,
    /// Lanterns still lit at the end of a watch.
    Lanterns,
    /// The car's jumps and drifts.
    Stunts,
}

/// The points earned from each source, indexed by [`Source`].
pub type Tally = [u32; Source::COUNT];

/// Event: the player earned a bonus at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bonus {
    pub source: Source,
    pub points: u32,
    pub pos: Vec3,
}

/// The points for each type of skilful play, in a night that gives bonuses. See [`Source`].
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Bonuses {
    pub(super) head_shot: f32,
    pub(super) swing: f32,
    pub(super) combo: f32,
    pub(super) timing: f32,
    pub(super) returned: f32,
    pub(super) jump: f32,
    pub(super) drift: f32,
    /// The fraction of a foe's worth that each hit in a streak adds.
    pub(super) streak: f32,
    /// The most hits in a streak that count.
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
            jump: 600.0,
            drift: 300.0,
            streak: 0.05,
            longest_streak: 20.0,
        }
    }
}

impl Tune for Bonuses {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("head_shot", Unit::Plain, &mut self.head_shot).help(
                "Points for a ball to the head that deals 5 hits, and in proportion for any other",
            ),
            Field::new("swing", Unit::Plain, &mut self.swing)
                .help("Points for a real throw that deals 3 hits, and in proportion for any other"),
            Field::new("combo", Unit::Plain, &mut self.combo)
                .help("Points for each further foe that one ball strikes"),
            Field::new("timing", Unit::Plain, &mut self.timing)
                .help("Points for a parry, a duck, or a spirit that the bell catches"),
            Field::new("returned", Unit::Plain, &mut self.returned)
                .help("Points for a hit with a fireball that was caught"),
            Field::new("jump", Unit::Plain, &mut self.jump).help("Points for a jump of the car"),
            Field::new("drift", Unit::Plain, &mut self.drift).help("Points for a drift of the car"),
            Field::new("streak", Unit::Factor, &mut self.streak)
                .help("The share of a foe's worth that each hit in a row adds"),
            Field::new("longest_streak", Unit::Plain, &mut self.longest_streak)
                .help("The most hits in a row that count"),
        ]
    }
}
