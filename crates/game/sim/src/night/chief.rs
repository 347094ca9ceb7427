//! The chief: the boss of a watch. It changes its attacks as it loses health, and defeating it
//! ends the watch.

use serde::{Deserialize, Serialize};

use crate::behaviour::health::Health;
use crate::{Id, World};

/// The state of the current watch's boss.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Chief {
    pub id: Id,
    /// The index of the wave that spawned the chief.
    pub(super) wave: usize,
    /// How many of that wave's phases have begun.
    pub phases_begun: usize,
    /// Ticks since the chief spawned, or since its latest phase began.
    #[serde(rename = "age")]
    pub ticks_in_phase: u32,
    /// The chief's [`Health::hits`] when unhurt.
    full_hits: f32,
}

/// Event: the chief `id` entered a new phase. It spawns in phase 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Enraged {
    pub id: Id,
    pub phase: u32,
}

impl Chief {
    /// Makes `id` the chief. There is only ever one, so the multiplier that would enlarge its wave
    /// applies to its health instead.
    pub(super) fn new(world: &mut World, id: Id, wave: usize, health_scale: f32) -> Self {
        world.update(id, |health: &mut Health| health.hits *= health_scale);
        let full_hits = world.get::<Health>(id).map_or(1.0, |health| health.hits);
        Self { id, wave, phases_begun: 0, ticks_in_phase: 0, full_hits }
    }

    /// The fraction of its health that the chief has left, from 1 down to 0.
    pub fn health(&self, world: &World) -> f32 {
        world.get::<Health>(self.id).map_or(0.0, |health| (health.hits / self.full_hits).max(0.0))
    }
}
