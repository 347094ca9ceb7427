//! How oni react to the player: they flinch from a near miss, taunt, and stop watching when they fall.

use std::f32::consts::PI;

use glam::{Vec3, Vec3Swizzles};
use onigokko_engine::present::{Effect, Effects, Moment, Presenter, Soundscape, Styles};
use onigokko_sim::activity::{Activity, State};
use onigokko_sim::behaviour::ball::Ball;
use onigokko_sim::behaviour::follow::{self, Follow};
use onigokko_sim::math::smoothstep;
use onigokko_sim::night::Arrived;
use onigokko_sim::space::Body;
use onigokko_sim::{DT, Id, Pose, Scratch, Sim, state, ticks};

use super::cues;
use super::sounds::play_voice;

/// An oni flinches from a ball that passes within this many metres of its side.
const NEAR_MISS: f32 = 0.9;
/// An oni that stops within this many metres of the player has arrived.
const ARRIVAL_DISTANCE: f32 = 3.0;
/// An oni that stands and waits taunts again at this interval.
const TICKS_BETWEEN_TAUNTS: u32 = ticks(7.0);
/// An oni that waits to be struck first taunts this long after it appears.
const FIRST_TAUNT_TICKS: u32 = ticks(1.0);
/// The time for which a hit makes an oni lose sight of the player.
const DAZED_SECONDS: f32 = 0.4;

pub struct Reactions;

impl Presenter for Reactions {
    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        add_flinches(sim, effects);
        let entering = sim.events().of().map(|Arrived { id }| id);
        let followers = entering.filter(|&id| sim.world().read::<Follow>(id).is_some());
        for id in followers.chain(taunters(sim)) {
            effects.add(Effect::Taunt(id));
        }
    }

    /// Plays one laugh, however many oni begin to taunt. An oni that enters growls instead.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        if let Some(&id) = taunters(sim).iter().min() {
            play_voice(sim, id, cues::JEER, sound);
        }
    }

    /// Lets the clip alone move the head of an oni that is hit or defeated.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (&id, activity, _) in moment.sim.world().query::<(&Id, &Activity, &Follow)>().iter() {
            if activity.state == state::DEFEATED {
                let style = styles.of(id);
                style.eyes_shut = smoothstep(0.0, 0.15, moment.seconds(activity.age));
                style.attention = 1.0 - style.eyes_shut;
                style.taunt = 0.0;
            } else if activity.state == state::STAGGER {
                let progress = (moment.seconds(activity.age) / DAZED_SECONDS).min(1.0);
                let style = styles.of(id);
                style.eyes_shut = (progress * PI).sin();
                style.attention = 1.0 - style.eyes_shut;
            }
        }
    }
}

/// The oni that begin a taunt in this tick: those that have walked up to the player, and those that
/// are waiting for the player's first ball.
fn taunters(sim: &Sim) -> Scratch<Id> {
    let world = sim.world();
    let player = world.player().world_from_head().spot();
    world.ids_where::<(&Pose, &Activity, &Follow)>(|(pose, activity, follow)| {
        let is_idle = activity.state == State::IDLE;
        let first_tick = if follow.waits { FIRST_TAUNT_TICKS } else { 1 };
        if !is_idle || activity.age % TICKS_BETWEEN_TAUNTS != first_tick {
            return false;
        }
        let (previous_state, _) = activity.before;
        let has_arrived = previous_state == State::WALK
            && follow.waypoint.is_none()
            && pose.spot().distance(player) < ARRIVAL_DISTANCE;
        has_arrived || follow.waits
    })
}

/// Makes each oni flinch that a ball has passed closely in this tick, unless it is attacking.
fn add_flinches(sim: &Sim, effects: &mut Effects) {
    let world = sim.world();
    for (ball_id, ball) in world.all::<Ball>() {
        let ball_pos = world.pose(ball_id).pos;
        let step = ball.velocity.xz() * DT;
        let passed =
            world.ids_where::<(&Pose, &Body, &Activity, &Follow)>(|(pose, body, activity, _)| {
                // The ball has passed the oni if that is now behind it, and was ahead a tick ago.
                let behind_by = (ball_pos - pose.pos).xz().dot(step);
                let has_just_passed = (0.0..step.length_squared()).contains(&behind_by);
                let chest = pose.pos + Vec3::Y * body.size.y * 0.7;
                has_just_passed
                    && ball_pos.distance(chest) < body.size.x / 2.0 + NEAR_MISS
                    && !follow::is_attacking(*activity)
            });
        for id in passed {
            effects.add(Effect::Wince(id));
        }
    }
}
