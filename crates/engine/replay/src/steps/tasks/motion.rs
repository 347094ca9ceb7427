//! The step `move`, which takes a held object or a fingertip through poses relative to an entity.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::math::lift;
use onigokko_world::player::hands::foresight::{first_obstacle, pose_in_hand};
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::{Id, Pose, Sim, StepStatus, StepTarget, ticks};

use super::task::TargetedTask;
use crate::steps::actor::{Actor, carrying_hand};
use crate::steps::approach::{is_within_reach, rings};
use crate::steps::body::{Body, HIGHEST_REACH, HandGoal, LOWEST_REACH, feet};
use crate::steps::journey::{Journey, Obstruction, cheapest_place, with_prefix};
use crate::steps::legs::Legs;
use crate::steps::step::{Meeting, TimedPose};
use crate::steps::targets::describe;

/// The hand rests at the first pose for this long, so that what it holds stops swinging.
const SETTLING_TICKS: u32 = ticks(0.25);
/// The hand stays at the last pose for this long.
const FOLLOW_THROUGH_TICKS: u64 = ticks(0.2) as u64;
/// The body stands at least this many metres from the entity, so as not to kick it.
const STANDING_CLEARANCE: f32 = 0.3;
/// How far ahead the path of a moving entity is foreseen.
const FORECAST_TICKS: u32 = ticks(5.0);

/// The frame in which the poses of a `move` step are given. It is at the entity's present position,
/// with the heading that the scene gives the entity, because a ball's own rotation is an accident.
pub fn motion_frame(sim: &Sim, id: Id) -> Option<Pose> {
    let yaw = sim.prefab(id)?.pose.yaw();
    Some(Pose::new(sim.world().pose(id).pos, yaw, 0.0))
}

pub struct Motion {
    wanted_hand: Option<Side>,
    poses: Vec<TimedPose>,
    meeting: Option<Meeting>,
    /// When and where the entity is expected to be met, if the step has a `meeting`.
    forecast: Option<Forecast>,
    journey: Journey<()>,
    ticks_settled: u32,
    /// The frame of the poses and the ticks played, once the motion has begun.
    playing: Option<(Pose, u64)>,
}

/// The moment at which a moving entity will pass nearest to a point.
#[derive(Clone, Copy)]
struct Forecast {
    tick: u64,
    /// The entity's [`motion_frame`] at that tick.
    frame: Pose,
}

impl Forecast {
    /// Finds the moment by running a copy of the world ahead, as a batter reads a ball's flight.
    fn make(body: &Body, sim: &Sim, id: Id, near: Vec3) -> Option<Self> {
        let mut future = sim.fork();
        let mut idle_body = body.clone();
        let mut path = Vec::new();
        for _ in 0..FORECAST_TICKS {
            let Some(frame) = motion_frame(&future, id) else { break };
            path.push(Self { tick: future.tick(), frame });
            future.step(&idle_body.input(future.world()));
        }
        let miss = |moment: &Self| moment.frame.pos.distance(near);
        path.into_iter().min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }
}

impl Motion {
    pub fn new(wanted_hand: Option<Side>, poses: Vec<TimedPose>, meeting: Option<Meeting>) -> Self {
        Self {
            wanted_hand,
            poses,
            meeting,
            forecast: None,
            journey: Journey::default(),
            ticks_settled: 0,
            playing: None,
        }
    }

    /// The frame of the poses around the entity `id`, and the tick at which the motion must begin if
    /// it is timed.
    fn aim(&mut self, body: &Body, sim: &Sim, id: Id) -> Option<(Pose, Option<u64>)> {
        let Some(meeting) = self.meeting else { return Some((motion_frame(sim, id)?, None)) };
        // A chance that has been missed may come round again, as it does with a pendulum.
        self.forecast.take_if(|forecast| sim.tick() > forecast.tick + u64::from(SETTLING_TICKS));
        if self.forecast.is_none() {
            self.forecast = Forecast::make(body, sim, id, meeting.near);
        }
        let Forecast { tick, frame } = self.forecast?;
        let lead = meeting.tick.saturating_sub(self.poses[0].tick);
        Some((frame, Some(tick.saturating_sub(lead))))
    }

