//! The images that a renderer has lately drawn to, and the multisampled ones that they share.

use onigokko_gpu::vk::{self, ImageUsageFlags as Usage};
use onigokko_gpu::{Framebuffer, Gpu, Image, ImageSpec, Pass, Result, View};

/// The format of the depth buffer.
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// More than any two swapchains have pairs of images; beyond it, some are of swapchains that are gone.
const MOST_TARGETS: usize = 32;

#[derive(Default)]
pub(crate) struct Targets {
    /// The multisampled colour and depth.
    attachments: Option<[View; 2]>,
    known: Vec<(View, Option<View>, Framebuffer)>,
}

impl Targets {
    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn framebuffer(
        &mut self,
        gpu: &Gpu,
        pass: &Pass,
        target: &View,
        kept_depth: Option<&View>,
    ) -> Result<&Framebuffer> {
        let is_it = |(view, depth, _): &(View, Option<View>, _)| {
            view == target && depth.as_ref() == kept_depth
        };
        if let Some(known) = self.known.iter().position(is_it) {
            return Ok(&self.known[known].2);
        }
        let [color, depth] =
            match self.attachments.take().filter(|[color, _]| color.size() == target.size()) {
                Some(attachments) if self.known.len() < MOST_TARGETS => attachments,
                _ => {
                    self.forget();
                    attachments(gpu, pass, target.size())?
                }
            };
        let all: Vec<_> = [&color, &depth, target].into_iter().chain(kept_depth).collect();
        let framebuffer = pass.framebuffer(&all)?;
        self.attachments = Some([color, depth]);
        Ok(&self.known.push_mut((target.clone(), kept_depth.cloned(), framebuffer)).2)
    }
}

fn attachments(gpu: &Gpu, &Pass { spec, .. }: &Pass, size: [u32; 2]) -> Result<[View; 2]> {
    let attachment = |format, usage| {
        let image = ImageSpec::new(size, format, usage | Usage::TRANSIENT_ATTACHMENT);
        Image::new(gpu, ImageSpec { layers: spec.views, samples: spec.samples(), ..image })?.view()
    };
    Ok([
        attachment(spec.format, Usage::COLOR_ATTACHMENT)?,
        attachment(DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT)?,
    ])
}
