//! Writes files atomically, so that a full disk or a killed process never destroys the previous
//! file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};

/// The kind of an output, which decides what it may replace.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Recording,
    Picture,
    /// A trace, a plot, a film or a test's results.
    Report,
}

/// Writes a whole output. A regular file is replaced atomically, and a stream such as a pipe is
/// written to directly.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if is_stream(path) {
        open(path).and_then(|mut stream| {
            stream.write_all(bytes)?;
            stream.flush()
        })
    } else {
        replace(path, bytes)
    };
    written.map_err(|error| Failure::writing(path, error))
}

/// Whether `path` is `-`, which stands for standard output.
pub fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Prints a command's result to standard output, or to standard error if one of its `outputs` is
/// using standard output.
pub fn report(outputs: &[(&PathBuf, OutputKind)], text: &str) -> Result<()> {
    let printed = if outputs.iter().any(|(path, _)| is_standard_output(path)) {
        io::stderr().write_all(text.as_bytes())
    } else {
        io::stdout().write_all(text.as_bytes())
    };
    printed.map_err(|error| Failure::writing(Path::new("the result"), error))
}

/// Opens an output that is written incrementally. A regular file is created or truncated, with any
/// missing folders. A stream, such as a pipe, is appended to.
pub fn open(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    Ok(if is_standard_output(path) {
        Box::new(io::stdout())
    } else if is_stream(path) {
        Box::new(File::options().append(true).open(path)?)
    } else {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        Box::new(File::create(path)?)
    })
}

/// Renames a non-empty file such as `bug.onirec` to the first free name among `bug.1.onirec`,
/// `bug.2.onirec` and so on.
pub fn move_aside(path: &Path) -> io::Result<()> {
    if is_stream(path) || !path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
        return Ok(());
    }
    let path = path.canonicalize()?;
    let suffix =
        path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut candidates =
        (1..u32::MAX).map(|number| path.with_extension(format!("{number}{suffix}")));
    let aside = candidates.find(|candidate| !candidate.exists()).ok_or(ErrorKind::AlreadyExists)?;

    fs::rename(&path, &aside)?;
    tracing::info!(
        "the earlier recording is now {}",
        onigokko_document::printable(aside.display())
    );
    Ok(())
}

/// Creates files that must not exist yet. If any of them fails, none is left behind.
pub fn create_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    if let [(path, bytes)] = files
        && is_standard_output(path)
    {
        return write(path, bytes);
    }

    let already_exists = |path: &Path| {
        let path = onigokko_document::printable(path.display());
        Failure::Input(format!("{path} already exists; choose another name"))
    };
    // Callers list their main file last, so search from the end to name that one in the error.
    if let Some((path, _)) = files.iter().rfind(|(path, _)| path.exists()) {
        return Err(already_exists(path));
    }

    for (index, (path, bytes)) in files.iter().enumerate() {
        let created =
            write_temporary(path, bytes).and_then(|file| Ok(file.persist_noclobber(path)?));
        if let Err(error) = created {
            for (earlier, _) in &files[..index] {
                fs::remove_file(earlier).ok();
            }
            return Err(match error.kind() {
                ErrorKind::AlreadyExists => already_exists(path),
                _ => Failure::writing(path, error),
            });
        }
    }
    Ok(())
}

/// Replaces a file atomically. If `path` is a symbolic link, its target is replaced.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let temporary = write_temporary(&path, bytes)?;

    // A rename would replace even a read-only file, so first check that the old one is writable.
    match File::options().append(true).open(&path) {
        // Give the new file the old one's permissions. Some file systems have none, so a failure is
        // ignored.
        Ok(old) => drop(temporary.as_file().set_permissions(old.metadata()?.permissions())),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    Ok(temporary.into_temp_path().persist(path)?)
}

/// Writes a hidden file beside `path`. It is deleted on drop unless it is persisted.
fn write_temporary(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the default permissions, while tempfile's would be owner-only.
    let mut temporary = tempfile::Builder::new()
        .prefix(".onigokko-")
        .make_in(folder, |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_data().map(|()| temporary)
}

/// Whether `path` is standard output, a pipe, a device, or a name such as `/dev/stdout` for a
/// descriptor that the shell has opened.
pub fn is_stream(path: &Path) -> bool {
    let is_in_dev =
        path.parent().is_some_and(|folder| ["/dev", "/dev/fd"].map(Path::new).contains(&folder));
    is_standard_output(path)
        || is_in_dev
        || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}
