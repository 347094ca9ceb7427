//! Converts data that earlier releases stored.

pub(crate) mod rules_3;
