//! Command recording.
//!
//! Every unsafe call in this module is sound for the same three reasons:
//!
//! - The command buffer is recording, and nothing else has access to it.
//! - The arguments are borrowed, so they are alive, and are freed only after this submission.
//! - Robust buffer access limits what a shader can reach.

use std::marker::PhantomData;
use std::ops::Range;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use bytemuck::Pod;

use crate::{BindGroup, Buffer, Framebuffer, Pass, Pipeline};

/// A command buffer that is recording. The `State` parameter determines which commands are
/// available, so a draw outside a render pass does not compile:
///
/// ```compile_fail,E0599
/// fn record(commands: &mut onigokko_gpu::Commands<'_>) {
///     commands.draw(0..3);
/// }
/// ```
pub struct Commands<'a, State = BetweenPasses> {
    pub(crate) device: &'a ash::Device,
    pub(crate) raw: vk::CommandBuffer,
    bound: Bound,
    state: PhantomData<State>,
}

/// The state outside a render pass, in which copies, dispatches and passes are recorded.
pub enum BetweenPasses {}

/// The state inside a render pass, in which draws are recorded.
pub enum InPass {}

/// The current bindings, tracked in order to skip redundant bind calls.
#[derive(Default)]
struct Bound {
    bind_point: Option<vk::PipelineBindPoint>,
    pipeline: vk::Pipeline,
    /// The groups bound since `pipeline` was. Every device supports at least four.
    groups: [vk::DescriptorSet; 4],
    /// The per-vertex and the per-instance vertex buffer.
    attributes: [vk::Buffer; 2],
    indices: vk::Buffer,
}

/// Stores `wanted` in `bound`, the record of what is currently bound. Returns true if the value
/// changed, which means that the caller must issue the bind command.
fn update_if_changed<T: PartialEq + Copy>(bound: &mut T, wanted: T) -> bool {
    std::mem::replace(bound, wanted) != wanted
}

impl Commands<'_> {
    /// Records `draw` inside `pass`, over the whole of `framebuffer`.
    pub fn pass(
        &mut self,
        pass: &Pass,
        framebuffer: &Framebuffer,
        draw: impl FnOnce(&mut Commands<'_, InPass>),
    ) {
        self.pass_within(pass, framebuffer, framebuffer.size, draw);
    }

    /// Begins `pass`, calls `draw` to record its commands, and ends it. The pass covers only a
    /// rectangle at the top left of `framebuffer`, whose width and height in pixels are `area`. The
    /// rest of the framebuffer is left undefined.
    ///
    /// # Panics
    /// If an attachment is a swapchain image that is not acquired.
    pub fn pass_within(
        &mut self,
        pass: &Pass,
        framebuffer: &Framebuffer,
        area: [u32; 2],
        draw: impl FnOnce(&mut Commands<'_, InPass>),
    ) {
        for view in &framebuffer.attachments {
            view.image.assert_available();
        }

        let [width, height] = [0, 1].map(|axis| area[axis].clamp(1, framebuffer.size[axis]));
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // Beginning a multiview pass makes Vulkan forget every binding, so forget them here too.
        self.bound = Bound::default();
        // Only the first two attachments, the colour and the depth, are ever cleared. Both clear to
        // zero.
        let clear_values = [vk::ClearValue::default(); 2];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(*pass.raw)
            .framebuffer(*framebuffer.raw)
            .render_area(area)
            .clear_values(&clear_values);
        // SAFETY: see the module's documentation.
        unsafe {
            self.device.cmd_begin_render_pass(self.raw, &info, vk::SubpassContents::INLINE);
            self.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.device.cmd_set_scissor(self.raw, 0, &[area]);
        }
        draw(&mut Commands::new(self.device, self.raw));
        // SAFETY: see the module's documentation.
        unsafe { self.device.cmd_end_render_pass(self.raw) };
    }

    /// Runs the bound compute pipeline, with this many workgroups in X and Y.
    pub fn dispatch(&mut self, groups: [u32; 2]) {
        self.expect_bound(vk::PipelineBindPoint::COMPUTE);
        // SAFETY: see the module's documentation.
        unsafe { self.device.cmd_dispatch(self.raw, groups[0], groups[1], 1) };
    }

    /// Makes compute shader writes visible to later vertex shaders. No other stage waits for them.
    pub fn publish_compute(&mut self) {
        self.barrier(
            [Stage::COMPUTE_SHADER, Stage::VERTEX_SHADER],
            [Access::SHADER_WRITE, Access::SHADER_READ],
        );
    }

    /// Makes transfer writes visible to later commands and to the host.
    pub(crate) fn publish_copies(&mut self) {
        let reads = Access::MEMORY_READ | Access::HOST_READ;
        self.barrier(
            [Stage::TRANSFER, Stage::ALL_COMMANDS | Stage::HOST],
            [Access::TRANSFER_WRITE, reads],
        );
    }

    /// Records a memory barrier. The `reads` of the `reader` stages wait for, and see, the `writes`
    /// of the `writer` stages.
    fn barrier(&mut self, [writer, reader]: [Stage; 2], [writes, reads]: [Access; 2]) {
        let barrier = vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(reads);
        // SAFETY: see the module's documentation.
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.raw,
                writer,
                reader,
                Default::default(),
                &[barrier],
                &[],
                &[],
            )
        };
    }
}