    /// The pose at `tick` ticks into the motion, between the two given poses on either side.
    fn pose_at(&self, tick: u64) -> Pose {
        let tick = tick + self.poses[0].tick;
        let next = self.poses.partition_point(|timed| timed.tick <= tick);
        let before = self.poses[next - 1];
        let Some(after) = self.poses.get(next) else { return before.pose };
        let fraction = (tick - before.tick) as f32 / (after.tick - before.tick) as f32;
        before.pose.lerp(after.pose, fraction)
    }
}

impl TargetedTask for Motion {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let world = sim.world();
        let carrier = carrying_hand(world, self.wanted_hand).map(|(side, _)| side);
        let side = self.wanted_hand.or(carrier).unwrap_or(Side::Right);
        let moved_from_hand =
            Hold::of(world, side).map_or(Pose::IDENTITY, |hold| pose_in_hand(&hold).inverse());

        if let Some((frame, tick)) = self.playing {
            let duration = self.poses[self.poses.len() - 1].tick - self.poses[0].tick;
            if tick > duration + FOLLOW_THROUGH_TICKS {
                return StepStatus::Done;
            }
            actor
                .body
                .move_hand(side, HandGoal::swung(frame * self.pose_at(tick) * moved_from_hand));
            self.playing = Some((frame, tick + 1));
            return StepStatus::Working;
        }

        let Some((frame, first_tick)) = target.id.and_then(|id| self.aim(&actor.body, sim, id))
        else {
            return StepStatus::Working;
        };
        let target = &StepTarget { pose: Pose { pos: frame.pos, ..target.pose }, ..*target };
        let hands =
            Vec::from_iter(self.poses.iter().map(|timed| frame * timed.pose * moved_from_hand));
        if let Err(status) =
            self.journey.advance(actor, sim, target, &|legs| stance(sim, legs, target, &hands))
        {
            return with_prefix(status, || format!("cannot reach {}", describe(sim, target)));
        }

        actor.body.move_hand(side, HandGoal::posed(hands[0]));
        let hand = actor.body.hand(world, side);
        let is_ready =
            hand.pos.distance(hands[0].pos) < 0.01 && hand.rot.dot(hands[0].rot).abs() > 0.9999;
        self.ticks_settled = if is_ready { self.ticks_settled + 1 } else { 0 };
        let begins = match first_tick {
            Some(tick) if sim.tick() > tick => {
                let name = describe(sim, target);
                return StepStatus::Blocked(format!("{name} went by before the hand was ready"));
            }
            Some(tick) => is_ready && sim.tick() == tick,
            None => self.ticks_settled > SETTLING_TICKS,
        };
        if begins {
            self.playing = Some((frame, 1));
        }
        StepStatus::Working
    }

    fn outlives_its_target(&self) -> bool {
        self.playing.is_some()
    }
}

/// Chooses a place from which the hand can reach every one of `hands`. It prefers one near the first,
/// so that the hand does not pass the target on its way there.
fn stance(
    sim: &Sim,
    legs: &Legs,
    target: &StepTarget,
    hands: &[Pose],
) -> Result<(Vec3, ()), Obstruction> {
    let first = hands[0].pos;
    let middle = hands.iter().map(|hand| hand.pos).sum::<Vec3>() / hands.len() as f32;
    let is_suitable = |place: Vec3| {
        let arm = [place.with_y(first.y), first];
        hands.iter().all(|hand| is_within_reach(place, hand.pos))
            && target.distance_to(place.with_y(target.centre().y)) > STANDING_CLEARANCE
            && first_obstacle(sim.world(), arm, 0.001, &|_| false).is_none()
    };
    let here = feet(sim.world());
    if !legs.can_walk() && is_suitable(here) {
        return Ok((here, ()));
    }

    let around = rings(middle.xz(), &[0.15, 0.3, 0.45, 0.6, 0.75]);
    let spots = around.map(|spot| (lift(spot, 0.0), 3.0 * spot.distance(first.xz()))).collect();
    cheapest_place(
        sim,
        legs,
        spots,
        [middle.y - HIGHEST_REACH, middle.y - LOWEST_REACH],
        is_suitable,
    )
}
