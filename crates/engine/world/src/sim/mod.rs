//! A running world, and its saves and hashes.

mod description;
mod sample;
mod snapshot;
mod step;

pub use snapshot::SnapshotError;
pub use step::Sim;
