//! Dropped handles, which are kept until the GPU has finished with them.

use std::collections::VecDeque;

use ash::vk;
use gpu_allocator::vulkan::Allocation;

use crate::memory::Memory;

#[derive(Default)]
pub(crate) struct DeletionQueue {
    /// The number of the submission that is being recorded, or else of the last one.
    pub newest_submission: u64,
    /// The dropped handles, oldest first.
    pub waiting: VecDeque<DroppedHandle>,
}

/// A handle that has no owner any more, but that the GPU may still be using.
pub(crate) struct DroppedHandle {
    pub handle: Handle,
    pub memory: Option<Allocation>,
    /// The number of the last submission that may use the handle.
    pub last_use: u64,
}

impl DeletionQueue {
    /// Destroys up to `limit` of the dropped handles that the GPU has finished with, and frees their
    /// memory. Submissions are numbered in order, and `finished` is the number of the last completed
    /// one.
    ///
    /// # Safety
    /// Every submission up to `finished` must have completed.
    pub unsafe fn free(
        &mut self,
        finished: u64,
        limit: usize,
        device: &ash::Device,
        memory: &Memory,
    ) {
        for _ in 0..limit {
            let Some(dropped) = self.waiting.pop_front_if(|dropped| dropped.last_use <= finished)
            else {
                return;
            };
            // SAFETY: its one owner is gone, and no submission that could use it is running.
            unsafe { dropped.handle.destroy(device) };
            if let Some(allocation) = dropped.memory {
                memory.free_soon(allocation);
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
            /// Destroys the Vulkan object.
            ///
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
