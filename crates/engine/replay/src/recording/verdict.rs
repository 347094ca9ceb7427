//! Compares a replay with what its recording holds, tick by tick.

use std::io::{Read, Seek};

use onigokko_world::Sim;

use super::reader::RecordingReader;
use super::samples::{sample_differences, sample_of};
use crate::Difference;

/// The result so far of comparing a replay with its recording.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Verdict {
    /// So far, the recording has had no hash or sample that this build can compare.
    #[default]
    NothingCompared,
    /// Every hash has matched.
    SameHashes,
    /// The hashes cannot be compared, but this many samples have matched within the tolerance.
    SimilarSamples(u64),
    /// The replay differs from the recording.
    Diverges {
        /// The first tick that is known to differ.
        tick: u64,
        /// The tick and the differences of the first sample that differs, at or after `tick`.
        sample: Option<(u64, Vec<Difference>)>,
    },
}

impl Verdict {
    /// Compares `sim` with `recording` after one step of a replay, and updates the verdict.
    ///
    /// If this build should reproduce the recording exactly, the state's hashes are compared.
    /// Otherwise the recording's samples are compared, which are partial copies of the state taken
    /// once a second.
    pub fn observe(
        &mut self,
        recording: &mut RecordingReader<impl Read + Seek>,
        sim: &Sim,
    ) -> Result<(), String> {
        // Hashes can be compared only if this build should reproduce the recording exactly.
        let is_exact = recording.start.why_inexact.is_none();
        if is_exact && !matches!(self, Self::Diverges { .. }) {
            // Steps are numbered by the tick at which they start, so the last step is one tick
            // back.
            match recording.tick(sim.tick() - 1)?.hashes {
                Some(hashes) if hashes.agree_with(sim) => *self = Self::SameHashes,
                Some(_) => *self = Self::Diverges { tick: sim.tick(), sample: None },
                None => {}
            }
        }

        // A sample is needed in two cases. After a divergence, the first sample that differs shows
        // which fields are wrong. Before one, samples stand in for hashes that cannot be compared.
        let needs_a_sample = match self {
            Self::Diverges { sample, .. } => sample.is_none(),
            _ => !is_exact,
        };
        if needs_a_sample
            && let Some(recorded) = recording.sample(sim.tick())?
            && let Some(differences) =
                sample_differences([&recorded, &sample_of(sim)], sim, is_exact)
        {
            self.note_sample(sim.tick(), differences);
        }
        Ok(())
    }

    /// Updates the verdict after comparing the state sample at `tick`. `differences` is empty if
    /// the sample matched the replay.
    fn note_sample(&mut self, tick: u64, differences: Vec<Difference>) {
        let differing = (!differences.is_empty()).then_some((tick, differences));
        match self {
            // The hashes have already diverged, so the sample only shows what differs.
            Self::Diverges { sample, .. } => *sample = differing,
            // Otherwise samples stand in for the hashes, and decide the verdict.
            _ if differing.is_some() => *self = Self::Diverges { tick, sample: differing },
            Self::SimilarSamples(count) => *count += 1,
            _ => *self = Self::SimilarSamples(1),
        }
    }
}
