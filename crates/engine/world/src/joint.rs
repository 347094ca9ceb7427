//! Hinges and sliders: dynamic bodies that are fixed to the world but for one way of moving.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table, Value};
use serde::{Deserialize, Serialize};

use crate::limits::FARTHEST;
use crate::math::{approach, rotation_between, turn_between};
use crate::prefab::Prefab;
use crate::space::{Body, Category, Mask, Mounting, Solid};
use crate::tune::{Knob, Tune, Unit};
use crate::{DT, Events, Id, Pose, Registry, Scratch, Start, World};

/// Shares of its range. It has reached a place when this near, and has left it when this far.
const REACHED: f32 = 0.02;
const LEFT: f32 = 0.1;
/// Degrees. A range that is nearly a whole turn has no side that is out of it.
const WIDEST_TURN: f32 = 350.0;
/// Metres from a hinge's axis within which a hand twists it, as it would a knob.
const KNOB_RADIUS: f32 = 0.06;
/// Metres a second, and radians a second, at which a hand can move one.
const FASTEST: [f32; 2] = [3.0, 12.0];

/// It turns about a line. Its numbers are in degrees.
pub type Hinge = Joint<true>;
/// It slides along a line. Its numbers are in metres.
pub type Slider = Joint<false>;

/// The component of a [`Hinge`] or a [`Slider`].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Joint<const TURNS: bool> {
    /// How far it is from where it started.
    pub position: f32,
    /// Nothing can move it.
    pub locked: bool,
    axis: Vec3,
    anchor: Vec3,
    limits: Option<[f32; 2]>,
    damping: f32,
    spring: f32,
    /// Gravity does not move it.
    weightless: bool,
    /// Which of its start, its least and its greatest it is at.
    resting_at: Option<f32>,
}

/// The event of a joint reaching a limit other than its start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// What has the joint.
    pub id: Id,
}

/// The event of a joint coming back to its start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    /// What has the joint.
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
        }
    }
}

impl<const TURNS: bool> Joint<TURNS> {
    /// Its least and greatest position, unless it is free.
    pub(crate) fn limits(&self) -> Option<[f32; 2]> {
        self.limits
    }
}

impl<const TURNS: bool> Tune for Joint<TURNS> {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("damping", Unit::Factor, &mut self.damping),
            ("spring", Unit::Factor, &mut self.spring),
        ]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        table.update("axis", &mut self.axis, |value| {
            let axis = value.vec3(-FARTHEST..=FARTHEST)?.try_normalize();
            axis.ok_or_else(|| {
                value.fault("`axis` has no direction").help("write one such as [0, 1, 0]")
            })
        })?;
        if TURNS {
            table.update("anchor", &mut self.anchor, |value| value.vec3(-FARTHEST..=FARTHEST))?;
        }
        table.update("locked", &mut self.locked, Value::flag)?;
        table.update("weightless", &mut self.weightless, Value::flag)?;

        let [min, max] = ["min", "max"].map(|key| table.get(key));
        let Some(written) = max.or(min) else { return Ok(()) };
        let limit = |value: Option<Value<'_>>, side: f32| {
            let Some(value) = value else { return Ok(0.0) };
            match value.number(-FARTHEST..=FARTHEST)? {
                number if number * side >= 0.0 => Ok(number),
                _ => Err(value
                    .fault("it would start outside its limits")
                    .help("it starts at 0, so `min` is at most 0 and `max` at least 0")),
            }
        };
        let [min, max] = [limit(min, -1.0)?, limit(max, 1.0)?];
        if min == max {
            return Err(written
                .fault("these limits leave it no room")
                .help("widen them, or write `locked = true`"));
        }
        if TURNS && max - min > WIDEST_TURN {
            let help = format!(
                "keep within {WIDEST_TURN}°, or remove both limits so that it turns freely"
            );
            return Err(written.fault("these limits are too far apart").help(help));
        }
        self.limits = Some([min, max]);
        Ok(())
    }

    fn scale(&mut self, scale: f32) {
        self.anchor *= scale;
        self.limits = self.limits.map(|it| it.map(|it| if TURNS { it } else { it * scale }));
    }
}

