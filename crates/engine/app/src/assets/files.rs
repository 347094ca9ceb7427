//! Reading the user's files.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};

use onigokko_document::plain;
use onigokko_replay::script::OWN_KEYS;

use crate::failure::{Failure, Result};

pub fn read_script(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, onigokko_document::MAX_BYTES as u64)
}

/// Reads to a byte past the limit, so that the file's parser can refuse it.
pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.map(|_| bytes)
        .map_err(|error| Failure::Input(format!("cannot read {}: {error}", plain(path.display()))))
}

/// A path as a file gives it, with either kind of slash.
pub fn relative_to(folder: &Path, written: &str) -> PathBuf {
    let literal = folder.join(written);
    if literal.exists() { literal } else { folder.join(written.replace('\\', "/")) }
}

/// The path that a file in `folder`, which need not exist yet, would give for `file`.
pub fn path_from(folder: &Path, file: &Path) -> Option<String> {
    let folder = path::absolute(Path::new(".").join(folder)).ok()?;
    let real = folder
        .ancestors()
        .find_map(|it| Some(it.canonicalize().ok()?.join(folder.strip_prefix(it).ok()?)))?;
    // A file that is a link keeps its own name.
    let file = Path::new(".").join(file.parent()?).canonicalize().ok()?.join(file.file_name()?);
    Some(pathdiff::diff_paths(file, real)?.to_str()?.replace(path::MAIN_SEPARATOR, "/"))
}

/// Whatever is in doubt is taken for a script, and so is reported if it is a bad one.
pub fn is_a_scene(toml: &[u8]) -> bool {
    let keys = onigokko_document::top_level_keys(toml);
    let has_a_list = ["entity", "rule"].iter().any(|&key| keys.get(key) == Some(&true));
    (has_a_list || keys.contains_key("include")) && !is_a_script(toml)
}

pub fn is_a_script(toml: &[u8]) -> bool {
    let keys = onigokko_document::top_level_keys(toml);
    OWN_KEYS.iter().any(|&key| keys.contains_key(key))
}
