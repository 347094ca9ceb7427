//! Shaders and pipelines.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, BlendFactor, ShaderStageFlags as Stage};

use crate::owned::Owned;
use crate::{BindLayout, Gpu, Pass, Result};

/// The room for push constants that every device has.
const PUSH_BYTES: usize = 128;

/// Entry points that belong together, each in a module of its own.
pub struct Shader(Vec<(&'static CStr, Owned<vk::ShaderModule>)>);

impl Shader {
    /// # Safety
    /// Each must be a valid module for Vulkan 1.1 with that entry point, and may be used only in
    /// pipelines whose layout, pass and vertex attributes match what it declares.
    pub unsafe fn new(gpu: &Gpu, entry_points: &[(&'static CStr, &[u32])]) -> Result<Self> {
        let module = |&(name, spirv): &(_, &[u32])| {
            let info = vk::ShaderModuleCreateInfo::default().code(spirv);
            // SAFETY: as the caller promises.
            Ok((name, Owned::new(gpu, unsafe { gpu.device().create_shader_module(&info, None) }?)))
        };
        entry_points.iter().map(module).collect::<Result<_>>().map(Self)
    }

    fn stage<'a>(&self, stage: Stage, entry: &'a CStr) -> vk::PipelineShaderStageCreateInfo<'a> {
        let (_, module) = self.0.iter().find(|it| it.0 == entry).expect("the entry point exists");
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(**module).name(entry)
    }
}

/// The bind groups and push constants that some pipelines take.
#[derive(Clone)]
pub struct PipelineLayout {
    pub(crate) raw: Arc<Owned<vk::PipelineLayout>>,
    pub(crate) push_bytes: usize,
}

/// How a fragment meets the colour that is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    /// It overwrites it.
    Replace,
    /// Over what is there, with premultiplied alpha.
    Over,
    /// Keeps the greater of each channel.
    Max,
}

/// Depth is reversed: nearer is greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// It is drawn whatever is nearer.
    Ignore,
    /// It is hidden by what is nearer.
    Test,
    /// It is hidden by what is nearer, and hides what is farther.
    TestAndWrite,
}

/// How a graphics pipeline is made.
#[derive(Clone, Copy)]
pub struct DrawSpec<'a> {
    /// It holds both entry points.
    pub shader: &'a Shader,
    /// The vertex entry point.
    pub vertex: &'a CStr,
    /// The fragment entry point.
    pub fragment: &'a CStr,
    /// The format and size in bytes of each attribute, packed in this order in one buffer.
    pub attributes: &'a [(vk::Format, u32)],
    /// The same for a second buffer, with an entry for each instance. Their locations follow on.
    pub instance_attributes: &'a [(vk::Format, u32)],
    /// Triangles that face away are not drawn.
    pub cull_back: bool,
    /// What it does with the depth buffer.
    pub depth: Depth,
    /// What it does with the colour.
    pub blend: Blend,
}

/// A graphics or compute pipeline.
pub struct Pipeline {
    pub(crate) raw: Owned<vk::Pipeline>,
    pub(crate) layout: PipelineLayout,
    pub(crate) point: vk::PipelineBindPoint,
}

impl PipelineLayout {
    /// With room for a `Push` of push constants and no more, since that takes registers on AMD.
    pub fn new<Push>(gpu: &Gpu, groups: &[&BindLayout]) -> Result<Self> {
        const { assert!(size_of::<Push>() <= PUSH_BYTES && size_of::<Push>().is_multiple_of(4)) };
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
        let made = unsafe {
            self.raw.gpu.device().create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        Ok(self.own(made.map_err(|(_, error)| error)?[0], vk::PipelineBindPoint::COMPUTE))
    }

    /// Compiles a graphics pipeline for `pass`.
    pub fn draw(&self, pass: &Pass, spec: DrawSpec<'_>) -> Result<Pipeline> {
        let stages = [
            spec.shader.stage(Stage::VERTEX, spec.vertex),
            spec.shader.stage(Stage::FRAGMENT, spec.fragment),
        ];
        let (mut attributes, mut buffers) = (Vec::new(), Vec::new());
        for (binding, listed, input_rate) in [
            (0, spec.attributes, vk::VertexInputRate::VERTEX),
            (1, spec.instance_attributes, vk::VertexInputRate::INSTANCE),
        ] {
            let mut offset = 0;
            for &(format, size) in listed {
                let location = attributes.len() as u32;
                attributes.push(vk::VertexInputAttributeDescription {
                    location,
                    binding,
                    format,
                    offset,
                });
                offset += size;
            }
            let buffer = vk::VertexInputBindingDescription { binding, stride: offset, input_rate };
            buffers.extend((offset > 0).then_some(buffer));
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if spec.cull_back {
                vk::CullModeFlags::BACK
            } else {
                vk::CullModeFlags::NONE
            })
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(pass.spec.samples());
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(spec.depth != Depth::Ignore)
            .depth_write_enable(spec.depth == Depth::TestAndWrite)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let operation = if spec.blend == Blend::Max { vk::BlendOp::MAX } else { vk::BlendOp::ADD };
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(spec.blend != Blend::Replace)
            .color_blend_op(operation)
            .src_color_blend_factor(BlendFactor::ONE)
            .dst_color_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
            .alpha_blend_op(operation)
            .src_alpha_blend_factor(BlendFactor::ONE)
            .dst_alpha_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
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
        let made = unsafe {
            self.raw.gpu.device().create_graphics_pipelines(
                vk::PipelineCache::null(),
                &[info],
                None,
            )
        };
        Ok(self.own(made.map_err(|(_, error)| error)?[0], vk::PipelineBindPoint::GRAPHICS))
    }

    fn own(&self, raw: vk::Pipeline, point: vk::PipelineBindPoint) -> Pipeline {
        Pipeline { raw: Owned::new(&self.raw.gpu, raw), layout: self.clone(), point }
    }
}
