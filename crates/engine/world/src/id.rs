//! How entities and prefabs are referred to.

use serde::{Deserialize, Serialize};

/// An entity's number in traces and events. Unlike a hecs handle, it survives a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u32);

impl Id {
    /// Every scene has a player, who is never despawned.
    pub const PLAYER: Self = Self(1);
}

/// An index into a scene's prefabs. As a component, it says what an entity was made from.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PrefabId(pub usize);
