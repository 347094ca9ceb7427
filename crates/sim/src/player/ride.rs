//! A walker among things that move: it pushes the loose ones, rides what it stands on, and is shoved.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Player;
use super::on_foot::{OnFoot, others};
use crate::behaviour::follow::Follow;
use crate::math::lift;
use crate::space::walk::{Walker, slide_separating};
use crate::space::{Body, Motion};
use crate::{DT, Id, Pose, Previous, World};

/// A push has this many watts, so the heavier a thing is, the slower it goes.
const POWER: f32 = 700.0;
/// Metres a second of push for each metre that the head leans past the body.
const LEAN_GAIN: f32 = 4.0;
/// A walker touches what is this share of its radius away.
const TOUCHING: f32 = 1.1;

/// Pushes the dynamic bodies that a walker at `feet` is walking or leaning into.
pub(super) fn push(
    world: &mut World,
    id: Id,
    walker: Walker,
    feet: Vec3,
    velocity: Vec2,
    lean: Vec2,
) {
    let wanted = velocity + lean.clamp_length_max(walker.radius) * LEAN_GAIN;
    if wanted == Vec2::ZERO {
        return;
    }
    for solid in others(world, id, walker, feet, walker.radius * (TOUCHING - 1.0)) {
        let gap = solid.outline.gap_to_point(feet.xz());
        if solid.body.motion != Motion::Dynamic
            || gap.distance > walker.radius * TOUCHING
            || !walker.is_stopped_by(&solid, feet)
        {
            continue;
        }
        let (physics, inward) = (&mut world.space.physics, lift(-gap.normal, 0.0));
        let speed = wanted.dot(inward.xz()).min(POWER / physics.friction(solid.body));
        let [linear, angular] = physics.velocity(solid.body);
        if speed > linear.dot(inward).max(0.0) {
            let linear = linear + inward * (speed - linear.dot(inward));
            physics.set_velocity(solid.body, [linear, angular]);
        }
    }
}

/// Runs when all else has moved. The view is never turned, since that is sickening.
pub(crate) fn carry(world: &mut World) {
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
    // A follower backs away from a player who stands on it, and would do so for ever.
    let Some(Previous(before)) = world.get(id).filter(|_| world.get::<Follow>(id).is_none()) else {
        return Vec2::ZERO;
    };
    let (now, arm) = (world.pose(id), point - before.pos);
    let turned = if now.rot == before.rot { arm } else { now.rot * before.rot.conjugate() * arm };
    ((now.pos - before.pos) + (turned - arm)).xz()
}
