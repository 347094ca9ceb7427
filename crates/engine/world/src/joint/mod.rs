//! Hinges and sliders: dynamic bodies that are attached to the world, or to a carrier, with one degree of freedom.

mod drive;
mod keys;

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::drive::drive_toward;
use crate::activity::State;
use crate::attachment::Attached;
use crate::math::{rotation_between, turn_between};
use crate::navigation::RouteBlocker;
use crate::scene::Prefab;
use crate::space::{Body, Carrier, Category, IgnoredPairs, Mask, Mounting};
use crate::{DT, Events, Id, Pose, Registry, Start, World};

/// A joint reaches a stop (its start or a limit) when it is within this fraction of its range.
const REACH_STOP_WITHIN: f32 = 0.02;
/// A joint leaves a stop when it is this fraction of its range away.
const LEAVE_STOP_BEYOND: f32 = 0.1;
/// A hinge's stops are measured as if its range were at most this many degrees, so that a valve of
/// many turns is not `opened` a long way before its stop.
const WIDEST_STOP_RANGE: f32 = 360.0;
/// A spring is ignored if it would change the speed by less than this in a tick, in metres or
/// radians per second.
const MIN_SPRING_PULL: f32 = 1e-5;

/// A joint that turns about an axis. Its position and limits are in degrees.
pub type Hinge = Joint<true>;
/// A joint that slides along an axis. Its position and limits are in metres.
pub type Slider = Joint<false>;

/// The component of a [`Hinge`] (`TURNS` is true) or a [`Slider`].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Joint<const TURNS: bool> {
    /// The displacement from the start, in degrees for a hinge and in metres for a slider.
    pub position: f32,
    /// Whether the joint is locked, so that nothing can move it.
    pub locked: bool,
    /// The unit direction of the axis, in the body's own frame.
    axis: Vec3,
    /// A point on a hinge's axis, in the body's own frame.
    anchor: Vec3,
    /// The minimum and maximum position.
    limits: Option<[f32; 2]>,
    /// How fast the joint's motion dies away, in 1/s.
    damping: f32,
    /// How hard the joint is pulled back to position 0, in 1/s².
    spring: f32,
    /// Whether the body ignores gravity.
    weightless: bool,
    /// The position of the stop that the joint is at, if any: 0, or one of its limits.
    resting_at: Option<f32>,
    /// The limits in radians or metres, narrowed to where the frame is in the way.
    #[serde(default)]
    free_range: Option<[f32; 2]>,
    /// How far a hand that holds a hinge has gone round ahead of it, in radians. It can exceed half a
    /// turn, which is how a wheel that is cranked past its stop stays there.
    #[serde(default)]
    hand_lead: f32,
    /// The position at which a joint on a carrier was locked, in radians or metres.
    #[serde(default)]
    locked_at: Option<f32>,
}

/// The event sent when a joint reaches a limit other than its start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// The entity that has the joint.
    pub id: Id,
}

/// The event sent when a joint returns to its start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    /// The entity that has the joint.
    pub id: Id,
}

impl<const TURNS: bool> Default for Joint<TURNS> {
    fn default() -> Self {
        Self {
            position: 0.0,
            locked: false,
            axis: if TURNS { Vec3::Y } else { Vec3::Z },
            anchor: Vec3::ZERO,
            limits: None,
            damping: 3.0,
            spring: 0.0,
            weightless: false,
            resting_at: Some(0.0),
            free_range: None,
            hand_lead: 0.0,
            locked_at: None,
        }
    }
}

impl<const TURNS: bool> Joint<TURNS> {
    /// Converts a position to SI units: radians for a hinge, and metres for a slider.
    const TO_SI: f32 = if TURNS { TAU / 360.0 } else { 1.0 };

    /// The unit direction of the axis, in the body's own frame.
    pub fn axis(&self) -> Vec3 {
        self.axis
    }

    /// A point on a hinge's axis, in the body's own frame. It is zero for a slider.
    pub fn anchor(&self) -> Vec3 {
        self.anchor
    }

    /// The minimum and maximum position, or `None` if the joint moves freely.
    pub fn limits(&self) -> Option<[f32; 2]> {
        self.limits
    }

