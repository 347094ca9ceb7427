//! The simulation's only random number generator.

use std::ops::Range;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// A seeded random number generator. PCG's output is fully specified, so a seed gives the same
/// sequence in every build.
#[derive(Serialize, Deserialize)]
pub struct Random(Pcg32);

impl Random {
    /// Creates a generator from a seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Returns a number that is uniformly distributed over `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        // An `f32` has 24 bits of precision, so the top 24 bits convert exactly.
        let unit = (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32;
        range.start + unit * (range.end - range.start)
    }

    /// Returns a number that is uniformly distributed from `-limit` to `limit`.
    pub fn within(&mut self, limit: f32) -> f32 {
        self.range(-limit..limit)
    }
}
