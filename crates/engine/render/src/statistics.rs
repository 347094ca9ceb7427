//! Every pipeline that a headset's frame can use, as a driver's compiler reports it.

use onigokko_gpu::{Executable, Gpu, Result, vk};

use crate::pipelines::{Layouts, Pipelines};
use crate::{Output, shadow};

/// `gpu` must be one [`Gpu::with_statistics`]. Nothing is drawn.
pub fn pipeline_statistics(gpu: &Gpu) -> Result<Vec<(String, Vec<Executable>)>> {
    let output = Output {
        format: vk::Format::R8G8B8A8_SRGB,
        views: 2,
        keeps_depth: gpu.resolves_depth(),
        afterwards: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
    };
    let (color, layouts) = (output.pass(gpu)?, Layouts::new(gpu)?);
    let mut pipelines =
        Pipelines::new(gpu, &layouts, &color, &shadow::ShadowMap::new(gpu, &layouts)?.pass)?;
    pipelines.all(&color)?.into_iter().map(|(name, it)| Ok((name, it.statistics()?))).collect()
}
