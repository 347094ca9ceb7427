//! Uploading a texture with its mipmaps. They are made on the CPU, in less time than a software
//! driver takes to compile a blit.

use std::sync::LazyLock;

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{Buffer, Gpu, Image, ImageSpec, Result};

type Texel = [u8; 4];

impl Image {
    /// A texture with a full chain of mipmaps, from rows of RGBA bytes.
    ///
    /// # Panics
    /// If `pixels` is not four bytes for each pixel of `size`.
    pub fn texture(gpu: &Gpu, size: [u32; 2], srgb: bool, pixels: &[u8]) -> Result<Self> {
        assert_eq!(pixels.len(), 4 * size[0] as usize * size[1] as usize);
        let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let spec = ImageSpec {
            mips: size[0].max(size[1]).ilog2() + 1,
            ..ImageSpec::new(size, format, Usage::SAMPLED | Usage::TRANSFER_DST)
        };
        let mut texels = Vec::with_capacity(pixels.len() / 2);
        texels.extend_from_slice(pixels.as_chunks().0);
        let (mut start, mut copies) = (0, Vec::new());
        for mip in 0..spec.mips {
            let size = spec.mip_size(mip);
            let copy = ImageSpec { size, ..spec }.whole_copy().image_subresource(spec.mip(mip));
            copies.push(copy.buffer_offset((start * size_of::<Texel>()) as u64));
            let smaller = halved(&texels[start..], size.map(|side| side as usize), srgb);
            start = texels.len();
            texels.extend(smaller);
        }

        let image = Self::new(gpu, spec)?;
        image.copy_levels(&Buffer::staging(gpu, &texels)?, &copies, Layout::UNDEFINED)?;
        Ok(image)
    }

    /// Takes every level from `layout` to where shaders can read it, by way of `copies`.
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

/// Each texel is the mean of four. The colour of an sRGB image is averaged as light.
fn halved(texels: &[Texel], [width, height]: [usize; 2], srgb: bool) -> Vec<Texel> {
    let curve = srgb.then(|| &*CURVE);
    let mean = |four: [Texel; 4]| {
        std::array::from_fn(|channel| match curve.filter(|_| channel < 3) {
            Some(curve) => curve.mean(four.map(|texel| texel[channel])),
            None => ((four.iter().map(|it| u16::from(it[channel])).sum::<u16>() + 2) / 4) as u8,
        })
    };
    let pair = |at: usize, side: usize| [2 * at, (2 * at + 1).min(side - 1)];
    let row = |y| {
        let [upper, lower] = pair(y, height).map(|y| &texels[y * width..][..width]);
        let columns = (0..(width / 2).max(1)).map(move |x| pair(x, width));
        columns.map(move |[a, b]| mean([upper[a], upper[b], lower[a], lower[b]]))
    };
    (0..(height / 2).max(1)).flat_map(row).collect()
}

/// Between sRGB bytes and light in 14 bits, which keeps the darkest bytes apart.
struct Curve {
    light: [u16; 256],
    byte: Vec<u8>,
}

static CURVE: LazyLock<Curve> = LazyLock::new(|| {
    const FULL: f32 = 16_383.0;
    let light = |byte: f32| match byte / 255.0 {
        dark @ ..0.04045 => dark / 12.92 * FULL,
        share => ((share + 0.055) / 1.055).powf(2.4) * FULL,
    };
    let mut byte = Vec::new();
    for own in 0..=u8::MAX {
        byte.resize(light(f32::from(own) + 0.5).ceil() as usize, own);
    }
    Curve { light: std::array::from_fn(|own| light(own as f32).round() as u16), byte }
});

impl Curve {
    fn mean(&self, four: [u8; 4]) -> u8 {
        let sum: u16 = four.iter().map(|&byte| self.light[usize::from(byte)]).sum();
        self.byte[usize::from(sum / 4)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_colour_stays_and_black_beside_white_gives_half_the_light() {
        for byte in 0..=u8::MAX {
            assert_eq!(halved(&[[byte; 4]; 6], [3, 2], true), [[byte; 4]]);
        }
        let stripes = [[0; 4], [255; 4]];
        assert_eq!(halved(&stripes, [1, 2], true), [[188, 188, 188, 128]]);
        assert_eq!(halved(&stripes, [2, 1], false), [[128; 4]]);
    }
}
