//! Writes a file whole or not at all, so that a full disk or a kill never costs the one that was there.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};

/// What is to be written.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Recording,
    Picture,
    /// A trace, a plot, a film or a test's results.
    Report,
}

/// Writes a file that the command line asked for.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match is_stream(path) {
        true => open(path).and_then(|mut it| it.write_all(bytes).and_then(|()| it.flush())),
        false => replace(path, bytes),
    };
    written.map_err(|error| Failure::writing(path, error))
}

pub fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Prints a command's result where it cannot mix with any of its `outputs`.
pub fn report(outputs: &[(&PathBuf, Content)], text: &str) -> Result<()> {
    let printed = match outputs.iter().any(|(path, _)| is_standard_output(path)) {
        true => io::stderr().write_all(text.as_bytes()),
        false => io::stdout().write_all(text.as_bytes()),
    };
    printed.map_err(|error| Failure::writing(Path::new("the result"), error))
}

/// For what is written bit by bit. A file is emptied.
pub fn open(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    Ok(if is_standard_output(path) {
        Box::new(io::stdout())
    } else if is_stream(path) {
        Box::new(File::options().append(true).open(path)?)
    } else {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Box::new(File::create(path)?)
    })
}

/// Renames a file that has something in it to the first free name of `bug.1.onirec`, `bug.2.onirec`…
pub fn move_aside(path: &Path) -> io::Result<()> {
    if is_stream(path) || !path.metadata().is_ok_and(|it| it.len() > 0) {
        return Ok(());
    }
    let path = path.canonicalize()?;
    let name = |number: u32| {
        let ending = path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
        path.with_extension(format!("{number}{ending}"))
    };
    let aside = (1..u32::MAX).map(name).find(|it| !it.exists()).ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(&path, &aside)?;
    tracing::info!("the earlier recording is now {}", onigokko_document::plain(aside.display()));
    Ok(())
}

/// Writes files that must not exist: all of them, or none.
pub fn create_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    if let [(path, bytes)] = files
        && is_standard_output(path)
    {
        return write(path, bytes);
    }
    let taken = |path: &Path| {
        let path = onigokko_document::plain(path.display());
        Failure::Input(format!("{path} already exists; choose another name"))
    };
    if let Some((path, _)) = files.iter().rfind(|(path, _)| path.exists()) {
        return Err(taken(path));
    }
    for (done, (path, bytes)) in files.iter().enumerate() {
        if let Err(error) = draft(path, bytes).and_then(|it| Ok(it.persist_noclobber(path)?)) {
            files[..done].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
            return Err(match error.kind() {
                ErrorKind::AlreadyExists => taken(path),
                _ => Failure::writing(path, error),
            });
        }
    }
    Ok(())
}

/// Swaps in a new file at once. A link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = draft(&path, bytes)?;
    // A rename would pass over a file that its owner has made read-only.
    match File::options().append(true).open(&path) {
        // Some file systems have no permissions to set.
        Ok(old) => drop(draft.as_file().set_permissions(old.metadata()?.permissions())),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    Ok(draft.into_temp_path().persist(path)?)
}

/// A hidden file beside `path`, which is removed unless it is persisted.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Made in the plain way, since tempfile's own can be read only by their owner.
    let mut draft =
        tempfile::Builder::new().prefix(".onigokko-").make_in(folder, |it| File::create_new(it))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_data().map(|()| draft)
}

/// A pipe or a device, or a name such as `/dev/stdout` for what the shell has opened.
pub fn is_stream(path: &Path) -> bool {
    let is_named_by_the_system =
        path.parent().is_some_and(|it| ["/dev", "/dev/fd"].map(Path::new).contains(&it));
    is_standard_output(path)
        || is_named_by_the_system
        || path.metadata().is_ok_and(|it| !it.is_file())
}
