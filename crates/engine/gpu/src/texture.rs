//! A texture's mip levels in host memory, ready to upload.

use ash::vk::{self, Format, FormatFeatureFlags as Feature, ImageUsageFlags as Usage};

use crate::mip_chain::MipChain;
use crate::{Gpu, ImageSpec};

/// How a texture's texels are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TexelFormat {
    /// Four bytes for each texel.
    Rgba8,
    /// Sixteen bytes for each block of 4 × 4 texels. It needs [`Gpu::supports_bc7`].
    Bc7,
}

impl TexelFormat {
    /// The width and height of a block, in texels.
    fn block_side(self) -> u32 {
        match self {
            Self::Rgba8 => 1,
            Self::Bc7 => 4,
        }
    }

    /// The size in bytes of one row of blocks, in an image that is `width` texels wide.
    fn row_bytes(self, width: u32) -> usize {
        let block_bytes = match self {
            Self::Rgba8 => 4,
            Self::Bc7 => 16,
        };
        width.div_ceil(self.block_side()) as usize * block_bytes
    }

    /// The size in bytes of a mip level that has this width and height in texels.
    fn level_bytes(self, [width, height]: [u32; 2]) -> usize {
        self.row_bytes(width) * height.div_ceil(self.block_side()) as usize
    }

    fn to_vulkan(self, srgb: bool) -> Format {
        match (self, srgb) {
            (Self::Rgba8, true) => Format::R8G8B8A8_SRGB,
            (Self::Rgba8, false) => Format::R8G8B8A8_UNORM,
            (Self::Bc7, true) => Format::BC7_SRGB_BLOCK,
            (Self::Bc7, false) => Format::BC7_UNORM_BLOCK,
        }
    }
}

impl Gpu {
    /// Whether the device can sample and filter [`TexelFormat::Bc7`] textures.
    pub fn supports_bc7(&self) -> bool {
        let features = Feature::SAMPLED_IMAGE_FILTER_LINEAR | Feature::TRANSFER_DST;
        self.0.device.0.block_compression
            && self.supports(Format::BC7_SRGB_BLOCK, features)
            && self.supports(Format::BC7_UNORM_BLOCK, features)
    }
}

/// Every mip level of a texture, for [`Uploads::texture`](crate::Uploads::texture).
pub struct Texture {
    pub(crate) spec: ImageSpec,
    /// The levels one after another, largest first.
    pub(crate) bytes: Vec<u8>,
    format: TexelFormat,
}

/// Consecutive rows of one mip level.
pub(crate) struct Band {
    pub region: vk::BufferImageCopy,
    pub bytes: usize,
}

/// The number of mip levels in a full chain, in which each level halves the longer side down to one
/// texel.
fn full_mip_count([width, height]: [u32; 2]) -> u32 {
    width.max(height).max(1).ilog2() + 1
}

fn texture_spec(size: [u32; 2], format: TexelFormat, srgb: bool, mips: u32) -> ImageSpec {
    let usage = Usage::SAMPLED | Usage::TRANSFER_DST;
    ImageSpec { mips, ..ImageSpec::new(size, format.to_vulkan(srgb), usage) }
}

impl Texture {
    /// Generates a full mip chain from rows of RGBA bytes.
    ///
    /// # Panics
    /// If `size` is empty, or `pixels` does not have four bytes for each pixel.
    pub fn with_generated_mips(size: [u32; 2], srgb: bool, pixels: &[u8]) -> Self {
        let format = TexelFormat::Rgba8;
        assert_eq!(pixels.len(), format.level_bytes(size));
        let spec = texture_spec(size, format, srgb, full_mip_count(size));
        Self { spec, bytes: MipChain::new::<4>(spec, [0, 0], size, pixels).bytes, format }
    }

    /// Uses existing mip levels, largest first. Returns `None` if there are none or too many, or if
    /// a level has the wrong length for its size.
    pub fn with_mips(
        size: [u32; 2],
        format: TexelFormat,
        srgb: bool,
        levels: &[Vec<u8>],
    ) -> Option<Self> {
        let mips = u32::try_from(levels.len()).ok()?;
        if !(1..=full_mip_count(size)).contains(&mips) {
            return None;
        }
        let spec = texture_spec(size, format, srgb, mips);
        let is_whole =
            |(mip, level): (u32, &Vec<u8>)| level.len() == format.level_bytes(spec.mip_size(mip));
        (0..).zip(levels).all(is_whole).then(|| Self { spec, bytes: levels.concat(), format })
    }

    /// How the texels are stored.
    pub fn format(&self) -> TexelFormat {
        self.format
    }

    /// The size of all the levels together, in bytes.
    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// Divides every level into bands of whole rows of blocks. A band has at most `max_bytes`,
    /// unless one row is longer than that.
    pub(crate) fn bands(&self, max_bytes: usize) -> Vec<Band> {
        let mut bands = Vec::new();
        let mut offset = 0;
        for mip in 0..self.spec.mips {
            let [width, level_height] = self.spec.mip_size(mip);
            let rows_of_blocks = (max_bytes / self.format.row_bytes(width)).max(1) as u32;
            let band_height = rows_of_blocks * self.format.block_side();
            for top in (0..level_height).step_by(band_height as usize) {
                let height = band_height.min(level_height - top);
                let region = vk::BufferImageCopy::default()
                    .buffer_offset(offset as u64)
                    .image_subresource(self.spec.mip_subresource(mip))
                    .image_offset(vk::Offset3D { x: 0, y: top as i32, z: 0 })
                    .image_extent(vk::Extent3D { width, height, depth: 1 });
                let bytes = self.format.level_bytes([width, height]);
                bands.push(Band { region, bytes });
                offset += bytes;
            }
        }
        bands
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bc7(size: [u32; 2], blocks_per_level: &[usize]) -> Option<Texture> {
        let levels = Vec::from_iter(blocks_per_level.iter().map(|blocks| vec![0; 16 * blocks]));
        Texture::with_mips(size, TexelFormat::Bc7, true, &levels)
    }

    #[test]
    fn levels_that_do_not_match_their_size_are_refused() {
        assert!(bc7([8, 10], &[6, 2, 1, 1]).is_some());
        for blocks in [&[][..], &[4], &[6, 1], &[6, 2, 1, 1, 1]] {
            assert!(bc7([8, 10], blocks).is_none(), "{blocks:?}");
        }
    }

    #[test]
    fn bands_are_whole_rows_of_blocks_except_at_the_bottom_edge() {
        let bands = bc7([8, 10], &[6, 2]).unwrap().bands(64);
        let describe = |Band { region, .. }: &Band| {
            (region.buffer_offset, region.image_offset.y, region.image_extent.height)
        };
        assert_eq!(Vec::from_iter(bands.iter().map(describe)), [(0, 0, 8), (64, 8, 2), (96, 0, 5)]);
    }
}
