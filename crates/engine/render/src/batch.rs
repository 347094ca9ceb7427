//! One model's instances in a planned frame, as runs that one call each poses or draws.

use std::ops::Range;

use onigokko_model::{Level, MOST_LEVELS};

use crate::ModelId;
use crate::model_data::ModelData;

/// A model has a run of instances for each level seen, one for each level cast, and one for the sun.
pub(crate) const DRAWN_RUNS: usize = 2 * MOST_LEVELS + 1;

#[derive(Default)]
pub(crate) struct Runs {
    /// Of picks: those posed from baked joints, and from live ones.
    pub posed: [Range<u32>; 2],
    /// Of instances.
    pub drawn: [Range<u32>; DRAWN_RUNS],
}

/// The instances of one model.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub model: ModelId,
    pub model_data: &'a ModelData,
    pub runs: &'a Runs,
    pub seen_chunks: &'a [(usize, Range<u32>)],
}

impl<'a> Batch<'a> {
    /// From baked joints, and from live ones.
    pub fn posed(self) -> [Range<u32>; 2] {
        self.runs.posed.clone()
    }

    /// The finest level first, which is also about the nearest.
    pub fn seen(self) -> impl Iterator<Item = (&'a Level, Range<u32>)> {
        self.by_level(0)
    }

    pub fn casting(self) -> impl Iterator<Item = (&'a Level, Range<u32>)> {
        self.by_level(MOST_LEVELS)
    }

    pub fn in_the_sun(self) -> Range<u32> {
        self.runs.drawn[DRAWN_RUNS - 1].clone()
    }

    /// The indices of a part that may be seen.
    pub fn seen_of(self, level: &Level, part: usize) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let whole = self.model_data.chunks.is_empty().then(|| level.parts[part].clone());
        let chunks = self.seen_chunks[self.seen_chunks.partition_point(|it| it.0 < part)..].iter();
        whole.into_iter().chain(chunks.take_while(move |it| it.0 == part).map(|it| it.1.clone()))
    }

    fn by_level(self, first: usize) -> impl Iterator<Item = (&'a Level, Range<u32>)> {
        self.model_data
            .levels
            .iter()
            .zip(self.runs.drawn[first..].iter().cloned())
            .filter(|it| !it.1.is_empty())
    }
}
