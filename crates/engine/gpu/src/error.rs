//! The errors of this crate.

use ash::vk;

/// The result of an operation that calls Vulkan.
pub type Result<T> = std::result::Result<T, Error>;

/// The reason that a GPU operation failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The Vulkan library is not installed.
    #[error("the Vulkan loader is not installed ({0})")]
    NoLoader(#[from] ash::LoadingError),
    /// The driver does not support the named feature.
    #[error("no Vulkan driver here offers {0}")]
    Unsupported(&'static str),
    /// A Vulkan call returned an error.
    #[error("a Vulkan call failed: {0}")]
    Call(#[from] vk::Result),
    /// GPU memory could not be allocated.
    #[error("out of GPU memory: {0}")]
    Memory(#[from] gpu_allocator::AllocationError),
    /// A [`Provider`](crate::Provider) failed.
    #[error("{0}")]
    Provider(String),
}
