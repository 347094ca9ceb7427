//! The steps `operate` and `press`, which move a hinge or a slider.
//!
//! A joint that has `grab` is operated with a closed hand. Any other, and anything that is pressed,
//! is pushed with a fingertip. Either way, the hand then keeps its place on the body while that
//! moves.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::math::approach;
use onigokko_world::player::hands::foresight::{grabbable_at, touching};
use onigokko_world::player::hands::{Grab, Hold, Side};
use onigokko_world::space::Solid;
use onigokko_world::{DT, Id, Pose, Sim, StepStatus, StepTarget, World, ticks};

use super::grab::{Closing, ENTRY_HEIGHTS, Grasp};
use super::hand_holds::{self, HandHold, STAND_OFF};
use super::release::LettingGo;
use super::task::TargetedTask;
use crate::steps::actor::Actor;
use crate::steps::approach::{Approach, Request, Touch};
use crate::steps::body::{HandGoal, feet, horizontal_reach};
use crate::steps::joint_state::JointState;
use crate::steps::journey::Obstruction;
use crate::steps::legs::Legs;
use crate::steps::reaching::{PathProgress, Reaching};
use crate::steps::targets::{describe, name_of};

/// How fast a hand moves a joint, in m/s, and how fast a fingertip does.
const GRIPPING_SPEED: f32 = 0.8;
const PUSHING_SPEED: f32 = 0.25;
/// The fastest that a hand turns a hinge, in degrees per second.
const FASTEST_TURN: f32 = 240.0;
/// The hand never gets more than this many metres ahead of the body that it moves.
const LONGEST_LEAD: f32 = 0.06;
/// A fingertip touches a surface from this many metres away.
const TOUCHING_DISTANCE: f32 = 0.02;
/// A hand within this many metres of a hinge's axis must twist, as on a knob.
const KNOB_RADIUS: f32 = 0.08;
/// A joint that has not moved for this long has stopped.
const STALL_TICKS: u32 = ticks(0.4);
/// The most holds on one body that are considered.
const MOST_HOLDS: usize = 16;
/// The height above the feet at which a handle is most easily held, in metres.
const EASY_HEIGHT: f32 = 1.1;

pub struct Operate {
    wanted_hand: Option<Side>,
    /// The position to move the joint to. For `press`, it is `None` until the joint has been seen.
    to: Option<f32>,
    is_a_press: bool,
    keeps_hold: bool,
    side: Option<Side>,
    reaching: Reaching,
    stage: Stage,
}

enum Stage {
    Reaching(Closing),
    Moving(Stroke),
    /// `retry` is why the joint did not get to its position, if the step must try again.
    Leaving {
        letting_go: LettingGo,
        path: [Vec3; 2],
        progress: PathProgress,
        retry: Option<String>,
    },
}

/// One movement of a joint, with the hand at one place on its body.
struct Stroke {
    body_from_hand: Pose,
    /// The direction away from the surface under the hand, in the body's frame.
    outwards: Vec3,
    /// The joint position that the hand is at.
    hand_position: f32,
    /// 1 if the joint's position must grow, and otherwise −1.
    direction: f32,
    /// The joint's position when it last made progress, and the ticks since then.
    best_position: f32,
    ticks_stalled: u32,
}

impl Operate {
    /// The task for `operate`, or for `press` if `to` is `None`.
    pub fn new(wanted_hand: Option<Side>, to: Option<f32>, keeps_hold: bool) -> Self {
        Self {
            wanted_hand,
            to,
            is_a_press: to.is_none(),
            keeps_hold,
            side: None,
            reaching: Reaching::default(),
            stage: Stage::Reaching(Closing::default()),
        }
    }

    /// Whether the hand closes on the body, instead of pushing it.
    fn grips(&self, world: &World, id: Id) -> bool {
        !self.is_a_press && world.read::<Grab>(id).is_some()
    }

