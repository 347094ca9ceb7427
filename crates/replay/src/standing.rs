//! How the game stands, as traces write it and scripts expect it.

use onigokko_sim::behaviour::flame;
use onigokko_sim::night::{Fortune, Lesson, Stage};
use onigokko_sim::player::quiver::Quiver;
use onigokko_sim::{Id, Sim};
use serde::Serialize;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Standing {
    pub phase: &'static str,
    pub lanterns: usize,
    pub score: u32,
    pub stage: Stage,
    pub watch: usize,
    pub endless: bool,
    pub charge: usize,
    pub lesson: Option<Lesson>,
    pub fortune: Option<Fortune>,
}

impl Standing {
    pub(crate) const PHASES: [&str; 3] = ["playing", "won", "lost"];

    /// `None` in a scene with no watches.
    pub fn of(sim: &Sim) -> Option<Self> {
        let ((night, rules), world, [playing, won, lost]) =
            (sim.night()?, sim.world(), Self::PHASES);
        Some(Self {
            phase: match night.stage {
                Stage::Gathering | Stage::Watch => playing,
                Stage::Won => won,
                Stage::Lost => lost,
            },
            lanterns: flame::that_are(world, true).count(),
            score: night.score,
            stage: night.stage,
            watch: night.watch_number(rules),
            endless: night.is_endless(rules),
            charge: world.read::<Quiver>(Id::PLAYER).map_or(0, |quiver| quiver.charged.len()),
            lesson: night.lesson().map(|showing| showing.lesson),
            fortune: night.fortune(),
        })
    }
}
