//! Poses, headings and other maths helpers. Trigonometry uses libm, which gives bit-identical
//! results on every platform.
//!
//! Y is up. A *spot* is a position on the floor: a `Vec2` that holds X and Z.

use std::f32::consts::{PI, TAU};
use std::ops::Mul;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The acceleration due to gravity, in m/s².
pub const GRAVITY: f32 = 9.8;

/// A position and a rotation. With the identity rotation, a pose faces −Z.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Pose {
    /// The position in metres.
    pub pos: Vec3,
    /// The rotation, as a unit quaternion.
    pub rot: Quat,
}

impl Pose {
    /// At the origin, facing −Z.
    pub const IDENTITY: Self = Self { pos: Vec3::ZERO, rot: Quat::IDENTITY };

    /// Creates a pose from angles in radians. Positive yaw turns left, and positive pitch looks up.
    pub fn new(pos: Vec3, yaw: f32, pitch: f32) -> Self {
        Self { pos, rot: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) }
    }

    /// Returns this pose rolled about its forward axis. Positive roll raises the right side.
    #[must_use]
    pub fn rolled(self, roll: f32) -> Self {
        Self { rot: self.rot * Quat::from_rotation_z(roll), ..self }
    }

    /// Returns the direction that the pose faces: its local −Z axis.
    pub fn forward(self) -> Vec3 {
        self.rot * Vec3::NEG_Z
    }

    /// Returns the direction of the pose's local +Y axis.
    pub fn up(self) -> Vec3 {
        self.rot * Vec3::Y
    }

    /// Returns the heading in radians. It stays stable when looking straight up or down.
    pub fn yaw(self) -> f32 {
        let forward = self.forward();
        // The heading normally comes from `forward`, but a vertical `forward` has none. Picture the
        // pose as a head: its crown (`up`) points ahead when it looks down, and behind when it
        // looks up. Multiplying by `-forward.y` makes that point ahead in both cases. It is blended
        // in as the gaze nears the vertical.
        let verticality = smoothstep(0.85, 1.0, forward.y.abs());
        let crown_heading = self.up().xz() * -forward.y * verticality;
        yaw_of(forward.xz() + crown_heading)
    }

    /// Returns the position's X and Z.
    pub fn spot(self) -> Vec2 {
        self.pos.xz()
    }

    /// Transforms a point from the pose's local space to its parent space.
    pub fn transform(self, point: Vec3) -> Vec3 {
        self.pos + self.rot * point
    }

    /// Returns the inverse transform.
    pub fn inverse(self) -> Self {
        let rot = self.rot.conjugate();
        Self { pos: rot * -self.pos, rot }
    }

    /// Interpolates from `self`, when `amount` is 0, to `other`, when it is 1.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        // Interpolating could add rounding error to a pose that has not moved.
        if self == other {
            return self;
        }
        Self { pos: self.pos.lerp(other.pos, amount), rot: self.rot.slerp(other.rot, amount) }
    }
}

impl Mul for Pose {
    type Output = Self;

    /// Composes two poses: `world_from_parent * parent_from_child` is `world_from_child`.
    fn mul(self, inner: Self) -> Self {
        Self { pos: self.transform(inner.pos), rot: self.rot * inner.rot }
    }
}

/// The accumulated rounding error of an entity's movement, for compensated summation.
///
/// Kilometres from the origin, an `f32` position is only accurate to a millimetre, which is a large
/// part of one tick's step. Each step therefore makes up for the error of the earlier ones.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Rounding(Vec3);

impl Rounding {
    /// Returns the step to add to the position `from`, in order to move it by `motion`. The step
    /// includes the error left by earlier steps, and is rounded so that adding it to `from` is
    /// exact. The new error is kept for the next call.
    pub fn step(&mut self, from: Vec3, motion: Vec3) -> Vec3 {
        // An axis with no motion gets no correction, so that it stays exactly still.
        let correction = Vec3::select(motion.cmpeq(Vec3::ZERO), Vec3::ZERO, self.0);
        // Adding and then subtracting `from` rounds the step to the precision of the position.
        let step = (from + (motion + correction)) - from;
        self.0 += motion - step;
        step
    }

    /// Like [`Self::step`], but for horizontal motion.
    pub fn horizontal_step(&mut self, from: Vec2, motion: Vec2) -> Vec2 {
        self.step(lift(from, 0.0), lift(motion, 0.0)).xz()
    }
}

/// Returns the shortest rotation from `from` to `to`, as its axis times its angle in radians.
pub fn rotation_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    // A quaternion holds its axis times the sine of half its angle, and that half angle's cosine.
    let (axis, half_sine) = turn.xyz().normalize_and_length();
    let half_angle = libm::atan2f(half_sine, turn.w.abs());
    // A negative cosine means the long way round, so the short way is about the opposite axis.
    axis * 2.0 * half_angle * turn.w.signum()
}

