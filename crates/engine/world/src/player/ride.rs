//! Carries walkers along with the ground that they stand on, and lets moving bodies shove them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::on_foot::OnFoot;
use super::push::nearby_solids;
use crate::input::Player;
use crate::math::lift;
use crate::space::character_controller::{Walker, slide_separating};
use crate::space::{Body, Solid};
use crate::{DT, Id, Pose, Previous, Tick, World};

/// Moves every entity that is on foot along with its ground. Call this after everything else has
/// moved.
///
/// Rotating ground never turns the view, because that causes motion sickness.
pub fn ride(Tick { world, .. }: &mut Tick<'_>) {
    for (id, mut on_foot) in world.all::<OnFoot>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let walker = on_foot.walker(body);
        let pose = world.pose(id);
        let feet = pose.pos;

        if let Some(ground) = on_foot.ground {
            on_foot.ground_velocity = ground_motion_at(world, ground, feet) / DT;
            world.set(id, on_foot);
        }

        let motion = on_foot.ground_velocity * DT;
        let solids = nearby_solids(world, id, walker, feet, motion.length());
        let shove = largest_shove(world, walker, feet, &solids);
        if motion == Vec2::ZERO && shove == 0.0 {
            continue;
        }

        let obstacles = walker.obstacles(&solids, feet);
        let spot = slide_separating(feet.xz(), motion, walker.radius, &obstacles, shove);
        let pos = lift(spot, feet.y);
        world.set(id, Pose { pos, ..pose });
        world.update(id, |player: &mut Player| player.world_from_play.pos += pos - feet);
    }
}

/// Returns the farthest, in metres, that any obstacle moved toward the walker in this tick.
fn largest_shove(world: &World, walker: Walker, feet: Vec3, solids: &[Solid]) -> f32 {
    let shove = |solid: &Solid| {
        let toward_walker = solid.outline.gap_to_point(feet.xz()).normal;
        world.velocity(solid.id).xz().dot(toward_walker) * DT
    };
    solids.iter().filter(|solid| walker.is_stopped_by(solid, feet)).map(shove).fold(0.0, f32::max)
}

/// Returns how far a point that is fixed to the entity `ground` moved horizontally in this tick.
fn ground_motion_at(world: &World, ground: Id, point: Vec3) -> Vec2 {
    // Only rigid bodies carry walkers. A crowd member may back away from a player who stands on it,
    // and would never stop if it took the player along.
    let is_rigid = world.get::<Body>(ground).is_some_and(|body| body.rigid.is_some());
    if !is_rigid {
        return Vec2::ZERO;
    }
    let Some(Previous(previous)) = world.get(ground) else { return Vec2::ZERO };

    let current = world.pose(ground);
    let offset = point - previous.pos;
    let rotated_offset = if current.rot == previous.rot {
        offset
    } else {
        current.rot * previous.rot.conjugate() * offset
    };
    ((current.pos - previous.pos) + (rotated_offset - offset)).xz()
}
