//! Shaders and pipelines.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, BlendFactor, ShaderStageFlags as Stage};

use crate::owned::Owned;
use crate::{BindLayout, Gpu, Pass, Result};

/// The push constant size that every device supports.
const MAX_PUSH_BYTES: usize = 128;

/// A set of related entry points, each in its own shader module.
pub struct Shader(Vec<(&'static CStr, Owned<vk::ShaderModule>)>);

impl Shader {
    /// Creates a shader module for each entry point's name and SPIR-V.
    ///
    /// # Safety
    /// Each module must be valid for Vulkan 1.1 and contain its entry point. It may be used only in
    /// pipelines whose layout, pass and vertex attributes match its declarations.
    pub unsafe fn new(gpu: &Gpu, entry_points: &[(&'static CStr, &[u32])]) -> Result<Self> {
        let create_module = |&(name, spirv): &(_, &[u32])| {
            let info = vk::ShaderModuleCreateInfo::default().code(spirv);
            // SAFETY: as the caller promises.
            Ok((name, Owned::new(gpu, unsafe { gpu.device().create_shader_module(&info, None) }?)))
        };
        let modules = entry_points.iter().map(create_module).collect::<Result<_>>()?;
        Ok(Self(modules))
    }

    /// Describes the entry point called `entry` as one stage of a pipeline. Panics if the shader
    /// has no such entry point.
    fn stage<'a>(&self, stage: Stage, entry: &'a CStr) -> vk::PipelineShaderStageCreateInfo<'a> {
        let (_, module) =
            self.0.iter().find(|(name, _)| *name == entry).expect("the entry point exists");
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(**module).name(entry)
    }
}

/// The bind group layouts and the push constant size of a pipeline.
#[derive(Clone)]
pub struct PipelineLayout {
    pub(crate) raw: Arc<Owned<vk::PipelineLayout>>,
    pub(crate) push_bytes: usize,
}

/// How a fragment is combined with the colour already in the framebuffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    /// Overwrites the colour.
    Replace,
    /// Blends over the colour, with premultiplied alpha.
    Over,
    /// Keeps the greater of each channel.
    Max,
}

/// How a pipeline uses the depth buffer. Depth is reversed: greater values are nearer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// No depth test and no depth write.
    Ignore,
    /// Tests depth, but does not write it.
    Test,
    /// Tests and writes depth.
    TestAndWrite,
}

/// The parameters of a graphics pipeline.
#[derive(Clone, Copy)]
pub struct DrawSpec<'a> {
    /// The shader that contains both entry points.
    pub shader: &'a Shader,
    /// The vertex entry point.
    pub vertex: &'a CStr,
    /// The fragment entry point.
    pub fragment: &'a CStr,
    /// The format and size in bytes of each attribute, packed in this order in one buffer.
    pub attributes: &'a [(vk::Format, u32)],
    /// The per-instance attributes, in a second buffer. Their locations follow those of
    /// `attributes`.
    pub instance_attributes: &'a [(vk::Format, u32)],
    /// Whether back faces are culled.
    pub cull_back: bool,
    /// How the depth buffer is used.
    pub depth: Depth,
    /// How the colour is blended.
    pub blend: Blend,
}

/// A graphics or compute pipeline.
pub struct Pipeline {
    pub(crate) raw: Owned<vk::Pipeline>,
    pub(crate) layout: PipelineLayout,
    pub(crate) bind_point: vk::PipelineBindPoint,
}

impl PipelineLayout {
    /// Creates a pipeline layout from its bind group layouts, in order. `Push` is the type of the
    /// push constants, or `()` for none.
    ///
    /// The push constant range is exactly the size of `Push`, because a larger range wastes
    /// registers on AMD GPUs.
    pub fn new<Push>(gpu: &Gpu, groups: &[&BindLayout]) -> Result<Self> {
        const { assert!(size_of::<Push>() <= MAX_PUSH_BYTES && size_of::<Push>().is_multiple_of(4)) };
        let push_bytes = size_of::<Push>();
        let sets: Vec<_> = groups.iter().map(|group| *group.raw).collect();
        let push = vk::PushConstantRange::default().stage_flags(Stage::ALL).size(push_bytes as u32);
        let push = (push_bytes > 0).then_some(push);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(push.as_slice());
        // SAFETY: the set layouts are alive for the call, which is all that Vulkan asks.
        let raw = unsafe { gpu.device().create_pipeline_layout(&info, None) }?;
        Ok(Self { raw: Arc::new(Owned::new(gpu, raw)), push_bytes })
    }

