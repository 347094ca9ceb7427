//! Loads a scene's files, and reports how far that has got.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::assets::SceneSource;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;

/// The loaded scene, and every file that was read for it.
pub type SceneAndFiles = (Arc<LoadedScene>, Vec<PathBuf>);

/// The progress of a load. Clones share it, so that the frames can watch a loading thread.
#[derive(Clone)]
pub struct Progress {
    /// Set once the files have been read, and only the scene's preparation remains.
    has_read_files: Arc<AtomicBool>,
    started: Instant,
}

impl Progress {
    pub fn start() -> Self {
        Self { has_read_files: Arc::default(), started: Instant::now() }
    }

    /// The id of the message that describes the current stage.
    pub fn stage_message(&self) -> &'static str {
        if self.has_read_files.load(Ordering::Relaxed) {
            "loading-routes"
        } else {
            "loading-models"
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

/// Loads `source` and computes all its derived data. This is too slow for a frame.
pub fn load_scene(source: &SceneSource, progress: &Progress) -> Result<SceneAndFiles> {
    let mut files = Vec::new();
    let loaded = source.load(&mut files)?;
    progress.has_read_files.store(true, Ordering::Relaxed);
    loaded.prepare();
    Ok((loaded.into(), files))
}
