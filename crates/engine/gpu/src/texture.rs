//! Uploads a texture with its mipmaps.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::mip_chain::MipChain;
use crate::{Buffer, Gpu, Image, ImageSpec, Result};

impl Image {
    /// Creates a texture with a full mip chain from rows of RGBA bytes.
    ///
    /// # Panics
    /// If `size` is empty, or `pixels` does not have four bytes for each pixel.
    pub fn texture(gpu: &Gpu, size: [u32; 2], srgb: bool, pixels: &[u8]) -> Result<Self> {
        assert_eq!(pixels.len(), 4 * size[0] as usize * size[1] as usize);
        let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        // Each level halves the longer side, down to one pixel.
        let longer_side = size[0].max(size[1]).max(1);
        let spec = ImageSpec {
            mips: longer_side.ilog2() + 1,
            ..ImageSpec::new(size, format, Usage::SAMPLED | Usage::TRANSFER_DST)
        };

        let chain = MipChain::new::<4>(spec, [0, 0], size, pixels);
        let image = Self::new(gpu, spec)?;
        image.copy_levels(
            &Buffer::staging(gpu, &chain.bytes)?,
            &chain.copies,
            Layout::UNDEFINED,
        )?;
        Ok(image)
    }

    /// Copies the regions `copies` from a staging buffer into this image. Every mip level must be
    /// in `layout` beforehand, and is left in the layout that shaders read.
    pub(crate) fn copy_levels(
        &self,
        staging: &Buffer,
        copies: &[vk::BufferImageCopy],
        layout: Layout,
    ) -> Result<()> {
        let target = Layout::TRANSFER_DST_OPTIMAL;
        self.gpu.submit(|commands| {
            self.transition(commands, 0..self.spec.mips, layout, target);
            // SAFETY: the buffer holds each level where its copy says, and all are in the target layout.
            unsafe {
                commands.device.cmd_copy_buffer_to_image(
                    commands.raw,
                    **staging.raw,
                    self.raw,
                    target,
                    copies,
                )
            };
            self.transition(commands, 0..self.spec.mips, target, Layout::SHADER_READ_ONLY_OPTIMAL);
        })?;
        Ok(())
    }
}
