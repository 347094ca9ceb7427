//! The moving bodies that can block a follower or carry it, such as cars, crates, doors and platforms.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::component::Follow;
use crate::physics::is_furniture;
use crate::player::patrol::Patrol;
use crate::player::push::as_kickable;
use crate::space::character_controller::Walker;
use crate::space::{Body, Category, Motion, Nearby, Shape, Solid};
use crate::{DT, Pose, World};

/// Feet within this many metres of a platform's top are standing on the platform.
const STANDING_TOLERANCE: f32 = 0.01;

/// One solid of a body that may block a follower, and is neither fixed scenery nor another follower.
pub(super) struct MovingBody {
    pub solid: Solid,
    /// Set if the body is a patrolling platform.
    pub platform: Option<Platform>,
    /// Whether a follower steps onto the body where it is low enough. That is true of platforms and
    /// furniture.
    can_be_stood_on: bool,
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
    /// Rebuilds the list and its spatial index from every body that can move, except the player and
    /// the followers. A body that is made of several solids gets one entry for each.
    pub fn refresh(&mut self, world: &World) {
        let can_block =
            |body: &Body| body.motion != Motion::Fixed && body.category != Category::PLAYER;

        self.bodies.clear();
        for id in world.ids_where::<hecs::Without<&Body, &Follow>>(can_block) {
            let Some(body) = world.get::<Body>(id) else { continue };
            let pose = world.pose(id);
            let platform = world
                .read::<Patrol>(id)
                .map(|_| Platform { pose, motion: world.velocity(id) * DT });
            let can_be_stood_on = platform.is_some() || is_furniture(world, id, body);
            world.visit_solids_at(id, pose, |solid| {
                self.bodies.push(MovingBody { solid, platform, can_be_stood_on });
            });
        }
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
    /// The collision shape that a follower at `feet` uses for this body. A platform or a piece of
    /// furniture keeps its real shape. Any other body goes through [`as_kickable`], so that the
    /// follower walks into it instead of stepping onto it.
    pub fn solid_for(&self, walker: Walker, feet: Vec3) -> Solid {
        if self.can_be_stood_on { self.solid } else { as_kickable(self.solid, walker, feet) }
    }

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
        // The platform has already moved in this tick. Moving the feet by the same amount restores
        // their position relative to it.
        let carried_feet = feet + motion;

        let top_above_feet = solid.top_near(carried_feet.xz()) - carried_feet.y;
        // A mesh's deck can be anywhere within its bounding box, so its test is looser.
        let is_at_standing_height = if solid.body.shape == Shape::Mesh {
            top_above_feet > -step_height && carried_feet.y > solid.bottom
        } else {
            top_above_feet.abs() < STANDING_TOLERANCE
        };
        let is_over_platform = solid.distance_to(carried_feet.xz()) <= sole_radius;
        (is_over_platform && is_at_standing_height).then_some(motion)
    }
}
