use ash::vk;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the Vulkan loader is not installed ({0})")]
    NoLoader(#[from] ash::LoadingError),
    #[error("no Vulkan driver here offers {0}")]
    Unsupported(&'static str),
    #[error("a Vulkan call failed: {0}")]
    Call(#[from] vk::Result),
    #[error("out of GPU memory: {0}")]
    Memory(#[from] gpu_allocator::AllocationError),
    #[error("{0}")]
    Provider(String),
}
