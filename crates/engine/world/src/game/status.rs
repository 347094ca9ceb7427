//! The values in which a game reports its progress to scripts, traces and scene rules.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// The values that a [status field](crate::Registry::status) can take. A script that expects any
/// other value is rejected.
#[derive(Clone, Copy)]
pub enum StatusValues {
    /// A non-negative number.
    Count,
    /// Any number.
    Number,
    /// True or false.
    Flag,
    /// One of these words, or null.
    Words(&'static [&'static str]),
    /// Any text, or null.
    Text,
}

/// How a run ends.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Outcome {
    Won,
    Lost,
}
