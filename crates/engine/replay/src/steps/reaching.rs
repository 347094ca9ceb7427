//! Brings a hand, or the object in it, to a target: walks into reach, and then follows a path.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::player::hands::foresight::pose_in_hand;
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::{Sim, StepStatus, StepTarget, World, ticks};

use super::actor::Actor;
use super::approach::{self, Approach, Hindrance, Request};
use super::body::{Body, HIGHEST_REACH, HandGoal, feet, local_centre};
use super::journey::{Journey, Obstruction, Planned, Planner, no_route, with_prefix};
use super::legs::{Legs, carrying_lag};
use super::targets::{describe, name_of};

/// The hand has arrived at the end of its path within this many metres.
const END_TOLERANCE: f32 = 0.008;
/// It may cut each corner on the way by this many metres.
const CORNER_TOLERANCE: f32 = 0.03;
/// The hand waits at each point for an object that is more than this many metres behind it.
const LONGEST_LAG: f32 = 0.05;
/// The longest that the hand spends on getting to one point of its path.
const PATIENCE_TICKS: u32 = ticks(1.5);
/// The body steps after a target that has moved this many metres since the plan was made.
const FOLLOWING_DRIFT: f32 = 0.1;

/// A hand's progress along a list of points.
#[derive(Default, Clone, Copy)]
pub struct PathProgress {
    /// The index of the point that the hand is heading for.
    next: usize,
    ticks_spent: u32,
}

impl PathProgress {
    /// Moves a hand one tick along `path`, and returns whether it has finished. For a hand that
    /// holds something, the path is that of the object's centre.
    pub fn follow(&mut self, body: &mut Body, world: &World, side: Side, path: &[Vec3]) -> bool {
        let Some(&last) = path.last() else { return true };
        let point = path.get(self.next).copied().unwrap_or(last);
        let hand = body.hand(world, side);
        let guided = Hold::of(world, side).map_or(hand.pos, |hold| {
            (hand * pose_in_hand(&hold)).transform(local_centre(world, hold.id))
        });
        body.move_hand(side, HandGoal::at(hand.pos + point - guided));

        let tolerance = if self.next + 1 < path.len() { CORNER_TOLERANCE } else { END_TOLERANCE };
        let has_arrived =
            guided.distance(point) < tolerance && carrying_lag(body, world, side) < LONGEST_LAG;
        self.ticks_spent += 1;
        if self.next < path.len() && (has_arrived || self.ticks_spent > PATIENCE_TICKS) {
            self.next += 1;
            self.ticks_spent = 0;
        }
        self.next == path.len()
    }
}

/// The state of one attempt to reach a target.
#[derive(Default)]
pub struct Reaching {
    journey: Journey<[Vec3; 3]>,
    /// The plan, once the body has arrived at its stance.
    arrived: Option<Planned<[Vec3; 3]>>,
    progress: PathProgress,
    /// The touches that were tried in vain, relative to the target.
    rejected: Vec<Vec3>,
}

impl Reaching {
    /// Acts for one tick. Returns `Done` in each tick in which the hand has finished its path.
    pub fn advance(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        side: Side,
        target: &StepTarget,
        planner: &dyn Fn(&Legs, &Self) -> Result<Approach, Obstruction>,
    ) -> StepStatus {
        if self.arrived.is_none() {
            let mut journey = std::mem::take(&mut self.journey);
            let plan: Planner<'_, _> =
                &|legs| planner(legs, self).map(|approach| (approach.stance, approach.path));
            let arrival = journey.advance(actor, sim, target, plan);
            self.journey = journey;
            match arrival {
                Ok(plan) => self.arrived = Some(plan),
                Err(status) => {
                    return with_prefix(status, || {
                        format!("cannot reach {}", describe(sim, target))
                    });
                }
            }
        }
        let Some(plan) = self.arrived else { return StepStatus::Working };

        let world = sim.world();
        let drift = target.pose.pos - plan.target_pos;
        let path = plan.details.map(|point| point + drift);
        let [.., touch] = path;
        if drift.xz().length() > FOLLOWING_DRIFT {
            actor.legs.walk_to(&mut actor.body, sim, plan.stance + drift.with_y(0.0));
            if !approach::is_within_reach(
                feet(world),
                touch.move_towards(feet(world), FOLLOWING_DRIFT),
            ) {
                self.start_again();
                return StepStatus::Working;
            }
        }

        actor.body.look_at = Some(touch);
        if self.progress.follow(&mut actor.body, world, side, &path) {
            StepStatus::Done
        } else {
            StepStatus::Working
        }
    }

