//! A keeper who plays the night through the same [`Input`] as a person.
//!
//! It sees the world a quarter of a second late, turns its head no faster than a neck does, and
//! aims a few degrees off. The same seed gives the same game.
#![forbid(unsafe_code)]

mod body;
mod defend;
mod drive;
mod errands;
mod fight;
mod plan;
mod sight;
mod steer;
mod style;

use glam::Vec2;
use onigokko_sim::math::heading;
use onigokko_sim::night::{self, Stage};
use onigokko_sim::{Input, Random, Sim, ticks};
use plan::Plan;
pub use style::Style;

/// Keeps the bot's luck apart from that of a world with the same seed.
const OWN_LUCK: u64 = 0x0b07;

pub struct Bot {
    style: Style,
    random: Random,
    body: body::Body,
    sight: sight::Sight,
    fighter: fight::Fighter,
    defender: defend::Defender,
    driver: drive::Driver,
}

impl Bot {
    pub fn new(seed: u64, style: Style) -> Self {
        Self {
            style,
            random: Random::new(seed ^ OWN_LUCK),
            body: Default::default(),
            sight: Default::default(),
            fighter: Default::default(),
            defender: Default::default(),
            driver: Default::default(),
        }
    }

    /// The input for the next tick. In a scene with no night it fights whatever comes.
    pub fn input(&mut self, sim: &Sim) -> Input {
        let (seen, player, style) = (self.sight.look(sim), sim.world().player(), self.style);
        let mut plan = match night::of(sim).map(|(night, _)| (night, night.seconds_to_watch())) {
            Some((night, _)) if night.stage.is_over() => Plan::default(),
            Some((night, Some(left))) => {
                errands::plan(sim, night, style).unwrap_or_else(|| match style {
                    Style::NeverDrives => Plan::default(),
                    _ => self.driver.plan(sim, seen, left, style),
                })
            }
            _ => {
                let mut plan = self.fighter.plan(sim, seen, style, &mut self.random);
                self.defender.amend(&mut plan, sim, seen, style, &mut self.random);
                plan
            }
        };
        let buttons = &mut plan.controls.buttons;
        if style == Style::Mashing && night::of(sim).is_none_or(|it| it.0.stage == Stage::Watch) {
            let beat = |a_second: f32| sim.tick() % u64::from(ticks(1.0 / a_second)) < 6;
            (buttons.throw, buttons.attack) = (beat(6.0), beat(2.0));
        }
        buttons.jump &= style != Style::NeverMoves;

        let input = self.body.pose(&player, &plan, style, &mut self.random);
        let forward = heading((player.world_from_play * input.head).yaw());
        // One stick serves for both walking and driving.
        if plan.controls.drive == Vec2::ZERO && style.walks() {
            plan.controls.walk = Vec2::new(plan.go.dot(forward.perp()), plan.go.dot(forward));
        }
        Input { controls: plan.controls, ..input }
    }
}