/// Returns the point at height `y` above a spot on the floor.
pub fn lift(spot: Vec2, y: f32) -> Vec3 {
    Vec3::new(spot.x, y, spot.y)
}

/// Returns the horizontal unit vector that `yaw` faces along, as (X, Z). Yaw 0 faces −Z, and a
/// positive yaw turns left.
pub fn heading(yaw: f32) -> Vec2 {
    Vec2::new(-libm::sinf(yaw), -libm::cosf(yaw))
}

/// Returns the yaw in radians that faces along the horizontal `direction`, which is (X, Z). Yaw 0
/// faces −Z. This is the inverse of [`heading`].
pub fn yaw_of(direction: Vec2) -> f32 {
    libm::atan2f(-direction.x, -direction.y)
}

/// Returns the shortest turn from one yaw to another, in radians from −π to π.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// Turns the yaw `from` toward `to` the short way round, by at most `limit` radians.
pub fn turn_toward(from: f32, to: f32, limit: f32) -> f32 {
    from + turn_between(from, to).clamp(-limit, limit)
}

/// Turns an upright rotation to face along `direction`, by at most `limit` radians.
#[inline]
pub fn face_toward(rotation: Quat, direction: Vec2, limit: f32) -> Quat {
    /// The tangent of an error in yaw that is too small to correct.
    const NEGLIGIBLE_TAN: f32 = 8e-6;
    /// The sine of half of an error in yaw that is too small to correct.
    const NEGLIGIBLE_HALF_SIN: f32 = 5e-6;

    // Members of a crowd nearly always face the right way or close to it, so those cases avoid
    // trigonometry.
    //
    // Each `Vec2` here holds an angle as (cosine, sine). For two such angles, `dot` gives the
    // cosine of their difference, `perp_dot` gives its sine, and `rotate` adds them. An upright
    // quaternion already holds half of its yaw in this form.
    let current_half = Vec2::new(rotation.w, rotation.y);
    let current = current_half.rotate(current_half);

    // Yaw 0 faces −Z, so this is the yaw of `direction`, scaled by the length of `direction`.
    let target = Vec2::new(-direction.y, -direction.x);
    let is_already_facing = current.perp_dot(target).abs() < NEGLIGIBLE_TAN * current.dot(target);
    if is_already_facing {
        return rotation;
    }

    // A quaternion and its negation are the same rotation, so take the sign that is nearer to the
    // current one.
    let target_half = halve_angle(target, direction.length());
    let target_half = target_half * current_half.dot(target_half).signum();

    let sin_half_error = current_half.perp_dot(target_half).abs();
    let half_limit = limit / 2.0;
    // The first two terms of the Taylor series, which never overestimate the sine.
    let sin_half_limit = half_limit * (1.0 - half_limit * half_limit / 6.0);
    if sin_half_error < NEGLIGIBLE_HALF_SIN {
        rotation
    } else if sin_half_error <= sin_half_limit {
        // The whole turn is within the limit, so face the target exactly.
        Quat::from_xyzw(0.0, target_half.y, 0.0, target_half.x)
    } else {
        // Only a turn that the limit may cut short needs trigonometry.
        let yaw = Pose { pos: Vec3::ZERO, rot: rotation }.yaw();
        Quat::from_rotation_y(turn_toward(yaw, yaw_of(direction), limit))
    }
}

/// Halves an angle without trigonometry. If `vector` is at the angle θ from +X, the result is the
/// unit vector at θ/2. `length` is the length of `vector`.
///
/// The result may be negated. That does not matter for a quaternion, whose negation is the same
/// rotation.
#[inline]
fn halve_angle(vector: Vec2, length: f32) -> Vec2 {
    // tan(θ/2) is both (1 − cos θ) / sin θ and sin θ / (1 + cos θ). Use the form that does not
    // subtract nearly equal numbers.
    let half = if vector.x < 0.0 {
        Vec2::new(vector.y, length - vector.x)
    } else {
        Vec2::new(length + vector.x, vector.y)
    };
    half.normalize()
}

/// Moves `from` toward `to` by at most `limit`.
pub fn approach(from: f32, to: f32, limit: f32) -> f32 {
    from + (to - from).clamp(-limit, limit)
}

/// Returns the greater of two optional numbers. Unlike `f32::max`, it orders −0.0 below 0.0, so the
/// result has the same bits on every processor.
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
            let from = random.within(2.0 * PI);
            let limit = random.range(0.0..1.0).powi(3) * 9.0;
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
