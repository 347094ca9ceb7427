//! Fills buffers and textures in two steps, so that loading need not delay a frame.
//!
//! Any thread can create the resources and copy their data into staging buffers, which is the slow
//! part. That step never touches the queue, which the frames share with the OpenXR runtime. The
//! thread that runs the frames then submits the GPU's copies, a few in each frame.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage, ImageLayout as Layout};
use bytemuck::Pod;

use crate::owned::Owned;
use crate::texture::Texture;
use crate::{Buffer, Commands, Gpu, Image, Result};

/// Larger data is split into copies of at most this size.
const MAX_COPY_BYTES: usize = 2 << 20;
/// The most data that [`Uploads::submit_some`] copies, which limits the GPU's time.
const BATCH_BYTES: usize = 4 * MAX_COPY_BYTES;
/// The most copies that [`Uploads::submit_some`] records, which limits the CPU's time.
const BATCH_COPIES: usize = 128;

/// The copies that will fill new buffers and textures. None of those may be used until every copy
/// has been submitted.
pub struct Uploads {
    gpu: Gpu,
    waiting: VecDeque<StagedCopy>,
}

/// A copy from a part of a staging buffer.
struct StagedCopy {
    staging: Arc<Owned<vk::Buffer>>,
    bytes: usize,
    destination: Destination,
}

enum Destination {
    Buffer(Arc<Owned<vk::Buffer>>, vk::BufferCopy),
    /// An image's first copy makes it writable, and its last makes it readable by shaders.
    Image {
        image: Image,
        region: vk::BufferImageCopy,
        is_first: bool,
        is_last: bool,
    },
}

impl Uploads {
    /// Starts an empty list of copies.
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), waiting: VecDeque::new() }
    }

    /// Creates a buffer in GPU memory, which these uploads will fill with `data`.
    pub fn buffer<T: Pod>(&mut self, data: &[T], usage: Usage) -> Result<Buffer> {
        let staging = Buffer::staging(&self.gpu, data)?;
        let buffer = Buffer::on_gpu(&self.gpu, staging.size(), usage | Usage::TRANSFER_DST)?;
        for start in (0..staging.size()).step_by(MAX_COPY_BYTES) {
            let bytes = MAX_COPY_BYTES.min(staging.size() - start);
            let offset = start as u64;
            let region =
                vk::BufferCopy { src_offset: offset, dst_offset: offset, size: bytes as u64 };
            let destination = Destination::Buffer(Arc::clone(&buffer.raw), region);
            self.waiting.push_back(StagedCopy {
                staging: Arc::clone(&staging.raw),
                bytes,
                destination,
            });
        }
        Ok(buffer)
    }

    /// Creates a sampled image, which these uploads will fill with `texture`.
    pub fn texture(&mut self, texture: &Texture) -> Result<Image> {
        let image = Image::new(&self.gpu, texture.spec)?;
        let staging = Buffer::staging(&self.gpu, &texture.bytes)?;
        let bands = texture.bands(MAX_COPY_BYTES);
        for (index, band) in bands.iter().enumerate() {
            self.waiting.push_back(StagedCopy {
                staging: Arc::clone(&staging.raw),
                bytes: band.bytes,
                destination: Destination::Image {
                    image: image.clone(),
                    region: band.region,
                    is_first: index == 0,
                    is_last: index + 1 == bands.len(),
                },
            });
        }
        Ok(image)
    }

    /// Whether every copy has been submitted.
    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Submits the next batch of copies, which is small enough to do in every frame.
    pub fn submit_some(&mut self) -> Result<()> {
        let mut total_bytes = 0;
        let fits = |copy: &&StagedCopy| {
            total_bytes += copy.bytes;
            total_bytes <= BATCH_BYTES
        };
        let count = self.waiting.iter().take(BATCH_COPIES).take_while(fits).count();
        self.submit_first(count)
    }

    /// Submits all the remaining copies.
    pub fn submit_all(mut self) -> Result<()> {
        self.submit_first(self.waiting.len())
    }

    /// Submits the `count` oldest waiting copies in one command buffer.
    fn submit_first(&mut self, count: usize) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        self.gpu.submit(|commands| {
            for copy in self.waiting.drain(..count) {
                copy.record(commands);
            }
            commands.publish_copies();
        })?;
        Ok(())
    }
}

impl StagedCopy {
    fn record(&self, commands: &mut Commands<'_>) {
        let staging = **self.staging;
        match self.destination {
            // SAFETY: the region lies within both buffers, which have the transfer usages.
            Destination::Buffer(ref buffer, region) => unsafe {
                commands.device.cmd_copy_buffer(commands.raw, staging, ***buffer, &[region])
            },
            Destination::Image { ref image, region, is_first, is_last } => {
                let writable = Layout::TRANSFER_DST_OPTIMAL;
                let mips = 0..image.spec.mips;
                if is_first {
                    image.transition(commands, mips.clone(), Layout::UNDEFINED, writable);
                }
                // SAFETY: `Texture` has checked that its bytes cover each level. The copies are
                // submitted in order, so the image is in the writable layout.
                unsafe {
                    commands.device.cmd_copy_buffer_to_image(
                        commands.raw,
                        staging,
                        image.raw,
                        writable,
                        &[region],
                    )
                };
                if is_last {
                    image.transition(commands, mips, writable, Layout::SHADER_READ_ONLY_OPTIMAL);
                }
            }
        }
    }
}

impl Gpu {
    /// Calls `create`, and submits its uploads at once, so that its resources are ready to use.
    pub fn upload_now<T>(&self, create: impl FnOnce(&mut Uploads) -> Result<T>) -> Result<T> {
        let mut uploads = Uploads::new(self);
        let resources = create(&mut uploads)?;
        uploads.submit_all()?;
        Ok(resources)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_large_texture_is_staged_without_the_queue_and_arrives_whole_over_several_frames() {
        const SIDE: u32 = 2048;
        let gpu = Gpu::headless().unwrap();
        let pixels = Vec::from_iter((0..SIDE * SIDE).flat_map(u32::to_le_bytes));
        let mut texture = Texture::with_generated_mips([SIDE; 2], false, &pixels);
        texture.spec.usage |= vk::ImageUsageFlags::TRANSFER_SRC;

        let mut uploads = Uploads::new(&gpu);
        // The queue is locked during staging. If staging needed that lock too, this would deadlock.
        let image = gpu.with_queue(|| uploads.texture(&texture)).unwrap();
        let mut frames = 0;
        while !uploads.is_done() {
            uploads.submit_some().unwrap();
            frames += 1;
        }
        // With its mips the texture has about 21 MiB, and a batch holds 8 MiB.
        assert_eq!(frames, 3);

        let readable = Layout::SHADER_READ_ONLY_OPTIMAL;
        gpu.submit(|commands| {
            image.transition(commands, 0..1, readable, Layout::TRANSFER_SRC_OPTIMAL)
        })
        .unwrap();
        assert!(image.read().unwrap() == pixels);
    }
}
