//! Finds scenes and their models, built in or on disk.

mod files;
mod library;
mod model_file;
mod recording;
mod search;
mod sounds;
mod source;

pub use files::{is_a_scene, is_a_script, path_from, read_script, read_up_to, relative_to};
pub use library::no_such_clip;
pub use model_file::read_model;
pub use recording::OpenRecording;
pub use search::ModelSearch;
pub use source::SceneSource;