impl<const TURNS: bool> Joint<TURNS> {
    /// Radians or metres in one of its units.
    const UNIT: f32 = if TURNS { TAU / 360.0 } else { 1.0 };

    fn prepare(world: &mut World) {
        for (id, joint) in world.all::<Self>() {
            let (Some(body), Some(Start(start))) = (world.get::<Body>(id), world.get(id)) else {
                continue;
            };
            let (Self { anchor, axis, damping, .. }, physics) = (joint, &mut world.space.physics);
            if !physics.is_attached(body) {
                let limits = joint.limits.map(|it| it.map(|it| it * Self::UNIT));
                physics.mount(
                    body,
                    &Mounting { start, line: [anchor, axis], turns: TURNS, limits, damping },
                );
                physics.set_weight_and_drag(body, f32::from(!joint.weightless), None);
            }
            physics.set_pinned(body, joint.locked);
            let pull = joint.spring * joint.position * Self::UNIT * DT;
            if pull.abs() > 1e-5 {
                joint.set_speed(world, id, body, |speed| speed - pull);
            }
        }
    }

    fn report(world: &mut World, events: &mut Events) {
        for (id, mut joint) in world.all::<Self>() {
            let (Some(Start(start)), pose) = (world.get(id), world.pose(id)) else { continue };
            let (axis, before) = (start.rot * joint.axis, joint.position * Self::UNIT);
            let now = match TURNS {
                true => {
                    before + turn_between(before, rotation_between(start.rot, pose.rot).dot(axis))
                }
                false => (pose.pos - start.pos).dot(axis),
            };
            joint.position = now / Self::UNIT;

            let [min, max] = joint.limits.unwrap_or_default();
            let range = joint.limits.map_or(if TURNS { 360.0 } else { 1.0 }, |_| max - min);
            // A hard push takes it a little past a limit.
            let position = joint.limits.map_or(joint.position, |_| joint.position.clamp(min, max));
            let off = |place: f32| (position - place).abs() / range;
            joint.resting_at = joint.resting_at.filter(|&place| off(place) < LEFT).or_else(|| {
                let place = [0.0, min, max].into_iter().find(|&place| off(place) < REACHED)?;
                if place == 0.0 {
                    events.push(Closed { id })
                } else {
                    events.push(Opened { id })
                }
                Some(place)
            });
            world.set(id, joint);
        }
    }

    /// Where it would be at the nearest of a few positions, so that routes are seldom made again.
    fn rough_pose(&self, start: Pose) -> Pose {
        let grain = if TURNS { 15.0 } else { 0.15 };
        let along = self.axis * (self.position / grain).round() * grain * Self::UNIT;
        let rot = if TURNS { Quat::from_scaled_axis(along) } else { Quat::IDENTITY };
        start * Pose { pos: if TURNS { self.anchor - rot * self.anchor } else { along }, rot }
    }

    /// Changes its speed, in radians or metres a second, in the one way that it can move.
    fn set_speed(&self, world: &mut World, id: Id, body: Body, change: impl FnOnce(f32) -> f32) {
        let (pose, physics) = (world.pose(id), &mut world.space.physics);
        let axis = pose.rot * self.axis;
        let along = axis * change(physics.velocity(body)[usize::from(TURNS)].dot(axis));
        let arm = pose.rot * (physics.centre_of_mass(body) - self.anchor);
        physics.set_velocity(
            body,
            if TURNS { [along.cross(arm), along] } else { [along, Vec3::ZERO] },
        );
    }

