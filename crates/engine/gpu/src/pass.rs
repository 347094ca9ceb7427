//! Multiview render passes, and their framebuffers.

use ash::vk::{self, AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store};
use ash::vk::{ImageLayout as Layout, PipelineStageFlags as Stage, SampleCountFlags as Samples};

use crate::owned::Owned;
use crate::{Gpu, Result, View};

const COLOR_LAYOUT: Layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
const DEPTH_LAYOUT: Layout = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

/// The parameters of a render pass that draws every view at once, each into its own layer.
///
/// Without `depth`, the only attachment is the output. With `depth`, the attachments are:
///
/// 1. the 4x multisampled colour,
/// 2. the 4x multisampled depth,
/// 3. the output that the colour resolves to,
/// 4. with `keeps_depth`, the output that the depth resolves to.
///
/// Cleared attachments start at zero, which is infinitely far with reversed depth.
#[derive(Debug, Clone, Copy)]
pub struct PassSpec {
    /// The number of layers that are drawn at once with multiview.
    pub views: u32,
    /// The colour format.
    pub format: vk::Format,
    /// The format of the depth buffer, if there is one.
    pub depth: Option<vk::Format>,
    /// Whether the depth is resolved to a second output. This requires [`Gpu::resolves_depth`].
    pub keeps_depth: bool,
    /// Whether the colour is cleared at the start.
    pub clear: bool,
    /// The layout that the output is left in.
    pub final_layout: Layout,
}

impl PassSpec {
    /// The number of samples per pixel during the pass.
    pub fn samples(self) -> Samples {
        if self.depth.is_some() { Samples::TYPE_4 } else { Samples::TYPE_1 }
    }
}

/// A render pass.
pub struct Pass {
    pub(crate) raw: Owned<vk::RenderPass>,
    /// The parameters that the pass was created with.
    pub spec: PassSpec,
}

/// The images that a [`Pass`] draws to.
pub struct Framebuffer {
    pub(crate) raw: Owned<vk::Framebuffer>,
    pub(crate) size: [u32; 2],
    pub(crate) attachments: Vec<View>,
}

impl Pass {
    /// Creates a render pass with one subpass.
    pub fn new(gpu: &Gpu, spec: PassSpec) -> Result<Self> {
        let reference = |attachment, layout| {
            vk::AttachmentReference2::default().attachment(attachment).layout(layout)
        };
        // The numbers are positions in the list that `attachment_descriptions` returns.
        let color = [reference(0, COLOR_LAYOUT)];
        let depth = reference(1, DEPTH_LAYOUT);
        let resolved_color = [reference(2, COLOR_LAYOUT)];
        let resolved_depth = reference(3, DEPTH_LAYOUT);
        let mut depth_resolve = vk::SubpassDescriptionDepthStencilResolve::default()
            .depth_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .depth_stencil_resolve_attachment(&resolved_depth);

        // Multiview takes one bit for each view, starting from the lowest.
        let view_mask = (1 << spec.views) - 1;
        let mut subpass =
            vk::SubpassDescription2::default().view_mask(view_mask).color_attachments(&color);
        if spec.depth.is_some() {
            subpass = subpass.depth_stencil_attachment(&depth).resolve_attachments(&resolved_color);
            if spec.keeps_depth {
                assert!(gpu.resolves_depth(), "the device must be able to resolve depth");
                subpass = subpass.push_next(&mut depth_resolve);
            }
        }

        let attachments = attachment_descriptions(spec);
        let subpasses = [subpass];
        let dependencies = external_dependencies();
        let info = vk::RenderPassCreateInfo2::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        let passes = ash::khr::create_renderpass2::Device::new(&gpu.0.instance.raw, gpu.device());
        // SAFETY: the references match the attachments, and the device has multiview and this extension.
        let raw = Owned::new(gpu, unsafe { passes.create_render_pass2(&info, None) }?);
        Ok(Self { raw, spec })
    }

    /// Creates a framebuffer from `attachments`, in the order that [`PassSpec`] lists them.
    ///
    /// # Panics
    /// If the number of attachments is wrong, their sizes differ, or one is a swapchain image that
    /// is not acquired.
    pub fn framebuffer(&self, attachments: &[&View]) -> Result<Framebuffer> {
        // A pass with depth has two multisampled attachments, and one or two outputs.
        let expected_count = match self.spec.depth {
            None => 1,
            Some(_) if self.spec.keeps_depth => 4,
            Some(_) => 3,
        };
        assert_eq!(attachments.len(), expected_count);
        for view in attachments {
            view.image.assert_available();
        }
        let size = attachments[0].size();
        assert!(attachments.iter().all(|view| view.size() == size));

        let gpu = &self.raw.gpu;
        let views: Vec<_> = attachments.iter().map(|view| **view.raw).collect();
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

/// Describes the attachments in the order that [`PassSpec`] lists them.
fn attachment_descriptions(spec: PassSpec) -> Vec<vk::AttachmentDescription2<'static>> {
    let describe = |format, samples, load, store, final_layout| {
        vk::AttachmentDescription2::default()
            .format(format)
            .samples(samples)
            .final_layout(final_layout)
            .load_op(load)
            .store_op(store)
            .stencil_load_op(Load::DONT_CARE)
            .stencil_store_op(Store::DONT_CARE)
    };
    let output =
        |format, load, layout| describe(format, Samples::TYPE_1, load, Store::STORE, layout);
    let multisampled =
        |format, load, layout| describe(format, spec.samples(), load, Store::DONT_CARE, layout);

    let color_load = if spec.clear { Load::CLEAR } else { Load::DONT_CARE };
    let Some(depth_format) = spec.depth else {
        return vec![output(spec.format, color_load, spec.final_layout)];
    };
    let mut attachments = vec![
        multisampled(spec.format, color_load, COLOR_LAYOUT),
        multisampled(depth_format, Load::CLEAR, DEPTH_LAYOUT),
        output(spec.format, Load::DONT_CARE, spec.final_layout),
    ];
    if spec.keeps_depth {
        attachments.push(output(depth_format, Load::DONT_CARE, DEPTH_LAYOUT));
    }
    attachments
}

/// Returns the two dependencies that order a pass against the commands before and after it.
///
/// Frames in flight share attachments, so the pass waits for earlier commands to finish with them.
/// Later shaders and copies wait for the pass, because they read its output.
fn external_dependencies() -> [vk::SubpassDependency2<'static>; 2] {
    let drawing =
        Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT;
    let reading = Stage::FRAGMENT_SHADER | Stage::TRANSFER;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let reads = Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;

    let before = vk::SubpassDependency2::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(drawing | reading)
        .src_access_mask(writes)
        .dst_stage_mask(drawing)
        .dst_access_mask(writes | reads);
    let after = vk::SubpassDependency2::default()
        .src_stage_mask(drawing)
        .src_access_mask(writes)
        .dst_subpass(vk::SUBPASS_EXTERNAL)
        .dst_stage_mask(reading)
        .dst_access_mask(Access::SHADER_READ | Access::TRANSFER_READ);
    [before, after]
}
