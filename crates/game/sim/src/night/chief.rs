//! The chief: a foe that changes its ways as it is worn down, and whose fall ends the watch.

use serde::{Deserialize, Serialize};

use crate::behaviour::health::Health;
use crate::{Id, World};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Chief {
    pub id: Id,
    /// Into the watch's waves.
    pub(super) wave: usize,
    /// How many of that wave's phases have begun.
    pub phases_begun: usize,
    /// Ticks since it came, or since the last of those.
    pub age: u32,
    full_hits: f32,
}

/// The chief `id` began its `phase`, of which the first is 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Enraged {
    pub id: Id,
    pub phase: u32,
}

impl Chief {
    /// A difficulty multiplies its health, since there is only ever one.
    pub(super) fn new(world: &mut World, id: Id, wave: usize, crowd: f32) -> Self {
        world.update(id, |it: &mut Health| it.hits *= crowd);
        let full_hits = world.get::<Health>(id).map_or(1.0, |it| it.hits);
        Self { id, wave, phases_begun: 0, age: 0, full_hits }
    }

    /// From 1, unhurt, to 0.
    pub fn health(&self, world: &World) -> f32 {
        world.get::<Health>(self.id).map_or(0.0, |it| (it.hits / self.full_hits).max(0.0))
    }
}
