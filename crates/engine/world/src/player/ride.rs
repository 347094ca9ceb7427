//! A walker rides what it stands on, and is shoved by what moves into it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::on_foot::OnFoot;
use super::push::others;
use crate::math::lift;
use crate::play_space::Player;
use crate::space::Body;
use crate::space::character_controller::slide_separating;
use crate::{DT, Id, Pose, Previous, Tick, World};

/// Carries all that is on foot with what it stands on. Call it when all else has moved. The view is
/// never turned, since that is sickening.
pub fn ride(Tick { world, .. }: &mut Tick<'_>) {
    for (id, mut on_foot) in world.all::<OnFoot>() {
        let (Some(body), pose) = (world.get::<Body>(id), world.pose(id)) else { continue };
        let (walker, feet) = (on_foot.walker(body), pose.pos);
        if let Some(ground) = on_foot.ground {
            on_foot.carried = motion_at(world, ground, feet) / DT;
            world.set(id, on_foot);
        }
        let motion = on_foot.carried * DT;
        let solids = others(world, id, walker, feet, motion.length());
        let shoves = solids.iter().filter(|it| walker.is_stopped_by(it, feet)).map(|it| {
            world.velocity(it.id).xz().dot(it.outline.gap_to_point(feet.xz()).normal) * DT
        });
        let shove = shoves.fold(0.0, f32::max);
        if motion == Vec2::ZERO && shove == 0.0 {
            continue;
        }
        let obstacles = walker.obstacles(&solids, feet);
        let pos =
            lift(slide_separating(feet.xz(), motion, walker.radius, &obstacles, shove), feet.y);
        world.set(id, Pose { pos, ..pose });
        world.update(id, |player: &mut Player| player.world_from_play.pos += pos - feet);
    }
}

/// How far a point that is fixed to an entity has moved along the floor in this tick.
fn motion_at(world: &World, id: Id, point: Vec3) -> Vec2 {
    // A crowd member may back away from a player who stands on it, and would do so for ever.
    let carries = world.get::<Body>(id).is_some_and(|body| body.rigid.is_some());
    let Some(Previous(before)) = world.get(id).filter(|_| carries) else {
        return Vec2::ZERO;
    };
    let (now, arm) = (world.pose(id), point - before.pos);
    let turned = if now.rot == before.rot { arm } else { now.rot * before.rot.conjugate() * arm };
    ((now.pos - before.pos) + (turned - arm)).xz()
}
