//! The running simulation: its tick, with the built-ins that every game gets, and its saves,
//! checkpoints and hashes.

mod built_in;
mod checkpoint;
mod correction;
mod description;
mod mesh_cuts;
mod migration;
mod pacing;
mod sample;
mod snapshot;
mod step;

pub use built_in::Sandbox;
pub use checkpoint::Checkpoint;
pub use pacing::Pacer;
pub use snapshot::SnapshotError;
pub use step::{PreparedGames, Sim};
