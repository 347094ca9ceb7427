//! Turns to the player's head and walks at it: round obstacles, and never into another follower.

mod component;
mod footing;
mod step;
mod trail;

pub(crate) use component::{Destination, is_busy};
pub use component::{Follow, repel};
pub use step::step;

pub(crate) fn register(game: &mut crate::Registry) {
    game.mover::<Follow>("follow");
    game.runtime_component::<trail::Trail>("trail");
    game.on_start(step::prepare);
}
