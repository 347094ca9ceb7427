//! Glyphs with room round each.
//!
//! epaint packs them a texel apart, and text that is seen from afar would show its neighbours' edges.

use std::collections::HashMap;

use epaint::{Color32, ColorImage, Rect, Vec2, vec2};

const WIDTH: usize = 2048;
const TALLEST: usize = 4096;
/// Texels between glyphs: this many, and one more for each so many of a glyph's height.
const GAP: [usize; 2] = [6, 8];

#[derive(Default)]
pub struct Atlas {
    pub texels: Vec<Color32>,
    pub has_changed: bool,
    /// How far each glyph has moved, by its corner in epaint's atlas.
    moves: HashMap<[usize; 2], Vec2>,
    /// The left end of what is free in the present row, and that row's top.
    free: [usize; 2],
    bottom: usize,
}

impl Atlas {
    pub fn size(&self) -> [u32; 2] {
        [WIDTH, self.texels.len() / WIDTH].map(|it| it as u32)
    }

    pub fn is_nearly_full(&self) -> bool {
        self.bottom > TALLEST * 3 / 4
    }

    /// Copies a glyph if it is new, and gives what to add to its texture coordinates.
    pub fn place(&mut self, glyph: Rect, from: &ColorImage) -> Vec2 {
        let [x, y, width, height] =
            [glyph.left(), glyph.top(), glyph.width(), glyph.height()].map(|it| it as usize);
        if let Some(&known) = self.moves.get(&[x, y]) {
            return known;
        }
        let margin = (GAP[0] + height / GAP[1]).div_ceil(2);
        if self.free[0] + width + 2 * margin > WIDTH {
            self.free = [0, self.bottom];
        }
        let [left, top] = self.free.map(|it| it + margin);
        (self.free[0], self.bottom) =
            (left + width + margin, self.bottom.max(top + height + margin));
        self.texels.resize(WIDTH * self.bottom.next_multiple_of(64), Color32::TRANSPARENT);
        for row in 0..height {
            let source = &from.pixels()[(y + row) * from.width() + x..][..width];
            self.texels[(top + row) * WIDTH + left..][..width].copy_from_slice(source);
        }
        self.has_changed = true;
        *self.moves.entry([x, y]).or_insert(vec2(left as f32 - x as f32, top as f32 - y as f32))
    }
}
