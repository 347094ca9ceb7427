//! The launch velocity of a shot that is aimed by pointing. `assist.rs` handles real throws.

use glam::Vec3;

use super::health;
use crate::category::STRUCK_BY_BALLS;
use crate::space::{Body, Hit, Mask};
use crate::{Id, Pose, Scratch, World};

/// The range of aiming and of aim assist, in metres.
const FARTHEST_AIM: f32 = 20.0;
/// A pointed shot that would pass within this many metres of a victim is aimed at the victim.
pub(super) const SNAP_RADIUS: f32 = 0.2;
/// A shot slower than this, in m/s, is not aimed, since the height of its arc would be unbounded.
const SLOWEST_AIMED: f32 = 0.1;
/// A pointed shot's miss is measured from this fraction of a victim's height.
const CHEST_HEIGHT: f32 = 0.55;
/// Aim assist aims at this fraction of a victim's height, which is well below its head.
pub(super) const BELLY_HEIGHT: f32 = 0.45;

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

        let target = victim_hit
            .map(|hit| point_on_victim(world, aim, &hit, speed))
            .or_else(|| self.assisted_target(world, aim, speed))
            .or(scenery_distance.map(|distance| point_along(aim, distance)));

        match target {
            Some(target) if speed >= SLOWEST_AIMED => self.arc_velocity(target, speed),
            _ => aim.forward() * speed,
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

    /// The point that aim assist steers a pointed shot to, or `None` if no victim is close enough
    /// to the `aim` ray. It is on the victim's body, where that will be when the ball arrives.
    fn assisted_target(self, world: &World, aim: Pose, speed: f32) -> Option<Vec3> {
        // Pointing is steadier than throwing, so it gets half the assist.
        let assist_angle = self.assist_angle / 2.0;
        let miss_angle = |victim: &Victim| {
            let chest = victim.feet + Vec3::Y * victim.size.y * CHEST_HEIGHT;
            aim.forward().angle_between(chest - aim.pos)
        };
        let victim = victims(world)
            .into_iter()
            .filter(|victim| miss_angle(victim) < assist_angle && self.can_see(world, victim))
            .min_by(|a, b| miss_angle(a).total_cmp(&miss_angle(b)))?;

        let belly = victim.belly();
        let flight_seconds = self.from.distance(belly) / speed.max(1.0);
        Some(belly + victim.velocity * flight_seconds)
    }

    /// Whether `victim` is in range of aim assist, with no scenery in the way.
    pub fn can_see(self, world: &World, victim: &Victim) -> bool {
        let belly = victim.belly();
        self.from.distance(belly) < FARTHEST_AIM
            && world
                .cast_ray(self.from, belly, Mask::SCENERY.past_held())
                .is_none_or(|hit| hit.id == victim.id)
    }
}

/// An entity that balls strike.
#[derive(Clone, Copy)]
pub(super) struct Victim {
    pub id: Id,
    pub feet: Vec3,
    pub size: Vec3,
    pub velocity: Vec3,
}

impl Victim {
    fn belly(&self) -> Vec3 {
        self.feet + Vec3::Y * self.size.y * BELLY_HEIGHT
    }
}

/// Every entity that balls strike, in id order.
pub(super) fn victims(world: &World) -> Scratch<Victim> {
    let bodies = world.all::<Body>().into_iter();
    bodies
        .filter(|(_, body)| STRUCK_BY_BALLS.has(body.category))
        .map(|(id, body)| Victim {
            id,
            feet: world.pose(id).pos,
            size: body.size,
            velocity: world.velocity(id),
        })
        .collect()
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
