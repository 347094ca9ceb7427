//! Gives a car weight: it gathers speed, coasts, steers only as it rolls, and skids.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::DT;
use crate::math::approach;
use crate::scene::keys::Field;
use crate::scene::{Tune, Unit};

/// The top speed in reverse, as a fraction of the top speed forward.
const REVERSE_SPEED: f32 = 0.6;
/// The deceleration with the throttle closed, and against the throttle, as multiples of the
/// acceleration.
const COASTING: f32 = 0.6;
const BRAKING: f32 = 2.2;
/// The car turns at its full rate once it has this fraction of its top speed.
const FULL_STEERING_SPEED: f32 = 0.4;
/// The throttle counts as this fraction of the top speed for steering, so that a car can turn away
/// from a wall that has stopped it.
const WHEELSPIN: f32 = 0.12;
/// The tyres skid audibly and visibly above this sideways speed, as a fraction of the top speed.
const SKIDDING_SPEED: f32 = 0.15;
/// The time constant with which the suspension follows the car's acceleration, in seconds.
const SUSPENSION_SECONDS: f32 = 0.12;

/// Replaces the direct handling of a [`Car`](super::car::Car) with that of a real one.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Momentum {
    /// The acceleration at full throttle, in m/s².
    acceleration: f32,
    /// The greatest sideways acceleration that the tyres can give, in m/s².
    grip: f32,
    /// The fraction of gravity that the car feels. A toy that is lighter than life jumps farther.
    pub(super) gravity: f32,
    /// The throttle in the latest tick, from −1 to 1.
    pub throttle: f32,
    /// The load on the suspension, to the right (x) and forward (y). Each is 1 at the tyres' grip.
    pub load: Vec2,
    /// The tyres are sliding sideways.
    pub is_skidding: bool,
}

impl Default for Momentum {
    fn default() -> Self {
        Self {
            acceleration: 1.6,
            grip: 2.0,
            gravity: 0.35,
            throttle: 0.0,
            load: Vec2::ZERO,
            is_skidding: false,
        }
    }
}

impl Tune for Momentum {
    const HELP: &str = "Makes a car gather speed, coast, skid, and steer only as it rolls";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("acceleration", Unit::Factor, &mut self.acceleration)
                .help("The acceleration at full throttle, in m/s²"),
            Field::new("grip", Unit::Factor, &mut self.grip)
                .help("The greatest sideways acceleration before the tyres skid, in m/s²"),
            Field::new("gravity", Unit::Factor, &mut self.gravity)
                .help("The fraction of gravity that the car feels while it is upright"),
        ]
    }
}

impl Momentum {
    /// Applies one tick of the engine, the brakes and the tyres. Both velocities are in the car's
    /// own frame, to the right (x) and forward (y), in m/s.
    pub(super) fn roll(&mut self, velocity: Vec2, throttle: f32, top_speed: f32) -> Vec2 {
        let wanted_speed = throttle * top_speed * if throttle < 0.0 { REVERSE_SPEED } else { 1.0 };
        let effort = if throttle * velocity.y < 0.0 {
            BRAKING
        } else if wanted_speed.abs() < velocity.y.abs() {
            COASTING
        } else {
            1.0
        };
        let forward = approach(velocity.y, wanted_speed, self.acceleration * effort * DT);
        let sideways = approach(velocity.x, 0.0, self.grip * DT);
        let new_velocity = Vec2::new(sideways, forward);

        self.throttle = throttle;
        self.is_skidding = sideways.abs() > top_speed * SKIDDING_SPEED;
        self.load_suspension((new_velocity - velocity) / DT);
        new_velocity
    }

    /// Runs one tick in which the wheels do not grip.
    pub(super) fn fly(&mut self, throttle: f32) {
        self.throttle = throttle;
        self.is_skidding = false;
        self.load_suspension(Vec2::ZERO);
    }

    /// The multiplier on the car's turning rate, from −1 to 1. It is negative in reverse, where the
    /// same turn of the wheels swings the car the other way.
    pub(super) fn steering_effect(&self, forward_speed: f32, top_speed: f32) -> f32 {
        let rolling = forward_speed / top_speed.max(f32::EPSILON) + self.throttle * WHEELSPIN;
        (rolling / FULL_STEERING_SPEED).clamp(-1.0, 1.0)
    }

    /// Eases `load` towards the car's `acceleration`.
    fn load_suspension(&mut self, acceleration: Vec2) {
        let wanted = (acceleration / self.grip.max(f32::EPSILON)).clamp(Vec2::NEG_ONE, Vec2::ONE);
        self.load = self.load.lerp(wanted, DT / SUSPENSION_SECONDS);
    }
}