    /// Prepares each joint of this type for the physics step. It mounts a new joint in rapier, and
    /// applies the lock and the spring. Pairs of bodies that must not collide in this step are
    /// added to `ignored`.
    fn before_physics(world: &mut World, ignored: &mut IgnoredPairs) {
        for (id, mut joint) in world.all::<Self>() {
            let Some(body) = world.get::<Body>(id) else { continue };
            let Some(Start(start)) = world.get(id) else { continue };
            if world.activity(id).state != State::HELD {
                joint.hand_lead = 0.0;
            }

            let carrier = carrier_of(world, id);
            // Mounting a new joint also finds how far its frame lets it move, which is `free_range`.
            let mounting = joint.mounting(start, carrier);
            let physics = &mut world.space.physics;
            if !physics.is_mounted(body) {
                joint.free_range = physics.mount(body, mounting);
                physics.set_weightless(body, joint.weightless);
            }

            // Pinning a body would pin its carrier too, so such a joint is locked by its limits.
            let is_locked_by_limits = joint.locked && carrier.is_some();
            joint.locked_at =
                is_locked_by_limits.then(|| joint.locked_at.unwrap_or(mounting.position));
            let limits = joint.locked_at.map(|position| [position; 2]).or(joint.free_range);
            physics.update_limits(body, Mounting { limits, ..mounting });
            physics.set_pinned(body, joint.locked && !is_locked_by_limits);
            world.set(id, joint);
            let_contents_pass_the_frame(world, body, ignored);

            // The spring pulls toward position 0. This is the speed that it takes off in one tick.
            let spring_pull = joint.spring * joint.position * Self::TO_SI * DT;
            if carrier.is_some() {
                let kept = 1.0 / (1.0 + joint.damping * DT);
                joint.change_speed(world, id, body, |speed| speed * kept - spring_pull);
            } else if spring_pull.abs() > MIN_SPRING_PULL {
                joint.change_speed(world, id, body, |speed| speed - spring_pull);
            }
        }
    }

    /// Describes the joint to the physics, in SI units. `start` is the body's pose at position 0.
    fn mounting(&self, start: Pose, carrier: Option<Carrier>) -> Mounting {
        Mounting {
            start,
            carrier,
            anchor: self.anchor,
            axis: self.axis,
            is_hinge: TURNS,
            position: self.position * Self::TO_SI,
            limits: self.limits.map(|limits| limits.map(|limit| limit * Self::TO_SI)),
            damping: self.damping,
        }
    }

    /// Measures the new position of each joint of this type, and sends its events.
    fn after_physics(world: &mut World, events: &mut Events) {
        for (id, mut joint) in world.all::<Self>() {
            let Some(Start(start)) = world.get(id) else { continue };
            joint.position = joint.measure_position(start, world.pose(id));
            joint.update_stop(id, events);
            world.set(id, joint);
        }
        Self::block_routes(world);
    }

    /// Makes each jointed body, such as a door, an obstacle for navigation. The obstacle's pose is
    /// the body's, rounded so that small movements do not rebuild the navmesh.
    fn block_routes(world: &mut World) {
        for (id, joint) in world.all::<Self>() {
            // A joint that travels would rebuild the navmesh in every tick.
            if let Some(Start(start)) = world.get(id)
                && world.read::<Attached>(id).is_none()
            {
                world.set(id, RouteBlocker(joint.quantized_pose(start)));
            }
        }
    }

    /// The joint's position when its body is at `pose`.
    fn measure_position(&self, start: Pose, pose: Pose) -> f32 {
        let axis = start.rot * self.axis;
        let si_position = if TURNS {
            // Add the change to the previous angle, so that the position does not wrap around.
            let previous = self.position * Self::TO_SI;
            let wrapped = rotation_between(start.rot, pose.rot).dot(axis);
            previous + turn_between(previous, wrapped)
        } else {
            (pose.pos - start.pos).dot(axis)
        };
        si_position / Self::TO_SI
    }

    /// Records which stop the joint is resting at, if any. The stops are position 0 and the two
    /// limits. Sends [`Closed`] on arrival at 0, and [`Opened`] on arrival at any other stop.
    fn update_stop(&mut self, id: Id, events: &mut Events) {
        let (position, range) = match self.limits {
            // A hard push can take the joint slightly past a limit.
            Some([min, max]) if TURNS => {
                (self.position.clamp(min, max), (max - min).min(WIDEST_STOP_RANGE))
            }
            Some([min, max]) => (self.position.clamp(min, max), max - min),
            // A joint with no limits is measured against one turn, or one metre.
            None => (self.position, if TURNS { 360.0 } else { 1.0 }),
        };
        let is_within = |stop: f32, fraction: f32| (position - stop).abs() / range < fraction;
        // A joint must move well away to leave a stop, so that a wobble does not repeat the event.
        if self.resting_at.is_some_and(|stop| is_within(stop, LEAVE_STOP_BEYOND)) {
            return;
        }

        let [min, max] = self.limits.unwrap_or_default();
        self.resting_at =
            [0.0, min, max].into_iter().find(|&stop| is_within(stop, REACH_STOP_WITHIN));
        match self.resting_at {
            Some(0.0) => events.push(Closed { id }),
            Some(_) => events.push(Opened { id }),
            None => {}
        }
    }

    /// The body's pose with the position rounded to a coarse step, so that a moving door seldom
    /// causes a navmesh rebuild.
    fn quantized_pose(&self, start: Pose) -> Pose {
        // The step is 15° for a hinge, and 15 cm for a slider.
        let step = if TURNS { 15.0 } else { 0.15 };
        let displacement = self.axis * (self.position / step).round() * step * Self::TO_SI;

        // A hinge rotates about its anchor and not the body's origin, so the origin moves too.
        let offset = if TURNS {
            let rot = Quat::from_scaled_axis(displacement);
            Pose { pos: self.anchor - rot * self.anchor, rot }
        } else {
            Pose { pos: displacement, rot: Quat::IDENTITY }
        };
        start * offset
    }

