//! The player's systems: walking, turning, teleporting, grabbing with the hands, and pressing keys
//! on panels.

pub mod climb;
pub mod guest;
pub mod hands;
pub mod on_foot;
pub mod panel;
pub mod patrol;
pub mod push;
mod ride;
mod select_hold;
pub mod steering;
mod swing;
pub mod teleport;
mod tracking;
mod wayfinding;

pub use ride::ride;
pub use select_hold::SelectHold;
use serde::{Deserialize, Serialize};
pub use swing::Swing;
pub(crate) use tracking::track;

pub use crate::input::{Intent, Player, teleport_player};
use crate::scene::Kind;
use crate::space::{Category, Motion, Shape};
use crate::{Events, Id, TICKS_PER_SECOND, Tick, World, attachment};

/// The event sent when the player is hurt.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hurt {
    /// The player.
    pub id: Id,
    /// The entity that hurt the player.
    pub by: Id,
}

/// Runs the player's systems: moving platforms, teleporting, climbing, every entity that is on foot,
/// and then the hands.
pub fn step(tick: &mut Tick<'_>) {
    patrol::step(tick);
    ride::ride_platforms(tick.world);
    teleport::step(tick);
    climb::step(tick);
    on_foot::step(tick);
    attachment::follow_carriers(tick.world);
    hands::step(tick);
}

/// Returns the engine's `player` entity kind, which a game can extend.
pub fn kind() -> Kind {
    let body = Kind::solid(Category::PLAYER, [0.4, 1.7, 0.4]).shaped(Shape::Capsule);
    body.moved_by(on_foot::OnFoot::default()).changed(|prefab| {
        prefab.motion = Some(Motion::Kinematic);
        prefab.stays = true;
        prefab.look.visible = false;
    })
}

/// Tints the player's view and sends [`Hurt`], unless the player was already hurt in the last
/// second.
pub fn hurt(world: &mut World, by: Id, events: &mut Events) {
    world.update(Id::PLAYER, |player: &mut Player| {
        if player.ticks_since_hurt >= TICKS_PER_SECOND {
            player.ticks_since_hurt = 0;
            events.push(Hurt { id: Id::PLAYER, by });
        }
    });
}