    /// Compiles a compute pipeline.
    pub fn compute(&self, shader: &Shader, entry: &CStr) -> Result<Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(self.raw.gpu.pipeline_flags())
            .stage(shader.stage(Stage::COMPUTE, entry))
            .layout(**self.raw);
        // SAFETY: `Shader::new`'s caller promised that the shader matches.
        let pipelines = unsafe {
            self.raw.gpu.device().create_compute_pipelines(
                self.raw.gpu.pipeline_cache(),
                &[info],
                None,
            )
        };
        let pipelines = pipelines.map_err(|(_, error)| error)?;
        Ok(self.wrap(pipelines[0], vk::PipelineBindPoint::COMPUTE))
    }

    /// Compiles a graphics pipeline for `pass`.
    pub fn draw(&self, pass: &Pass, spec: DrawSpec<'_>) -> Result<Pipeline> {
        let stages = [
            spec.shader.stage(Stage::VERTEX, spec.vertex),
            spec.shader.stage(Stage::FRAGMENT, spec.fragment),
        ];
        let (buffers, attributes) = vertex_input(&spec);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let cull_mode =
            if spec.cull_back { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(cull_mode)
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(pass.spec.samples());
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(spec.depth != Depth::Ignore)
            .depth_write_enable(spec.depth == Depth::TestAndWrite)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let blends = [blend_state(spec.blend)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(self.raw.gpu.pipeline_flags())
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(**self.raw)
            .render_pass(*pass.raw);
        // SAFETY: `Shader::new`'s caller promised that the shader matches; `info` borrows the rest.
        let pipelines = unsafe {
            self.raw.gpu.device().create_graphics_pipelines(
                self.raw.gpu.pipeline_cache(),
                &[info],
                None,
            )
        };
        let pipelines = pipelines.map_err(|(_, error)| error)?;
        Ok(self.wrap(pipelines[0], vk::PipelineBindPoint::GRAPHICS))
    }

    /// Takes ownership of a pipeline that was just compiled with this layout.
    fn wrap(&self, raw: vk::Pipeline, bind_point: vk::PipelineBindPoint) -> Pipeline {
        Pipeline { raw: Owned::new(&self.raw.gpu, raw), layout: self.clone(), bind_point }
    }
}

/// Describes the per-vertex buffer at binding 0, the per-instance buffer at binding 1, and their
/// tightly packed attributes.
fn vertex_input(
    spec: &DrawSpec<'_>,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let mut buffers = Vec::new();
    let mut attributes = Vec::new();
    for (binding, formats, input_rate) in [
        (0, spec.attributes, vk::VertexInputRate::VERTEX),
        (1, spec.instance_attributes, vk::VertexInputRate::INSTANCE),
    ] {
        let mut offset = 0;
        for &(format, size) in formats {
            let location = attributes.len() as u32;
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset,
            });
            offset += size;
        }
        // `offset` is now the size of one element. A buffer with no attributes is not declared.
        if offset > 0 {
            buffers.push(vk::VertexInputBindingDescription { binding, stride: offset, input_rate });
        }
    }
    (buffers, attributes)
}

/// Translates a [`Blend`] to Vulkan. The factors are those of premultiplied alpha, and Vulkan
/// ignores them for `Max`.
fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let operation = if blend == Blend::Max { vk::BlendOp::MAX } else { vk::BlendOp::ADD };
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(blend != Blend::Replace)
        .color_blend_op(operation)
        .src_color_blend_factor(BlendFactor::ONE)
        .dst_color_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
        .alpha_blend_op(operation)
        .src_alpha_blend_factor(BlendFactor::ONE)
        .dst_alpha_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)
}
