//! The bot's defence against clubs, sweeps, shockwaves and hostile spirits.
//!
//! The timing of each reaction is drawn at random from a range, so some reactions fail.

use std::ops::Range;

use glam::Vec2;
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::controls::ATTACK;
use onigokko_sim::player::steering::avoid_obstacles;
use onigokko_sim::{Id, Random, Sim, World};

use crate::plan::{FIGHT_LOOK_AHEAD, Plan};
use crate::sight::{Seen, SeenBlow, nearest};
use crate::style::Style;

/// Seconds before a shockwave arrives at which the bot jumps. A negative lead is a jump too late.
const JUMP_LEAD: Range<f32> = -0.03..0.55;
/// Seconds before a club lands at which the bot rings the bell to parry.
const PARRY_LEAD: Range<f32> = -0.04..0.48;
/// How long the bot holds the button for a parry.
const PARRY_PRESS_SECONDS: f32 = 0.1;
/// Seconds before a sweep lands at which the bot starts to duck.
const DUCK_LEAD: Range<f32> = 0.1..0.7;
/// A spirit's distance when the bot rings the bell, as a multiple of the bell's reach. Ringing much
/// too early misses.
const RINGING_DISTANCE: Range<f32> = 0.6..1.75;
/// The chance that the bot stands its ground against a club when it could step aside.
const STAND_GROUND_CHANCE: f32 = 0.35;
/// The bot reacts to a blow if it is within this many metres of the edge of the marked circle.
const MARK_MARGIN: f32 = 0.3;

/// The choices that the bot has made for the current threats. Each new threat gets a new one.
#[derive(Default)]
pub struct Defender {
    jump_lead: Option<f32>,
    ringing_distance: Option<f32>,
    /// The attacker whose club is coming, and the defence against it.
    club_defence: Option<(Id, ClubDefence)>,
}

/// A way to avoid a club. Each `lead` is the time before impact at which to act, in seconds.
#[derive(Clone, Copy)]
enum ClubDefence {
    StepAside,
    Parry { lead: f32 },
    Duck { lead: f32 },
}

impl Defender {
    /// Adds defensive moves to a fighting plan: a jump over a shockwave, a ring of the bell at a
    /// spirit, and a defence against the club that will land soonest. The last of these replaces
    /// the plan's walking direction.
    pub fn add_defence(
        &mut self,
        plan: &mut Plan,
        sim: &Sim,
        seen: &Seen,
        style: Style,
        random: &mut Random,
    ) {
        let world = sim.world();
        let here = world.player().world_from_head().spot();
        let bell = world.get::<Bell>(Id::PLAYER);

        plan.controls.buttons.jump = self.should_jump(seen, here, style, random);
        let rings = bell.is_some_and(|bell| self.should_ring(seen, here, bell, style, random));
        plan.controls.buttons.actions.set(ATTACK, rings);

        // A blow's mark is the centre of the circle on the ground in which the club will land.
        let threats =
            seen.blows.iter().filter(|blow| blow.mark.distance(here) < blow.radius + MARK_MARGIN);
        let Some(blow) = threats.min_by(|a, b| a.seconds_to_impact.total_cmp(&b.seconds_to_impact))
        else {
            self.club_defence = None;
            return;
        };

        let can_parry = bell.is_some_and(|bell| bell.parry > 0.0);
        // The defence is chosen once for each attack, and kept until the attack is over.
        let defence = match self.club_defence {
            Some((attacker, defence)) if attacker == blow.by => defence,
            _ => ClubDefence::choose(blow, can_parry, style, random),
        };
        self.club_defence = Some((blow.by, defence));
        defence.carry_out(plan, world, here, blow);
    }

    /// Whether it is time to jump over the next shockwave.
    ///
    /// The bot jumps a random time ahead of the shockwave's arrival. That lead is drawn once, and
    /// kept until no shockwave is coming.
    fn should_jump(&mut self, seen: &Seen, here: Vec2, style: Style, random: &mut Random) -> bool {
        let arrival_times = seen
            .shockwaves
            .iter()
            .map(|wave| (here.distance(wave.centre) - wave.radius) / wave.speed);
        // A shockwave that has only just passed still counts, so that a late jump can happen.
        // `JUMP_LEAD.start` is negative, and is about the latest that the bot jumps. Doubling it
        // leaves a margin.
        let soonest =
            arrival_times.filter(|&seconds| seconds > JUMP_LEAD.start * 2.0).reduce(f32::min);
        let Some(seconds_to_arrival) = soonest else {
            self.jump_lead = None;
            return false;
        };

        let lead = *self.jump_lead.get_or_insert_with(|| draw_timing(JUMP_LEAD, style, random));
        seconds_to_arrival < lead
    }

