//! Aim assist for a ball that is thrown with a real swing of the arm.
//!
//! The assist only turns the ball's velocity, so a throw that is too weak still falls short. It
//! steers onto a victim's body, so a head shot is always the player's own.

use glam::{Vec3, Vec3Swizzles};

use super::aim::{BELLY_HEIGHT, Launch, Victim, victims};
use super::health;
use crate::World;
use crate::math::{lift, turn_between, yaw_of};

/// The heights to steer to, as fractions of the victim's height. A lower one is used if the ball
/// cannot reach the one before it, or would come down through the head on its way.
const TARGET_HEIGHTS: [f32; 3] = [BELLY_HEIGHT, 0.25, 0.1];
/// A throw that passes within this fraction of a victim's radius of its axis needs no help.
const SURE_HIT_FRACTION: f32 = 0.8;
/// A steered ball passes the head's centre by at least this multiple of the head's radius.
const HEAD_CLEARANCE: f32 = 1.15;
/// Each pass refines the guess of where a moving victim will be when the ball arrives.
const LEADING_PASSES: usize = 3;

impl Launch {
    /// Returns `velocity`, turned onto the victim that it misses most narrowly. It is returned
    /// unchanged if it would hit a victim anyway, or if it misses all of them by too much.
    pub fn swing_velocity(self, world: &World, velocity: Vec3) -> Vec3 {
        let mut best: Option<(f32, Vec3)> = None;
        for victim in victims(world) {
            if self.would_hit(&victim, velocity) && self.can_see(world, &victim) {
                return velocity;
            }
            let Some(steered) = self.steer_onto(world, &victim, velocity.length()) else {
                continue;
            };
            let miss = self.miss_angle(&victim, velocity, steered);
            let miss_to_beat = best.map_or(self.assist_angle, |(miss, _)| miss);
            if miss < miss_to_beat && self.can_see(world, &victim) {
                best = Some((miss, steered));
            }
        }
        best.map_or(velocity, |(_, steered)| steered)
    }

    /// The larger of a throw's errors in yaw and in pitch, in radians. `steered` is a velocity that
    /// hits `victim`.
    ///
    /// People allow too little for a ball's drop in a headset. So any pitch between straight at the
    /// victim and that of `steered` counts as on target.
    fn miss_angle(self, victim: &Victim, velocity: Vec3, steered: Vec3) -> f32 {
        let pitch = |direction: Vec3| libm::atan2f(direction.y, direction.xz().length());
        let straight = victim.feet + Vec3::Y * victim.size.y * BELLY_HEIGHT - self.from;
        let too_low_by = pitch(straight) - pitch(velocity);
        let too_high_by = pitch(velocity) - pitch(steered);
        let yaw_miss = turn_between(yaw_of(velocity.xz()), yaw_of(steered.xz())).abs();
        yaw_miss.max(too_low_by).max(too_high_by)
    }

    /// Whether a ball with this `velocity` is sure to hit `victim`, if that keeps its own velocity.
    fn would_hit(self, victim: &Victim, velocity: Vec3) -> bool {
        let Some(pass) = self.closest_pass(victim.feet, victim.velocity, velocity) else {
            return false;
        };
        // The ball meets the victim's front, a little before it is closest to the axis.
        let radius = victim.size.x.min(victim.size.z) / 2.0;
        let seconds_early = radius / pass.velocity.xz().length();
        let height = pass.offset.y - pass.velocity.y * seconds_early;
        pass.offset.xz().length() < radius * SURE_HIT_FRACTION
            && (0.1..0.9).contains(&(height / victim.size.y))
    }

    /// A velocity of this `speed` that hits the body of `victim`, or `None` if there is none.
    fn steer_onto(self, world: &World, victim: &Victim, speed: f32) -> Option<Vec3> {
        let head = health::head_of(world, victim.id);
        let clears_head = |&velocity: &Vec3| {
            let Some((centre, radius)) = head else { return true };
            self.closest_pass(centre, victim.velocity, velocity).is_some_and(|pass| {
                pass.offset.reject_from(pass.velocity).length() > radius * HEAD_CLEARANCE
            })
        };
        TARGET_HEIGHTS.into_iter().find_map(|height| {
            let target = victim.feet + Vec3::Y * victim.size.y * height;
            self.intercept(target, victim.velocity, speed).filter(clears_head)
        })
    }

    /// A velocity of this `speed` that meets a `target` which is moving at `target_velocity`.
    fn intercept(self, target: Vec3, target_velocity: Vec3, speed: f32) -> Option<Vec3> {
        let mut velocity = Vec3::ZERO;
        let mut flight_seconds = 0.0;
        for _ in 0..LEADING_PASSES {
            let offset = target + target_velocity * flight_seconds - self.from;
            velocity = low_arc(offset, speed, self.gravity)?;
            flight_seconds = offset.xz().length() / velocity.xz().length();
        }
        Some(velocity)
    }

    /// Where a ball with this `velocity` comes horizontally closest to a moving `point`. Returns
    /// `None` if the ball is moving away from the point.
    fn closest_pass(self, point: Vec3, point_velocity: Vec3, velocity: Vec3) -> Option<Pass> {
        let relative = velocity - point_velocity;
        let seconds = (point - self.from).xz().dot(relative.xz()) / relative.xz().length_squared();
        let fall_speed = self.gravity * seconds;
        (seconds > 0.0).then(|| Pass {
            offset: self.from - point + (relative - Vec3::Y * fall_speed / 2.0) * seconds,
            velocity: relative - Vec3::Y * fall_speed,
        })
    }
}

/// A ball's position and velocity as it passes a point, both relative to that point.
struct Pass {
    offset: Vec3,
    velocity: Vec3,
}

/// The flatter of the two launch velocities of this `speed` whose arcs pass through `offset`.
/// Returns `None` if `offset` is out of range, or is straight above or below.
pub fn low_arc(offset: Vec3, speed: f32, gravity: f32) -> Option<Vec3> {
    let direction = offset.xz().try_normalize()?;
    let distance = offset.xz().length();
    let speed_squared = speed * speed;

    // The range equation is a quadratic in the tangent of the pitch. This form of its smaller root
    // also holds with no gravity.
    let constant = gravity * distance * distance + 2.0 * offset.y * speed_squared;
    let discriminant = speed_squared * speed_squared - gravity * constant;
    if discriminant <= 0.0 {
        return None;
    }
    let slope = constant / (distance * (speed_squared + discriminant.sqrt()));
    Some(lift(direction, slope).try_normalize()? * speed)
}
