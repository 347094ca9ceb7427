//! Finds and loads scenes, models and sounds, built in or on disk, and prepares them for drawing.

mod clip_roles;
pub mod color;
mod content;
pub mod embedded;
mod files;
pub mod hot_reload;
pub mod level_looks;
mod library;
pub mod loaded;
mod model_file;
pub mod prefab_models;
mod recording;
mod search;
pub mod shapes;
pub mod sound_file;
mod sounds;
mod source;
pub mod surfaces;

pub use clip_roles::clip_roles;
pub use content::GameContent;
pub use files::{is_a_scene, is_a_script, path_from, read_script, read_up_to, resolve_path};
pub use library::no_such_clip;
pub use model_file::read_model;
pub use recording::OpenRecording;
pub use search::ModelSearch;
pub use source::SceneSource;