    /// Whether it is time to ring the bell at the nearest hostile spirit.
    ///
    /// The bot rings once the spirit is within a random multiple of the bell's reach. The multiple
    /// is drawn once, and kept until no hostile spirit is left.
    fn should_ring(
        &mut self,
        seen: &Seen,
        here: Vec2,
        bell: Bell,
        style: Style,
        random: &mut Random,
    ) -> bool {
        let Some(spirit) = nearest(&seen.hostile_spirits, here) else {
            self.ringing_distance = None;
            return false;
        };

        let reach_multiple = *self
            .ringing_distance
            .get_or_insert_with(|| draw_timing(RINGING_DISTANCE, style, random));
        spirit.spot().distance(here) < bell.reach * reach_multiple
    }
}

impl ClubDefence {
    /// Picks a defence against a club: ducking, parrying with the bell, or stepping aside. A sweep
    /// is a swing at head height, and is the only blow that can be ducked.
    fn choose(blow: &SeenBlow, can_parry: bool, style: Style, random: &mut Random) -> Self {
        // Only a skilled bot ever stands its ground. It always does so if it cannot walk, or if the
        // blow is a sweep. Otherwise it does so at random, and more often the less clumsy it is.
        let stands_ground = style.is_skilled()
            && (!style.walks()
                || blow.is_a_sweep
                || random.range(0.0..1.0) < STAND_GROUND_CHANCE / style.clumsiness());
        if stands_ground && blow.is_a_sweep && style.has_hands() {
            Self::Duck { lead: draw_timing(DUCK_LEAD, style, random) }
        } else if stands_ground && can_parry {
            Self::Parry { lead: draw_timing(PARRY_LEAD, style, random) }
        } else {
            Self::StepAside
        }
    }

    /// Adds this tick's part of the defence to `plan`.
    fn carry_out(self, plan: &mut Plan, world: &World, here: Vec2, blow: &SeenBlow) {
        match self {
            Self::StepAside => {
                // Walk away from the centre of the circle in which the club will land. A small
                // bias, away from the attacker and to one side, gives a direction even at the very
                // centre.
                let from_attacker = (here - blow.attacker_spot).normalize_or_zero();
                let away = here - blow.mark + from_attacker * 0.2 + from_attacker.perp() * 0.2;
                plan.walk = avoid_obstacles(
                    world,
                    Id::PLAYER,
                    away.normalize_or(Vec2::X),
                    FIGHT_LOOK_AHEAD,
                );
            }
            Self::Parry { lead } => {
                plan.walk = Vec2::ZERO;
                // Hold the bell's button (`ATTACK`) briefly, starting `lead` seconds before impact.
                let press_window = lead - PARRY_PRESS_SECONDS..lead;
                if press_window.contains(&blow.seconds_to_impact) {
                    plan.controls.buttons.actions.set(ATTACK, true);
                }
            }
            Self::Duck { lead } => {
                plan.walk = Vec2::ZERO;
                plan.ducks = blow.seconds_to_impact < lead;
            }
        }
    }
}

/// Draws a random value, such as a reaction's timing, around the middle of `range`. The middle is
/// the ideal value, and a clumsier `style` strays further from it.
///
/// An ordinary player's values fill the range, and an expert's fill its middle half. The clumsiest
/// player overshoots the range by at most a tenth of its half-width.
fn draw_timing(range: Range<f32>, style: Style, random: &mut Random) -> f32 {
    /// Limits how far a clumsy style can stray outside the range.
    const MAX_CLUMSINESS: f32 = 1.1;

    let error = random.within((range.end - range.start) / 2.0);
    range.start.midpoint(range.end) + error * style.clumsiness().min(MAX_CLUMSINESS)
}
