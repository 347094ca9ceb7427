//! Lets a walker push dynamic bodies, with limited strength.

use glam::{Vec2, Vec3};

use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Body, Motion, Solid};
use crate::{DT, Id, Scratch, World};

/// The power of a push, in watts. The heavier a body is, the more slowly it is pushed.
const PUSH_POWER: f32 = 700.0;
/// A walker touches anything within this multiple of its radius.
const CONTACT_RADIUS_FACTOR: f32 = 1.1;
/// A walker passes over a small body that is lower than this fraction of the walker's radius.
const LOWEST_KICK: f32 = 0.1;

/// A dynamic body that a walker is pressing against.
#[derive(Debug, Clone, Copy)]
pub struct Push {
    /// The entity that is pushed.
    pub id: Id,
    /// The horizontal unit direction of the push.
    pub direction: Vec2,
    /// How fast the walker is trying to go in that direction, in metres per second.
    speed: f32,
    body: Body,
}

impl Push {
    /// Finds the dynamic bodies that the walker `id` presses against as it tries to move at
    /// `velocity`. There is one push for each body, in id order.
    pub fn find(
        world: &World,
        id: Id,
        walker: Walker,
        feet: Vec3,
        velocity: Vec2,
    ) -> Scratch<Self> {
        if velocity == Vec2::ZERO {
            return Scratch::default();
        }
        let reach = walker.radius * CONTACT_RADIUS_FACTOR;
        let solids = nearby_solids(world, id, walker, feet, reach - walker.radius);

        let push_on = |solid: &Solid| {
            let gap = walker.gap_to(solid, feet).filter(|gap| gap.distance <= reach)?;
            let direction = -gap.normal;
            let speed = velocity.dot(direction);
            (speed > 0.0).then_some(Self { id: solid.id, direction, speed, body: solid.body })
        };
        let dynamic = solids.iter().filter(|solid| solid.body.motion == Motion::Dynamic);
        let mut pushes: Scratch<_> = dynamic.filter_map(push_on).collect();
        pushes.dedup_by_key(|push| push.id);
        pushes
    }

    /// Speeds the body up to the walker's pace, with a force of at most `max_force` newtons.
    pub fn apply(self, world: &mut World, max_force: f32) {
        let physics = &mut world.space.physics;
        let direction = lift(self.direction, 0.0);
        let speed = self.speed.min(PUSH_POWER / physics.friction_force(self.body));

        let [linear, angular] = physics.velocity(self.body);
        let missing_speed = speed - linear.dot(direction);
        if missing_speed > 0.0 {
            let gain = missing_speed.min(max_force * DT / physics.mass(self.body));
            physics.set_velocity(self.body, [linear + direction * gain, angular]);
        }
    }
}

/// Returns a small body's solid as `walker` meets it. The solid is made taller by the walker's step
/// height, so that the walker kicks it instead of stepping onto it.
pub fn as_kickable(solid: Solid, walker: Walker, feet: Vec3) -> Solid {
    let is_high_enough = solid.top > feet.y + walker.radius * LOWEST_KICK;
    if is_high_enough {
        Solid { top: solid.top + walker.step, slope: None, ..solid }
    } else {
        solid
    }
}

/// Returns the solids that the walker `id` could touch by moving `travel` metres, except for its
/// own.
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
        // The solid may be a small part of a large body.
        if world.get::<Body>(solid.id).is_some_and(|whole| whole.is_small()) {
            *solid = as_kickable(*solid, walker, feet);
        }
    }
    solids
}
