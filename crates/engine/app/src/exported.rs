//! What makes a copy of the program an *export*, which plays one scene under its own name.
//!
//! `export` copies the program, and writes a manifest beside it. The copy finds that at start-up.

use std::path::{Path, PathBuf};

use onigokko_document::printable;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};

/// The folder beside the program that has everything else, and the names of two files in it.
pub const DATA_FOLDER: &str = "data";
pub const MANIFEST_FILE: &str = "export.json";
pub const ICON_FILE: &str = "icon.png";
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    /// The name that people see.
    pub name: String,
    /// The name of the program, and of its folders of settings and recordings.
    pub program: String,
    /// The scene's path from the data folder.
    pub scene: String,
    /// Whether the scene uses any of the game's own actions.
    pub has_game_controls: bool,
}

pub struct Exported {
    pub manifest: Manifest,
    data_folder: PathBuf,
}

impl Exported {
    /// The export that the running program belongs to, if it belongs to one.
    pub fn of_this_program() -> Result<Option<Self>> {
        let program = std::env::current_exe().ok();
        program.as_deref().and_then(Path::parent).map_or(Ok(None), Self::in_folder)
    }

    /// The export in `folder`, if that has one.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let data_folder = folder.join(DATA_FOLDER);
        let path = data_folder.join(MANIFEST_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            let path = printable(path.display());
            Failure::Input(format!("cannot read {path}: {cause}\n  help: export it again"))
        };
        let bytes = std::fs::read(&path).map_err(|error| damaged(&error))?;
        let manifest: Manifest = serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
        if manifest.version != VERSION {
            return Err(damaged(&"another version of the program wrote it"));
        }
        Ok(Some(Self { manifest, data_folder }))
    }

    pub fn scene(&self) -> String {
        self.data_folder.join(&self.manifest.scene).to_string_lossy().into_owned()
    }

    pub fn icon(&self) -> PathBuf {
        self.data_folder.join(ICON_FILE)
    }
}
