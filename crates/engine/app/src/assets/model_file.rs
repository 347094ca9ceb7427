//! Reads a model from disk. The buffers and textures that it names must be inside its own folder.

use std::io;
use std::path::{Component, Path, PathBuf};

use onigokko_document::printable;
use onigokko_model::Model;
use onigokko_world::scene::LoadFailure;

const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads a model without reorienting it. Every file that was asked for is appended to `files`,
/// whether or not it was found.
pub fn read_model(path: &Path, files: &mut Vec<PathBuf>) -> Result<Model, LoadFailure> {
    let failure = |cause: String, help: &str| LoadFailure {
        cause: printable(format_args!("the model {}: {cause}", path.display())),
        help: help.to_owned(),
    };
    files.push(path.to_owned());
    let bytes = read(path).map_err(|error| {
        failure(error.to_string(), "give its path; in a scene, from the scene file's folder")
    })?;

    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let model = onigokko_model::load(&bytes, &mut |uri| read_under(folder, uri, files));
    model.map_err(|error| failure(error.to_string(), "export it again as glTF 2.0"))
}

/// Reads the file that a model refers to by `uri`, and refuses one that is outside `folder`.
///
/// `uri` is a relative path to a buffer or a texture. Once it is known to be written as a path
/// inside `folder`, that path is appended to `files`.
fn read_under(folder: &Path, uri: &str, files: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    let shown_uri: String = uri.chars().take(200).collect();
    let outside = || format!("{shown_uri:?} is outside the model's own folder");
    let unreadable = |error| format!("cannot read {shown_uri:?}: {error}");

    let with_slashes = uri.replace('\\', "/");
    // Refuse a drive letter, or a scheme such as `https:`.
    if with_slashes.split('/').next().is_some_and(|first| first.ends_with(':')) {
        return Err(outside());
    }

    let mut path = folder.to_owned();
    // The number of levels that `path` is below `folder`. A `..` at depth 0 would leave the folder.
    let mut depth = 0;
    for part in Path::new(&with_slashes).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => {
                path = match_case_on_disk(path.join(name));
                depth += 1;
            }
            Component::ParentDir if depth > 0 && path.pop() => depth -= 1,
            _ => return Err(outside()),
        }
    }
    files.push(path.clone());

    // A symbolic link may also lead out of the folder.
    let resolved = path.canonicalize().map_err(unreadable)?;
    if !resolved.starts_with(folder.canonicalize().map_err(unreadable)?) {
        return Err(outside());
    }
    read(&resolved).map_err(unreadable)
}

/// Corrects the letter case of the last component. A model made on Windows may get it wrong.
fn match_case_on_disk(path: PathBuf) -> PathBuf {
    let other_spelling = || {
        let name = path.file_name()?;
        let mut entries = path.parent()?.read_dir().ok()?.flatten();
        entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
    };
    if path.exists() { path } else { other_spelling().unwrap_or(path) }
}

/// Reads a whole regular file, and refuses one that is larger than [`MAX_FILE_BYTES`].
fn read(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        metadata if metadata.len() > MAX_FILE_BYTES => {
            Err(io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)))
        }
        _ => std::fs::read(path),
    }
}