    /// Brings the hand to the body, and takes hold of it if the step grips.
    fn reach(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        (side, id): (Side, Id),
        target: &StepTarget,
        goal: Option<(JointState, f32)>,
    ) -> StepStatus {
        let world = sim.world();
        let grips = self.grips(world, id);
        let Stage::Reaching(closing) = &mut self.stage else { return StepStatus::Working };

        let planner =
            |legs: &Legs, reaching: &Reaching| plan(sim, legs, reaching, (id, target), goal, grips);
        let status = self.reaching.advance(actor, sim, side, target, &planner);
        if status != StepStatus::Done && !closing.is_closed() {
            return status;
        }
        if grips {
            match closing.advance(actor, sim, (side, id), true, false) {
                Grasp::Taken => {}
                Grasp::Waiting => return StepStatus::Working,
                Grasp::Missed => {
                    self.reaching.try_elsewhere();
                    return StepStatus::Blocked(format!(
                        "the hand cannot get hold of {}",
                        name_of(sim, id)
                    ));
                }
            }
        }

        let mut hand = actor.body.hand(world, side);
        let outwards =
            hand_holds::nearest_to(world, id, hand.pos).map_or(-hand.forward(), |hold| hold.normal);
        if !grips {
            hand.pos -= outwards * (STAND_OFF - TOUCHING_DISTANCE);
        }
        let (position, to) = goal.map_or((0.0, 0.0), |(joint, to)| (joint.position, to));
        let body_from_world = target.pose.inverse();
        self.stage = Stage::Moving(Stroke {
            body_from_hand: body_from_world * hand,
            outwards: body_from_world.rot * outwards,
            hand_position: position,
            direction: (to - position).signum(),
            best_position: position,
            ticks_stalled: 0,
        });
        actor.body.move_hand(side, HandGoal::posed(hand));
        StepStatus::Working
    }

    /// Ends the stroke. `retry` is why it fell short, if it did.
    fn finish_stroke(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        side: Side,
        target: &StepTarget,
        retry: Option<String>,
    ) -> StepStatus {
        /// How far the hand backs straight off the surface, in metres.
        const BACK_OFF: f32 = 0.1;

        let world = sim.world();
        if self.keeps_hold && retry.is_none() {
            actor.body.park(world, side);
            return StepStatus::Done;
        }
        let Stage::Moving(stroke) = &self.stage else { return StepStatus::Working };
        let clear = actor.body.hand(world, side).pos + target.pose.rot * stroke.outwards * BACK_OFF;
        let near_body = feet(world).with_y(clear.y).move_towards(clear, 2.0 * BACK_OFF);
        self.stage = Stage::Leaving {
            letting_go: LettingGo::default(),
            path: [clear, near_body],
            progress: PathProgress::default(),
            retry,
        };
        self.leave(actor, sim, side)
    }

    /// Lets go and takes the hand away. The step is then done, or starts again.
    fn leave(&mut self, actor: &mut Actor, sim: &Sim, side: Side) -> StepStatus {
        let Stage::Leaving { letting_go, path, progress, retry } = &mut self.stage else {
            return StepStatus::Working;
        };
        let world = sim.world();
        let has_left = letting_go.advance(&mut actor.body, world, side)
            && progress.follow(&mut actor.body, world, side, path);
        let Some(cause) = retry.clone() else {
            return if has_left { StepStatus::Done } else { StepStatus::Working };
        };
        if has_left {
            self.reaching.try_elsewhere();
            self.stage = Stage::Reaching(Closing::default());
        }
        StepStatus::Blocked(cause)
    }

    /// The joint and the position that it must be moved to. It is `None` when something with no joint
    /// is pressed. The error is the step's status if it has nothing to do, or can do nothing.
    fn goal(&mut self, sim: &Sim, id: Id) -> Result<Option<(JointState, f32)>, StepStatus> {
        let name = || name_of(sim, id);
        let Some(joint) = JointState::of(sim.world(), id) else {
            let is_a_mistake = !self.is_a_press && sim.prefab(id).is_some();
            let cause = || format!("{} has no `hinge` or `slider`", name());
            return if is_a_mistake { Err(StepStatus::Failed(cause())) } else { Ok(None) };
        };
        let to = *self.to.get_or_insert_with(|| far_stop(&joint));
        if let Some([min, max]) = joint.limits
            && !(min - joint.tolerance()..=max + joint.tolerance()).contains(&to)
        {
            let [min, max, to] = [min, max, to].map(|position| joint.describe(position));
            return Err(StepStatus::Failed(format!(
                "{} goes from {min} to {max}, and not to {to}",
                name()
            )));
        }

        if matches!(self.stage, Stage::Reaching(_)) && joint.is_locked {
            let is_there = (joint.position - to).abs() <= joint.tolerance();
            return Err(if is_there {
                StepStatus::Done
            } else {
                StepStatus::Blocked(shortfall(sim, id, &joint, to))
            });
        }
        Ok(Some((joint, to)))
    }
}

