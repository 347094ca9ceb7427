//! Why the program stops early, and with which exit status.

use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// An expectation was missed, or a recording diverged.
    #[error("{0}")]
    Check(String),
    /// Bad arguments or a bad file.
    #[error("{0}")]
    Input(String),
    /// A device is missing or has failed.
    #[error("{0}")]
    Device(String),
    /// Whatever was reading our output has seen enough, as `head` does. That is no error.
    #[error("the output was closed")]
    ReaderLeft,
}

impl Failure {
    pub fn writing(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderLeft,
            _ => Self::Input(format!("cannot write {}: {error}", path.display())),
        }
    }

    pub const DEVICE_STATUS: u8 = 3;

    pub fn status(&self) -> u8 {
        match self {
            Self::ReaderLeft => 0,
            Self::Check(_) => 1,
            Self::Input(_) => 2,
            Self::Device(_) => Self::DEVICE_STATUS,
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
