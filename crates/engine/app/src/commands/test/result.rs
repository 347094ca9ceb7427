//! The result of running one script.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::story::Story;
use crate::failure::{Failure, Result};

pub struct ScriptResult {
    pub script: PathBuf,
    pub time: Duration,
    /// Every file that the script's run read.
    pub files: Vec<PathBuf>,
    /// A [`Failure::Check`] lists unmet expectations. Any other failure means that the script could
    /// not run.
    pub result: Result<()>,
    /// What happened in the run, if it ran and `--html` was given.
    pub story: Option<Story>,
}

impl ScriptResult {
    /// The result of a script that has not been run yet.
    pub fn new(script: &Path) -> Self {
        Self {
            script: script.to_owned(),
            time: Duration::ZERO,
            files: Vec::new(),
            result: Ok(()),
            story: None,
        }
    }

    pub fn was_interrupted(&self) -> bool {
        matches!(self.result, Err(Failure::Interrupted(_)))
    }
}
