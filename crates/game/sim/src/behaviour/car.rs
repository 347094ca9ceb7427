//! A dynamic body that the `drive` control moves while its wheels are on something.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::math::approach;
use crate::scene::{Gait, Knob, Mover, Tune, Unit};
use crate::space::{Body, Category, DefaultMasks, Mask, Motion};
use crate::{DT, GRAVITY, Registry, Tick, physics, state, ticks};

/// The cosine of the steepest lean at which the wheels still grip, about 35°.
const UPRIGHT: f32 = 0.82;
/// Seconds for the front wheels to swing from straight to full lock.
const STEERING_SECONDS: f32 = 0.12;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Car {
    pub speed: f32,
    turn_rate: f32,
    longest_drop: f32,
    return_after: f32,
    /// The front wheels' angle, from −1 to 1, right positive.
    pub steering: f32,
    last_grip_height: Option<f32>,
    ticks_without_grip: u32,
    /// Ticks since it fell off something.
    lost: Option<u32>,
    /// A hand has had it since it last gripped.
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
            lost: None,
            was_held: false,
        }
    }
}

impl Tune for Car {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("speed", Unit::Speed, &mut self.speed),
            ("turn_rate", Unit::Degrees, &mut self.turn_rate),
            ("longest_drop", Unit::Range, &mut self.longest_drop),
            ("return_after", Unit::Seconds, &mut self.return_after),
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

    fn stop(&mut self) {
        (self.last_grip_height, self.ticks_without_grip, self.lost, self.was_held) =
            (None, 0, None, false);
    }
}

impl Car {
    /// Notes one tick's footing, and says whether it is time to go back to the start.
    fn is_lost(&mut self, grips: bool, height: f32) -> bool {
        let fell =
            self.last_grip_height.is_some_and(|gripped| gripped - height > self.longest_drop);
        self.lost = self.lost.map(|ticks| ticks + 1).or(fell.then_some(0));
        self.ticks_without_grip = if grips { 0 } else { self.ticks_without_grip + 1 };
        if grips {
            self.last_grip_height = Some(height);
        }
        self.lost.unwrap_or(0).max(self.ticks_without_grip) > ticks(self.return_after)
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.mover::<Car>("drive");
}

pub fn drive(tick: &mut Tick<'_>) {
    let [steer, throttle] = tick.intent.controls.drive.into();
    for (id, mut car) in tick.world.all::<Car>() {
        let friction = tick.prefab(id).map_or(0.0, |it| it.material.friction);
        let world = &mut *tick.world;
        let Some(body) = world.get::<Body>(id) else { continue };
        let is_held = world.activity(id).state == State::HELD;
        // Wherever it is set down, it has not fallen there.
        if is_held {
            car.stop();
        }
        let pose = world.pose(id);
        let up = pose.up();
        let grips = !is_held && up.y > UPRIGHT && world.space.physics.is_supported(body, pose);
        let mut is_lost = car.is_lost(grips, pose.pos.y);
        car.was_held = is_held || car.was_held && !grips;
        // Set down on its side or its roof, it is righted where it lies.
        if is_lost && car.was_held {
            let middle = pose.transform(Vec3::Y * body.size.y / 2.0);
            world.place(id, crate::Pose::new(middle, pose.yaw(), 0.0));
            car.stop();
            is_lost = false;
        }
        car.steering = approach(car.steering, steer, DT / STEERING_SECONDS);
        world.set(id, car);
        if is_lost || tick.intent.pressed.recall {
            physics::respawn(tick, id);
            continue;
        }

        let physics = &mut world.space.physics;
        physics.set_friction(body, if grips { 0.0 } else { friction });
        // Tyres hold it on a slope.
        let hold = if grips { (Vec3::Y * GRAVITY).reject_from_normalized(up) } else { Vec3::ZERO };
        physics.set_acceleration(body, hold);
        if grips {
            let (spin, [linear, angular]) = (-steer * car.turn_rate, physics.velocity(body));
            // The heading halfway through the tick makes the path a true circle.
            let forward = Quat::from_axis_angle(up, spin * DT / 2.0) * pose.forward();
            let linear = forward * throttle * car.speed + linear.project_onto_normalized(up);
            physics.set_velocity(body, [linear, up * spin + angular.reject_from_normalized(up)]);
        }
        world.update(id, |activity: &mut Activity| {
            activity.enter(match (grips, steer != 0.0 || throttle != 0.0) {
                _ if is_held => State::HELD,
                (false, _) => state::FALLING,
                (true, true) => state::DRIVE,
                (true, false) => State::IDLE,
            });
            activity.travel(if grips { throttle * car.speed * DT } else { 0.0 });
        });
    }
}
