//! Playing again from the result screen: how long the button is held, and the checkpoint that
//! a retry returns to.

use std::collections::VecDeque;

use super::bonus::Tally;
use super::score::Score;
use crate::behaviour::nature::Nature;
use crate::behaviour::quiver::Quiver;
use crate::{Id, World, ticks};

/// `throw` must be held for longer than this to leave the result screen.
pub const RETRY_HOLD_TICKS: u32 = ticks(1.0);

/// The player's points and charged balls at the start of a watch, which a retry restores.
#[derive(Debug, Clone, Default)]
pub(super) struct Checkpoint {
    pub points: u32,
    pub tally: Tally,
    pub charged_balls: VecDeque<Nature>,
}

impl Checkpoint {
    pub fn capture(score: &Score, world: &World) -> Self {
        let charged_balls = world.get::<Quiver>(Id::PLAYER).unwrap_or_default().charged;
        Self { points: score.points, tally: score.tally, charged_balls }
    }

    /// The score as it was, with no streak.
    pub fn score(&self) -> Score {
        Score { points: self.points, tally: self.tally, ..Score::default() }
    }

    /// Puts the points and the balls back as they were, and ends the streak.
    pub fn restore(&self, score: &mut Score, world: &mut World) {
        *score = self.score();
        world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.charged = self.charged_balls.clone());
    }
}
