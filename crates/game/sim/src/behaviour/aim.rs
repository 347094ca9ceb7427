//! A ball's launch velocity: the ballistic arc to the target, and aim assist for near misses.

use glam::{Vec3, Vec3Swizzles};

use super::health;
use crate::category::STRUCK_BY_BALLS;
use crate::math::{turn_between, yaw_of};
use crate::space::{Body, Hit, Mask};
use crate::{Pose, World};

/// The range of aiming and of aim assist, in metres.
const FARTHEST_AIM: f32 = 20.0;
/// A pointed shot that would pass within this many metres of a victim is aimed at the victim.
pub(super) const SNAP_RADIUS: f32 = 0.2;
/// An assisted throw is at least this fast, in m/s, so that a gentle arm reaches as far as a strong
/// one.
const SLOWEST_ASSISTED: f32 = 9.0;
/// A shot slower than this, in m/s, is not aimed, since the height of its arc would be unbounded.
const SLOWEST_AIMED: f32 = 0.1;
/// A throw that misses the head by less than this fraction of the assist angle is steered to the
/// head instead of to the body.
const HEAD_ASSIST_FRACTION: f32 = 0.2;
/// Aim assist aims at this fraction of a victim's height.
const CHEST_HEIGHT: f32 = 0.55;

/// A ball that is about to be thrown.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub from: Vec3,
    /// The ball's downward acceleration, in m/s².
    pub gravity: f32,
    /// The widest miss that aim assist corrects, in radians.
    pub assist_angle: f32,
}

impl Launch {
    /// The launch velocity of a shot that is aimed by pointing.
    ///
    /// The arc comes down on the first of these that exists: a victim on the `aim` ray, a victim
    /// within the aim assist angle, or the scenery on the ray. With none, the ball leaves along the
    /// ray.
    pub fn shot_velocity(self, world: &World, aim: Pose, speed: f32) -> Vec3 {
        let scenery_hit =
            world.cast_ray(aim.pos, point_along(aim, FARTHEST_AIM), Mask::SCENERY.past_held());
        let scenery_distance = scenery_hit.map(|hit| hit.distance);
        let ray_end = point_along(aim, scenery_distance.unwrap_or(FARTHEST_AIM));
        let victim_hit =
            world.cast_ball(aim.pos, ray_end, SNAP_RADIUS, STRUCK_BY_BALLS.past_held(), false);

        // Pointing is steadier than throwing, so its misses count double: it gets half the assist.
        let miss_angle = |target: Vec3| 2.0 * aim.forward().angle_between(target - aim.pos);
        let target = victim_hit
            .map(|hit| point_on_victim(world, aim, &hit, speed))
            .or_else(|| self.assisted_target(world, speed, miss_angle))
            .or(scenery_distance.map(|distance| point_along(aim, distance)));

        match target {
            Some(target) if speed >= SLOWEST_AIMED => self.arc_velocity(target, speed),
            _ => aim.forward() * speed,
        }
    }

    /// Applies aim assist to a ball that the player threw with a swing of the arm.
    ///
    /// If `velocity` nearly hits a victim, the result is an arc that lands on that victim.
    /// Otherwise it is `velocity` unchanged. Any pitch between straight at the victim and a lob
    /// onto the victim counts as on target.
    pub fn swing_velocity(self, world: &World, velocity: Vec3) -> Vec3 {
        // `miss_angle` measures how far the throw is from hitting `target`. It is the larger of the
        // error in yaw and the error in pitch.
        let pitch = |direction: Vec3| libm::atan2f(direction.y, direction.xz().length());
        let miss_angle = |target: Vec3| {
            let straight = target - self.from;
            let lob = self.arc_velocity(target, velocity.length().max(1e-3));
            // Both of these are negative when the pitch is in the accepted range, so only the yaw
            // then counts.
            let too_low_by = pitch(straight) - pitch(velocity);
            let too_high_by = pitch(velocity) - pitch(lob);
            let pitch_miss = too_low_by.max(too_high_by);
            let yaw_miss = turn_between(yaw_of(velocity.xz()), yaw_of(straight.xz())).abs();
            yaw_miss.max(pitch_miss)
        };

        let speed = velocity.length().max(SLOWEST_ASSISTED);
        match self.assisted_target(world, speed, miss_angle) {
            Some(target) => self.arc_velocity(target, speed),
            None => velocity,
        }
    }

