//! Generates mipmaps on the CPU, which takes less time than a software driver needs to compile a
//! blit.

use std::sync::LazyLock;

use ash::vk;

use crate::ImageSpec;

/// Every mip level of a rectangle of an image, laid out for one staging buffer.
pub(crate) struct MipChain {
    pub bytes: Vec<u8>,
    /// For each level, where it is in `bytes` and where it goes in the image.
    pub copies: Vec<vk::BufferImageCopy>,
}

impl MipChain {
    /// Builds the levels of the rectangle at `corner` of `image`. `pixels` holds the rows of level
    /// 0, with `CHANNELS` bytes for each texel.
    pub fn new<const CHANNELS: usize>(
        image: ImageSpec,
        corner: [u32; 2],
        size: [u32; 2],
        pixels: &[u8],
    ) -> Self {
        let is_srgb = image.format == vk::Format::R8G8B8A8_SRGB;
        let rectangle = ImageSpec { size, ..image };

        // The smaller levels together never take more room than level 0.
        let mut bytes = Vec::with_capacity(pixels.len() * 2);
        bytes.extend_from_slice(pixels);
        let mut level_start = 0;
        let mut copies = Vec::new();
        for mip in 0..image.mips {
            // Each level halves both the rectangle's position and its size.
            let [x, y] = corner.map(|coordinate| (coordinate >> mip) as i32);
            let level_size = rectangle.mip_size(mip);
            let copy = ImageSpec { size: level_size, ..image }
                .whole_copy()
                .buffer_offset(level_start as u64)
                .image_subresource(image.mip_subresource(mip))
                .image_offset(vk::Offset3D { x, y, z: 0 });
            copies.push(copy);

            // Compute the next level from this one, and append it.
            if mip + 1 < image.mips {
                let (texels, _) = bytes[level_start..].as_chunks::<CHANNELS>();
                let smaller = downsample(texels, level_size.map(|side| side as usize), is_srgb);
                level_start = bytes.len();
                bytes.extend_from_slice(smaller.as_flattened());
            }
        }
        Self { bytes, copies }
    }
}

/// Halves an image's width and height, by averaging each 2x2 block. The colour of an sRGB image is
/// averaged in linear space.
fn downsample<const CHANNELS: usize>(
    texels: &[[u8; CHANNELS]],
    [width, height]: [usize; 2],
    is_srgb: bool,
) -> Vec<[u8; CHANNELS]> {
    const ALPHA_CHANNEL: usize = 3;
    let tables = is_srgb.then(|| &*SRGB_TABLES);
    // Averages the four texels of a block, channel by channel.
    let mean = |block: [[u8; CHANNELS]; 4]| {
        std::array::from_fn(|channel| {
            let values = block.map(|texel| texel[channel]);
            match tables {
                // Alpha is linear even in an sRGB image.
                Some(tables) if channel != ALPHA_CHANNEL => tables.mean(values),
                _ => rounded_mean(values),
            }
        })
    };

    // A side that is only one texel long cannot be halved. It keeps its length, and its texel fills
    // both halves of each block.
    let half_height = (height / 2).max(1);
    let mut smaller = Vec::with_capacity((width / 2).max(1) * half_height);
    for y in 0..half_height {
        let row = |index: usize| &texels[index * width..][..width];
        let upper = row(2 * y);
        let lower = row((2 * y + 1).min(height - 1));
        if width == 1 {
            smaller.push(mean([upper[0], upper[0], lower[0], lower[0]]));
        } else {
            let (upper_pairs, _) = upper.as_chunks::<2>();
            let (lower_pairs, _) = lower.as_chunks::<2>();
            let blocks = upper_pairs.iter().zip(lower_pairs);
            smaller.extend(blocks.map(|(&[a, b], &[c, d])| mean([a, b, c, d])));
        }
    }
    smaller
}

/// Returns the mean of four bytes, rounded to the nearest integer.
#[inline]
fn rounded_mean(values: [u8; 4]) -> u8 {
    let sum: u16 = values.iter().map(|&value| u16::from(value)).sum();
    // Adding half of the divisor makes the division round instead of truncate.
    ((sum + 2) / 4) as u8
}

/// Lookup tables between sRGB bytes and 14-bit linear values. Fourteen bits keep the darkest bytes
/// distinct.
struct SrgbTables {
    to_linear: [u16; 256],
    to_srgb: Vec<u8>,
}

static SRGB_TABLES: LazyLock<SrgbTables> = LazyLock::new(|| {
    const LINEAR_MAX: f32 = 16_383.0;
    // The standard sRGB transfer function, scaled to 14 bits.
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
    /// Averages four sRGB bytes in linear space, and returns the result as an sRGB byte.
    fn mean(&self, four: [u8; 4]) -> u8 {
        let sum: u16 = four.iter().map(|&srgb_byte| self.to_linear[usize::from(srgb_byte)]).sum();
        self.to_srgb[usize::from(sum / 4)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_of_a_rectangle_follows_the_last_and_has_half_its_corner() {
        let spec = ImageSpec::new([8, 8], vk::Format::R8_UNORM, vk::ImageUsageFlags::SAMPLED);
        let spec = ImageSpec { mips: 2, ..spec };
        let chain = MipChain::new::<1>(spec, [4, 2], [4, 2], &[0, 1, 10, 20, 1, 0, 30, 40]);
        assert_eq!(chain.bytes[8..10], [1, 25]);

        let [_, copy] = chain.copies[..] else { panic!("there are two levels") };
        assert_eq!(copy.buffer_offset, 8);
        assert_eq!([copy.image_offset.x, copy.image_offset.y], [2, 1]);
        assert_eq!([copy.image_extent.width, copy.image_extent.height], [2, 1]);
    }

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
