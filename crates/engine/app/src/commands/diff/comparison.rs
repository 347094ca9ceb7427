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

    /// Compares two sides that each have a trace line or a full state.
    fn of_lines([a, b]: &[Side; 2]) -> Self {
        let hashes_match = a.hash() == b.hash();
        let has_a_trace = a.sim().is_none() || b.sim().is_none();
        // A trace may have been edited, so its fields are compared even if the hashes match.
        if hashes_match && !has_a_trace {
            return Self { hashes_match: Some(true), differences: None };
        }

        let mut lines = [a.line(b), b.line(a)];
        // Lines that cover different spans of ticks hold different events.
        if a.previous_tick != b.previous_tick {
            for line in &mut lines {
                line["events"] = Value::Null;
            }
        }
        let found = differences(lines.each_ref(), has_a_trace);
        Self { hashes_match: Some(hashes_match), differences: Some(found) }
    }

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

    /// Compares a recording's stored data with `other`, which is a script or a trace.
    fn of_recording_and(recorded: &Recorded<'_>, other: &Side) -> Self {
        let Some(sim) = other.sim() else {
            let both = recorded.sample.zip(other.trace_line());
            let compare = |(sample, line)| {
                sample_differences_from_trace(sample, line, recorded.replay, recorded.is_exact)
            };
            return Self { hashes_match: None, differences: both.and_then(compare) };
        };
        let hashes = recorded.hashes.filter(|_| recorded.is_exact);
        let compare =
            |sample| sample_differences([sample, &sample_of(sim)], sim, recorded.is_exact);
        Self {
            hashes_match: hashes.map(|hashes| hashes.agree_with(sim)),
            differences: recorded.sample.and_then(compare),
        }
    }

    fn swapped(mut self) -> Self {
        for difference in self.differences.iter_mut().flatten() {
            difference.values.reverse();
        }
        self
    }
}
