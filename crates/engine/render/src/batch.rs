//! One model's instances in a planned frame, grouped into runs. A run is a contiguous range of
//! instances that one dispatch poses or one draw call draws.

use std::ops::Range;

use onigokko_model::{Lod, MAX_LODS};

use crate::ModelId;
use crate::model_data::ModelData;

// The layout of `Runs::drawn`: a run of visible instances for each level of detail, then a run of
// grounding shadow casters for each level of detail, then one run for the sun's shadow map.
const FIRST_VISIBLE_RUN: usize = 0;
pub(crate) const FIRST_CASTER_RUN: usize = MAX_LODS;
pub(crate) const SUN_RUN: usize = 2 * MAX_LODS;
const DRAWN_RUNS: usize = SUN_RUN + 1;

/// The runs of one model.
#[derive(Default)]
pub(crate) struct Runs {
    /// The range of `Planner::sorted_indices` that is posed from baked clips.
    pub baked: Range<u32>,
    /// The range of `Planner::sorted_indices` that is posed from live joints.
    pub live: Range<u32>,
    /// Ranges of `Planner::instances`.
    pub drawn: [Range<u32>; DRAWN_RUNS],
    /// Whether any of the instances is a moving object that casts a shadow.
    pub has_a_moving_caster: bool,
}

impl Runs {
    /// The range of this model's instances that one compute dispatch poses. With `is_live`, those
    /// are the instances whose joints the CPU supplies each frame. Otherwise they are the instances
    /// that play pre-sampled (baked) clips.
    #[inline]
    pub fn posed_mut(&mut self, is_live: bool) -> &mut Range<u32> {
        if is_live { &mut self.live } else { &mut self.baked }
    }

    /// The visible instances at the finest level of detail.
    pub fn finest_visible(&self) -> Range<u32> {
        self.drawn[FIRST_VISIBLE_RUN].clone()
    }
}

/// One or more adjacent chunks of a level that passed culling.
pub(crate) struct VisibleChunks {
    pub part: usize,
    pub indices: Range<u32>,
}

/// The instances of one model.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub model: ModelId,
    pub model_data: &'a ModelData,
    pub runs: &'a Runs,
    /// Sorted by part.
    pub visible_chunks: &'a [VisibleChunks],
}

impl<'a> Batch<'a> {
    /// The visible instances at each level of detail that has any. The finest level comes first, so
    /// the order is roughly near to far.
    pub fn visible(self) -> impl Iterator<Item = (&'a Lod, Range<u32>)> {
        self.runs_by_lod(FIRST_VISIBLE_RUN)
    }

    /// The instances that cast grounding shadows, which fall straight down. Yields each level of
    /// detail that is in use, with its range of instances.
    pub fn casters(self) -> impl Iterator<Item = (&'a Lod, Range<u32>)> {
        self.runs_by_lod(FIRST_CASTER_RUN)
    }

    /// The instances to draw into the sun's shadow map.
    pub fn sun_casters(self) -> Range<u32> {
        self.runs.drawn[SUN_RUN].clone()
    }

    /// The ranges of the index buffer to draw for one part of the mesh, which is the triangles of
    /// one material.
    ///
    /// An ordinary model gives one range: the whole part at the level of detail `lod`. A game
    /// level's mesh is split into chunks that are culled separately, so it gives the ranges of the
    /// part's visible chunks.
    pub fn visible_indices(
        self,
        lod: &Lod,
        part: usize,
    ) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let is_chunked = !self.model_data.chunks.is_empty();
        let whole_part = (!is_chunked).then(|| lod.parts[part].clone());

        // The visible chunks are sorted by part, so this part's chunks are consecutive.
        let first = self.visible_chunks.partition_point(|chunks| chunks.part < part);
        let chunk_ranges = self.visible_chunks[first..]
            .iter()
            .take_while(move |chunks| chunks.part == part)
            .map(|chunks| chunks.indices.clone());

        // At least one of the two is empty, depending on `is_chunked`.
        whole_part.into_iter().chain(chunk_ranges)
    }

    /// Pairs each level of detail with its range of instances, and skips the levels that have none.
    /// The finest level's range is at `first_run` in [`Runs::drawn`], and the others follow it.
    fn runs_by_lod(self, first_run: usize) -> impl Iterator<Item = (&'a Lod, Range<u32>)> {
        let runs = self.runs.drawn[first_run..].iter().cloned();
        self.model_data.lods.iter().zip(runs).filter(|(_, run)| !run.is_empty())
    }
}
