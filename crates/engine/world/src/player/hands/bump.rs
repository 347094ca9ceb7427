//! Reports the collisions of grabbable objects, which make sounds and haptic pulses.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::grab::Grab;
use super::state::{Hold, Side};
use crate::space::Body;
use crate::{DT, Events, GRAVITY, Id, World};

/// The smallest change of velocity in one tick, in metres per second, that counts as a bump.
const MIN_BUMP_SPEED: f32 = 0.4;
/// After an impact, no bump is reported for this many ticks, so that scraping does not rattle.
const BUMP_COOLDOWN_TICKS: u32 = 8;

/// The event sent when a grabbable object hits something.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bumped {
    /// The grabbable object.
    pub id: Id,
    /// The object's centre, in world space.
    pub pos: Vec3,
    /// How much the object's velocity changed, in metres per second.
    pub speed: f32,
    /// The hand that holds the object, if any. If both do, this is the main hand.
    pub hand: Option<Side>,
}

/// Records the velocity of every grabbable object.
pub(super) fn before_physics(world: &mut World) {
    for (id, mut grab) in world.all::<Grab>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let [velocity, _] = world.space.physics.velocity(body);
        grab.velocity_before_step = velocity;
        world.set(id, grab);
    }
}

/// Sends [`Bumped`] for each grabbable object whose velocity a contact changed sharply.
pub(crate) fn after_physics(world: &mut World, events: &mut Events) {
    for (id, mut grab) in world.all::<Grab>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let physics = &world.space.physics;
        let [velocity, _] = physics.velocity(body);
        let speed = velocity.distance(grab.velocity_before_step);
        // Gravity alone changes the velocity by `GRAVITY * DT` in each tick, which is not a bump.
        let has_hit = speed > MIN_BUMP_SPEED + GRAVITY * DT && physics.is_touching(id, body);

        if has_hit && grab.bump_cooldown_ticks == 0 {
            let holds_object =
                |side: &Side| Hold::of(world, *side).is_some_and(|hold| hold.id == id);
            let hand = [Side::Right, Side::Left].into_iter().find(holds_object);
            let pos = world.pose(id).transform(Vec3::Y * body.size.y / 2.0);
            events.push(Bumped { id, pos, speed, hand });
        }

        grab.bump_cooldown_ticks =
            if has_hit { BUMP_COOLDOWN_TICKS } else { grab.bump_cooldown_ticks.saturating_sub(1) };
        world.set(id, grab);
    }
}
