//! The toy car: a dynamic body that the `drive` control moves while its wheels are on the ground.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::controls::RECALL;
use crate::math::approach;
use crate::player::hands::{Grab, Side};
use crate::scene::keys::Field;
use crate::scene::{Gait, Mover, Tune, Unit};
use crate::space::{Body, Category, DefaultMasks, Mask, Motion};
use crate::{DT, GRAVITY, Id, Pose, Registry, Tick, World, joint, physics, state, ticks};

/// The cosine of the steepest lean at which the wheels still grip, about 35°.
const MIN_UPRIGHT_COSINE: f32 = 0.82;
/// Seconds for the front wheels to swing from straight to full lock.
const STEERING_SECONDS: f32 = 0.12;
/// A grip that also drives does not distance-grab anything within this many metres of a car.
const NO_GRAB_RADIUS: f32 = 3.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Car {
    /// The speed at full throttle, in m/s.
    pub speed: f32,
    /// The turning rate at full steering, in radians per second.
    turn_rate: f32,
    /// A drop of more than this many metres counts as a fall.
    longest_drop: f32,
    /// Seconds from falling or losing grip until the car respawns at its start.
    return_after: f32,
    /// The front wheels' angle, from −1 to 1, right positive.
    pub steering: f32,
    /// The car's height when its wheels last gripped, in metres.
    last_grip_height: Option<f32>,
    ticks_without_grip: u32,
    /// Ticks since the car fell, or `None` if it has not fallen.
    #[serde(rename = "lost")]
    ticks_since_fall: Option<u32>,
    /// The player has held the car since its wheels last gripped.
    was_held: bool,
}

impl Default for Car {
    fn default() -> Self {
        Self {
            speed: 0.3,
            turn_rate: 1.0,
            longest_drop: 0.3,
            return_after: 1.5,
            steering: 0.0,
            last_grip_height: None,
            ticks_without_grip: 0,
            ticks_since_fall: None,
            was_held: false,
        }
    }
}

impl Tune for Car {
    const HELP: &str = "A car, which the drive control moves";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("speed", Unit::Speed, &mut self.speed).help("The speed at full throttle"),
            Field::new("turn_rate", Unit::Degrees, &mut self.turn_rate)
                .help("The turning rate at full steering"),
            Field::new("longest_drop", Unit::Range, &mut self.longest_drop)
                .help("A drop of more than this height counts as a fall"),
            Field::new("return_after", Unit::Seconds, &mut self.return_after)
                .help("The time from a fall until the car respawns at its start"),
        ]
    }
}

impl Mover for Car {
    const MOTION: Motion = Motion::Dynamic;
    const GAIT: Gait = Gait::Rolls;

    fn blocked_by(_: Category, defaults: DefaultMasks) -> Mask {
        defaults.dynamic
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Forgets the car's history of grip and falls, so that it no longer counts as stranded.
    fn stop(&mut self) {
        self.last_grip_height = None;
        self.ticks_without_grip = 0;
        self.ticks_since_fall = None;
        self.was_held = false;
    }
}

impl Car {
    /// Updates the two timers that decide when the car is stranded: the ticks since it fell, and
    /// the ticks since its wheels last gripped the ground.
    ///
    /// The car has fallen once its `height` is more than `longest_drop` below where the wheels last
    /// gripped. The fall timer keeps running after it lands.
    fn track_grip(&mut self, grips: bool, height: f32) {
        let has_fallen =
            self.last_grip_height.is_some_and(|last| last - height > self.longest_drop);
        if let Some(ticks_since_fall) = &mut self.ticks_since_fall {
            *ticks_since_fall += 1;
        } else if has_fallen {
            self.ticks_since_fall = Some(0);
        }

        if grips {
            self.ticks_without_grip = 0;
            self.last_grip_height = Some(height);
        } else {
            self.ticks_without_grip += 1;
        }
    }

    /// Whether the car fell, or lost its grip, more than `return_after` seconds ago.
    fn is_stranded(&self) -> bool {
        let ticks_in_trouble = self.ticks_since_fall.unwrap_or(0).max(self.ticks_without_grip);
        ticks_in_trouble > ticks(self.return_after)
    }

