//! The systems that move bodies and report what they touch. The bodies themselves, and queries on
//! them, are in [`space`](crate::space).

mod contact;
mod dynamics;
mod touches;

pub use contact::{Contact, ContactPhase, detect_contacts};
pub use dynamics::{is_furniture, is_loose_scenery, step_bodies};

pub use crate::game::fall::{Respawned, respawn, respawn_fallen};
use crate::{Tick, player};

/// Runs every physics system, in order. A game that must act between them can call them one by one.
pub fn step(tick: &mut Tick<'_>) {
    step_bodies(tick);
    detect_contacts(tick);
    player::ride(tick);
    respawn_fallen(tick);
}
