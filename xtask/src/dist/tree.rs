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

pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    file.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(file, contents))
        .with_context(|| format!("cannot write {}", file.display()))
}

/// Writes `file` with `.gz` after its name.
pub fn write_compressed(file: &Path, contents: &str) -> Result<()> {
    write(file, contents)?;
    shell::run(Command::new("gzip").args(["--best", "--no-name"]).arg(file))
}

/// Lets everyone read the tree and run what is in `bin`, whatever the umask was. Returns its size as
/// dpkg counts it: in KiB, rounded up for each file, and one for each folder.
pub fn finish(root: &Path) -> Result<u64> {
    let mut size = 0;
    for entry in WalkDir::new(root) {
        let entry = entry?;
        let is_folder = entry.file_type().is_dir();
        let is_program = entry.path().parent().is_some_and(|folder| folder.ends_with("bin"));
        let mode = if is_folder || is_program { 0o755 } else { 0o644 };
        fs::set_permissions(entry.path(), Permissions::from_mode(mode))?;
        size += if is_folder { 1 } else { entry.metadata()?.len().div_ceil(1024) };
    }
    Ok(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_tree_has_plain_modes_and_a_size() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = |name| folder.path().join(name);
        write(&path("bin/game"), [0; 1025])?;
        write(&path("notes"), "a")?;
        fs::set_permissions(path("notes"), Permissions::from_mode(0o700))?;

        assert_eq!(finish(folder.path())?, 5);
        let mode = |name| path(name).metadata().unwrap().permissions().mode() & 0o7777;
        assert_eq!(["", "bin", "bin/game", "notes"].map(mode), [0o755, 0o755, 0o755, 0o644]);
        Ok(())
    }
}
