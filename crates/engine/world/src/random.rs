//! The simulation's one source of chance.

use std::ops::Range;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// Seeded random numbers. PCG's output is fixed by its definition, so a seed means the same in every build.
#[derive(Serialize, Deserialize)]
pub struct Random(Pcg32);

impl Random {
    /// The same seed gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Uniform within `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let unit = (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32;
        range.start + unit * (range.end - range.start)
    }

    /// From `-limit` to `limit`.
    pub fn within(&mut self, limit: f32) -> f32 {
        self.range(-limit..limit)
    }
}
