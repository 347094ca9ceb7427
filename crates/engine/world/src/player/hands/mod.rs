//! The player's hands: grabbing objects, carrying and releasing them, and pushing them with an
//! empty hand.
//!
//! `grip` is the system that runs each tick. It calls `take` for an empty hand and `release` for a
//! hand that holds something, and then `carry` moves the held objects. `custody` sets the physics
//! of whatever a hand or a socket has.

mod bump;
mod cargo;
mod carry;
mod custody;
mod fist;
#[doc(hidden)]
pub mod foresight;
mod gaze;
mod grab;
mod grip;
mod nudge;
mod press;
mod reach;
mod release;
mod socket;
mod state;
mod take;
mod tool;

pub use bump::Bumped;
pub use fist::{grip_pose, typical_grip};
pub use grab::Grab;
pub(super) use grip::step;
pub(super) use reach::{REACH, arm_can_reach};
pub use socket::{Socket, Socketed};
pub use state::{Grabbed, Grip, Hands, Hold, PALM, Released, Side, Target};
pub use tool::{Unused, Used};

use crate::activity::State;
use crate::scene::Prefab;
use crate::{Events, Registry, World};

/// Registers the hands' components and events, and the state of a held object.
pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Hands>("hands");
    game.runtime_component::<fist::Fists>("fists");
    game.runtime_component::<custody::Custody>("custody");
    grab::register(game);
    socket::register(game);

    let can_be_held = Prefab::has::<Grab>;
    game.event_of::<Grabbed>("grabbed", can_be_held);
    game.event_of::<Released>("released", can_be_held);
    game.event_of::<Bumped>("bumped", can_be_held);
    game.event_of::<Used>("used", can_be_held);
    game.event_of::<Unused>("unused", can_be_held);
    game.state(State::HELD, "idle");
}

/// Lets the fingertips press on joints, and notes the velocities that bumps are measured from. Call it
/// just before the physics step, and after the joints' springs have acted.
pub(crate) fn before_physics(world: &mut World) {
    nudge::advance_presses(world);
    bump::before_physics(world);
}

/// Reports bumps, and keeps objects in their sockets. Call it after the physics step.
pub(crate) fn after_physics(world: &mut World, events: &mut Events) {
    custody::keep_up_with_sockets(world);
    bump::after_physics(world, events);
}
