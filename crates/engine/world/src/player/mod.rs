//! The player: walking, turning, teleporting, hands, and panels of keys.

pub mod hands;
pub mod on_foot;
pub mod panel;
pub mod patrol;
mod push;
mod ride;
mod swing;
pub mod teleport;
mod tracking;

pub use ride::ride;
use serde::{Deserialize, Serialize};
pub use swing::Swing;
pub(crate) use tracking::track;

pub use crate::play_space::{Intent, Player, carry_to};
use crate::scene::Kind;
use crate::space::{Category, Motion, Shape};
use crate::{Events, Id, TICKS_PER_SECOND, Tick, World};

/// The event of the player being hurt.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hurt {
    /// The player.
    pub id: Id,
    /// What hurt them.
    pub by: Id,
}

/// Moves the platforms, then teleports, turns and walks the player and all else that is on foot, and works the hands.
pub fn step(tick: &mut Tick<'_>) {
    patrol::step(tick);
    teleport::step(tick);
    on_foot::step(tick);
    hands::step(tick);
}

/// The engine's kind `player`, for a game to add to.
pub fn kind() -> Kind {
    let body = Kind::solid(Category::PLAYER, [0.4, 1.7, 0.4]).shaped(Shape::Capsule);
    body.moved_by(on_foot::OnFoot::default()).changed(|it| {
        it.motion = Some(Motion::Kinematic);
        it.stays = true;
        it.look.visible = false;
    })
}

/// Tints the player's view and reports [`Hurt`], unless something has hurt them in the last second.
pub fn hurt(world: &mut World, by: Id, events: &mut Events) {
    world.update(Id::PLAYER, |player: &mut Player| {
        if player.ticks_since_hurt >= TICKS_PER_SECOND {
            player.ticks_since_hurt = 0;
            events.push(Hurt { id: Id::PLAYER, by });
        }
    });
}
