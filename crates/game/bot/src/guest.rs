//! A bot for the second seat.

use onigokko_sim::night;
use onigokko_sim::tag::round_and_rules;
use onigokko_sim::{GuestInput, Random, Sim};

use crate::drive::Driver;
use crate::sight::Sight;
use crate::style::Style;
use crate::tag::Hider;

/// Mixed into the seed, so that the guest's random numbers differ from the world's and the player's.
const SEED_SALT: u64 = 0x6e57;

/// An automatic guest. It always plays tag, which needs two. In a night it drives the car, but only
/// in the style [`Style::Together`].
pub struct GuestBot {
    style: Style,
    random: Random,
    hider: Hider,
    sight: Sight,
    driver: Driver,
}

impl GuestBot {
    pub fn new(seed: u64, style: Style) -> Self {
        Self {
            style,
            random: Random::new(seed ^ SEED_SALT),
            hider: Hider::default(),
            sight: Sight::default(),
            driver: Driver::default(),
        }
    }

    /// The guest's input for the next tick, or `None` if the bot leaves the seat empty.
    pub fn input(&mut self, sim: &Sim) -> Option<GuestInput> {
        if let Some((round, rules)) = round_and_rules(sim.world(), sim.scene()) {
            let rushes = self.style == Style::Rushing;
            return Some(self.hider.input(sim.world(), round, rules, rushes, &mut self.random));
        }
        if self.style != Style::Together {
            return None;
        }

        let (night, _) = night::progress_and_rules(sim)?;
        // A guest can deliver at any time, and has no need to walk to the table.
        let plan = self.driver.plan(sim, self.sight.look(sim), f32::INFINITY, Style::NeverMoves);
        let controls = if night.stage.is_over() { Default::default() } else { plan.controls };
        Some(GuestInput { controls, ..GuestInput::default() })
    }
}
