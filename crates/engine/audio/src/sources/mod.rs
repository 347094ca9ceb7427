//! The sound sources, which run on the audio thread.

pub mod ambience;
pub mod cues;
pub mod endless;
pub mod loops;
pub mod pieces;
pub mod sequencer;
