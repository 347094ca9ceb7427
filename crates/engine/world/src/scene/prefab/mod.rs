//! Prefabs, which entities are spawned from, and kinds, which give prefabs their defaults.

mod entity;
mod kind;
mod look;
mod names;

pub(crate) use entity::scopes;
pub use entity::{Gait, Locomotion, Mover, Prefab};
pub use kind::{Fit, Kind};
pub(crate) use look::Rgb;
pub use look::{Color, FittedModel, Light, Look, Rigging, Sky, SoundUse, Surface};
pub use names::NameIndex;
