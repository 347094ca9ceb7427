//! Loads a scene on a thread of its own, so that frames go on meanwhile.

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

/// The scene, and each file that was read for it.
pub type Outcome = (Arc<LoadedScene>, Vec<PathBuf>);

pub struct Loading {
    outcome: Receiver<Result<Outcome>>,
    is_read: Arc<OnceLock<()>>,
    started: Instant,
}

/// A menu's request whose scene is still loading. The menu stays up meanwhile, and takes no other.
pub struct PendingRequest {
    pub loading: Loading,
    pub source: SceneSource,
    pub request: Request,
}

impl Loading {
    pub fn start(source: SceneSource) -> Self {
        let ((sender, outcome), is_read) = (mpsc::channel(), Arc::new(OnceLock::new()));
        let loading = Self { outcome, is_read: Arc::clone(&is_read), started: Instant::now() };
        thread::spawn(move || {
            let mut files = Vec::new();
            let loaded = source.load(&mut files);
            is_read.get_or_init(|| ());
            sender.send(loaded.inspect(LoadedScene::prepare).map(|it| (it.into(), files))).ok();
        });
        loading
    }

    pub fn finish(&self) -> Result<Outcome> {
        self.outcome.recv().expect("the loading thread answers")
    }

    /// `None` if it has not finished within `patience`.
    pub fn within(&self, patience: Duration) -> Result<Option<Outcome>> {
        match self.outcome.recv_timeout(patience) {
            Err(mpsc::RecvTimeoutError::Timeout) => Ok(None),
            outcome => outcome.expect("the loading thread answers").map(Some),
        }
    }

    pub fn progress(&self, messages: &Messages) -> Arc<str> {
        let stage = if self.is_read.get().is_none() { "loading-models" } else { "loading-routes" };
        messages.with(stage, &[("seconds", (self.started.elapsed().as_secs() as u32).into())])
    }
}
