//! What entities are made from.

mod entity;
mod kind;
mod look;
mod names;

pub(crate) use entity::scopes;
pub use entity::{Gait, Locomotion, Mover, Prefab};
pub use kind::{Fit, Kind};
pub use look::{Color, FittedModel, Light, Look, Rigging, Sky, SoundUse, Surface};
pub use names::NameIndex;
