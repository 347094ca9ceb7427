//! A keeper who plays the night through the same [`Input`] as a person with a gamepad.
//!
//! It sees the world a quarter of a second late, turns its head no faster than a neck does, and
//! aims a few degrees off. The same seed gives the same game.
#![forbid(unsafe_code)]

mod drive;
mod fight;
mod head;
mod plan;
mod sight;
mod steer;

use glam::Vec2;
use onigokko_sim::math::heading;
use onigokko_sim::night::{self, Stage};
use onigokko_sim::{Input, Random, Sim};
use plan::Plan;

/// Keeps the bot's luck apart from that of a world with the same seed.
const OWN_LUCK: u64 = 0x0b07;

/// A part of the game that the bot leaves alone, to show what that part is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handicap {
    NeverDrives,
    /// It neither walks nor jumps.
    NeverMoves,
}

pub struct Bot {
    handicap: Option<Handicap>,
    random: Random,
    head: head::Head,
    sight: sight::Sight,
    fighter: fight::Fighter,
    driver: drive::Driver,
}

impl Bot {
    pub fn new(seed: u64, handicap: Option<Handicap>) -> Self {
        Self {
            handicap,
            random: Random::new(seed ^ OWN_LUCK),
            head: Default::default(),
            sight: Default::default(),
            fighter: Default::default(),
            driver: Default::default(),
        }
    }

    /// The input for the next tick. In a scene with no night it fights whatever comes.
    pub fn input(&mut self, sim: &Sim) -> Input {
        let (seen, player) = (self.sight.look(sim), sim.world().player());
        let mut plan =
            match night::of(sim).map(|(night, _)| (night.stage, night.seconds_to_watch())) {
                Some((Stage::Won | Stage::Lost, _)) => Plan::default(),
                Some((_, Some(left))) if self.handicap != Some(Handicap::NeverDrives) => {
                    self.driver.plan(sim, seen, left)
                }
                _ => self.fighter.plan(sim, seen, &mut self.random),
            };
        if self.handicap == Some(Handicap::NeverMoves) {
            (plan.go, plan.controls.buttons.jump) = (Vec2::ZERO, false);
        }

        let head = self.head.turn(&player, plan.look_at, &mut self.random);
        let forward = heading((player.world_from_play * head).yaw());
        // One stick serves for both walking and driving.
        if plan.controls.drive == Vec2::ZERO {
            plan.controls.walk = Vec2::new(plan.go.dot(forward.perp()), plan.go.dot(forward));
        }
        Input { head, controls: plan.controls, aim_with_head: true, ..Input::default() }
    }
}
