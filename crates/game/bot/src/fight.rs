//! Keeping a watch: throwing, giving ground, jumping rings and ringing the bell.

use std::ops::Range;

use glam::Vec2;
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::{Id, Random, Sim, ticks};

use crate::plan::Plan;
use crate::sight::{Seen, SeenEntity, nearest};
use crate::steer::veer;

const THROWING_RANGE: f32 = 8.0;
const ON_TARGET: f32 = 10_f32.to_radians();
const SECONDS_BETWEEN_THROWS: Range<f32> = 0.7..1.2;
/// It backs away from an oni whose side is nearer than this.
const ARMS_LENGTH: f32 = 1.7;
/// How long before a ring arrives it jumps. A lead below zero is a jump too late.
const JUMP_LEAD: Range<f32> = -0.03..0.55;
/// How far off a thief is when it rings, as a share of the bell's reach. Far too early is a miss.
const RINGING_DISTANCE: Range<f32> = 0.6..1.75;

#[derive(Default)]
pub struct Fighter {
    ticks_to_throw: u32,
    /// Drawn afresh for each ring and each thief.
    jump_lead: Option<f32>,
    ringing_distance: Option<f32>,
}

impl Fighter {
    pub fn plan(&mut self, sim: &Sim, seen: &Seen, random: &mut Random) -> Plan {
        let world = sim.world();
        let (head, home) = (world.player().world_from_head(), sim.scene().start().spot());
        let here = head.spot();
        let slack = |foe: &SeenEntity| foe.spot().distance(foe.chased.unwrap_or(here)) - foe.radius;
        let target = seen.foes.iter().copied().min_by(|a, b| slack(a).total_cmp(&slack(b)));
        let go = veer(world, Id::PLAYER, footwork(seen, here, home, target), 0.9);
        let mut plan = Plan { look_at: target.map(|foe| foe.middle), go, ..Plan::default() };

        self.ticks_to_throw = self.ticks_to_throw.saturating_sub(1);
        let has_a_shot = target.is_some_and(|foe| {
            let way = foe.middle - head.pos;
            way.length() < THROWING_RANGE && head.forward().angle_between(way) < ON_TARGET
        });
        let has_a_ball = world.read::<Quiver>(Id::PLAYER).is_none_or(|it| it.readiness() >= 1.0);
        let buttons = &mut plan.controls.buttons;
        buttons.throw = has_a_shot && has_a_ball && self.ticks_to_throw == 0;
        if buttons.throw {
            self.ticks_to_throw = ticks(random.range(SECONDS_BETWEEN_THROWS));
        }
        buttons.jump = self.jumps(seen, here, random);
        buttons.attack =
            world.get::<Bell>(Id::PLAYER).is_some_and(|bell| self.rings(seen, here, bell, random));
        plan
    }

    fn jumps(&mut self, seen: &Seen, here: Vec2, random: &mut Random) -> bool {
        let arrivals =
            seen.rings.iter().map(|ring| (here.distance(ring.centre) - ring.radius) / ring.speed);
        let Some(seconds) =
            arrivals.filter(|&seconds| seconds > JUMP_LEAD.start * 2.0).reduce(f32::min)
        else {
            self.jump_lead = None;
            return false;
        };
        seconds < *self.jump_lead.get_or_insert_with(|| random.range(JUMP_LEAD))
    }

    fn rings(&mut self, seen: &Seen, here: Vec2, bell: Bell, random: &mut Random) -> bool {
        let Some(thief) = nearest(&seen.thieves, here) else {
            self.ringing_distance = None;
            return false;
        };
        let share = *self.ringing_distance.get_or_insert_with(|| random.range(RINGING_DISTANCE));
        thief.spot().distance(here) < bell.reach * share
    }
}

fn footwork(seen: &Seen, here: Vec2, home: Vec2, target: Option<SeenEntity>) -> Vec2 {
    let too_near = |foe: &&SeenEntity| foe.spot().distance(here) - foe.radius < ARMS_LENGTH;
    let from_foes: Vec2 =
        seen.foes.iter().filter(too_near).map(|foe| (here - foe.spot()).normalize_or_zero()).sum();
    let underfoot = seen.marks.iter().find(|&&(mark, radius)| mark.distance(here) < radius + 0.3);
    let homeward = (home - here) / 6.0;
    match (underfoot, target) {
        (Some(&(mark, _)), _) => {
            (here - mark + from_foes * 0.2 + from_foes.perp() * 0.2).normalize_or(Vec2::X)
        }
        // A little to the side, so that a retreat circles the yard and does not leave it.
        _ if from_foes != Vec2::ZERO => {
            (from_foes + from_foes.perp() * 0.5 + homeward).normalize_or_zero()
        }
        (_, Some(foe))
            if foe.chased.is_some() && foe.spot().distance(here) > THROWING_RANGE * 0.7 =>
        {
            (foe.spot() - here).normalize_or_zero()
        }
        _ if home.distance(here) > 1.0 => homeward.normalize_or_zero() * 0.6,
        _ => Vec2::ZERO,
    }
}
