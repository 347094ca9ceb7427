//! Recordings on disk.

mod flight;
mod recording_file;

pub use recording_file::RecordingFile;
