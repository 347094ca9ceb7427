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
    /// No GPU matches the user's choice.
    #[error("no GPU has {wanted}. These are the GPUs:{listing}")]
    NoSuchGpu {
        /// What the user asked for, such as "the index 2".
        wanted: String,
        /// The index and the name of every GPU, each after a line break.
        listing: String,
    },
    /// Every GPU that was tried failed. This holds the name and the cause for each, after a line
    /// break.
    #[error("no GPU could be used:{0}")]
    NoGpuWorks(String),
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
