//! A spirit: a hovering creature that wanders inside a rectangular pen, and chases or flees the
//! player when they come near.

mod component;
mod life;

pub use component::{Reaction, Spirit};
pub use life::{Blast, hurt_player, slay, step};
pub(crate) use life::{due_to_burst, explode_if_rung};

/// Registers the `spirit` component and the `blast` event. That event names no entity, so its
/// predicate accepts none.
pub(crate) fn register(game: &mut crate::Registry) {
    game.mover::<Spirit>("spirit");
    game.event_of::<Blast>("blast", |_| false);
}
