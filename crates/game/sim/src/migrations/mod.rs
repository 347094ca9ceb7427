//! Converts data that earlier releases stored.

pub(crate) mod put_away_global;
pub(crate) mod retired_keys;
pub(crate) mod rules_3;
pub(crate) mod short_tallies;
