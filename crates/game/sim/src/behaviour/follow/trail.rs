//! Where the player has lately been, for followers that are still far off.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Id, World};

const TICKS_APART: u64 = 60;

/// Two places, the earlier first.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Trail(pub [Vec3; 2]);

impl Trail {
    pub fn follow(world: &mut World, tick: u64, feet: Vec3) -> Self {
        let trail = match world.get::<Self>(Id::PLAYER) {
            Some(Self([_, later])) if tick.is_multiple_of(TICKS_APART) => Self([later, feet]),
            known => known.unwrap_or(Self([feet; 2])),
        };
        world.set(Id::PLAYER, trail);
        trail
    }
}
