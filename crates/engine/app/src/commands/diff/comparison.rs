//! Compares two runs at one tick, using the most complete data that both have.

use onigokko_replay::recording::{sample_differences, sample_differences_from_trace, sample_of};
use onigokko_replay::{Difference, differences};
use serde_json::Value;

use super::side::{Recorded, Side};

/// The result at one tick. A field is `None` if the two sides have no such data in common.
#[derive(Default)]
pub struct Comparison {
    pub hashes_match: Option<bool>,
    pub differences: Option<Vec<Difference>>,
}

impl Comparison {
    /// Compares the two runs at their current tick. It uses their full states or trace lines if
    /// both have one, and otherwise the hashes and samples that a recording stores.
    pub fn of(sides: &[Side; 2]) -> Self {
        let [a, b] = sides;
        if a.has_trace_line_or_state() && b.has_trace_line_or_state() {
            return Self::of_lines(sides);
        }
        // This build does not reproduce one of the recordings, so only its stored data can be used.
        match (a.recorded(), b.recorded()) {
            (Some(a), Some(b)) => Self::of_recordings(&a, &b),
            (Some(recorded), None) => Self::of_recording_and(&recorded, b),
            (None, Some(recorded)) => Self::of_recording_and(&recorded, a).swapped(),
            (None, None) => Self::default(),
        }
    }

    /// Compares two runs field by field, at their current tick. Each side must be a trace or a
    /// running simulation. A simulation's state is converted to a trace line (one tick as JSON), so
    /// that both have the same form.
    fn of_lines([a, b]: &[Side; 2]) -> Self {
        let hashes_match = a.hash() == b.hash();
        let has_a_trace = a.sim().is_none() || b.sim().is_none();
        // A trace may have been edited, so its fields are compared even if the hashes match.
        if hashes_match && !has_a_trace {
            return Self { hashes_match: Some(true), differences: None };
        }

        // If one side is a trace, the other leaves out the components that the trace lacks. That is
        // why each side is passed the other.
        let mut lines = [a.line(b), b.line(a)];
        // A line holds all the events since the previous line. If the two previous lines were at
        // different ticks, the events cannot be compared, so they are removed.
        if a.previous_tick != b.previous_tick {
            for line in &mut lines {
                line["events"] = Value::Null;
            }
        }
        let found = differences(lines.each_ref(), has_a_trace);
        Self { hashes_match: Some(hashes_match), differences: Some(found) }
    }

    /// Compares the hashes and the samples (partial copies of the state) that two recordings store
    /// for this tick. Hashes are compared only if both were made under the same rules version.
    fn of_recordings(a: &Recorded<'_>, b: &Recorded<'_>) -> Self {
        let have_the_same_rules = a.rules == b.rules;
        let hashes = a.hashes.zip(b.hashes).filter(|_| have_the_same_rules);
        let samples = a.sample.zip(b.sample);
        Self {
            hashes_match: hashes.map(|(a, b)| a == b),
            differences: samples.and_then(|samples| {
                sample_differences(samples.into(), a.replay, have_the_same_rules)
            }),
        }
    }

    /// Compares the hashes and the sample (a partial copy of the state) that a recording stores for
    /// this tick with `other`, which is a running simulation or a trace.
    fn of_recording_and(recorded: &Recorded<'_>, other: &Side) -> Self {
        if let Some(sim) = other.sim() {
            // The recorded hashes mean something only if this build should reproduce them.
            let hashes = recorded.hashes.filter(|_| recorded.is_exact);
            let hashes_match = hashes.map(|hashes| hashes.agree_with(sim));
            let differences = recorded.sample.and_then(|sample| {
                sample_differences([sample, &sample_of(sim)], sim, recorded.is_exact)
            });
            Self { hashes_match, differences }
        } else if let Some(sample) = recorded.sample
            && let Some(line) = other.trace_line()
        {
            // A trace has another kind of hash, so only its fields can be compared.
            let differences =
                sample_differences_from_trace(sample, line, recorded.replay, recorded.is_exact);
            Self { hashes_match: None, differences }
        } else {
            Self::default()
        }
    }

    /// The same comparison with its two sides exchanged.
    fn swapped(mut self) -> Self {
        for difference in self.differences.iter_mut().flatten() {
            difference.values.reverse();
        }
        self
    }
}
