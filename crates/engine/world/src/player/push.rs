//! A walker among loose things, which it pushes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Motion, Solid};
use crate::{Id, Scratch, World};

/// A loose thing that fits in a circle of this radius is kicked along, and not stepped onto.
const KICKABLE: f32 = 0.3;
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

/// The solids around a walker, as it meets them.
pub(super) fn others(
    world: &World,
    id: Id,
    walker: Walker,
    feet: Vec3,
    travel: f32,
) -> Scratch<Solid> {
    let mut solids = walker.surroundings(world, feet, travel);
    solids.retain(|solid| solid.id != id);
    for solid in solids.iter_mut().filter(|solid| solid.body.motion == Motion::Dynamic) {
        if solid.outline.reach() < KICKABLE && solid.top > feet.y + walker.radius / 10.0 {
            solid.top += walker.step;
        }
    }
    solids
}
