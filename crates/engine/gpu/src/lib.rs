//! Safe, owning wrappers for Vulkan: one device, its one queue, and the objects created from them.
//!
//! There are no `destroy` methods to forget. Each object keeps its device alive. A dropped object
//! is freed only after the GPU has finished all the work that was recorded before the drop.
#![warn(missing_docs)]
#![allow(unsafe_code)]

mod binding;
mod buffer;
mod choice;
mod commands;
mod copy;
mod coverage;
mod deletion_queue;
mod device;
mod error;
mod heap;
mod image;
mod memory;
mod mip_chain;
mod owned;
mod pass;
mod pipeline;
mod pipeline_cache;
mod queue;
mod sample_counter;
mod sampler;
mod setup;
mod staging_pool;
mod statistics;
mod stereo;
mod stopwatch;
mod submit;
mod texture;
mod upload;
mod window;

pub use ash::{self, vk};
pub use binding::{BindGroup, BindLayout, Binding};
pub use buffer::Buffer;
pub use choice::GpuChoice;
pub use commands::{BetweenPasses, Commands, InPass};
pub use coverage::COVERAGE_BLOCK;
pub use device::Gpu;
pub use error::{Error, Result};
pub use image::{Image, ImageSpec, SwapchainImage, View};
pub use pass::{Framebuffer, Pass, PassSpec};
pub use pipeline::{Blend, Depth, DrawSpec, Pipeline, PipelineLayout, Shader};
pub use sample_counter::SampleCounter;
pub use sampler::Sampler;
pub use setup::Provider;
pub use staging_pool::StagingPool;
pub use statistics::Executable;
pub use stereo::StereoImage;
pub use stopwatch::Stopwatch;
pub use submit::Submission;
pub use texture::{TexelFormat, Texture};
pub use upload::Uploads;
pub use window::{WindowFrame, WindowSurface};
