//! Basis Universal textures, which stay compressed until the renderer picks a GPU format.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

/// A file's mip levels are used only if the last one is at most this many texels on each side.
/// Exporters may stop at one block, and smaller levels make no visible difference.
const SMALLEST_NEEDED_MIP: u32 = 4;

/// A KTX2 file of Basis Universal data, whose mip levels are all known to decode.
#[derive(Debug, Clone)]
pub struct BasisTexture {
    file: Vec<u8>,
    /// The number of the file's mip levels that are used.
    level_count: u32,
    has_mipmaps: bool,
    is_opaque: bool,
}

impl BasisTexture {
    /// Checks `file` by decoding each mip level. `transcoder` must have been opened on that file,
    /// and the image's size must have been checked against the loader's limits.
    pub(crate) fn new(file: &[u8], transcoder: &Transcoder<'_>) -> Result<Self, basisu::Error> {
        let (width, height) = transcoder.base_dimensions();
        let longer_side = width.max(height);
        let file_levels = transcoder.level_count().clamp(1, longer_side.ilog2() + 1);
        let has_mipmaps = longer_side >> (file_levels - 1) <= SMALLEST_NEEDED_MIP;
        let level_count = if has_mipmaps { file_levels } else { 1 };

        let mut is_opaque = true;
        for level in 0..level_count {
            let bytes = transcoder.transcode(level, TargetFormat::Rgba32, DecodeFlags::NONE)?;
            let [level_width, level_height] = [width, height].map(|side| (side >> level).max(1));
            if bytes.len() != 4 * (level_width * level_height) as usize {
                return Err(basisu::Error::InvalidData);
            }
            if level == 0 {
                is_opaque = has_full_alpha(&bytes);
            }
        }
        Ok(Self { file: file.to_vec(), level_count, has_mipmaps, is_opaque })
    }

    /// Whether the file has mip levels down to 4 × 4 texels. If not, only its largest level is used,
    /// and the renderer must generate the others.
    pub fn has_mipmaps(&self) -> bool {
        self.has_mipmaps
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// The mip levels as BC7 blocks, largest first. Returns `None` if the file's codec cannot be
    /// transcoded to BC7.
    pub fn to_bc7(&self) -> Option<Vec<Vec<u8>>> {
        self.transcode(TargetFormat::Bc7Rgba)
    }

    /// The mip levels as rows of RGBA bytes, largest first.
    pub fn to_rgba(&self) -> Vec<Vec<u8>> {
        self.transcode(TargetFormat::Rgba32).expect("loading has decoded each level")
    }

    fn transcode(&self, format: TargetFormat) -> Option<Vec<Vec<u8>>> {
        let transcoder = Transcoder::new(&self.file).ok()?;
        let transcode = |level| transcoder.transcode(level, format, DecodeFlags::NONE).ok();
        (0..self.level_count).map(transcode).collect()
    }
}

/// Whether every pixel of the RGBA bytes is opaque.
pub(crate) fn has_full_alpha(rgba: &[u8]) -> bool {
    let (pixels, _) = rgba.as_chunks::<4>();
    pixels.iter().all(|&[.., alpha]| alpha == u8::MAX)
}
