//! Checks that nothing passes into a fixed solid that should block it.

use glam::Vec3;

use super::violation::{Fault, Violation};
use crate::space::{Body, Motion};
use crate::{Id, Previous, Scratch, World, joint};

/// A character is traced at this fraction of its height, which is above any step that it climbs.
const TRACED_HEIGHT: f32 = 0.75;

/// Checks that no body entered a fixed solid that blocks it in this tick. It casts rays from the
/// last positions of points inside each body to their new positions. A teleport resets the last
/// position, so it is not tested.
pub(super) fn check(world: &World) -> Result<(), Violation> {
    for (id, Previous(before)) in world.all() {
        let now = world.pose(id);
        // A jointed body may be sunk in its frame.
        let Some(body) =
            world.get::<Body>(id).filter(|_| now != before && !joint::is_jointed(world, id))
        else {
            continue;
        };

        for point in traced_points(world, body) {
            let [from, to] = [before, now].map(|pose| pose.transform(point));
            if let Some(solid) = world.space.physics.first_fixed_entered(from, to, body.blocked_by)
                && !may_enter(world, body, solid)
            {
                return Err(Violation { id, fault: Fault::Crossed(solid) });
            }
        }
    }
    Ok(())
}

/// The points of a body that must stay out of the scenery, in its own frame.
fn traced_points(world: &World, body: Body) -> Scratch<Vec3> {
    if body.motion == Motion::Dynamic {
        world.space.physics.middles(body).collect()
    } else {
        Scratch::from_iter([Vec3::Y * body.size.y * TRACED_HEIGHT])
    }
}

/// Whether a dynamic body is allowed inside the fixed entity `solid`. It is allowed if it lies in
/// a drawer that is sunk in `solid`, because a drawer's contents pass through the
/// drawer's frame.
fn may_enter(world: &World, body: Body, solid: Id) -> bool {
    let physics = &world.space.physics;
    let is_its_drawer = |other: Id| {
        world.get::<Body>(other).is_some_and(|drawer| {
            physics.holds(drawer, body) && physics.frame_sunk_in(drawer).any(|frame| frame == solid)
        })
    };
    body.motion == Motion::Dynamic && physics.dynamic_neighbours(body).any(is_its_drawer)
}
