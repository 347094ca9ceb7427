//! Reads the score of a night from descriptions up to release 2822715, which had no points for the
//! car's stunts.

use serde_json::Value;

/// The number of sources of points in those releases.
const RELEASED_SOURCES: usize = 9;

/// Adds zero points for stunts to the end of each of a saved night's tallies, if it lacks them.
pub(crate) fn add_missing_sources(description: &mut Value) {
    for path in ["/resources/night/tally", "/resources/night/tally_at_checkpoint"] {
        if let Some(tally) = description.pointer_mut(path).and_then(Value::as_array_mut)
            && tally.len() == RELEASED_SOURCES
        {
            tally.push(0.into());
        }
    }
}
