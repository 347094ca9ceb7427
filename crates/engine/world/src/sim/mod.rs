//! The running simulation, with its saves, checkpoints and hashes.

mod checkpoint;
mod description;
mod mesh_cuts;
mod sample;
mod snapshot;
mod step;

pub use checkpoint::Checkpoint;
pub use snapshot::SnapshotError;
pub use step::Sim;
