//! Detects the player physically ducking or jumping.
//!
//! The head is compared with its own usual height, so this works for any player, seated or
//! standing.

use serde::{Deserialize, Serialize};

use crate::math::approach;
use crate::{DT, Id, Registry, Tick, World, ticks};

/// The player is ducking when the head is this many metres below its usual height.
pub const DUCK_DEPTH: f32 = 0.18;
/// The player is jumping when the head is this many metres above its usual height.
const JUMP_HEIGHT: f32 = 0.09;
/// A head that stays low for longer than this means that the player has sat down.
const LONGEST_DUCK_TICKS: u32 = ticks(4.0);
/// A head that stays high for longer than this means that the player has stood up.
const LONGEST_JUMP_TICKS: u32 = ticks(0.8);
/// The speed at which the usual height follows a head that is neither ducking nor jumping, in m/s.
const SETTLING_SPEED: f32 = 0.03;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Stance {
    /// The usual height of the head in the play space, in metres.
    pub height: f32,
    pub is_ducking: bool,
    pub is_jumping: bool,
    /// Ticks for which the player has been ducking or jumping.
    #[serde(rename = "away")]
    ticks_in_stance: u32,
}

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Stance>("stance");
}

impl Stance {
    /// The player's stance. Before the first tick, the head's present height counts as its usual
    /// one.
    pub fn of(world: &World) -> Self {
        let height = world.player().play_from_head.pos.y;
        world.get(Id::PLAYER).unwrap_or(Self {
            height,
            is_ducking: false,
            is_jumping: false,
            ticks_in_stance: 0,
        })
    }
}

/// Updates the player's [`Stance`] from the height of their head.
///
/// The player is ducking or jumping while the head is well below or above its usual height, but
/// only for a limited time. A head that stays there longer sets a new usual height.
pub fn step(Tick { world, .. }: &mut Tick<'_>) {
    let mut stance = Stance::of(world);
    let head_height = world.player().play_from_head.pos.y;
    let duck_height = stance.height - DUCK_DEPTH;
    let jump_height = stance.height + JUMP_HEIGHT;

    stance.is_ducking = head_height < duck_height && stance.ticks_in_stance < LONGEST_DUCK_TICKS;
    stance.is_jumping = head_height > jump_height && stance.ticks_in_stance < LONGEST_JUMP_TICKS;

    if stance.is_ducking || stance.is_jumping {
        stance.ticks_in_stance += 1;
    } else if (duck_height..=jump_height).contains(&head_height) {
        // The head is near its usual height, which slowly follows it.
        stance.height = approach(stance.height, head_height, SETTLING_SPEED * DT);
        stance.ticks_in_stance = 0;
    } else {
        // The player has sat down or stood up, so this is their new usual height.
        stance.height = head_height;
        stance.ticks_in_stance = 0;
    }
    world.set(Id::PLAYER, stance);
}
