//! A bot that plays the game through the same [`Input`] as a person, and with a person's limits.
//!
//! It sees the world a quarter of a second late, turns its head no faster than a neck can, and aims
//! a few degrees off. The same seed always gives the same game.
//!
//! In each tick, `sight` supplies the delayed view of the world. A planner turns that into a
//! `Plan`: `fight` and `defend` during a watch, or `errands` and `drive` between watches. Then
//! `body` turns the plan into head and hand poses. A game of tag has planners of its own, in `tag`.
#![forbid(unsafe_code)]

mod body;
mod defend;
mod drive;
mod errands;
mod fight;
mod guest;
mod jump;
mod plan;
mod sight;
mod style;
mod tag;

use glam::Vec2;
pub use guest::GuestBot;
use onigokko_sim::behaviour::cargo::has_a_driving_guest;
use onigokko_sim::controls::ATTACK;
use onigokko_sim::night::{self, Stage};
use onigokko_sim::player::steering::walk_stick;
use onigokko_sim::tag::round_and_rules;
use onigokko_sim::{Input, Random, Sim, ticks};
use plan::Plan;
pub use style::Style;

/// Mixed into the seed, so that the bot's random numbers differ from those of a world with that
/// seed.
const SEED_SALT: u64 = 0x0b07;
/// How long each press lasts when the bot mashes buttons.
const MASH_PRESS_TICKS: u64 = 6;

/// An automatic player. Call [`Bot::input`] once before each tick.
pub struct Bot {
    style: Style,
    random: Random,
    body: body::Body,
    sight: sight::Sight,
    fighter: fight::Fighter,
    defender: defend::Defender,
    driver: drive::Driver,
    seeker: tag::Seeker,
    guest: GuestBot,
}

impl Bot {
    /// Creates a bot that plays in the given `style`. `seed` decides its random errors and choices.
    pub fn new(seed: u64, style: Style) -> Self {
        Self {
            style,
            random: Random::new(seed ^ SEED_SALT),
            body: Default::default(),
            sight: Default::default(),
            fighter: Default::default(),
            defender: Default::default(),
            driver: Default::default(),
            seeker: Default::default(),
            guest: GuestBot::new(seed, style),
        }
    }

    /// Decides what to do, and returns the player's input for the next tick.
    ///
    /// In a *night* (a level of the game), the bot fights during each round of combat, which is
    /// called a *watch*. In any other scene it fights all the time.
    pub fn input(&mut self, sim: &Sim) -> Input {
        let mut plan = self.plan(sim);
        let is_fighting = round_and_rules(sim.world(), sim.scene()).is_none()
            && night::progress_and_rules(sim).is_none_or(|(night, _)| night.stage == Stage::Watch);
        if self.style == Style::Mashing && is_fighting {
            mash_buttons(&mut plan, sim.tick());
        }
        if self.style == Style::NeverMoves {
            plan.controls.buttons.jump = false;
        }

        let player = sim.world().player();
        let input = self.body.pose(&player, &plan, self.style, &mut self.random);

        // Walking and driving share one stick, so the bot cannot do both at once.
        if plan.controls.game_stick == Vec2::ZERO && self.style.walks() {
            plan.controls.walk = walk_stick(player.world_from_play * input.head, plan.walk);
        }
        Input { controls: plan.controls, guest: self.guest.input(sim), ..input }
    }

    /// Decides what to do in this tick, from the bot's delayed view of the world.
    ///
    /// Between fights, the bot runs an errand (picking an upgrade or striking the gong) if one is
    /// due, and otherwise drives the car. During a fight, it attacks and defends. Once the level is
    /// over, it does nothing.
    fn plan(&mut self, sim: &Sim) -> Plan {
        let style = self.style;
        if let Some((round, rules)) = round_and_rules(sim.world(), sim.scene()) {
            if round.ending.is_some() {
                self.seeker = Default::default();
                return Plan::default();
            }
            return self.seeker.plan(sim, rules, style == Style::Mashing, &mut self.random);
        }

        let seen = self.sight.look(sim);
        let can_drive = style != Style::NeverDrives && !has_a_driving_guest(sim.world());

        if let Some((night, _)) = night::progress_and_rules(sim) {
            if night.stage.is_over() {
                return Plan::default();
            }
            if let Some(seconds_left) = night.gathering_seconds_left() {
                return match errands::plan(sim, night, style) {
                    Some(errand) => errand,
                    None if !can_drive => Plan::default(),
                    None => self.driver.plan(sim, seen, seconds_left, style),
                };
            }
        }

        let refill = if can_drive { self.driver.plan_refill(sim.world(), seen) } else { None };
        let mut plan =
            refill.unwrap_or_else(|| self.fighter.plan(sim, seen, style, &mut self.random));
        self.defender.add_defence(&mut plan, sim, seen, style, &mut self.random);
        plan
    }
}

/// Presses `throw` six times a second and `attack` twice a second, whatever the plan said.
fn mash_buttons(plan: &mut Plan, tick: u64) {
    let is_down = |presses_per_second: f32| {
        tick % u64::from(ticks(1.0 / presses_per_second)) < MASH_PRESS_TICKS
    };
    plan.controls.buttons.select = is_down(6.0);
    plan.controls.buttons.actions.set(ATTACK, is_down(2.0));
}
