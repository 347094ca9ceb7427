//! A single-channel, mipmapped texture that is written one rectangle at a time, for a glyph atlas.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{Buffer, Gpu, Image, ImageSpec, Result};

const MIPS: u32 = 7;
/// A rectangle's corner and size must be multiples of this many texels, so that it covers whole
/// texels in every mip level.
pub const COVERAGE_BLOCK: u32 = 1 << (MIPS - 1);

impl Image {
    /// Creates a coverage texture that is filled with zeros.
    pub fn coverage(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let spec = ImageSpec::new(size, vk::Format::R8_UNORM, Usage::SAMPLED | Usage::TRANSFER_DST);
        let image = Self::new(gpu, ImageSpec { mips: MIPS, ..spec })?;
        let target = Layout::TRANSFER_DST_OPTIMAL;
        gpu.submit(|commands| {
            image.transition(commands, 0..MIPS, Layout::UNDEFINED, target);
            let zero = vk::ClearColorValue::default();
            let all = [image.spec.range(0..MIPS)];
            // SAFETY: outside a pass, and every level is in the target layout.
            unsafe {
                commands.device.cmd_clear_color_image(commands.raw, image.raw, target, &zero, &all)
            };
            image.transition(commands, 0..MIPS, target, Layout::SHADER_READ_ONLY_OPTIMAL);
        })?;
        Ok(image)
    }

    /// Replaces a rectangle of an image from [`Self::coverage`] with rows of bytes.
    ///
    /// # Panics
    /// If this is not a coverage image, the rectangle is not made of whole blocks inside the image,
    /// or `texels` has the wrong length.
    pub fn write_coverage(&self, corner: [u32; 2], size: [u32; 2], texels: &[u8]) -> Result<()> {
        assert!(self.spec.format == vk::Format::R8_UNORM && self.spec.mips == MIPS);
        assert!(is_within_image(corner, size, self.spec.size));
        assert!(
            [corner, size].as_flattened().iter().all(|value| value.is_multiple_of(COVERAGE_BLOCK))
        );
        assert_eq!(texels.len(), size[0] as usize * size[1] as usize);

        // Every mip level of the rectangle goes into one staging buffer.
        let mut mip_chain = Vec::with_capacity(texels.len() * 3 / 2);
        mip_chain.extend_from_slice(texels);
        let mut start = 0;
        let mut copies = Vec::new();
        for mip in 0..MIPS {
            let [x, y] = corner.map(|coordinate| (coordinate >> mip) as i32);
            let size = size.map(|side| side >> mip);
            let copy =
                ImageSpec { size, ..self.spec }.whole_copy().image_subresource(self.spec.mip(mip));
            copies.push(copy.buffer_offset(start as u64).image_offset(vk::Offset3D { x, y, z: 0 }));

            let smaller = downsample(&mip_chain[start..], size[0] as usize);
            start = mip_chain.len();
            mip_chain.extend(smaller);
        }

        let staging = Buffer::staging(&self.gpu, &mip_chain)?;
        self.copy_levels(&staging, &copies, Layout::SHADER_READ_ONLY_OPTIMAL)
    }
}

/// Whether a rectangle is not empty and lies entirely inside an image of `image_size`.
fn is_within_image(corner: [u32; 2], size: [u32; 2], image_size: [u32; 2]) -> bool {
    (0..2).all(|axis| {
        let end = corner[axis].checked_add(size[axis]);
        size[axis] > 0 && end.is_some_and(|end| end <= image_size[axis])
    })
}

/// Halves an image's width and height, by averaging each 2x2 block.
fn downsample(texels: &[u8], width: usize) -> Vec<u8> {
    let mut smaller = Vec::with_capacity(texels.len() / 4);
    for (upper, lower) in texels.chunks_exact(2 * width).map(|two_rows| two_rows.split_at(width)) {
        let squares = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
        smaller.extend(squares.map(|(&[a, b], &[c, d])| {
            ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8
        }));
    }
    smaller
}

#[cfg(test)]
mod tests {
    use super::*;

    const IMAGE: [u32; 2] = [256, 512];

    #[test]
    fn a_rectangle_must_have_area_and_end_inside_the_image() {
        assert!(is_within_image([0, 0], IMAGE, IMAGE));
        assert!(is_within_image([192, 448], [64, 64], IMAGE));
        assert!(!is_within_image([256, 0], [64, 64], IMAGE));
        assert!(!is_within_image([0, 448], [64, 128], IMAGE));
        assert!(!is_within_image([0, 0], [0, 64], IMAGE));
    }

    #[test]
    fn a_rectangle_whose_end_wraps_around_is_refused() {
        let last_block = u32::MAX - (COVERAGE_BLOCK - 1);
        let size = [COVERAGE_BLOCK; 2];
        assert!(!is_within_image([last_block, 0], size, IMAGE));
        assert!(!is_within_image([0, last_block], size, IMAGE));
    }
}
