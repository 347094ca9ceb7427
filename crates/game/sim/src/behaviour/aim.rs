//! Where a ball goes: the arc onto what is pointed at, and the help that bends a near miss.

use glam::{Vec3, Vec3Swizzles};

use super::health;
use crate::category::STRUCK_BY_BALLS;
use crate::math::{turn_between, yaw_of};
use crate::space::{Body, Mask};
use crate::{Id, Pose, World};

const FARTHEST_AIM: f32 = 20.0;
/// A shot that would pass this near to something that it can strike is aimed at it.
pub(super) const SLACK: f32 = 0.2;
/// A helped throw is at least this fast, so that a gentle arm reaches as far as a strong one.
const SLOWEST_HELPED: f32 = 9.0;
/// A slower shot is only let go, since its arc would have no bound on its height.
const SLOWEST_AIMED: f32 = 0.1;

/// The share of the help within which a throw is bent onto the head, and not the body.
const HELP_TO_THE_HEAD: f32 = 0.2;

/// A ball about to leave.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub from: Vec3,
    pub gravity: f32,
    /// The widest miss, in radians, that is bent onto a victim.
    pub help: f32,
}

impl Launch {
    /// The velocity whose arc comes down on what `aim` points at.
    pub fn shot(self, world: &World, aim: Pose, speed: f32) -> Vec3 {
        let along = |distance| aim.pos + aim.forward() * distance;
        let scenery =
            world.cast_ray(aim.pos, along(FARTHEST_AIM), Mask::SCENERY).map(|hit| hit.distance);
        let victim = world.cast_ball(
            aim.pos,
            along(scenery.unwrap_or(FARTHEST_AIM)),
            SLACK,
            STRUCK_BY_BALLS,
            false,
        );
        let on_victim = victim.map(|hit| {
            let head = health::head_of(world, hit.id);
            let in_the_head = head.and_then(|(middle, radius)| {
                Some(along((middle - aim.pos).dot(aim.forward())))
                    .filter(|it| it.distance(middle) <= radius)
            });
            let lead = |it: Vec3| it + world.velocity(hit.id) * hit.distance / speed.max(1.0);
            // The slack must not turn a near miss into a head shot.
            let (on_the_body, chin) = (
                along(hit.distance) - hit.normal * SLACK * 1.5,
                head.map(|(middle, radius)| middle.y - radius * 1.5),
            );
            in_the_head
                .map_or(on_the_body.with_y(on_the_body.y.min(chin.unwrap_or(f32::MAX))), lead)
        });
        // Pointing is steadier than throwing, and gets half the help.
        let helped = || {
            self.nearest_miss(world, speed, |target| {
                2.0 * aim.forward().angle_between(target - aim.pos)
            })
        };
        match on_victim.or_else(helped).or(scenery.map(along)) {
            Some(target) if speed >= SLOWEST_AIMED => self.arc(target, speed),
            _ => aim.forward() * speed,
        }
    }

    /// A real throw. Any pitch between straight at a victim and a lob onto it counts as on target.
    pub fn swing(self, world: &World, velocity: Vec3) -> Vec3 {
        let pitch = |way: Vec3| libm::atan2f(way.y, way.xz().length());
        let miss = |target: Vec3| {
            let (straight, lob) =
                (target - self.from, self.arc(target, velocity.length().max(1e-3)));
            let high_or_low = (pitch(straight) - pitch(velocity)).max(pitch(velocity) - pitch(lob));
            turn_between(yaw_of(velocity.xz()), yaw_of(straight.xz())).abs().max(high_or_low)
        };
        let speed = velocity.length().max(SLOWEST_HELPED);
        self.nearest_miss(world, speed, miss).map_or(velocity, |target| self.arc(target, speed))
    }

    fn arc(self, target: Vec3, speed: f32) -> Vec3 {
        let flight = (self.from.distance(target) / speed).max(1e-3);
        (target - self.from) / flight + Vec3::Y * self.gravity * flight / 2.0
    }

    /// Where the victim in plain sight that `miss` rates best will be when the ball arrives.
    fn nearest_miss(self, world: &World, speed: f32, miss: impl Fn(Vec3) -> f32) -> Option<Vec3> {
        let victims =
            world.all::<Body>().into_iter().filter(|(_, body)| STRUCK_BY_BALLS.has(body.category));
        let middle =
            |(id, body): (Id, Body)| (id, world.pose(id).pos + Vec3::Y * body.size.y * 0.55);
        let is_in_sight = |id, target| {
            self.from.distance(target) < FARTHEST_AIM
                && world.cast_ray(self.from, target, Mask::SCENERY).is_none_or(|hit| hit.id == id)
        };
        let (id, target) = victims
            .map(middle)
            .filter(|&(id, target)| miss(target) < self.help && is_in_sight(id, target))
            .min_by(|a, b| miss(a.1).total_cmp(&miss(b.1)))?;
        let head = health::head_of(world, id).map(|it| it.0);
        let target = head
            .filter(|&it| miss(it) < self.help * HELP_TO_THE_HEAD && is_in_sight(id, it))
            .unwrap_or(target);
        Some(target + world.velocity(id) * self.from.distance(target) / speed.max(1.0))
    }
}
