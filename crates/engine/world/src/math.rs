//! Poses and headings. Trigonometry goes through libm, which gives the same bits everywhere.

use std::f32::consts::{PI, TAU};
use std::ops::Mul;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Metres a second, each second.
pub const GRAVITY: f32 = 9.8;

/// A position and a rotation. With no rotation it faces −Z.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Pose {
    /// In metres.
    pub pos: Vec3,
    /// A unit quaternion.
    pub rot: Quat,
}

impl Pose {
    /// At the origin, facing −Z.
    pub const IDENTITY: Self = Self { pos: Vec3::ZERO, rot: Quat::IDENTITY };

    /// Yaw grows to the left and pitch upward.
    pub fn new(pos: Vec3, yaw: f32, pitch: f32) -> Self {
        Self { pos, rot: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) }
    }

    /// The same, rolled about the way that it faces. Roll grows as its right side rises.
    #[must_use]
    pub fn rolled(self, roll: f32) -> Self {
        Self { rot: self.rot * Quat::from_rotation_z(roll), ..self }
    }

    /// The direction that it faces.
    pub fn forward(self) -> Vec3 {
        self.rot * Vec3::NEG_Z
    }

    /// The direction of its own +Y.
    pub fn up(self) -> Vec3 {
        self.rot * Vec3::Y
    }

    /// The heading along the floor. It stays steady through looking straight up or down.
    pub fn yaw(self) -> f32 {
        let forward = self.forward();
        // As the gaze nears the vertical, the top of the head takes over as the heading.
        let crown = self.up().xz() * -forward.y * smoothstep(0.85, 1.0, forward.y.abs());
        yaw_of(forward.xz() + crown)
    }

    /// The position as seen from above.
    pub fn spot(self) -> Vec2 {
        self.pos.xz()
    }

    /// A point of its own space, in the space around it.
    pub fn transform(self, point: Vec3) -> Vec3 {
        self.pos + self.rot * point
    }

    /// The pose that undoes it.
    pub fn inverse(self) -> Self {
        let rot = self.rot.conjugate();
        Self { pos: rot * -self.pos, rot }
    }

    /// `amount` of the way to `other`.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        if self == other {
            return self;
        }
        Self { pos: self.pos.lerp(other.pos, amount), rot: self.rot.slerp(other.rot, amount) }
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { pos: self.transform(inner.pos), rot: self.rot * inner.rot }
    }
}

/// What rounding has taken from an entity's steps. Kilometres from the origin a position is exact only
/// to a millimetre, which is much of a step, so each step makes up for the ones before.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Rounding(Vec3);

impl Rounding {
    /// The step nearest to `motion` that can be added to `from` exactly.
    pub fn step(&mut self, from: Vec3, motion: Vec3) -> Vec3 {
        let owed = Vec3::select(motion.cmpeq(Vec3::ZERO), Vec3::ZERO, self.0);
        let step = (from + (motion + owed)) - from;
        self.0 += motion - step;
        step
    }

    /// As [`Self::step`], along the floor.
    pub fn level_step(&mut self, from: Vec2, motion: Vec2) -> Vec2 {
        self.step(lift(from, 0.0), lift(motion, 0.0)).xz()
    }
}

/// The shortest turn from one rotation to another: its axis, times its angle in radians.
pub fn rotation_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    let (axis, sine) = turn.xyz().normalize_and_length();
    axis * 2.0 * libm::atan2f(sine, turn.w.abs()) * turn.w.signum()
}

/// The point at height `y` above a spot on the floor.
pub fn lift(spot: Vec2, y: f32) -> Vec3 {
    Vec3::new(spot.x, y, spot.y)
}

/// The direction along the floor that `yaw` faces.
pub fn heading(yaw: f32) -> Vec2 {
    Vec2::new(-libm::sinf(yaw), -libm::cosf(yaw))
}

/// The yaw that faces along `direction`.
pub fn yaw_of(direction: Vec2) -> f32 {
    libm::atan2f(-direction.x, -direction.y)
}

/// The shortest turn from one yaw to another, within ±π.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// Turns the short way round, by at most `limit`.
pub fn turn_toward(from: f32, to: f32, limit: f32) -> f32 {
    from + turn_between(from, to).clamp(-limit, limit)
}

/// Turns an upright rotation to face along `direction`, by at most `limit`.
#[inline]
pub fn face_toward(rotation: Quat, direction: Vec2, limit: f32) -> Quat {
    // A horde is nearly always facing the right way or close to it, which needs no trigonometry. `now`
    // and `wanted` are the cosine and sine of half of each yaw.
    let (now, [sin, cos]) = (Vec2::new(rotation.w, rotation.y), (-direction).to_array());
    let (whole, asked) = (now.rotate(now), Vec2::new(cos, sin));
    if whole.perp_dot(asked).abs() < 8e-6 * whole.dot(asked) {
        return rotation;
    }
    let length = direction.length();
    let wanted =
        if cos < 0.0 { Vec2::new(sin, length - cos) } else { Vec2::new(length + cos, sin) };
    let wanted = wanted.normalize() * now.dot(wanted).signum();
    let (miss, half) = (now.perp_dot(wanted).abs(), limit / 2.0);
    if miss < 5e-6 {
        rotation
    } else if miss <= half * (1.0 - half * half / 6.0) {
        Quat::from_xyzw(0.0, wanted.y, 0.0, wanted.x)
    } else {
        let yaw = Pose { pos: Vec3::ZERO, rot: rotation }.yaw();
        Quat::from_rotation_y(turn_toward(yaw, yaw_of(direction), limit))
    }
}

/// Moves toward `to` by at most `limit`.
pub fn approach(from: f32, to: f32, limit: f32) -> f32 {
    from + (to - from).clamp(-limit, limit)
}

/// Unlike `max`, it tells the two zeros apart, and so gives the same bits on every processor.
#[inline]
pub fn higher(a: Option<f32>, b: Option<f32>) -> Option<f32> {
    a.into_iter().chain(b).max_by(f32::total_cmp)
}

/// Eases from 0 at `low` to 1 at `high`.
pub fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_grows_to_the_left() {
        let left = Pose::new(Vec3::ZERO, PI / 2.0, 0.0);
        assert!(left.forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
        assert!(heading(PI / 2.0).abs_diff_eq(Vec2::NEG_X, 1e-6));
    }

    #[test]
    fn facing_agrees_with_turning_the_yaw() {
        let mut random = crate::Random::new(1);
        for case in 0..2000 {
            let (from, limit) = (random.within(2.0 * PI), random.range(0.0..1.0).powi(3) * 9.0);
            let to = from + random.within(1.0).powi(5) * 3.1;
            let rot = face_toward(Quat::from_rotation_y(from), heading(to) * 7.0, limit);
            let miss =
                turn_between(Pose { rot, ..Pose::IDENTITY }.yaw(), turn_toward(from, to, limit));
            assert!(miss.abs() < 1e-4, "case {case}: {miss}");
        }
    }

    #[test]
    fn yaw_survives_looking_at_the_feet_or_the_sky() {
        for pitch in [-95.0_f32, -90.0, -60.0, 0.0, 60.0, 90.0, 95.0] {
            let yaw = Pose::new(Vec3::ZERO, 1.0, pitch.to_radians()).yaw();
            assert!((yaw - 1.0).abs() < 1e-4, "{yaw} at {pitch}");
        }
    }
}
