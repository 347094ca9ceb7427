//! Playing again from the result screen: the button hold that asks for it, and the checkpoint that
//! a retry returns to.

use std::collections::VecDeque;

use super::bonus::Tally;
use super::score::Score;
use crate::behaviour::nature::Nature;
use crate::behaviour::quiver::Quiver;
use crate::{Id, Tick, World, ticks};

/// `throw` must be held for this long to leave the result screen.
const HOLD_TICKS: u32 = ticks(1.0);

/// Counts how long the player has held `throw` on the result screen.
#[derive(Debug, Clone, Copy, Default)]
pub struct RetryHold {
    pub(super) held_ticks: u32,
}

impl RetryHold {
    /// How much of the hold is done, from 0 to 1.
    pub fn progress(self) -> f32 {
        self.held_ticks as f32 / HOLD_TICKS as f32
    }

    /// Advances the hold by one tick. A hold must begin with a fresh press after the lockout.
    pub(super) fn step(&mut self, is_locked_out: bool, tick: &Tick<'_>) {
        let starts_holding = tick.intent.throw_pressed && !is_locked_out;
        let keeps_holding = self.held_ticks > 0 && tick.input.controls.buttons.throw;
        self.held_ticks = if starts_holding || keeps_holding { self.held_ticks + 1 } else { 0 };
    }

    pub(super) fn is_complete(self) -> bool {
        self.held_ticks > HOLD_TICKS
    }
}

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

    /// Puts the points and the balls back as they were, and ends the streak.
    pub fn restore(&self, score: &mut Score, world: &mut World) {
        *score = Score { points: self.points, tally: self.tally, streak: 0 };
        world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.charged = self.charged_balls.clone());
    }
}