impl TargetedTask for Operate {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let world = sim.world();
        let Some(id) = target.id else {
            return StepStatus::Failed(format!("{} is not an entity", describe(sim, target)));
        };
        // A hand that already holds the joint carries on with it.
        let holds_it = |side: &Side| Hold::of(world, *side).is_some_and(|hold| hold.id == id);
        let holder = [Side::Right, Side::Left].into_iter().find(holds_it);
        let side =
            match self.side.or(holder).map_or_else(|| actor.free_hand(sim, self.wanted_hand), Ok) {
                Ok(side) => side,
                Err(status) => return status,
            };
        let goal = match self.goal(sim, id) {
            Ok(goal) => goal,
            Err(status) => return status,
        };
        let is_the_first_tick = self.side.replace(side).is_none();
        if is_the_first_tick && let Some((joint, to)) = goal {
            if holder.is_some() {
                let hand = actor.body.hand(world, side);
                self.stage = Stage::Moving(Stroke::carrying_on(&joint, to, hand));
            } else {
                let mut solids = Vec::new();
                world.visit_solids_at(id, joint.pose_at(to), |solid| solids.push(solid));
                actor.legs.foresee(solids);
            }
        }

        let grips = self.grips(world, id);
        match &mut self.stage {
            Stage::Reaching(_) => self.reach(actor, sim, (side, id), target, goal),
            Stage::Leaving { .. } => self.leave(actor, sim, side),
            Stage::Moving(stroke) => {
                let Some((joint, to)) = goal else {
                    // There is no joint to move, so the fingertip only has to arrive.
                    let touch = target.pose * stroke.body_from_hand;
                    actor.body.move_hand(side, HandGoal::posed(touch));
                    stroke.ticks_stalled += 1;
                    let has_touched = stroke.ticks_stalled > STALL_TICKS / 2;
                    return if has_touched {
                        self.finish_stroke(actor, sim, side, target, None)
                    } else {
                        StepStatus::Working
                    };
                };

                stroke.advance(actor, world, side, (&joint, to), grips);
                let has_stopped = stroke.ticks_stalled > STALL_TICKS
                    || joint.is_locked
                    || (grips && holder.is_none());
                let has_passed = (joint.position - to) * stroke.direction >= 0.0;
                let is_near_enough = (joint.position - to).abs() <= joint.tolerance();
                if has_passed || (has_stopped && is_near_enough) {
                    self.finish_stroke(actor, sim, side, target, None)
                } else if has_stopped {
                    self.finish_stroke(
                        actor,
                        sim,
                        side,
                        target,
                        Some(shortfall(sim, id, &joint, to)),
                    )
                } else {
                    StepStatus::Working
                }
            }
        }
    }

    fn outlives_its_target(&self) -> bool {
        !matches!(self.stage, Stage::Reaching(_))
    }
}

impl Stroke {
    /// A stroke by a hand that already holds the joint's body, and is at the pose `hand`.
    fn carrying_on(joint: &JointState, to: f32, hand: Pose) -> Self {
        let body_from_hand = joint.pose.inverse() * hand;
        Self {
            body_from_hand,
            outwards: -body_from_hand.forward(),
            hand_position: joint.position,
            direction: (to - joint.position).signum(),
            best_position: joint.position,
            ticks_stalled: 0,
        }
    }

    /// Moves the hand one tick along the joint's path, and steps after it if it is getting out of
    /// reach.
    fn advance(
        &mut self,
        actor: &mut Actor,
        world: &World,
        side: Side,
        (joint, to): (&JointState, f32),
        grips: bool,
    ) {
        /// Near the end, the hand slows to this multiple of the remaining distance per second.
        const EASING: f32 = 10.0;
        /// The body follows a hand that is within this many metres of the end of its reach.
        const REACH_MARGIN: f32 = 0.08;

        // The hand aims a little beyond `to`, so that a rule which waits for exactly `to` fires.
        let overshoot = joint.either(0.8, 0.003);
        let aim = to + self.direction * overshoot;
        let held_point = joint.pose.transform(self.body_from_hand.pos);
        let metres_per_unit = joint.motion_of(held_point).length().max(1e-4);

        let hand_speed = if grips { GRIPPING_SPEED } else { PUSHING_SPEED };
        let top_speed = (hand_speed / metres_per_unit).min(joint.either(FASTEST_TURN, f32::MAX));
        let speed = top_speed.min(((aim - self.hand_position).abs() + overshoot) * EASING);
        let lead = (LONGEST_LEAD / metres_per_unit).min(joint.either(30.0, f32::MAX));
        // A fingertip goes on pushing at the end, because the body may lag behind it.
        let aim = if grips { aim } else { aim + self.direction * lead / 4.0 };
        self.hand_position = approach(self.hand_position, aim, speed * DT)
            .clamp(joint.position - lead, joint.position + lead);

        let hand = joint.pose_at(self.hand_position) * self.body_from_hand;
        let twists = joint.is_hinge && joint.lever(held_point) < KNOB_RADIUS;
        actor
            .body
            .move_hand(side, if twists { HandGoal::posed(hand) } else { HandGoal::at(hand.pos) });
        actor.body.look_at = Some(held_point.midpoint(joint.pose.pos.with_y(held_point.y)));

        let offset = hand.pos - feet(world);
        if offset.xz().length() > horizontal_reach(offset.y) - REACH_MARGIN {
            actor.body.walk = offset.xz().normalize_or_zero() / 2.0;
        }

        self.ticks_stalled += 1;
        if (joint.position - self.best_position) * self.direction > overshoot / 3.0 {
            self.best_position = joint.position;
            self.ticks_stalled = 0;
        }
    }
}