    /// Sets the body's velocity so that the joint moves at `change(current_speed)`. Speeds are in
    /// radians per second for a hinge, and in metres per second for a slider.
    fn change_speed(&self, world: &mut World, id: Id, body: Body, change: impl FnOnce(f32) -> f32) {
        let pose = world.pose(id);
        let axis = pose.rot * self.axis;
        let carrier = carrier_of(world, id);
        let physics = &mut world.space.physics;
        let centre_of_mass = physics.centre_of_mass(body);
        // This is how the body would move if the joint stood still.
        let [carried_linear, carried_angular] = carrier.map_or([Vec3::ZERO; 2], |carrier| {
            let [_, angular] = physics.velocity(carrier.body);
            [physics.velocity_at(carrier.body, pose.transform(centre_of_mass)), angular]
        });
        let [linear, angular] = physics.velocity(body);

        if TURNS {
            let spin = axis * change((angular - carried_angular).dot(axis));
            // The body turns about the anchor, so its centre of mass must also move along an arc.
            let arm = pose.rot * (centre_of_mass - self.anchor);
            physics.set_velocity(body, [carried_linear + spin.cross(arm), carried_angular + spin]);
        } else {
            let slide = axis * change((linear - carried_linear).dot(axis));
            physics.set_velocity(body, [carried_linear + slide, carried_angular]);
        }
    }
}

/// The body that the joint of `id` is fixed to, unless that is the world.
fn carrier_of(world: &World, id: Id) -> Option<Carrier> {
    let body = Attached::carrying_body(world, id)?;
    Some(Carrier { body, carrier_from_start: Attached::carrier_from_start(world, id)? })
}

/// Registers the hinge, the slider and their events. It also makes each jointed body an obstacle
/// for navigation when a scene starts.
pub(crate) fn register(game: &mut Registry) {
    register_component::<true>(game, "hinge");
    register_component::<false>(game, "slider");
    game.event_of::<Opened>("opened", has_joint).event_of::<Closed>("closed", has_joint);
    game.on_start(|tick| {
        Hinge::block_routes(tick.world);
        Slider::block_routes(tick.world);
    });
}

/// Registers the hinge (`TURNS` is true) or the slider under the scene key `key`.
fn register_component<const TURNS: bool>(game: &mut Registry, key: &'static str) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    let options = game.component::<Joint<TURNS>>(key).traced().only_on(Prefab::has::<Joint<TURNS>>);

    // Each `needs` is a check on scenes. Its text says what the component requires, for the error
    // message.
    options.needs("to be its only joint", |prefab, _| {
        !(prefab.has::<Hinge>() && prefab.has::<Slider>())
    });
    options.needs("no mover", |prefab, _| prefab.mover.is_none());
    options.makes_dynamic = true;
    // The player stops a door, because a door that shoved the player would move their view.
    options.also_blocked_by = Mask::NONE.with(&[Category::PLAYER]);
}

/// Whether entities of `prefab` have a joint.
pub fn has_joint(prefab: &Prefab) -> bool {
    prefab.has::<Hinge>() || prefab.has::<Slider>()
}

/// Whether an entity has a hinge or a slider.
pub fn is_jointed(world: &World, id: Id) -> bool {
    world.read::<Hinge>(id).is_some() || world.read::<Slider>(id).is_some()
}

/// Whether an entity has a joint that may move by itself for ever: one with a spring, or with no
/// damping.
pub(crate) fn can_move_by_itself(world: &World, id: Id) -> bool {
    fn is_sprung_or_undamped<const TURNS: bool>(joint: Joint<TURNS>) -> bool {
        joint.spring > 0.0 || joint.damping == 0.0
    }
    world.get::<Hinge>(id).is_some_and(is_sprung_or_undamped)
        || world.get::<Slider>(id).is_some_and(is_sprung_or_undamped)
}

/// Locks or unlocks an entity's hinge or slider.
pub fn set_locked(world: &mut World, id: Id, locked: bool) {
    world.update(id, |hinge: &mut Hinge| hinge.locked = locked);
    world.update(id, |slider: &mut Slider| slider.locked = locked);
}

/// Mounts new joints in rapier, and applies locks and springs. Call it before the physics step.
pub(crate) fn before_physics(world: &mut World, ignored: &mut IgnoredPairs) {
    Hinge::before_physics(world, ignored);
    Slider::before_physics(world, ignored);
}

/// Lets the objects in a drawer pass through the scenery that the drawer is sunk in, such as a solid
/// chest, which would otherwise push them out. A hollow cabinet still stops them.
fn let_contents_pass_the_frame(world: &World, drawer: Body, ignored: &mut IgnoredPairs) {
    let physics = &world.space.physics;
    for id in physics.dynamic_neighbours(drawer) {
        if let Some(thing) = world.get::<Body>(id)
            && physics.holds(drawer, thing)
        {
            for frame in physics.frame_sunk_in(drawer) {
                physics.ignore_pair(id, thing, frame, ignored);
            }
        }
    }
}

/// Updates each joint's position, and sends its events. Call it after the physics step.
pub(crate) fn after_physics(world: &mut World, events: &mut Events) {
    Hinge::after_physics(world, events);
    Slider::after_physics(world, events);
}
