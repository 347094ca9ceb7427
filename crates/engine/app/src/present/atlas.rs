//! Glyphs with room round each.
//!
//! epaint packs them a texel apart, and text that is seen from afar would show its neighbours' edges.

use std::collections::HashMap;

use epaint::{ColorImage, Rect, Vec2, vec2};
use glam::USizeVec2;
use onigokko_render::{ATLAS_BLOCK, ATLAS_SIZE, Assets};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::failure::Result;

const WIDTH: usize = ATLAS_SIZE[0] as usize;
const TALLEST: usize = ATLAS_SIZE[1] as usize;
const BLOCK: usize = ATLAS_BLOCK as usize;
/// Texels between glyphs: this many, and one more for each so many of a glyph's height.
const GAP: [usize; 2] = [6, 8];

#[derive(Default)]
pub struct Atlas {
    /// The texels of all its glyphs.
    pub filled: usize,
    texels: Vec<u8>,
    /// The least and the greatest corner of what has not been uploaded.
    changed: Option<[USizeVec2; 2]>,
    /// Each glyph's corner, by a hash of its picture.
    corners: HashMap<u64, USizeVec2>,
    /// The left end of what is free in the present row, and that row's top.
    free: USizeVec2,
    bottom: usize,
}

impl Atlas {
    pub fn is_nearly_full(&self) -> bool {
        self.bottom > TALLEST * 3 / 4
    }

    /// Copies a glyph if it is new, and gives what to add to its texture coordinates.
    pub fn place(&mut self, glyph: Rect, from: &ColorImage) -> Vec2 {
        let [x, y, width, height] =
            [glyph.left(), glyph.top(), glyph.width(), glyph.height()].map(|it| it as usize);
        let rows = (y..y + height).map(|row| &from.pixels()[row * from.width() + x..][..width]);
        let picture =
            rows.clone().fold(0, |hash, row| xxh3_64_with_seed(bytemuck::cast_slice(row), hash));
        let corner = self.corners.get(&picture).copied().unwrap_or_else(|| {
            let corner = self.make_room(USizeVec2::new(width, height));
            for (row, source) in (corner.y..TALLEST).zip(rows) {
                let own = self.texels[row * WIDTH..][..WIDTH].iter_mut().skip(corner.x);
                own.zip(source).for_each(|(own, source)| *own = source.a());
            }
            *self.corners.entry(picture).or_insert(corner)
        });
        vec2(corner.x as f32 - x as f32, corner.y as f32 - y as f32)
    }

    /// What would pass the bottom is cut off, until the next frame begins another atlas.
    fn make_room(&mut self, size: USizeVec2) -> USizeVec2 {
        self.filled += size.element_product();
        let margin = (GAP[0] + size.y / GAP[1]).div_ceil(2);
        if self.free.x + size.x + 2 * margin > WIDTH {
            self.free = USizeVec2::new(0, self.bottom);
        }
        let (low, high) = (self.free, self.free + size + 2 * margin);
        (self.free.x, self.bottom) = (high.x, self.bottom.max(high.y));
        // Room that is not written to takes no memory, and growing would copy it all.
        self.texels.reserve_exact(WIDTH * TALLEST - self.texels.len());
        self.texels.resize(WIDTH * self.bottom.next_multiple_of(BLOCK).min(TALLEST), 0);
        let [least, greatest] = self.changed.unwrap_or([low, high]);
        self.changed = Some([least.min(low), greatest.max(high)]);
        low + margin
    }

    pub fn upload_changes(&mut self, assets: &mut dyn Assets) -> Result<()> {
        let Some([low, high]) = self.changed.take() else { return Ok(()) };
        let end = USizeVec2::new(WIDTH, TALLEST);
        let low = (low / BLOCK * BLOCK).min(end - BLOCK);
        let high = high.map(|it| it.next_multiple_of(BLOCK)).min(end);
        let rows = (low.y..high.y).map(|row| &self.texels[row * WIDTH..][low.x..high.x]);
        let [corner, size] = [low, high - low].map(|it| it.as_uvec2().to_array());
        Ok(assets.write_atlas(corner, size, &Vec::from_iter(rows).concat())?)
    }
}
