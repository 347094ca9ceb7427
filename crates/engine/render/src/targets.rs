//! A cache of framebuffers for the images that a renderer has recently drawn to. The framebuffers
//! share one pair of multisampled attachments.

use onigokko_gpu::vk::{self, ImageUsageFlags as Usage};
use onigokko_gpu::{Framebuffer, Gpu, Image, ImageSpec, Pass, Result, View};

/// The format of the depth buffer.
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// This exceeds the number of colour and depth pairs that two swapchains can form. A cache this
/// full must hold images of destroyed swapchains, so it is cleared.
const MAX_TARGETS: usize = 32;

struct CachedTarget {
    color: View,
    depth: Option<View>,
    framebuffer: Framebuffer,
}

#[derive(Default)]
pub(crate) struct Targets {
    /// The multisampled colour and depth attachments.
    attachments: Option<[View; 2]>,
    cached: Vec<CachedTarget>,
}

impl Targets {
    /// Drops every cached framebuffer, which releases the images that it draws to.
    pub fn clear(&mut self) {
        self.cached.clear();
    }

    /// Returns the framebuffer whose multisampled colour resolves to `target`. If there is a
    /// `kept_depth` image, the multisampled depth resolves to that. The framebuffer is created on
    /// first use, and then cached.
    pub fn framebuffer(
        &mut self,
        gpu: &Gpu,
        pass: &Pass,
        target: &View,
        kept_depth: Option<&View>,
    ) -> Result<&Framebuffer> {
        let is_match =
            |cached: &CachedTarget| cached.color == *target && cached.depth.as_ref() == kept_depth;
        if let Some(index) = self.cached.iter().position(is_match) {
            return Ok(&self.cached[index].framebuffer);
        }

        // All the framebuffers share one pair of multisampled attachments. If the target's size has
        // changed or the cache is full, the cache is emptied and a new pair is created.
        let is_full = self.cached.len() >= MAX_TARGETS;
        let [color, depth] = match self.attachments.take() {
            Some([color, depth]) if color.size() == target.size() && !is_full => [color, depth],
            stale => {
                // Release the old attachments, and the framebuffers that hold them, first.
                drop(stale);
                self.clear();
                create_attachments(gpu, pass, target.size())?
            }
        };

        let all: Vec<_> = [&color, &depth, target].into_iter().chain(kept_depth).collect();
        let framebuffer = pass.framebuffer(&all)?;
        self.attachments = Some([color, depth]);
        let cached =
            CachedTarget { color: target.clone(), depth: kept_depth.cloned(), framebuffer };
        Ok(&self.cached.push_mut(cached).framebuffer)
    }
}

/// Creates the multisampled colour and depth attachments for a pass. They are transient, because
/// only their resolved copies are kept.
fn create_attachments(gpu: &Gpu, &Pass { spec, .. }: &Pass, size: [u32; 2]) -> Result<[View; 2]> {
    let attachment = |format, usage| {
        let image = ImageSpec::new(size, format, usage | Usage::TRANSIENT_ATTACHMENT);
        Image::new(gpu, ImageSpec { layers: spec.views, samples: spec.samples(), ..image })?.view()
    };
    Ok([
        attachment(spec.format, Usage::COLOR_ATTACHMENT)?,
        attachment(DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT)?,
    ])
}
