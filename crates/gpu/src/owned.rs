//! Ownership of Vulkan handles, with destruction put off until the GPU has passed them.

use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::Mutex;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, Allocator};

use crate::Gpu;
use crate::device::lock;

/// A handle, and the memory behind it if it has any.
pub(crate) struct Owned<H: Copy + Into<Handle>> {
    pub gpu: Gpu,
    handle: H,
    pub memory: Option<Allocation>,
}

impl<H: Copy + Into<Handle>> Owned<H> {
    /// `handle` must be newly made from `gpu`, and given to no other owner.
    pub fn new(gpu: &Gpu, handle: H) -> Self {
        Self { gpu: gpu.clone(), handle, memory: None }
    }
}

impl<H: Copy + Into<Handle>> Deref for Owned<H> {
    type Target = H;

    fn deref(&self) -> &H {
        &self.handle
    }
}

impl<H: Copy + Into<Handle>> Drop for Owned<H> {
    fn drop(&mut self) {
        let mut graveyard = lock(&self.gpu.0.graveyard);
        let last_use = graveyard.newest_submission;
        graveyard.waiting.push_back((last_use, self.handle.into(), self.memory.take()));
    }
}

#[derive(Default)]
pub(crate) struct Graveyard {
    /// The number of the submission that is being recorded, or else of the last one.
    pub newest_submission: u64,
    waiting: VecDeque<(u64, Handle, Option<Allocation>)>,
}

impl Graveyard {
    /// # Safety
    /// Every submission up to `finished` must have completed.
    pub unsafe fn free(
        &mut self,
        finished: u64,
        device: &ash::Device,
        allocator: &Mutex<Allocator>,
    ) {
        while let Some((_, handle, memory)) =
            self.waiting.pop_front_if(|(last_use, ..)| *last_use <= finished)
        {
            // SAFETY: its one owner is gone, and no submission that could use it is running.
            unsafe { handle.destroy(device) };
            if let Some(Err(error)) = memory.map(|memory| lock(allocator).free(memory)) {
                tracing::warn!("GPU memory was not freed: {error}");
            }
        }
    }
}

macro_rules! handles {
    ($($type:ident => $destroy:ident,)*) => {
        pub(crate) enum Handle { $($type(vk::$type),)* }

        $(impl From<vk::$type> for Handle {
            fn from(handle: vk::$type) -> Self {
                Self::$type(handle)
            }
        })*

        impl Handle {
            /// # Safety
            /// The handle must be of `device`, and not in use.
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: as the caller promises.
                unsafe { match self { $(Self::$type(handle) => device.$destroy(handle, None),)* } }
            }
        }
    };
}

handles! {
    Buffer => destroy_buffer,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Framebuffer => destroy_framebuffer,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    RenderPass => destroy_render_pass,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}
