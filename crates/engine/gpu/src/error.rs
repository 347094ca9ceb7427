use ash::vk;

/// The outcome of a call to Vulkan.
pub type Result<T> = std::result::Result<T, Error>;

/// Why Vulkan could not do something.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The Vulkan library is not installed.
    #[error("the Vulkan loader is not installed ({0})")]
    NoLoader(#[from] ash::LoadingError),
    /// The driver lacks this.
    #[error("no Vulkan driver here offers {0}")]
    Unsupported(&'static str),
    /// A call failed.
    #[error("a Vulkan call failed: {0}")]
    Call(#[from] vk::Result),
    /// Memory could not be had.
    #[error("out of GPU memory: {0}")]
    Memory(#[from] gpu_allocator::AllocationError),
    /// A [`Provider`](crate::Provider) failed.
    #[error("{0}")]
    Provider(String),
}