    /// Whether the hand has left the body, and is on the last two parts of its path.
    pub fn is_near(&self) -> bool {
        self.arrived.is_some() && self.progress.next > 0
    }

    /// The path that takes the hand back the way that it came, with the target where it is now.
    pub fn way_back(&self, target: &StepTarget) -> Vec<Vec3> {
        let Some(plan) = self.arrived else { return Vec::new() };
        let [start, entry, _] = plan.details;
        let drift = target.pose.pos - plan.target_pos;
        vec![entry + drift, start + drift]
    }

    /// Gives up on the present touch, and plans another.
    pub fn try_elsewhere(&mut self) {
        if let Some(Planned { details: [.., touch], target_pos, .. }) = self.arrived {
            self.rejected.push(touch - target_pos);
        }
        self.start_again();
    }

    /// Forgets the plan, so that the next tick makes a new one.
    pub fn start_again(&mut self) {
        self.journey.start_again();
        self.arrived = None;
        self.progress = PathProgress::default();
    }

    /// Plans an approach to `target`, avoiding the touches that have been tried in vain.
    pub fn plan(
        &self,
        sim: &Sim,
        legs: &Legs,
        target: &StepTarget,
        request: &Request<'_>,
    ) -> Result<Approach, Obstruction> {
        /// The cost of a touch for each time that one within this many metres of it was rejected.
        const REJECTION_COST: f32 = 2.0;
        const REJECTION_RADIUS: f32 = 0.05;

        let mut touches = request.touches.to_vec();
        for touch in &mut touches {
            let offset = touch.point - target.pose.pos;
            let rejections =
                self.rejected.iter().filter(|old| old.distance(offset) < REJECTION_RADIUS);
            touch.cost += REJECTION_COST * rejections.count() as f32;
        }
        let planned = approach::plan(sim, legs, &Request { touches: &touches, ..*request });
        planned.map_err(|hindrance| explain(sim, legs, request, &hindrance))
    }
}

/// Puts into words why there is no approach.
fn explain(sim: &Sim, legs: &Legs, request: &Request<'_>, hindrance: &Hindrance) -> Obstruction {
    let lowest = request.touches.iter().map(|touch| touch.point.y).reduce(f32::min);
    let height = lowest.map(|lowest| lowest - feet(sim.world()).y);
    let cause = match (hindrance, height) {
        (&Hindrance::Obstacle(id), _) => format!("{} is in the way", name_of(sim, id)),
        (Hindrance::NoRoom, _) => "there is nowhere to stand that is out of its way".into(),
        (Hindrance::NoRoute, None) => "there is no room for a hand there".into(),
        (Hindrance::NoRoute, Some(height)) if height > HIGHEST_REACH => {
            format!("it is {height:.1} m up, and a person reaches {HIGHEST_REACH} m")
        }
        (Hindrance::NoRoute, Some(_)) if legs.can_walk() => {
            "there is no way to walk within reach of it".into()
        }
        (Hindrance::NoRoute, Some(_)) => return no_route(legs),
    };
    // A wall can be in the way only because the door to its other side is shut.
    let is_a_lid = |id| onigokko_world::joint::is_jointed(sim.world(), id);
    let lacks_a_route = !matches!(*hindrance, Hindrance::Obstacle(id) if is_a_lid(id));
    Obstruction { cause, lacks_a_route }
}