/// The position that a press pushes a joint to: the end of its range that is further away.
fn far_stop(joint: &JointState) -> f32 {
    match joint.limits {
        Some([min, max]) if joint.position - min > max - joint.position => min,
        Some([_, max]) => max,
        None => joint.position + joint.either(20.0, 0.03),
    }
}

/// Says why the joint of the entity `id` is not at the position `to`.
fn shortfall(sim: &Sim, id: Id, joint: &JointState, to: f32) -> String {
    let name = name_of(sim, id);
    let [at, to] = [joint.position, to].map(|position| joint.describe(position));
    if joint.is_locked {
        return format!("cannot move {name} to {to}: it is locked at {at}");
    }
    let in_contact = touching(sim.world(), id);
    match in_contact.iter().find(|&&other| other != Id::PLAYER) {
        Some(&other) => {
            format!("cannot move {name} to {to}: {} stops it at {at}", name_of(sim, other))
        }
        None => format!("cannot move {name} to {to}: it stops at {at}"),
    }
}

/// Plans how to bring a hand to a good place on the body, with the player standing clear of
/// everything that the body will sweep through.
fn plan(
    sim: &Sim,
    legs: &Legs,
    reaching: &Reaching,
    (id, target): (Id, &StepTarget),
    goal: Option<(JointState, f32)>,
    grips: bool,
) -> Result<Approach, Obstruction> {
    let world = sim.world();
    let mut holds = hand_holds::all_round(world, id, target);
    if holds.is_empty() {
        // The target has no body, so the fingertip goes to its centre.
        holds.push(HandHold { point: target.centre(), normal: Vec3::Y });
    }

    let mut touches = Vec::new();
    let mut swept = Vec::new();
    if let Some((joint, to)) = goal {
        let is_usable = |hold: &HandHold| {
            let motion = joint.motion_of(hold.point) * (to - joint.position).signum();
            let can_push = hold.normal.dot(motion.normalize_or_zero()) < -0.6;
            if grips { grabbable_at(world, hold.point) == Some(id) } else { can_push }
        };
        holds.retain(is_usable);
        let longest_lever = holds.iter().map(|hold| joint.lever(hold.point)).fold(0.0, f32::max);
        touches
            .extend(holds.iter().map(|hold| rate(world, &joint, to, hold, longest_lever, target)));
        swept = swept_solids(world, id, &joint, to);
    } else {
        touches.extend(
            holds
                .iter()
                .map(|hold| Touch::new(hold.point, 2.0 * hold.point.distance(target.centre()))),
        );
    }
    touches.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    touches.truncate(MOST_HOLDS);

    let mut entry_heights = ENTRY_HEIGHTS;
    entry_heights.sort_by(f32::total_cmp);
    let request = Request {
        touches: &touches,
        entry_heights: &entry_heights,
        is_ignored: &|_| false,
        threaded: None,
        swept: &swept,
    };
    reaching.plan(sim, legs, target, &request)
}

/// Gives a hold its cost. A hinge is best held far from its axis, and a slider near its middle.
fn rate(
    world: &World,
    joint: &JointState,
    to: f32,
    hold: &HandHold,
    longest_lever: f32,
    target: &StepTarget,
) -> Touch {
    let point = hold.point;
    let leverage_cost = if joint.is_hinge {
        1.5 * (1.0 - joint.lever(point) / longest_lever.max(1e-3))
    } else {
        2.0 * joint.lever(point + joint.pose.pos - target.centre())
    };
    let height_cost = (point.y - feet(world).y - EASY_HEIGHT).abs();
    let later = [joint.position.midpoint(to), to].map(|position| joint.point_at(point, position));
    Touch { point, cost: leverage_cost + height_cost, later }
}

/// The solids that the body `id` passes through on its way to the position `to`.
fn swept_solids(world: &World, id: Id, joint: &JointState, to: f32) -> Vec<Solid> {
    const SAMPLES: u8 = 10;

    let travel =
        (to - joint.position).clamp(-joint.either(360.0, f32::MAX), joint.either(360.0, f32::MAX));
    let mut solids = Vec::new();
    for sample in 1..=SAMPLES {
        let position = joint.position + travel * f32::from(sample) / f32::from(SAMPLES);
        world.visit_solids_at(id, joint.pose_at(position), |solid| solids.push(solid));
    }
    solids
}
