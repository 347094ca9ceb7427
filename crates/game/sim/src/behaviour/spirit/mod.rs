//! A hovering agent that wanders a pen, and chases or flees the player.

mod component;
mod life;

pub use component::{Reaction, Spirit};
pub use life::{Blast, hurt_player, slay, step};
pub(crate) use life::{blast, spent};

pub(crate) fn register(game: &mut crate::Registry) {
    game.mover::<Spirit>("spirit");
    game.event_of::<Blast>("blast", |_| false);
}
