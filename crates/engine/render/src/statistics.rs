//! The driver's compiler statistics for every pipeline that a headset frame can use.

use onigokko_gpu::{Executable, Gpu, Result, vk};

use crate::pipelines::{Layouts, Pipelines};
use crate::{Output, shadow};

/// Compiles every pipeline, and returns its name and statistics. Nothing is drawn. `gpu` must come
/// from [`Gpu::with_statistics`].
pub fn pipeline_statistics(gpu: &Gpu) -> Result<Vec<(String, Vec<Executable>)>> {
    let output = Output {
        format: vk::Format::R8G8B8A8_SRGB,
        views: 2,
        keeps_depth: gpu.resolves_depth(),
        final_layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
    };
    let color = output.pass(gpu)?;
    let layouts = Layouts::new(gpu)?;
    let shadow_map = shadow::ShadowMap::new(gpu, &layouts)?;
    let pipelines = Pipelines::new(gpu, &layouts, &color, &shadow_map.pass)?;
    let named = pipelines.all(&color)?;
    named.into_iter().map(|(name, pipeline)| Ok((name, pipeline.statistics()?))).collect()
}
