//! The moving bodies that can block a follower or carry it, such as cars, doors and platforms.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::component::Follow;
use crate::player::patrol::Patrol;
use crate::space::{Body, Category, Mask, Motion, Nearby, Shape, Solid};
use crate::{DT, Id, Pose, World};

/// Feet within this many metres of a platform's top are standing on the platform.
const STANDING_TOLERANCE: f32 = 0.01;

/// A body that may block a follower, and is neither fixed scenery nor another follower.
pub(super) struct MovingBody {
    pub solid: Solid,
    /// Set if the body is a patrolling platform.
    pub platform: Option<Platform>,
}

#[derive(Clone, Copy)]
pub(super) struct Platform {
    pub pose: Pose,
    /// How far the platform has moved in this tick, in metres.
    motion: Vec3,
}

/// Every [`MovingBody`] in the world, with a spatial index.
#[derive(Default)]
pub(super) struct MovingBodies {
    /// Sorted by id.
    bodies: Vec<MovingBody>,
    nearby: Nearby,
}

impl MovingBodies {
    /// Collects this tick's bodies. Loose scenery is left out, since a follower pushes it aside.
    pub fn refresh(&mut self, world: &World) {
        let can_block = |id: Id, body: &Body| {
            let is_loose = body.motion == Motion::Dynamic
                && Mask::SCENERY.has(body.category)
                && !world.is_jointed(id);
            body.motion != Motion::Fixed && body.category != Category::PLAYER && !is_loose
        };
        let mut non_followers = world.query::<hecs::Without<(&Id, &Body, &Pose), &Follow>>();
        let blockers = non_followers.iter().filter(|&(&id, body, _)| can_block(id, body));

        self.bodies.clear();
        self.bodies.extend(
            blockers.map(|(&id, &body, &pose)| MovingBody {
                solid: Solid::new(id, body, pose),
                platform: world
                    .read::<Patrol>(id)
                    .map(|_| Platform { pose, motion: world.velocity(id) * DT }),
            }),
        );
        self.bodies.sort_unstable_by_key(|body| body.solid.id);
        self.nearby.refill(self.bodies.iter().map(MovingBody::bounding_circle));
    }

    pub fn has_platforms(&self) -> bool {
        self.bodies.iter().any(|body| body.platform.is_some())
    }

    /// This tick's motion of the first platform that a follower at `feet` was standing on.
    pub fn platform_motion(&self, feet: Vec3, sole_radius: f32, step_height: f32) -> Option<Vec3> {
        let near = self.nearby.find(feet.xz(), sole_radius);
        near.iter()
            .find_map(|&index| self.bodies[index].motion_under(feet, sole_radius, step_height))
    }

    /// Calls `visit` for each body whose outline is within `reach` metres of `spot`.
    #[inline]
    pub fn visit_near(&self, spot: Vec2, reach: f32, mut visit: impl FnMut(&MovingBody)) {
        self.nearby.visit(spot, reach, |index| {
            if self.bodies[index].solid.outline.distance_to(spot) <= reach {
                visit(&self.bodies[index]);
            }
        });
    }
}

impl MovingBody {
    /// The centre and radius of a circle that holds the body both before and after this tick's
    /// move.
    fn bounding_circle(&self) -> (Vec2, f32) {
        let distance_moved = self.platform.map_or(0.0, |platform| platform.motion.length());
        (self.solid.outline.centre, self.solid.outline.bounding_radius() + distance_moved)
    }

    /// The body's motion in this tick, if it is a platform and `feet` were on it before it moved.
    fn motion_under(&self, feet: Vec3, sole_radius: f32, step_height: f32) -> Option<Vec3> {
        let motion = self.platform?.motion;
        let solid = &self.solid;
        let carried_feet = feet + motion;

        let top_above_feet = solid.top_near(carried_feet.xz()) - carried_feet.y;
        let is_at_standing_height = if solid.body.shape == Shape::Mesh {
            top_above_feet > -step_height && carried_feet.y > solid.bottom
        } else {
            top_above_feet.abs() < STANDING_TOLERANCE
        };
        let is_over_platform = solid.outline.distance_to(carried_feet.xz()) <= sole_radius;
        (is_over_platform && is_at_standing_height).then_some(motion)
    }
}
