//! Reads the user's files, resolves the paths in them, and tells scenes from scripts.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};

use onigokko_document::printable;
use onigokko_replay::script::SCRIPT_ONLY_KEYS;

use crate::failure::{Failure, Result};

/// Reads a script file, up to just over the size limit of a TOML document.
pub fn read_script(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, onigokko_document::MAX_BYTES as u64)
}

/// Reads at most `limit + 1` bytes, so that the file's parser can tell that it is over the limit.
pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        Failure::Input(format!("cannot read {}: {error}", printable(path.display())))
    })
}

/// Joins `folder` and a path that was `written` in a scene or script.
///
/// The path is used as written if that file exists. Otherwise its backslashes are taken as
/// separators, so that a path written on Windows works everywhere.
pub fn resolve_path(folder: &Path, written: &str) -> PathBuf {
    let literal = folder.join(written);
    if literal.exists() { literal } else { folder.join(written.replace('\\', "/")) }
}

/// The relative path from `folder` to `file`, with forward slashes. `folder` need not exist yet.
///
/// Returns `None` if the folder that holds `file` does not exist, or if the path is not UTF-8.
pub fn path_from(folder: &Path, file: &Path) -> Option<String> {
    let folder = path::absolute(Path::new(".").join(folder)).ok()?;
    // Resolve links in the part of the folder that exists, and keep the rest as written.
    let resolved_folder = folder.ancestors().find_map(|ancestor| {
        let resolved = ancestor.canonicalize().ok()?;
        Some(resolved.join(folder.strip_prefix(ancestor).ok()?))
    })?;

    // Resolve only the file's folder, so that a file that is a link keeps its own name.
    let file_folder = Path::new(".").join(file.parent()?).canonicalize().ok()?;
    let relative = pathdiff::diff_paths(file_folder.join(file.file_name()?), resolved_folder)?;
    Some(relative.to_str()?.replace(path::MAIN_SEPARATOR, "/"))
}

/// Whether a TOML file is clearly a scene. An ambiguous file counts as a script, so that a broken
/// script is reported instead of being skipped.
pub fn is_a_scene(toml: &[u8]) -> bool {
    let keys = onigokko_document::top_level_keys(toml);
    // A key's value in `keys` says whether that key holds tables, as `[[entity]]` does.
    let has_entities_or_rules = ["entity", "rule"].iter().any(|&key| keys.get(key) == Some(&true));
    (has_entities_or_rules || keys.contains_key("include")) && !is_a_script(toml)
}

/// Whether a TOML file has any top-level key that only scripts have.
pub fn is_a_script(toml: &[u8]) -> bool {
    let keys = onigokko_document::top_level_keys(toml);
    SCRIPT_ONLY_KEYS.iter().any(|&key| keys.contains_key(key))
}
