//! Converts data that earlier releases stored.

pub(crate) mod fixed_controls;
pub(crate) mod retired_keys;
pub(crate) mod rules_3;
