//! Reads the score of a night from descriptions up to release 2822715, which had fewer sources of
//! points.

use serde_json::Value;
use strum::EnumCount;

use crate::night::Source;

/// Gives each of a saved night's tallies zero points from the sources that it lacks.
pub(crate) fn add_missing_sources(description: &mut Value) {
    for path in ["/resources/night/tally", "/resources/night/tally_at_checkpoint"] {
        if let Some(tally) = description.pointer_mut(path).and_then(Value::as_array_mut)
            && tally.len() < Source::COUNT
        {
            tally.resize(Source::COUNT, 0.into());
        }
    }
}
