//! Why the program stops early, and with which exit status.

use std::io;
use std::path::Path;

use onigokko_document::{printable, printable_lines};

/// The result of a command.
pub type Result<T> = std::result::Result<T, Failure>;

/// Why a command fails. Control characters in the message, as from a file name, are never displayed
/// raw.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// An expectation was missed, or a recording diverged.
    #[error("{}", printable_lines(.0))]
    Check(String),
    /// Bad arguments or a bad file.
    #[error("{}", printable_lines(.0))]
    Input(String),
    /// A device is missing or has failed.
    #[error("{}", printable_lines(.0))]
    Device(String),
    /// A check found nothing that it could compare.
    #[error("{}", printable_lines(.0))]
    NothingCompared(String),
    /// Ctrl-C or SIGTERM came before a verdict.
    #[error("interrupted: {}", printable_lines(.0))]
    Interrupted(String),
    /// The reader of the output has closed the pipe, as `head` does. This is not an error.
    #[error("the output was closed")]
    ReaderLeft,
}

impl Failure {
    /// The failure to write `path`. A broken pipe becomes [`Self::ReaderLeft`].
    pub(crate) fn writing(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderLeft,
            _ => Self::Input(format!("cannot write {}: {error}", printable(path.display()))),
        }
    }

    /// Turns [`Self::ReaderLeft`] (a closed output pipe) into `Ok`, and returns any other failure
    /// as an error. Use it as `.or_else(Failure::unless_reader_left)`.
    ///
    /// A closed pipe normally ends the program with status 0. A command that checks something must
    /// go on instead, so that its exit status reports the result of the check.
    pub(crate) fn unless_reader_left(self) -> Result<()> {
        if matches!(self, Self::ReaderLeft) { Ok(()) } else { Err(self) }
    }

    pub(crate) const DEVICE_STATUS: u8 = 3;

    /// The process's exit status.
    pub(crate) fn status(&self) -> u8 {
        match self {
            Self::ReaderLeft => 0,
            Self::Check(_) => 1,
            Self::Input(_) => 2,
            Self::Device(_) => Self::DEVICE_STATUS,
            Self::NothingCompared(_) => 4,
            // Shells report Ctrl-C as 128 + SIGINT.
            Self::Interrupted(_) => 130,
        }
    }
}

impl From<onigokko_document::Error> for Failure {
    fn from(error: onigokko_document::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<onigokko_gpu::Error> for Failure {
    fn from(error: onigokko_gpu::Error) -> Self {
        Self::Device(error.to_string())
    }
}

impl From<onigokko_xr::Error> for Failure {
    fn from(error: onigokko_xr::Error) -> Self {
        Self::Device(error.to_string())
    }
}

impl From<onigokko_world::scene::LoadFailure> for Failure {
    fn from(failure: onigokko_world::scene::LoadFailure) -> Self {
        Self::Input(format!("{}\n  help: {}", printable(failure.cause), failure.help))
    }
}
