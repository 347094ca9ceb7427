//! Writing the files that are to be packed.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::shell;

pub fn make_empty(folder: &Path) -> Result<()> {
    let removed = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    removed
        .and_then(|()| fs::create_dir_all(folder))
        .with_context(|| format!("cannot empty {}", folder.display()))
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

/// Writes `file`, and makes its folder if that is missing.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    file.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(file, contents))
        .with_context(|| format!("cannot write {}", file.display()))
}

/// Writes `contents` with gzip, to the path of `file` followed by `.gz`.
pub fn write_compressed(file: &Path, contents: &str) -> Result<()> {
    write(file, contents)?;
    shell::run(Command::new("gzip").args(["--best", "--no-name"]).arg(file))
}

/// Lets everyone read the tree and run what is in `bin`, whatever the umask was.
pub fn set_permissions(root: &Path) -> Result<()> {
    for entry in WalkDir::new(root) {
        let entry = entry?;
        let is_program = entry.path().parent().is_some_and(|folder| folder.ends_with("bin"));
        let mode = if entry.file_type().is_dir() || is_program { 0o755 } else { 0o644 };
        fs::set_permissions(entry.path(), Permissions::from_mode(mode))?;
    }
    Ok(())
}
