//! Dropped handles, which are kept until the GPU has finished with them.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;
use gpu_allocator::vulkan::{Allocation, Allocator};

/// Locks a mutex, ignoring poisoning. A panic leaves nothing half-changed under this crate's locks,
/// and teardown must still run.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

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
    /// Destroys each dropped handle that the GPU has finished with, and frees its memory.
    /// Submissions are numbered in order, and `finished` is the number of the last completed one.
    ///
    /// # Safety
    /// Every submission up to `finished` must have completed.
    pub unsafe fn free(
        &mut self,
        finished: u64,
        device: &ash::Device,
        allocator: &Mutex<Allocator>,
    ) {
        while let Some(DroppedHandle { handle, memory, .. }) =
            self.waiting.pop_front_if(|dropped| dropped.last_use <= finished)
        {
            // SAFETY: its one owner is gone, and no submission that could use it is running.
            unsafe { handle.destroy(device) };
            if let Some(memory) = memory
                && let Err(error) = lock(allocator).free(memory)
            {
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
