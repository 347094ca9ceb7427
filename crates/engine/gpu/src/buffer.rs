//! GPU buffers and their memory.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use crate::owned::Owned;
use crate::{Gpu, Result};

/// A buffer and its memory.
pub struct Buffer {
    pub(crate) raw: Arc<Owned<vk::Buffer>>,
    size: usize,
}

impl Buffer {
    /// Creates a buffer of `size` bytes that only the GPU reads and writes.
    pub fn on_gpu(gpu: &Gpu, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Self::new(gpu, size, usage, MemoryLocation::GpuOnly)
    }

    /// Creates a host-visible buffer of `size` bytes, for [`Buffer::write`] to fill each frame.
    pub fn writable(gpu: &Gpu, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Self::new(gpu, size, usage, MemoryLocation::CpuToGpu)
    }

    /// Creates a host-visible buffer that holds `data`, as the source of a copy.
    pub(crate) fn staging<T: Pod>(gpu: &Gpu, data: &[T]) -> Result<Self> {
        // Despite its name, this location suits an upload: it is the one that asks for system memory.
        // The other would take the GPU's own host-visible memory, which may be only 256 MiB.
        let location = MemoryLocation::GpuToCpu;
        let mut staging =
            Self::new(gpu, size_of_val(data), vk::BufferUsageFlags::TRANSFER_SRC, location)?;
        staging.write(data);
        Ok(staging)
    }

    /// Creates a buffer of at least `size` bytes, and binds it to new memory in `location`.
    pub(crate) fn new(
        gpu: &Gpu,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        // Vulkan has no empty buffers.
        let size = size.max(4);
        let device = gpu.device();
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the buffer is new, and is bound once, to memory that meets its requirements.
        unsafe {
            let mut raw = Owned::new(gpu, device.create_buffer(&info, None)?);
            let is_linear = true;
            let memory =
                gpu.allocate(device.get_buffer_memory_requirements(*raw), location, is_linear)?;
            let bind_result = device.bind_buffer_memory(*raw, memory.memory(), memory.offset());
            // Store the memory before checking for failure, so that it is freed either way.
            raw.memory = Some(memory);
            bind_result?;
            Ok(Self { raw: Arc::new(raw), size })
        }
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Overwrites the start of the buffer. Wait first for any submission that reads the buffer, or
    /// that submission may see a mixture of old and new data.
    ///
    /// # Panics
    /// If the buffer is not [`Buffer::writable`], or `data` does not fit.
    pub fn write<T: Pod>(&mut self, data: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        assert!(bytes.len() <= self.size, "the data must fit the buffer");
        let mapped = self
            .raw
            .memory
            .as_ref()
            .and_then(|memory| memory.mapped_ptr())
            .expect("the buffer must be writable");
        // SAFETY: the mapping is at least `size` long and coherent, and `&mut self` is the host's
        // only way to it.
        unsafe {
            mapped.cast::<u8>().as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
    }

    /// Returns the buffer's contents. The caller must first wait for any GPU work that writes them.
    ///
    /// # Panics
    /// If the buffer's memory is not visible to the host.
    pub(crate) fn read(&self) -> &[u8] {
        let mapped = self.raw.memory.as_ref().and_then(|memory| memory.mapped_slice());
        let mapped = mapped.expect("the buffer must be readable");
        &mapped[..self.size]
    }
}
