//! `cargo xtask assets`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::workspace::Workspace;

/// Generates the models and sounds in assets from the code in xtask/art and xtask/foley.
#[derive(clap::Args)]
pub struct Assets {
    /// Write nothing, and fail if a file is not what the code gives
    #[arg(long)]
    pub check: bool,
}

impl Assets {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        for model in onigokko_art::models() {
            self.keep(
                &workspace.root.join(format!("assets/models/{}.glb", model.name)),
                &model.glb,
            )?;
        }
        for sound in onigokko_foley::sounds() {
            self.keep(
                &workspace.root.join(format!("assets/sounds/{}.wav", sound.name)),
                &sound.wav,
            )?;
        }
        Ok(())
    }

    fn keep(&self, path: &Path, generated: &[u8]) -> Result<()> {
        if fs::read(path).is_ok_and(|bytes| bytes == generated) {
            return Ok(());
        }
        ensure!(!self.check, "{} is out of date: run `cargo xtask assets`", path.display());
        fs::write(path, generated).with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("wrote {}", path.display());
        Ok(())
    }
}