    fn work(
        &self,
        world: &mut World,
        id: Id,
        body: Body,
        point: Vec3,
        wanted: Pose,
        acceleration: f32,
    ) {
        let pose = world.pose(id);
        let axis = pose.rot * self.axis;
        let arm_to =
            |point: Vec3| (point - pose.transform(self.anchor)).reject_from_normalized(axis);
        let (from, to) = (pose.transform(point), wanted.transform(point));
        let (short, lever) = match (arm_to(from), arm_to(to)) {
            _ if !TURNS => ((to - from).dot(axis), 1.0),
            (from, _) if from.length() < KNOB_RADIUS => {
                (rotation_between(pose.rot, wanted.rot).dot(axis), KNOB_RADIUS)
            }
            (from, to) => (libm::atan2f(from.cross(to).dot(axis), from.dot(to)), from.length()),
        };
        let room = self.limits.map(|it| it.map(|it| (it - self.position) * Self::UNIT));
        let short = room.map_or(short, |[back, on]| short.clamp(back, on));
        // It can still stop in time.
        let acceleration = acceleration / lever;
        let speed = (short.abs() / DT)
            .min((acceleration * short.abs()).sqrt())
            .min(FASTEST[usize::from(TURNS)]);
        let change = |now| approach(now, speed * short.signum(), acceleration * DT);
        self.set_speed(world, id, body, change);
    }
}

pub(crate) fn register(game: &mut Registry) {
    fn add<const TURNS: bool>(game: &mut Registry, key: &'static str) {
        let options =
            game.component::<Joint<TURNS>>(key).traced().only_on(Prefab::has::<Joint<TURNS>>);
        options.needs("to be its only joint", |it, _| !(it.has::<Hinge>() && it.has::<Slider>()));
        options.needs("no mover", |it, _| it.mover.is_none());
        // A door that shoved the player would move their view.
        (options.makes_dynamic, options.also_blocked_by) =
            (true, Mask::NONE.with(&[Category::PLAYER]));
    }
    add::<true>(game, "hinge");
    add::<false>(game, "slider");
    game.event_of::<Opened>("opened", is_on).event_of::<Closed>("closed", is_on);
}

/// Whether entities of `prefab` have a joint.
pub fn is_on(prefab: &Prefab) -> bool {
    prefab.has::<Hinge>() || prefab.has::<Slider>()
}

impl World {
    /// Whether an entity has a hinge or a slider.
    pub fn is_jointed(&self, id: Id) -> bool {
        self.read::<Hinge>(id).is_some() || self.read::<Slider>(id).is_some()
    }

    /// Each jointed body, about where it is.
    pub(crate) fn doors(&self) -> Scratch<Solid> {
        fn rough<const TURNS: bool>(world: &World) -> impl Iterator<Item = Solid> {
            world.all::<Joint<TURNS>>().into_iter().filter_map(|(id, joint)| {
                Some(Solid::new(id, world.get(id)?, joint.rough_pose(world.get::<Start>(id)?.0)))
            })
        }
        rough::<true>(self).chain(rough::<false>(self)).collect()
    }

    /// Locks or frees an entity's hinge or slider.
    pub fn set_locked(&mut self, id: Id, locked: bool) {
        self.update(id, |it: &mut Hinge| it.locked = locked);
        self.update(id, |it: &mut Slider| it.locked = locked);
    }
}

/// Call it before the bodies move.
pub(crate) fn prepare(world: &mut World) {
    Hinge::prepare(world);
    Slider::prepare(world);
}

/// Call it after they have moved.
pub(crate) fn report(world: &mut World, events: &mut Events) {
    Hinge::report(world, events);
    Slider::report(world, events);
}

/// Moves a jointed body so that `point` of it comes as near as it can to where it would be with the
/// body at `wanted`.
pub(crate) fn work(
    world: &mut World,
    id: Id,
    body: Body,
    point: Vec3,
    wanted: Pose,
    acceleration: f32,
) {
    if let Some(hinge) = world.get::<Hinge>(id) {
        hinge.work(world, id, body, point, wanted, acceleration);
    } else if let Some(slider) = world.get::<Slider>(id) {
        slider.work(world, id, body, point, wanted, acceleration);
    }
}
