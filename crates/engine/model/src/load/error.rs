//! Saying what is wrong with a file, and in which part.

use gltf::json::validation::Checked;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The part of the file that is wrong, and how.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(super) String);

pub(super) type Result<T> = std::result::Result<T, Error>;

/// One of an object's extensions that the `gltf` crate has no type for.
pub(super) fn extension<T: DeserializeOwned>(
    all: Option<&Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    let read = all.and_then(|all| all.get(name)).map(serde_path_to_error::deserialize);
    read.transpose().map_err(|error| Error(format!("{name}: {error}")))
}

pub(super) fn fail<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error(cause.into()))
}

pub(super) fn valid<T: Clone>(what: &str, checked: &Checked<T>) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(value.clone()),
        Checked::Invalid => fail(format!("its {what} is not one that glTF has")),
    }
}

pub(super) trait Within {
    /// Says which part of the file an error is in.
    fn within(self, what: &str, index: usize) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, what: &str, index: usize) -> Self {
        self.map_err(|Error(cause)| Error(format!("{what} {index}: {cause}")))
    }
}
