//! Following: how an oni (a Japanese ogre) turns to the player's head and walks towards it.
//!
//! A *follower* is any entity with the [`Follow`] component. It takes a route around obstacles,
//! never walks into another follower, and stops a short distance from the head.
//!
//! Start reading at `step.rs`, which runs one tick for all followers. `approach.rs` decides where a
//! follower walks, and `planned_move.rs` limits that move to what is possible and applies it.

mod approach;
mod component;
mod ground_cache;
mod moving_bodies;
mod planned_move;
mod shove;
mod step;
mod trail;

pub(crate) use component::{Destination, is_busy, wake};
pub use component::{Follow, is_attacking, is_waiting, repel};
pub use step::step;

/// Registers the `follow` component and the internal state that followers use, and has the
/// navmeshes built when a scene starts.
pub(crate) fn register(game: &mut crate::Registry) {
    game.mover::<Follow>("follow");
    game.runtime_component::<trail::Trail>("trail");
    game.runtime_component::<shove::Resistance>("resistance");
    game.on_start(step::build_navmeshes);
}
