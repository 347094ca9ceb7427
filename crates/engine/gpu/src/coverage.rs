//! A single-channel, mipmapped texture that is written one rectangle at a time, for a glyph atlas.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::mip_chain::MipChain;
use crate::{Gpu, Image, ImageSpec, Result, StagingPool};

const MIPS: u32 = 7;
/// A rectangle's corner and size must be multiples of this many texels, so that it covers whole
/// texels in every mip level.
pub const COVERAGE_BLOCK: u32 = 1 << (MIPS - 1);

impl Image {
    /// Creates a single-channel, mipmapped texture for a glyph atlas, filled with zeros. Each texel
    /// is the fraction of its area that a glyph covers.
    pub fn coverage(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let spec = ImageSpec::new(size, vk::Format::R8_UNORM, Usage::SAMPLED | Usage::TRANSFER_DST);
        let image = Self::new(gpu, ImageSpec { mips: MIPS, ..spec })?;
        let target = Layout::TRANSFER_DST_OPTIMAL;
        gpu.submit(|commands| {
            image.transition(commands, 0..MIPS, Layout::UNDEFINED, target);
            let zero = vk::ClearColorValue::default();
            let all = [image.spec.subresource_range(0..MIPS)];
            // SAFETY: outside a pass, and every level is in the target layout.
            unsafe {
                commands.device.cmd_clear_color_image(commands.raw, image.raw, target, &zero, &all)
            };
            image.transition(commands, 0..MIPS, target, Layout::SHADER_READ_ONLY_OPTIMAL);
        })?;
        Ok(image)
    }

    /// Overwrites a rectangle of a glyph atlas from [`Self::coverage`], in every mip level.
    /// `texels` holds the rectangle's rows, with one byte for each texel. `corner` and `size` must
    /// be multiples of [`COVERAGE_BLOCK`], so that the rectangle covers whole texels in each level.
    ///
    /// # Panics
    /// If this is not a coverage image, the rectangle is not made of whole blocks inside the image,
    /// or `texels` has the wrong length.
    pub fn write_coverage(
        &self,
        corner: [u32; 2],
        size: [u32; 2],
        texels: &[u8],
        pool: &mut StagingPool,
    ) -> Result<()> {
        assert!(self.spec.format == vk::Format::R8_UNORM && self.spec.mips == MIPS);
        assert!(is_within_image(corner, size, self.spec.size));
        assert!(
            [corner, size].as_flattened().iter().all(|value| value.is_multiple_of(COVERAGE_BLOCK))
        );
        assert_eq!(texels.len(), size[0] as usize * size[1] as usize);

        let chain = MipChain::new::<1>(self.spec, corner, size, texels);
        let readable = Layout::SHADER_READ_ONLY_OPTIMAL;
        let writable = Layout::TRANSFER_DST_OPTIMAL;
        pool.submit(&self.gpu, &chain.bytes, |commands, staging| {
            self.transition(commands, 0..MIPS, readable, writable);
            // SAFETY: the buffer holds each level where its copy says, and all are writable.
            unsafe {
                commands.device.cmd_copy_buffer_to_image(
                    commands.raw,
                    **staging.raw,
                    self.raw,
                    writable,
                    &chain.copies,
                )
            };
            self.transition(commands, 0..MIPS, writable, readable);
        })
    }
}

/// Whether a rectangle is not empty and lies entirely inside an image of `image_size`.
fn is_within_image(corner: [u32; 2], size: [u32; 2], image_size: [u32; 2]) -> bool {
    (0..2).all(|axis| {
        let end = corner[axis].checked_add(size[axis]);
        size[axis] > 0 && end.is_some_and(|end| end <= image_size[axis])
    })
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
