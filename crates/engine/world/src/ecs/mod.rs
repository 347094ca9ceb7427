//! The simulation's state: the hecs [`World`] with its resources and bodies, and each tick's
//! [`Events`].

pub mod activity;
mod events;
pub(crate) mod storage;
mod type_map;
mod world;

pub(crate) use events::Column;
pub use events::{AnyEvent, Event, Events};
pub use storage::Data;
pub use world::{Previous, Start, World};
