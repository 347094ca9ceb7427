//! A seeded random number generator.

use std::ops::Range;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

pub struct Chance(Pcg32);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// A uniformly distributed value in `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let unit = self.0.next_u32() as f32 / u32::MAX as f32;
        range.start + unit * (range.end - range.start)
    }
}
