//! Opens what earlier releases stored.

pub(crate) mod rules_3;
