//! Load errors, which say what is wrong with a file and in which part.

use gltf::json::validation::Checked;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// A message that names the invalid part of a file, and the problem with it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(super) String);

pub(super) type Result<T> = std::result::Result<T, Error>;

/// Deserializes an extension that the `gltf` crate has no type for, if the object has it.
pub(super) fn extension<T: DeserializeOwned>(
    extensions: Option<&Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    let Some(json) = extensions.and_then(|extensions| extensions.get(name)) else {
        return Ok(None);
    };
    let parsed = serde_path_to_error::deserialize(json);
    parsed.map(Some).map_err(|error| Error(format!("{name}: {error}")))
}

/// Returns an error whose message is `cause`.
pub(super) fn fail<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error(cause.into()))
}

/// Unwraps an enum that the `gltf` crate parsed. `what` names it in the error if it is unknown.
pub(super) fn require_valid<T: Clone>(what: &str, checked: &Checked<T>) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(value.clone()),
        Checked::Invalid => fail(format!("its {what} is not one that glTF has")),
    }
}

pub(super) trait ErrorContext {
    /// Prefixes an error with the part of the file that it occurred in.
    fn within(self, what: &str, index: usize) -> Self;
}

impl<T> ErrorContext for Result<T> {
    fn within(self, what: &str, index: usize) -> Self {
        self.map_err(|Error(cause)| Error(format!("{what} {index}: {cause}")))
    }
}
