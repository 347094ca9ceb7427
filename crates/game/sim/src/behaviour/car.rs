//! The toy car: a dynamic body that the `drive` control moves while its wheels are on the ground.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::momentum::Momentum;
use crate::Guest;
use crate::activity::{Activity, State};
use crate::controls::RECALL;
use crate::math::approach;
use crate::player::guest;
use crate::player::hands::{Grab, Side};
use crate::scene::keys::Field;
use crate::scene::{Gait, Mover, Prefab, Tune, Unit};
use crate::space::{Body, Category, DefaultMasks, Mask, Motion};
use crate::{DT, GRAVITY, Id, Pose, Registry, Tick, World, joint, physics, state, ticks};

/// The cosine of the steepest lean at which the wheels still grip, about 35°.
const MIN_UPRIGHT_COSINE: f32 = 0.82;
/// Seconds for the front wheels to swing from straight to full lock.
const STEERING_SECONDS: f32 = 0.12;
/// A car that coasts faster than this, in m/s, still counts as driving.
const COASTING_SPEED: f32 = 0.01;
/// In the air, a car with momentum turns back towards level at this rate, in 1/s.
const LEVELLING_RATE: f32 = 4.0;
/// A car with momentum has its edges rounded like wheels, by this fraction of its length.
const WHEEL_RADIUS_FRACTION: f32 = 0.1;
/// A grip that also drives does not distance-grab anything within this many metres of a car.
const NO_GRAB_RADIUS: f32 = 3.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Car {
    /// The speed at full throttle, in m/s.
    pub speed: f32,
    /// The turning rate at full steering, in radians per second.
    pub turn_rate: f32,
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

    /// Whether the car has dropped off its table, and is waiting to respawn.
    pub fn has_fallen(&self) -> bool {
        self.ticks_since_fall.is_some()
    }

    /// Sets the horizontal velocity and the turning rate of a car whose wheels grip, and returns
    /// its forward speed in m/s. Physics keeps control of the car's motion along its up axis, and
    /// of its tilting.
    fn apply_controls(
        &self,
        world: &mut World,
        body: Body,
        pose: Pose,
        controls: Vec2,
        momentum: Option<&mut Momentum>,
    ) -> f32 {
        let [steer, throttle] = controls.to_array();
        let physics = &mut world.space.physics;
        let up = pose.up();
        let [linear, angular] = physics.velocity(body);

        let (along_ground, forward_speed, yaw_rate) = if let Some(momentum) = momentum {
            let forward = pose.forward();
            let right = forward.cross(up);
            let before = Vec2::new(linear.dot(right), linear.dot(forward));
            let after = momentum.roll(before, throttle, self.speed);
            let turn_rate = self.turn_rate * momentum.steering_effect(after.y, self.speed);
            (right * after.x + forward * after.y, after.y, -self.steering * turn_rate)
        } else {
            let yaw_rate = -steer * self.turn_rate;
            // Using the heading from halfway through the tick makes the path a true circle.
            let forward = Quat::from_axis_angle(up, yaw_rate * DT / 2.0) * pose.forward();
            (forward * throttle * self.speed, throttle * self.speed, yaw_rate)
        };

        let motion_along_up = linear.project_onto_normalized(up);
        let tilting = angular.reject_from_normalized(up);
        physics.set_velocity(body, [along_ground + motion_along_up, up * yaw_rate + tilting]);
        forward_speed
    }
}

/// Turns a car in the air back towards level, so that it lands on its wheels.
fn level_out(world: &mut World, body: Body, pose: Pose) {
    let physics = &mut world.space.physics;
    let [linear, _] = physics.velocity(body);
    physics.set_velocity(body, [linear, pose.up().cross(Vec3::Y) * LEVELLING_RATE]);
}

pub(crate) fn register(game: &mut Registry) {
    game.mover::<Car>("drive");
    game.component::<Momentum>("momentum")
        .only_on(Prefab::has::<Momentum>)
        .needs("`drive = true`", |prefab, _| prefab.has::<Car>());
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

/// The steering (x) and throttle (y) of the car `id`, and whether its driver recalls it.
///
/// A guest takes over their avatar from the player. They do not walk, so either stick drives.
fn orders(tick: &Tick<'_>, id: Id) -> (Vec2, bool) {
    match tick.world.guest().filter(|_| guest::avatar(tick.world) == Some(id)) {
        Some(Guest { controls, pressed, .. }) => {
            let stick = (controls.walk + controls.game_stick).clamp(Vec2::NEG_ONE, Vec2::ONE);
            (stick, pressed.actions.has(RECALL))
        }
        None => (tick.intent.controls.game_stick, tick.intent.pressed.actions.has(RECALL)),
    }
}

/// Runs one tick for one car: checks its grip, recovers it if stranded, and applies the controls.
fn drive_car(tick: &mut Tick<'_>, id: Id, mut car: Car) {
    let (controls, is_recalled) = orders(tick, id);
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
    if car.is_stranded() || is_recalled {
        physics::respawn(tick, id);
        return;
    }

    let mut momentum = world.get::<Momentum>(id);
    let is_on_its_wheels = is_upright && !car.was_held && !car.has_fallen();
    let lightened = momentum.filter(|_| is_on_its_wheels);
    let weight = Vec3::NEG_Y * GRAVITY * lightened.map_or(1.0, |momentum| momentum.gravity);
    // Physics applies the whole of gravity, so this acceleration cancels the part that is not felt.
    let buoyancy = weight + Vec3::Y * GRAVITY;
    let mut forward_speed = 0.0;
    if grips {
        // While the wheels grip, friction is turned off so that the car rolls freely. The part of
        // its weight along a slope is cancelled, so that it does not roll downhill.
        let slope_hold = -weight.reject_from_normalized(pose.up());
        world.space.physics.set_friction(body, 0.0);
        world.space.physics.set_acceleration(body, buoyancy + slope_hold);
        forward_speed = car.apply_controls(world, body, pose, controls, momentum.as_mut());
    } else {
        // A jumping car lands on wheels that roll, and any other slides to a stop.
        let is_jumping = lightened.is_some();
        world.space.physics.set_friction(body, if is_jumping { 0.0 } else { sliding_friction });
        world.space.physics.set_acceleration(body, buoyancy);
        if is_jumping {
            level_out(world, body, pose);
        }
        if let Some(momentum) = &mut momentum {
            momentum.fly(throttle);
        }
    }
    if let Some(momentum) = momentum {
        world.space.physics.round_edges(body, body.size.z * WHEEL_RADIUS_FRACTION);
        world.set(id, momentum);
    }

    let new_state = if is_held {
        State::HELD
    } else if !grips {
        state::FALLING
    } else if steer != 0.0 || throttle != 0.0 || forward_speed.abs() > COASTING_SPEED {
        state::DRIVE
    } else {
        State::IDLE
    };
    world.update(id, |activity: &mut Activity| {
        activity.enter(new_state);
        activity.travel(forward_speed * DT);
    });
}
