//! Identifiers for entities and prefabs.

use serde::{Deserialize, Serialize};

/// An entity's stable id, as used in traces and events. Unlike a hecs handle, it stays valid after
/// a save and a restore.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u32);

impl Id {
    /// The player's id. Every scene has a player, who is never despawned.
    pub const PLAYER: Self = Self(1);
}

/// An index into a scene's prefabs. As a component, it records which prefab an entity was spawned
/// from.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PrefabId(pub usize);
