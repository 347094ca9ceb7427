//! `cargo xtask assets`.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::workspace::Workspace;

/// Generates the models in assets/models from the code in xtask/art.
#[derive(clap::Args)]
pub struct Assets {
    /// Write nothing, and fail if a file is not what the code gives
    #[arg(long)]
    pub check: bool,
}

impl Assets {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        for model in onigokko_art::models() {
            let path = workspace.root.join(format!("assets/models/{}.glb", model.name));
            if fs::read(&path).is_ok_and(|bytes| bytes == model.glb) {
                continue;
            }
            ensure!(!self.check, "{} is out of date: run `cargo xtask assets`", path.display());
            fs::write(&path, model.glb)
                .with_context(|| format!("cannot write {}", path.display()))?;
            eprintln!("wrote {}", path.display());
        }
        Ok(())
    }
}
