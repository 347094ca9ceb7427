//! Compares a replay with what its recording holds, tick by tick.

use std::io::{Read, Seek};

use onigokko_world::Sim;

use super::reader::RecordingReader;
use super::samples::{sample_differences, sample_of};
use crate::Difference;

/// What a replay has shown so far.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Verdict {
    /// The recording has held nothing that this build can be compared with.
    #[default]
    NothingCompared,
    /// Every hash is the same.
    SameHashes,
    /// The recording is of other rules, and this many samples match within the tolerance.
    SimilarSamples(u64),
    /// The replay has left the recording.
    Diverges {
        /// The first tick that is known to differ.
        tick: u64,
        /// The first sample from then on that differs: its tick, and how it differs.
        sample: Option<(u64, Vec<Difference>)>,
    },
}

impl Verdict {
    /// Takes in the step that `sim` has just made of `recording`.
    pub fn observe(
        &mut self,
        recording: &mut RecordingReader<impl Read + Seek>,
        sim: &Sim,
    ) -> Result<(), String> {
        let is_exact = recording.start.why_inexact.is_none();
        if is_exact && !matches!(self, Self::Diverges { .. }) {
            match recording.tick(sim.tick() - 1)?.hashes {
                Some(hashes) if hashes.agree_with(sim) => *self = Self::SameHashes,
                Some(_) => *self = Self::Diverges { tick: sim.tick(), sample: None },
                None => {}
            }
        }

        let needs_a_sample = match self {
            Self::Diverges { sample, .. } => sample.is_none(),
            _ => !is_exact,
        };
        if needs_a_sample
            && let Some(recorded) = recording.sample(sim.tick())?
            && let Some(found) = sample_differences([&recorded, &sample_of(sim)], sim, is_exact)
        {
            self.note_sample(sim.tick(), found);
        }
        Ok(())
    }

    fn note_sample(&mut self, tick: u64, found: Vec<Difference>) {
        let differing = (!found.is_empty()).then_some((tick, found));
        match self {
            Self::Diverges { sample, .. } => *sample = differing,
            _ if differing.is_some() => *self = Self::Diverges { tick, sample: differing },
            Self::SimilarSamples(count) => *count += 1,
            _ => *self = Self::SimilarSamples(1),
        }
    }
}
