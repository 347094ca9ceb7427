//! Lets a walker push dynamic bodies.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Motion, Solid};
use crate::{Id, Scratch, World};

/// A dynamic body within this radius, in metres, is kicked along instead of being stepped onto.
const KICKABLE_RADIUS: f32 = 0.3;
/// The power of a push, in watts. The heavier a body is, the more slowly it is pushed.
const PUSH_POWER: f32 = 700.0;
/// The push speed, in metres per second, for each metre that the head leans past the body.
const LEAN_GAIN: f32 = 4.0;
/// A walker touches anything within this multiple of its radius.
const CONTACT_RADIUS_FACTOR: f32 = 1.1;

/// Pushes the dynamic bodies that a walker at `feet` is walking or leaning into. `lean` is the
/// head's horizontal offset from the feet.
pub(super) fn push_dynamic_bodies(
    world: &mut World,
    id: Id,
    walker: Walker,
    feet: Vec3,
    velocity: Vec2,
    lean: Vec2,
) {
    let push_velocity = velocity + lean.clamp_length_max(walker.radius) * LEAN_GAIN;
    if push_velocity == Vec2::ZERO {
        return;
    }

    let margin = walker.radius * (CONTACT_RADIUS_FACTOR - 1.0);
    for solid in nearby_solids(world, id, walker, feet, margin) {
        let gap = solid.outline.gap_to_point(feet.xz());
        if solid.body.motion != Motion::Dynamic
            || gap.distance > walker.radius * CONTACT_RADIUS_FACTOR
            || !walker.is_stopped_by(&solid, feet)
        {
            continue;
        }

        let physics = &mut world.space.physics;
        let direction = lift(-gap.normal, 0.0);
        let max_speed = PUSH_POWER / physics.friction_force(solid.body);
        let push_speed = push_velocity.dot(direction.xz()).min(max_speed);

        let [linear, angular] = physics.velocity(solid.body);
        let current_speed = linear.dot(direction);
        if push_speed > current_speed.max(0.0) {
            let linear = linear + direction * (push_speed - current_speed);
            physics.set_velocity(solid.body, [linear, angular]);
        }
    }
}

/// Returns the solids that the walker `id` could touch by moving `travel` metres, except for
/// itself.
///
/// Small dynamic bodies are made taller by the walker's step height, so that it kicks them instead
/// of stepping onto them.
pub(super) fn nearby_solids(
    world: &World,
    id: Id,
    walker: Walker,
    feet: Vec3,
    travel: f32,
) -> Scratch<Solid> {
    let mut solids = walker.surroundings(world, feet, travel);
    solids.retain(|solid| solid.id != id);
    for solid in solids.iter_mut().filter(|solid| solid.body.motion == Motion::Dynamic) {
        if solid.outline.bounding_radius() < KICKABLE_RADIUS
            && solid.top > feet.y + walker.radius / 10.0
        {
            solid.top += walker.step;
        }
    }
    solids
}