impl<'a, State> Commands<'a, State> {
    /// Wraps a command buffer that is recording and has nothing bound.
    pub(crate) fn new(device: &'a ash::Device, raw: vk::CommandBuffer) -> Self {
        Self { device, raw, bound: Bound::default(), state: PhantomData }
    }

    /// Binds a pipeline, and binds `groups` as descriptor sets 0, 1 and so on. Anything that is
    /// already bound is skipped.
    pub fn bind(&mut self, pipeline: &Pipeline, groups: &[&BindGroup]) {
        if update_if_changed(&mut self.bound.pipeline, *pipeline.raw) {
            self.bound.bind_point = Some(pipeline.bind_point);
            // The new pipeline may have a different layout, so every group must be bound again.
            self.bound.groups = Default::default();
            // SAFETY: see the module's documentation.
            unsafe { self.device.cmd_bind_pipeline(self.raw, pipeline.bind_point, *pipeline.raw) };
        }
        for (number, group) in (0..).zip(groups) {
            if !update_if_changed(&mut self.bound.groups[number as usize], group.raw) {
                continue;
            }
            // SAFETY: see the module's documentation.
            unsafe {
                self.device.cmd_bind_descriptor_sets(
                    self.raw,
                    pipeline.bind_point,
                    **pipeline.layout.raw,
                    number,
                    &[group.raw],
                    &[],
                )
            };
        }
    }

    /// Sets the push constants.
    ///
    /// # Panics
    /// If the pipeline's layout was created for constants of a different size.
    pub fn push_constants<T: Pod>(&mut self, pipeline: &Pipeline, constants: &T) {
        assert_eq!(size_of::<T>(), pipeline.layout.push_bytes);
        let bytes = bytemuck::bytes_of(constants);
        // SAFETY: see the module's documentation; the layout has this much room for every stage.
        unsafe {
            self.device.cmd_push_constants(
                self.raw,
                **pipeline.layout.raw,
                vk::ShaderStageFlags::ALL,
                0,
                bytes,
            )
        };
    }

    /// Panics unless a pipeline is bound at `bind_point`.
    fn expect_bound(&self, bind_point: vk::PipelineBindPoint) {
        assert!(self.bound.bind_point == Some(bind_point), "a pipeline of that kind must be bound");
    }
}

impl Commands<'_, InPass> {
    /// Binds the vertex buffer.
    pub fn bind_vertices(&mut self, buffer: &Buffer) {
        self.bind_vertex_buffer(0, buffer);
    }

    /// Binds the buffer of [`instance_attributes`](crate::DrawSpec::instance_attributes).
    pub fn bind_instances(&mut self, buffer: &Buffer) {
        self.bind_vertex_buffer(1, buffer);
    }

    /// Binds `buffer` at a vertex input binding, unless it is already bound there.
    fn bind_vertex_buffer(&mut self, binding: u32, buffer: &Buffer) {
        if update_if_changed(&mut self.bound.attributes[binding as usize], **buffer.raw) {
            // SAFETY: see the module's documentation.
            unsafe {
                self.device.cmd_bind_vertex_buffers(self.raw, binding, &[**buffer.raw], &[0])
            };
        }
    }

    /// Draws one instance, with no indices.
    pub fn draw(&mut self, vertices: Range<u32>) {
        self.expect_bound(vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: see the module's documentation.
        unsafe { self.device.cmd_draw(self.raw, vertices.len() as u32, 1, vertices.start, 0) };
    }

    /// Draws `instances` with a range of the `u32` indices in `indices`.
    ///
    /// # Panics
    /// If `range` extends past the end of the buffer.
    pub fn draw_indexed(&mut self, indices: &Buffer, range: Range<u32>, instances: Range<u32>) {
        self.expect_bound(vk::PipelineBindPoint::GRAPHICS);
        assert!(range.end as usize * size_of::<u32>() <= indices.size());
        // SAFETY: see the module's documentation; robust access does not cover indices, which were checked above.
        unsafe {
            if update_if_changed(&mut self.bound.indices, **indices.raw) {
                self.device.cmd_bind_index_buffer(
                    self.raw,
                    **indices.raw,
                    0,
                    vk::IndexType::UINT32,
                );
            }
            self.device.cmd_draw_indexed(
                self.raw,
                range.len() as u32,
                instances.len() as u32,
                range.start,
                0,
                instances.start,
            );
        }
    }
}
