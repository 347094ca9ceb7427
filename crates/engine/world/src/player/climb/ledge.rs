//! Finds the ledge that a climber gets onto when they let go.

use glam::{Vec3, Vec3Swizzles};

use crate::math::{heading, lift};
use crate::player::on_foot::OnFoot;
use crate::space::Body;
use crate::space::character_controller::Walker;
use crate::{Id, World};

/// The eyes must be at least this many metres above a ledge.
const LEAST_EYE_HEIGHT: f32 = 0.2;
/// The distances ahead of the head at which a place to stand is tried, in metres.
const DISTANCES: [f32; 5] = [0.5, 0.65, 0.8, 0.35, 0.0];

/// Where the player would stand if they let go now. It is the highest ground ahead that their eyes are
/// above, if that is above their feet and has room for them.
pub fn ledge_within_reach(world: &World) -> Option<Vec3> {
    let body = world.get::<Body>(Id::PLAYER)?;
    let walker = world.get::<OnFoot>(Id::PLAYER)?.walker(body);
    let feet = world.pose(Id::PLAYER).pos;
    let head = world.player().world_from_head();
    // A walker who could take so high a step would stand on the ledge.
    let strider = Walker { step: head.pos.y - LEAST_EYE_HEIGHT - feet.y, ..walker };
    if strider.step <= 0.0 {
        return None;
    }

    DISTANCES.into_iter().find_map(|distance| {
        let spot = head.pos.xz() + heading(head.yaw()) * distance;
        let below = lift(spot, feet.y);
        let mut solids = strider.surroundings(world, below, walker.height);
        solids.retain(|solid| solid.id != Id::PLAYER);

        let (ground, height) = strider.ground(&solids, below, 0.0)?;
        let place = lift(spot, height);
        let is_level = ground.triangle.is_none_or(|triangle| triangle.is_walkable());
        // A rung is too narrow to stand on.
        let is_wide = [walker.radius, -walker.radius].into_iter().all(|offset| {
            let beside = place + lift(heading(head.yaw()) * offset / 2.0, 0.0);
            let ground = walker.ground(&solids, beside, 0.0);
            ground.is_some_and(|(_, there)| height - there <= walker.step)
        });
        let can_stand = height > feet.y
            && is_level
            && is_wide
            && walker.has_room(&solids, place)
            && world.space.is_in_sight(head.pos, place.with_y(head.pos.y), &[]);
        can_stand.then_some(place)
    })
}
