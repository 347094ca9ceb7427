//! Reads a model from disk, and the files that it names, from its own folder tree alone.

use std::io;
use std::path::{Component, Path, PathBuf};

use onigokko_document::plain;
use onigokko_model::Model;
use onigokko_world::scene::ModelFailure;

const LARGEST_FILE: u64 = 1 << 30;

/// The model as its file has it. `files` gains each file that was asked for, found or not.
pub fn read_model(path: &Path, files: &mut Vec<PathBuf>) -> Result<Model, ModelFailure> {
    let failure = |cause: String, help: &str| ModelFailure {
        cause: plain(format_args!("the model {}: {cause}", path.display())),
        help: help.to_owned(),
    };
    files.push(path.to_owned());
    let bytes = read(path).map_err(|error| {
        failure(error.to_string(), "give its path; in a scene, from the scene file's folder")
    })?;
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let model = onigokko_model::load(&bytes, &mut |uri| read_under(folder, uri, files));
    model.map_err(|error| failure(error.to_string(), "export it again as glTF 2.0"))
}

fn read_under(folder: &Path, uri: &str, files: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    let shown: String = uri.chars().take(200).collect();
    let outside = || format!("{shown:?} is outside the model's own folder");
    let unreadable = |error| format!("cannot read {shown:?}: {error}");
    let written = uri.replace('\\', "/");
    // A drive letter, or a scheme such as `https:`.
    if written.split('/').next().is_some_and(|first| first.ends_with(':')) {
        return Err(outside());
    }
    let (mut path, mut depth) = (folder.to_owned(), 0);
    for part in Path::new(&written).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => (path, depth) = (in_any_case(path.join(name)), depth + 1),
            Component::ParentDir if depth > 0 && path.pop() => depth -= 1,
            _ => return Err(outside()),
        }
    }
    files.push(path.clone());
    // A link may lead out, too.
    let real = path.canonicalize().map_err(unreadable)?;
    if !real.starts_with(folder.canonicalize().map_err(unreadable)?) {
        return Err(outside());
    }
    read(&real).map_err(unreadable)
}

/// A model made on Windows may spell a name in other letter cases than its file does.
fn in_any_case(path: PathBuf) -> PathBuf {
    let alike = || {
        let (name, mut entries) = (path.file_name()?, path.parent()?.read_dir().ok()?.flatten());
        entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
    };
    if path.exists() { path } else { alike().unwrap_or(path) }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        about if !about.is_file() => Err(io::Error::other("it is not a file")),
        about if about.len() > LARGEST_FILE => {
            Err(io::Error::other(format!("it is larger than {} MiB", LARGEST_FILE >> 20)))
        }
        _ => std::fs::read(path),
    }
}
