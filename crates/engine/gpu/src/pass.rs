//! Multiview render passes, and their framebuffers.

use ash::vk::{self, AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store};
use ash::vk::{ImageLayout as Layout, PipelineStageFlags as Stage, SampleCountFlags as Samples};

use crate::owned::Owned;
use crate::{Gpu, Result, View};

/// A pass that draws every view at once, each into its own layer.
///
/// Its attachments are the output alone; or, with `depth`, a 4x multisampled colour and depth and
/// then the output that they resolve to, and with `keeps_depth` a second output for the depth.
/// Cleared attachments start at zero, which for reversed depth is infinitely far.
#[derive(Debug, Clone, Copy)]
pub struct PassSpec {
    /// How many layers it draws at once, by multiview.
    pub views: u32,
    /// Of the colour.
    pub format: vk::Format,
    /// The format of the depth buffer, if there is one.
    pub depth: Option<vk::Format>,
    /// Only where [`Gpu::resolves_depth`].
    pub keeps_depth: bool,
    /// The colour is cleared first.
    pub clear: bool,
    /// The layout that the output is left in.
    pub afterwards: Layout,
}

impl PassSpec {
    /// For each pixel, while it is drawn.
    pub fn samples(self) -> Samples {
        if self.depth.is_some() { Samples::TYPE_4 } else { Samples::TYPE_1 }
    }
}

/// A render pass.
pub struct Pass {
    pub(crate) raw: Owned<vk::RenderPass>,
    /// What it was made from.
    pub spec: PassSpec,
}

/// The images that a [`Pass`] draws to.
pub struct Framebuffer {
    pub(crate) raw: Owned<vk::Framebuffer>,
    pub(crate) size: [u32; 2],
    pub(crate) attachments: Vec<View>,
}

impl Pass {
    /// With one subpass.
    pub fn new(gpu: &Gpu, spec: PassSpec) -> Result<Self> {
        let attachment = |format, samples, load, store, layout| {
            let description = vk::AttachmentDescription2::default()
                .format(format)
                .samples(samples)
                .final_layout(layout);
            description
                .load_op(load)
                .store_op(store)
                .stencil_load_op(Load::DONT_CARE)
                .stencil_store_op(Store::DONT_CARE)
        };
        let (color, depth) =
            (Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        let references =
            [(0, color), (1, depth), (2, color), (3, depth)].map(|(attachment, layout)| {
                vk::AttachmentReference2::default().attachment(attachment).layout(layout)
            });
        let load = if spec.clear { Load::CLEAR } else { Load::DONT_CARE };
        let mut depth_resolve = vk::SubpassDescriptionDepthStencilResolve::default()
            .depth_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .depth_stencil_resolve_attachment(&references[3]);
        let mut subpass = vk::SubpassDescription2::default()
            .view_mask((1 << spec.views) - 1)
            .color_attachments(&references[..1]);
        let mut attachments = match spec.depth {
            None => {
                vec![attachment(spec.format, Samples::TYPE_1, load, Store::STORE, spec.afterwards)]
            }
            Some(depth_format) => {
                subpass = subpass
                    .depth_stencil_attachment(&references[1])
                    .resolve_attachments(&references[2..3]);
                vec![
                    attachment(spec.format, spec.samples(), load, Store::DONT_CARE, color),
                    attachment(depth_format, spec.samples(), Load::CLEAR, Store::DONT_CARE, depth),
                    attachment(
                        spec.format,
                        Samples::TYPE_1,
                        Load::DONT_CARE,
                        Store::STORE,
                        spec.afterwards,
                    ),
                ]
            }
        };

        if let Some(format) = spec.depth.filter(|_| spec.keeps_depth) {
            assert!(gpu.resolves_depth(), "the device must be able to");
            attachments.push(attachment(
                format,
                Samples::TYPE_1,
                Load::DONT_CARE,
                Store::STORE,
                depth,
            ));
            subpass = subpass.push_next(&mut depth_resolve);
        }

        // Frames in flight share attachments, so each pass waits for earlier ones to be done with them.
        let drawing = Stage::EARLY_FRAGMENT_TESTS
            | Stage::LATE_FRAGMENT_TESTS
            | Stage::COLOR_ATTACHMENT_OUTPUT;
        let reading = Stage::FRAGMENT_SHADER | Stage::TRANSFER;
        let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
        let dependency = vk::SubpassDependency2::default().src_access_mask(writes);
        let dependencies = [
            (dependency.src_subpass(vk::SUBPASS_EXTERNAL).src_stage_mask(drawing | reading))
                .dst_stage_mask(drawing)
                .dst_access_mask(
                    writes | Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ,
                ),
            (dependency.dst_subpass(vk::SUBPASS_EXTERNAL).src_stage_mask(drawing))
                .dst_stage_mask(reading)
                .dst_access_mask(Access::SHADER_READ | Access::TRANSFER_READ),
        ];
        let subpasses = [subpass];
        let info = vk::RenderPassCreateInfo2::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        let passes = ash::khr::create_renderpass2::Device::new(&gpu.0.instance.raw, gpu.device());
        // SAFETY: the references match the attachments, and the device has multiview and this extension.
        let raw = Owned::new(gpu, unsafe { passes.create_render_pass2(&info, None) }?);
        Ok(Self { raw, spec })
    }

    /// # Panics
    /// If `attachments` are not as many as [`PassSpec`] says, and all one size; or if one is a swapchain's
    /// image that is not acquired.
    pub fn framebuffer(&self, attachments: &[&View]) -> Result<Framebuffer> {
        assert_eq!(
            attachments.len(),
            if self.spec.depth.is_some() { 3 + usize::from(self.spec.keeps_depth) } else { 1 }
        );
        attachments.iter().for_each(|view| view.image.expect_available());
        let size = attachments[0].size();
        assert!(attachments.iter().all(|view| view.size() == size));
        let (gpu, views): (_, Vec<_>) =
            (&self.raw.gpu, attachments.iter().map(|view| **view.raw).collect());
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(*self.raw)
            .attachments(&views)
            .width(size[0])
            .height(size[1])
            .layers(1);
        // SAFETY: the views are alive, and the framebuffer keeps them so.
        let raw = Owned::new(gpu, unsafe { gpu.device().create_framebuffer(&info, None) }?);
        Ok(Framebuffer {
            raw,
            size,
            attachments: attachments.iter().map(|&view| view.clone()).collect(),
        })
    }
}
