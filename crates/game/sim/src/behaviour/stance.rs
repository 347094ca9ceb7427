//! Whether the player is really ducking or jumping, whatever their height, and seated too.

use serde::{Deserialize, Serialize};

use crate::math::approach;
use crate::{DT, Id, Registry, Tick, World, ticks};

/// Metres from the usual height of the head.
pub const DUCK: f32 = 0.18;
const JUMP: f32 = 0.09;
/// A head that stays low or high for longer has sat down or stood up.
const LONGEST_DUCK: u32 = ticks(4.0);
const LONGEST_JUMP: u32 = ticks(0.8);
/// Metres a second at which the usual height follows a head that is doing neither.
const SETTLING: f32 = 0.03;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Stance {
    /// The usual height of the head, in the play space.
    pub height: f32,
    pub is_ducking: bool,
    pub is_jumping: bool,
    /// Ticks for which it has been either.
    away: u32,
}

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Stance>("stance");
}

impl Stance {
    pub fn of(world: &World) -> Self {
        let height = world.player().play_from_head.pos.y;
        world.get(Id::PLAYER).unwrap_or(Self {
            height,
            is_ducking: false,
            is_jumping: false,
            away: 0,
        })
    }
}

pub fn step(Tick { world, .. }: &mut Tick<'_>) {
    let (Stance { height, away, .. }, head) =
        (Stance::of(world), world.player().play_from_head.pos.y);
    let is_ducking = head < height - DUCK && away < LONGEST_DUCK;
    let is_jumping = head > height + JUMP && away < LONGEST_JUMP;
    let (height, away) =
        match (is_ducking || is_jumping, (height - DUCK..=height + JUMP).contains(&head)) {
            (true, _) => (height, away + 1),
            (false, true) => (approach(height, head, SETTLING * DT), 0),
            (false, false) => (head, 0),
        };
    world.set(Id::PLAYER, Stance { height, is_ducking, is_jumping, away });
}
