//! The player's recent positions.
//!
//! Distant followers route to one of these instead of to the moving player, so that a long path
//! search rarely has to start again.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Id, World};

const TICKS_BETWEEN_SAMPLES: u64 = 60;

/// The last two samples of the position of the player's feet, the older one first.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Trail(pub [Vec3; 2]);

impl Trail {
    /// Adds `feet` to the player's trail if a sample is due, and returns the trail.
    pub fn update(world: &mut World, tick: u64, feet: Vec3) -> Self {
        let is_sample_due = tick.is_multiple_of(TICKS_BETWEEN_SAMPLES);
        let trail = match world.get::<Self>(Id::PLAYER) {
            Some(Self([_, newer])) if is_sample_due => Self([newer, feet]),
            Some(unchanged) => unchanged,
            None => Self([feet; 2]),
        };
        world.set(Id::PLAYER, trail);
        trail
    }
}
