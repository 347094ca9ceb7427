//! Loads a scene on a background thread, so that frames keep running.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::assets::SceneSource;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::language::Messages;
use crate::ui::Request;

/// The loaded scene, and every file that was read for it.
pub type SceneAndFiles = (Arc<LoadedScene>, Vec<PathBuf>);

/// A scene that is being loaded.
pub struct Loading {
    receiver: Receiver<Result<SceneAndFiles>>,
    /// Set once the files have been read, and only the scene's preparation remains.
    has_read_files: Arc<OnceLock<()>>,
    started: Instant,
}

/// A menu request whose scene is still loading. The menu stays open, but ignores presses.
pub struct PendingRequest {
    pub loading: Loading,
    pub source: SceneSource,
    pub request: Request,
}

impl Loading {
    /// Starts loading and preparing `source` on a new thread.
    pub fn start(source: SceneSource) -> Self {
        let (sender, receiver) = mpsc::channel();
        let has_read_files = Arc::new(OnceLock::new());
        let loading =
            Self { receiver, has_read_files: Arc::clone(&has_read_files), started: Instant::now() };

        thread::spawn(move || {
            let mut files = Vec::new();
            let loaded = source.load(&mut files);
            has_read_files.get_or_init(|| ());
            let prepared = loaded.inspect(LoadedScene::prepare);
            sender.send(prepared.map(|scene| (scene.into(), files))).ok();
        });
        loading
    }

    /// Blocks until the scene has loaded.
    pub fn finish(&self) -> Result<SceneAndFiles> {
        self.receiver.recv().expect("the loading thread answers")
    }

    /// Waits up to `timeout` for the scene. Returns `None` if it is still loading.
    pub fn wait_up_to(&self, timeout: Duration) -> Result<Option<SceneAndFiles>> {
        match self.receiver.recv_timeout(timeout) {
            Err(mpsc::RecvTimeoutError::Timeout) => Ok(None),
            outcome => outcome.expect("the loading thread answers").map(Some),
        }
    }

    /// A message for the player, with the current stage and the seconds so far.
    pub fn progress(&self, messages: &Messages) -> Arc<str> {
        // Once the files have been read, what remains is to compute the scene's derived data.
        let stage =
            if self.has_read_files.get().is_none() { "loading-models" } else { "loading-routes" };
        messages.with(stage, &[("seconds", (self.started.elapsed().as_secs() as u32).into())])
    }
}