    /// The velocity whose arc reaches `target` in the time that a straight line at `speed` would.
    ///
    /// It is the straight line's velocity, plus enough upward speed to cancel the drop due to
    /// gravity.
    fn arc_velocity(self, target: Vec3, speed: f32) -> Vec3 {
        let flight_seconds = (self.from.distance(target) / speed).max(1e-3);
        (target - self.from) / flight_seconds + Vec3::Y * self.gravity * flight_seconds / 2.0
    }

    /// The point that aim assist steers a throw to, or `None` if no victim is close enough to the
    /// aim.
    ///
    /// `miss_angle` gives the angle by which the throw would miss a point. The victim is the
    /// visible one whose chest has the smallest miss. The point is that chest, or the head if the
    /// throw was very nearly at it, moved ahead to where the victim will be when the ball arrives.
    fn assisted_target(
        self,
        world: &World,
        speed: f32,
        miss_angle: impl Fn(Vec3) -> f32,
    ) -> Option<Vec3> {
        let is_in_sight = |id, target| {
            self.from.distance(target) < FARTHEST_AIM
                && world
                    .cast_ray(self.from, target, Mask::SCENERY.past_held())
                    .is_none_or(|hit| hit.id == id)
        };

        let victims =
            world.all::<Body>().into_iter().filter(|(_, body)| STRUCK_BY_BALLS.has(body.category));
        let chests = victims
            .map(|(id, body)| (id, world.pose(id).pos + Vec3::Y * body.size.y * CHEST_HEIGHT));
        let (id, chest) = chests
            .filter(|&(id, chest)| miss_angle(chest) < self.assist_angle && is_in_sight(id, chest))
            .min_by(|&(_, a), &(_, b)| miss_angle(a).total_cmp(&miss_angle(b)))?;

        let head_assist_angle = self.assist_angle * HEAD_ASSIST_FRACTION;
        let target = match health::head_of(world, id) {
            Some((head, _)) if miss_angle(head) < head_assist_angle && is_in_sight(id, head) => {
                head
            }
            _ => chest,
        };
        // Lead the victim by its velocity times the ball's flight time.
        Some(target + world.velocity(id) * self.from.distance(target) / speed.max(1.0))
    }
}

/// The point to shoot at on a victim that `aim` points at, or nearly at.
///
/// If the ray passes through the victim's head, the point is in the head. Otherwise it is just
/// inside the body where `hit` touched it, and below the head.
fn point_on_victim(world: &World, aim: Pose, hit: &Hit, speed: f32) -> Vec3 {
    // The height of the aim is unlimited unless the victim has a head to stay below.
    let mut highest = f32::MAX;
    if let Some((head, radius)) = health::head_of(world, hit.id) {
        let nearest_to_head = point_along(aim, (head - aim.pos).dot(aim.forward()));
        if nearest_to_head.distance(head) <= radius {
            // A head is small, so the shot leads a moving victim.
            return nearest_to_head + world.velocity(hit.id) * hit.distance / speed.max(1.0);
        }
        // Snapping must not turn a near miss into a head shot, so aim below the chin.
        highest = head.y - radius * 1.5;
    }

    // `hit` is from a sphere cast, which stops short of the body, so step in along the normal.
    let inside_body = point_along(aim, hit.distance) - hit.normal * SNAP_RADIUS * 1.5;
    inside_body.with_y(inside_body.y.min(highest))
}

fn point_along(aim: Pose, distance: f32) -> Vec3 {
    aim.pos + aim.forward() * distance
}
