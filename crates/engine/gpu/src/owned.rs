//! Ownership of Vulkan handles. Destruction is deferred until the GPU has finished with them.

use std::ops::Deref;

use gpu_allocator::vulkan::Allocation;

use crate::Gpu;
use crate::deletion_queue::{DroppedHandle, Handle};
use crate::memory::lock;

/// A handle, and the memory behind it if it has any.
pub(crate) struct Owned<H: Copy + Into<Handle>> {
    pub gpu: Gpu,
    handle: H,
    pub memory: Option<Allocation>,
}

impl<H: Copy + Into<Handle>> Owned<H> {
    /// Takes ownership of `handle`, which must be newly created from `gpu` and have no other owner.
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
    /// Queues the handle and its memory, to be destroyed once the GPU has finished every submission
    /// so far.
    fn drop(&mut self) {
        let mut deletion_queue = lock(&self.gpu.0.deletion_queue);
        let dropped = DroppedHandle {
            handle: self.handle.into(),
            memory: self.memory.take(),
            last_use: deletion_queue.newest_submission,
        };
        deletion_queue.waiting.push_back(dropped);
    }
}