    /// Sets the forward speed and the turning rate of a car whose wheels grip. Physics keeps
    /// control of the car's motion along its up axis, and of its tilting.
    fn apply_controls(&self, world: &mut World, body: Body, pose: Pose, controls: Vec2) {
        let [steer, throttle] = controls.to_array();
        let physics = &mut world.space.physics;
        let up = pose.up();
        let yaw_rate = -steer * self.turn_rate;
        let [linear, angular] = physics.velocity(body);

        // Using the heading from halfway through the tick makes the path a true circle.
        let forward = Quat::from_axis_angle(up, yaw_rate * DT / 2.0) * pose.forward();
        let motion_along_up = linear.project_onto_normalized(up);
        let tilting = angular.reject_from_normalized(up);
        let linear = forward * throttle * self.speed + motion_along_up;
        let angular = up * yaw_rate + tilting;
        physics.set_velocity(body, [linear, angular]);
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.mover::<Car>("drive");
    game.distance_grabs_when(allows_distance_grab);
}

/// Whether the hand on `side` may grab `id` from a distance.
///
/// One grip button also drives the car, and a player who is driving usually points at the car. So
/// that grip may not pull in the car, or the objects near it.
fn allows_distance_grab(tick: &Tick<'_>, side: Side, id: Id) -> bool {
    let intent = &*tick.intent;
    // The driving grip is the off hand's (`Side::Left`), or the main hand's if there is only one
    // controller.
    let is_only_hand = intent.pointing && intent.left.is_none() && intent.aiming_hand.is_some();
    let also_drives = side == Side::Left || is_only_hand;
    !(also_drives && is_car_or_near_one(tick.world, id))
}

/// Whether `id` is a car, or is an object within `NO_GRAB_RADIUS` of a grabbable car. An object on
/// a joint, such as a hinge, does not count as near.
fn is_car_or_near_one(world: &World, id: Id) -> bool {
    let position = world.pose(id).pos;
    let nearby_cars = world.ids_where::<(&Car, &Grab, &Pose)>(|(_, _, pose)| {
        pose.pos.distance(position) < NO_GRAB_RADIUS
    });
    world.read::<Car>(id).is_some() || (!joint::is_jointed(world, id) && !nearby_cars.is_empty())
}

/// Drives every car from the player's `drive` control, and respawns those that are stranded.
pub fn drive(tick: &mut Tick<'_>) {
    for (id, car) in tick.world.all::<Car>() {
        drive_car(tick, id, car);
    }
}

/// Runs one tick for one car: checks its grip, recovers it if stranded, and applies the controls.
fn drive_car(tick: &mut Tick<'_>, id: Id, mut car: Car) {
    let controls = tick.intent.controls.game_stick;
    let [steer, throttle] = controls.to_array();
    let sliding_friction = tick.prefab(id).map_or(0.0, |prefab| prefab.material.friction);
    let world = &mut *tick.world;
    let Some(body) = world.get::<Body>(id) else { return };
    let pose = world.pose(id);

    // Being carried to a lower place does not count as a fall.
    let is_held = world.activity(id).state == State::HELD;
    if is_held {
        car.stop();
    }
    let is_upright = pose.up().y > MIN_UPRIGHT_COSINE;
    let grips = !is_held && is_upright && world.space.physics.is_supported(body, pose);
    car.track_grip(grips, pose.pos.y);
    // This stays set from when the car is picked up until its wheels next grip.
    car.was_held = is_held || (car.was_held && !grips);

    // A car is stranded once it has fallen, or lost its grip, for `return_after` seconds. If the
    // player put it down on its side or its roof, it is turned upright where it lies. Any other
    // stranded car respawns, below.
    if car.is_stranded() && car.was_held {
        let centre = pose.transform(Vec3::Y * body.size.y / 2.0);
        world.place(id, Pose::new(centre, pose.yaw(), 0.0));
        car.stop();
    }
    car.steering = approach(car.steering, steer, DT / STEERING_SECONDS);
    world.set(id, car);
    if car.is_stranded() || tick.intent.pressed.actions.has(RECALL) {
        physics::respawn(tick, id);
        return;
    }

    if grips {
        // While the wheels grip, friction is turned off so that the car rolls freely. An
        // acceleration cancels the part of gravity along a slope, so that it does not roll
        // downhill.
        let slope_hold = (Vec3::Y * GRAVITY).reject_from_normalized(pose.up());
        world.space.physics.set_friction(body, 0.0);
        world.space.physics.set_acceleration(body, slope_hold);
        car.apply_controls(world, body, pose, controls);
    } else {
        world.space.physics.set_friction(body, sliding_friction);
        world.space.physics.set_acceleration(body, Vec3::ZERO);
    }

    let new_state = if is_held {
        State::HELD
    } else if !grips {
        state::FALLING
    } else if steer != 0.0 || throttle != 0.0 {
        state::DRIVE
    } else {
        State::IDLE
    };
    world.update(id, |activity: &mut Activity| {
        activity.enter(new_state);
        activity.travel(if grips { throttle * car.speed * DT } else { 0.0 });
    });
}
