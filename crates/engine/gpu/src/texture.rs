//! Uploads a texture with its mipmaps. The mipmaps are generated on the CPU, which takes less time
//! than a software driver needs to compile a blit.

use std::sync::LazyLock;

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{Buffer, Gpu, Image, ImageSpec, Result};

type Texel = [u8; 4];

impl Image {
    /// Creates a texture with a full mip chain from rows of RGBA bytes.
    ///
    /// # Panics
    /// If `size` is empty, or `pixels` does not have four bytes for each pixel.
    pub fn texture(gpu: &Gpu, size: [u32; 2], srgb: bool, pixels: &[u8]) -> Result<Self> {
        assert_eq!(pixels.len(), 4 * size[0] as usize * size[1] as usize);
        let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let spec = ImageSpec {
            mips: size[0].max(size[1]).max(1).ilog2() + 1,
            ..ImageSpec::new(size, format, Usage::SAMPLED | Usage::TRANSFER_DST)
        };

        let mut texels = Vec::with_capacity(pixels.len() / 2);
        texels.extend_from_slice(pixels.as_chunks().0);
        let mut start = 0;
        let mut copies = Vec::new();
        for mip in 0..spec.mips {
            let size = spec.mip_size(mip);
            let copy = ImageSpec { size, ..spec }.whole_copy().image_subresource(spec.mip(mip));
            copies.push(copy.buffer_offset((start * size_of::<Texel>()) as u64));
            let smaller = downsample(&texels[start..], size.map(|side| side as usize), srgb);
            start = texels.len();
            texels.extend(smaller);
        }

        let image = Self::new(gpu, spec)?;
        image.copy_levels(&Buffer::staging(gpu, &texels)?, &copies, Layout::UNDEFINED)?;
        Ok(image)
    }

    /// Applies `copies` from a staging buffer. Every mip level starts in `layout`, and ends in the
    /// layout that shaders read.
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

/// Halves an image's width and height, by averaging each 2x2 block. The colour of an sRGB image is
/// averaged in linear space.
fn downsample(texels: &[Texel], [width, height]: [usize; 2], srgb: bool) -> Vec<Texel> {
    let tables = srgb.then(|| &*SRGB_TABLES);
    let mean = |four: [Texel; 4]| {
        std::array::from_fn(|channel| match tables.filter(|_| channel < 3) {
            Some(tables) => tables.mean(four.map(|texel| texel[channel])),
            None => {
                ((four.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 2) / 4) as u8
            }
        })
    };
    let pair = |index: usize, side: usize| [2 * index, (2 * index + 1).min(side - 1)];
    let row = |y| {
        let [upper, lower] = pair(y, height).map(|y| &texels[y * width..][..width]);
        let columns = (0..(width / 2).max(1)).map(move |x| pair(x, width));
        columns.map(move |[a, b]| mean([upper[a], upper[b], lower[a], lower[b]]))
    };
    (0..(height / 2).max(1)).flat_map(row).collect()
}

/// Lookup tables between sRGB bytes and 14-bit linear values. Fourteen bits keep the darkest bytes
/// distinct.
struct SrgbTables {
    to_linear: [u16; 256],
    to_srgb: Vec<u8>,
}

static SRGB_TABLES: LazyLock<SrgbTables> = LazyLock::new(|| {
    const LINEAR_MAX: f32 = 16_383.0;
    let linear = |srgb_byte: f32| match srgb_byte / 255.0 {
        dark @ ..0.04045 => dark / 12.92 * LINEAR_MAX,
        value => ((value + 0.055) / 1.055).powf(2.4) * LINEAR_MAX,
    };

    // Each byte covers the linear values up to halfway to the next byte.
    let mut to_srgb = Vec::new();
    for srgb in 0..=u8::MAX {
        to_srgb.resize(linear(f32::from(srgb) + 0.5).ceil() as usize, srgb);
    }
    let to_linear = std::array::from_fn(|srgb| linear(srgb as f32).round() as u16);
    SrgbTables { to_linear, to_srgb }
});

impl SrgbTables {
    fn mean(&self, four: [u8; 4]) -> u8 {
        let sum: u16 = four.iter().map(|&srgb_byte| self.to_linear[usize::from(srgb_byte)]).sum();
        self.to_srgb[usize::from(sum / 4)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_colour_stays_and_black_beside_white_gives_half_the_light() {
        for srgb_byte in 0..=u8::MAX {
            assert_eq!(downsample(&[[srgb_byte; 4]; 6], [3, 2], true), [[srgb_byte; 4]]);
        }
        let stripes = [[0; 4], [255; 4]];
        assert_eq!(downsample(&stripes, [1, 2], true), [[188, 188, 188, 128]]);
        assert_eq!(downsample(&stripes, [2, 1], false), [[128; 4]]);
    }
}
