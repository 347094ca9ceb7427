//! A glyph atlas with padding around each glyph.
//!
//! epaint packs glyphs one texel apart, so distant text would show the edges of neighbouring
//! glyphs.

use std::collections::HashMap;

use epaint::{ColorImage, Rect, Vec2, vec2};
use glam::USizeVec2;
use onigokko_render::{ATLAS_BLOCK, ATLAS_SIZE, Assets};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::failure::Result;

const WIDTH: usize = ATLAS_SIZE[0] as usize;
const HEIGHT: usize = ATLAS_SIZE[1] as usize;
/// Uploads are aligned to squares of this many texels a side.
const BLOCK: usize = ATLAS_BLOCK as usize;
/// The smallest gap between glyphs, in texels.
const MIN_GAP: usize = 6;
/// The gap grows by one texel for every this many texels of a glyph's height.
const HEIGHT_PER_EXTRA_GAP: usize = 8;

/// The CPU copy of the atlas. Glyphs are packed from left to right on shelves.
#[derive(Default)]
pub struct Atlas {
    /// The total area of all glyphs, in texels and without padding.
    pub glyph_texels: usize,
    /// One alpha value per texel, row by row.
    texels: Vec<u8>,
    /// The minimum and maximum corner of the region that has not been uploaded yet.
    dirty: Option<[USizeVec2; 2]>,
    /// The top left corner of each glyph, keyed by a hash of its bitmap.
    corners: HashMap<u64, USizeVec2>,
    /// The top left corner of the free space on the current shelf.
    cursor: USizeVec2,
    /// The bottom edge of the current shelf.
    shelf_bottom: usize,
}

impl Atlas {
    /// Whether the glyphs fill more than three quarters of the atlas's height.
    pub fn is_nearly_full(&self) -> bool {
        self.shelf_bottom > HEIGHT * 3 / 4
    }

    /// Copies one glyph's bitmap into the atlas, unless an identical bitmap is there already.
    /// `glyph` is its rectangle in `source`, which is epaint's own atlas.
    ///
    /// Returns the offset, in texels, to add to the glyph's texture coordinates so that they refer
    /// to this atlas.
    pub fn insert(&mut self, glyph: Rect, source: &ColorImage) -> Vec2 {
        let [x, y, width, height] = [glyph.left(), glyph.top(), glyph.width(), glyph.height()]
            .map(|texels| texels as usize);
        let rows = (y..y + height).map(|row| &source.pixels()[row * source.width() + x..][..width]);
        // Hash the whole bitmap, by seeding each row's hash with that of the rows before.
        let bitmap_hash =
            rows.clone().fold(0, |hash, row| xxh3_64_with_seed(bytemuck::cast_slice(row), hash));

        let corner = match self.corners.get(&bitmap_hash) {
            Some(&corner) => corner,
            None => {
                let corner = self.allocate(USizeVec2::new(width, height));
                self.copy_alpha(rows, corner);
                self.corners.insert(bitmap_hash, corner);
                corner
            }
        };
        vec2(corner.x as f32 - x as f32, corner.y as f32 - y as f32)
    }

    /// Copies the alpha of a glyph's `rows` into the atlas, with its top left at `corner`. Anything
    /// outside the atlas is cut off.
    fn copy_alpha<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a [epaint::Color32]>,
        corner: USizeVec2,
    ) {
        for (y, pixels) in (corner.y..HEIGHT).zip(rows) {
            let atlas_row = &mut self.texels[y * WIDTH..][..WIDTH];
            for (texel, pixel) in atlas_row.iter_mut().skip(corner.x).zip(pixels) {
                *texel = pixel.a();
            }
        }
    }

    /// Reserves space for a glyph, and returns its top left corner. A glyph that runs past the
    /// bottom of the atlas is cut off until the next frame starts a new atlas.
    fn allocate(&mut self, size: USizeVec2) -> USizeVec2 {
        self.glyph_texels += size.element_product();
        // Each glyph is padded on all sides by half of the gap. Taller glyphs get a wider gap.
        let margin = (MIN_GAP + size.y / HEIGHT_PER_EXTRA_GAP).div_ceil(2);
        // Glyphs are packed in rows called shelves. Start a new shelf if this one has no room.
        if self.cursor.x + size.x + 2 * margin > WIDTH {
            self.cursor = USizeVec2::new(0, self.shelf_bottom);
        }
        let min = self.cursor;
        let max = self.cursor + size + 2 * margin;
        self.cursor.x = max.x;
        self.shelf_bottom = self.shelf_bottom.max(max.y);

        // Reserve the whole atlas at once: unwritten pages take no memory, and growing would copy.
        self.texels.reserve_exact(WIDTH * HEIGHT - self.texels.len());
        self.texels.resize(WIDTH * self.shelf_bottom.next_multiple_of(BLOCK).min(HEIGHT), 0);

        // Grow the region that awaits upload, so that it includes this glyph.
        let [dirty_min, dirty_max] = self.dirty.unwrap_or([min, max]);
        self.dirty = Some([dirty_min.min(min), dirty_max.max(max)]);
        min + margin
    }

    /// Uploads the part of the atlas that has changed since the last upload, if any. Uploads must
    /// be aligned to squares of [`BLOCK`] texels, so the region is rounded outward to those.
    pub fn upload_changes(&mut self, assets: &mut dyn Assets) -> Result<()> {
        let Some([min, max]) = self.dirty.take() else { return Ok(()) };
        let atlas_size = USizeVec2::new(WIDTH, HEIGHT);
        // Round the corners outward, but keep the region inside the atlas.
        let min = (min / BLOCK * BLOCK).min(atlas_size - BLOCK);
        let max = max.map(|texels| texels.next_multiple_of(BLOCK)).min(atlas_size);

        let rows = (min.y..max.y).map(|row| &self.texels[row * WIDTH..][min.x..max.x]);
        let corner = min.as_uvec2().to_array();
        let size = (max - min).as_uvec2().to_array();
        Ok(assets.write_atlas(corner, size, &Vec::from_iter(rows).concat())?)
    }
}
