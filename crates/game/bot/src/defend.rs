//! Answering what is about to hurt: clubs, sweeps, shockwaves and thieves.

use std::ops::Range;

use glam::Vec2;
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::{Id, Random, Sim};

use crate::plan::Plan;
use crate::sight::{Blow, Seen, nearest};
use crate::steer::veer;
use crate::style::Style;

/// How long before a ring arrives it jumps. A lead below zero is a jump too late.
const JUMP_LEAD: Range<f32> = -0.03..0.55;
/// The same for ringing before a club lands, and for ducking.
const PARRY_LEAD: Range<f32> = -0.04..0.48;
const DUCK_LEAD: Range<f32> = 0.1..0.7;
/// How far off a thief is when it rings, as a share of the bell's reach. Far too early is a miss.
const RINGING_DISTANCE: Range<f32> = 0.6..1.75;
/// The share of clubs that it meets where it stands, when it could step aside.
const BOLDNESS: f32 = 0.35;

#[derive(Default)]
pub struct Defender {
    /// Each is drawn afresh for each threat.
    jump_lead: Option<f32>,
    ringing_distance: Option<f32>,
    answer: Option<(Id, Answer)>,
}

/// With its lead, in seconds.
#[derive(Clone, Copy)]
enum Answer {
    Step,
    Parry(f32),
    Duck(f32),
}

fn draw(range: Range<f32>, style: Style, random: &mut Random) -> f32 {
    range.start.midpoint(range.end)
        + random.within((range.end - range.start) / 2.0) * style.clumsiness().min(1.1)
}

impl Defender {
    pub fn amend(
        &mut self,
        plan: &mut Plan,
        sim: &Sim,
        seen: &Seen,
        style: Style,
        random: &mut Random,
    ) {
        let world = sim.world();
        let (here, bell) = (world.player().world_from_head().spot(), world.get::<Bell>(Id::PLAYER));
        plan.controls.buttons.jump = self.jumps(seen, here, style, random);
        plan.controls.buttons.attack =
            bell.is_some_and(|bell| self.rings(seen, here, bell, style, random));

        let overhead = seen.blows.iter().filter(|it| it.mark.distance(here) < it.radius + 0.3);
        let Some(blow) = overhead.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) else {
            self.answer = None;
            return;
        };
        self.answer.take_if(|it| it.0 != blow.by);
        let can_parry = bell.is_some_and(|it| it.parry > 0.0);
        match self.answer.get_or_insert_with(|| (blow.by, choose(blow, can_parry, style, random))).1
        {
            Answer::Step => {
                let from_it = (here - world.pose(blow.by).spot()).normalize_or_zero();
                let away =
                    (here - blow.mark + from_it * 0.2 + from_it.perp() * 0.2).normalize_or(Vec2::X);
                plan.go = veer(world, Id::PLAYER, away, 0.9);
            }
            Answer::Parry(lead) => {
                plan.go = Vec2::ZERO;
                plan.controls.buttons.attack |= (lead - 0.1..lead).contains(&blow.seconds);
            }
            Answer::Duck(lead) => (plan.go, plan.ducks) = (Vec2::ZERO, blow.seconds < lead),
        }
    }

    fn jumps(&mut self, seen: &Seen, here: Vec2, style: Style, random: &mut Random) -> bool {
        let arrivals =
            seen.rings.iter().map(|ring| (here.distance(ring.centre) - ring.radius) / ring.speed);
        let Some(seconds) =
            arrivals.filter(|&seconds| seconds > JUMP_LEAD.start * 2.0).reduce(f32::min)
        else {
            self.jump_lead = None;
            return false;
        };
        seconds < *self.jump_lead.get_or_insert_with(|| draw(JUMP_LEAD, style, random))
    }

    fn rings(
        &mut self,
        seen: &Seen,
        here: Vec2,
        bell: Bell,
        style: Style,
        random: &mut Random,
    ) -> bool {
        let Some(thief) = nearest(&seen.thieves, here) else {
            self.ringing_distance = None;
            return false;
        };
        let share =
            *self.ringing_distance.get_or_insert_with(|| draw(RINGING_DISTANCE, style, random));
        thief.spot().distance(here) < bell.reach * share
    }
}

fn choose(blow: &Blow, can_parry: bool, style: Style, random: &mut Random) -> Answer {
    let stands = style.is_artful()
        && (!style.walks()
            || blow.is_a_sweep
            || random.range(0.0..1.0) < BOLDNESS / style.clumsiness());
    if stands && blow.is_a_sweep && style.has_hands() {
        Answer::Duck(draw(DUCK_LEAD, style, random))
    } else if stands && can_parry {
        Answer::Parry(draw(PARRY_LEAD, style, random))
    } else {
        Answer::Step
    }
}
