//! Text as glyphs in an atlas. Words are laid out when they first appear, and then kept.

use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use epaint::emath::Align;
use epaint::text::{FontData, FontDefinitions, LayoutJob};
use epaint::{Color32, FontFamily, FontId, Fonts, Pos2, Rect, TextOptions};
use onigokko_render::Assets;

use super::atlas::Atlas;
use crate::failure::Result;

/// Clocks and scores never repeat, so now and then all is forgotten.
const MOST_KEPT: usize = 1024;
/// Rows. Doubling a taller atlas of epaint's would take milliseconds, so another is begun. Ours keeps the glyphs.
const TALLEST_SOURCE: usize = 64;
/// Of new glyphs, after which a frame begins no other text. A text is set whole, and a long one takes a
/// millisecond, so this is only a few letters' worth.
const TEXELS_A_FRAME: usize = 2000;

/// How text is set. A point is one texel of the atlas.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// The height of a line, in points.
    pub size: f32,
    /// Every letter is as wide.
    pub is_monospace: bool,
    /// Where lines wrap.
    pub width: f32,
    /// Of lines against each other.
    pub align: Align,
}

impl TextStyle {
    /// Centred, and broken only at its own line ends.
    pub const fn sized(size: f32) -> Self {
        Self { size, is_monospace: false, width: f32::INFINITY, align: Align::Center }
    }

    /// The same, with lines of at most `width` points.
    pub const fn wrapped_at(self, width: f32) -> Self {
        Self { width, ..self }
    }
}

/// Laid-out text, about its own middle.
pub struct Words {
    /// Of triangles, each with its place in the atlas.
    pub corners: Vec<(Pos2, Pos2)>,
    pub inked: Rect,
}

pub struct Typesetter {
    fonts: Fonts,
    atlas: Atlas,
    /// By a hash of the text and its type.
    kept: HashMap<u64, Rc<Words>>,
    text: String,
    /// Once the atlas is this full, new words wait.
    waits_at: Option<usize>,
}

fn options() -> TextOptions {
    // One picture of each glyph is enough at these sizes, and each new one is an upload.
    // Hinting fits a glyph to a screen's pixels, which a texel in the world never meets.
    TextOptions { subpixel_binning: false, font_hinting: false, ..TextOptions::default() }
}

/// M PLUS 1 has the Japanese letters, and comes before the fonts of symbols.
fn fonts() -> Fonts {
    let (mut all, name) = (FontDefinitions::default(), "M PLUS 1".to_owned());
    let font = FontData::from_static(include_bytes!("../../assets/fonts/Mplus1-Regular.otf"));
    all.font_data.insert(name.clone(), font.into());
    all.families.values_mut().for_each(|family| family.insert(1, name.clone()));
    Fonts::new(options(), all)
}

impl Typesetter {
    pub fn new() -> Self {
        let (kept, text) = (HashMap::with_capacity(MOST_KEPT), String::with_capacity(1024));
        Self { fonts: fonts(), atlas: Atlas::default(), kept, text, waits_at: None }
    }

    /// With `may_wait`, words whose letters would make the frame long are left for the next.
    pub fn begin_frame(&mut self, may_wait: bool) {
        if self.atlas.is_nearly_full() {
            *self = Self::new();
        } else if self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
        self.waits_at = may_wait.then_some(self.atlas.filled + TEXELS_A_FRAME);
    }

    pub fn has_glyph(&mut self, letter: char) -> bool {
        self.fonts.has_glyph(&FontId::proportional(1.0), letter)
    }

    pub fn set(
        &mut self,
        text: impl Display,
        TextStyle { size, is_monospace, width, align }: TextStyle,
    ) -> Rc<Words> {
        self.text.clear();
        write!(self.text, "{text}").ok();
        let key = (&self.text, size.to_bits(), is_monospace, width.to_bits(), align);
        let key = self.kept.hasher().hash_one(key);
        if self.waits_at.is_some_and(|it| self.atlas.filled >= it) && !self.kept.contains_key(&key)
        {
            return Rc::new(Words { corners: Vec::new(), inked: Rect::ZERO });
        }
        let words = self.kept.entry(key).or_insert_with(|| {
            if self.fonts.font_image_resolution()[1] > TALLEST_SOURCE {
                self.fonts = fonts();
            }
            let family =
                if is_monospace { FontFamily::Monospace } else { FontFamily::Proportional };
            let job = LayoutJob::simple(
                self.text.clone(),
                FontId::new(size, family),
                Color32::WHITE,
                width,
            );
            let galley =
                self.fonts.layout_uncached(1.0, Arc::new(LayoutJob { halign: align, ..job }));
            let middle = galley.rect.center().to_vec2();
            let mut corners = Vec::new();
            for row in &galley.rows {
                let (mesh, from) = (&row.visuals.mesh, self.fonts.texture_atlas().image());
                // Each glyph is two triangles.
                for glyph in mesh.indices.as_chunks::<6>().0 {
                    let vertices = glyph.map(|index| mesh.vertices[index as usize]);
                    let moved =
                        self.atlas.place(Rect::from_points(&vertices.map(|it| it.uv)), from);
                    corners.extend(
                        vertices.map(|it| (it.pos + row.pos.to_vec2() - middle, it.uv + moved)),
                    );
                }
            }
            Rc::new(Words { corners, inked: galley.mesh_bounds.translate(-middle) })
        });
        Rc::clone(words)
    }

    pub fn upload_new_glyphs(&mut self, assets: &mut dyn Assets) -> Result<()> {
        self.atlas.upload_changes(assets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_words_wait_for_a_later_frame_only_if_they_may_and_a_glyph_is_kept_once() {
        let texts = ["ABCDEFGHIJKLM", "NOPQRSTUVWXYZ", "MLKJ"];
        let frame = |typesetter: &mut Typesetter, may_wait| {
            typesetter.begin_frame(may_wait);
            texts.map(|it| typesetter.set(it, TextStyle::sized(120.0)).corners.len() / 6)
        };
        let [mut game_loop, mut still] = [(); 2].map(|()| Typesetter::new());
        assert_eq!(
            [(); 3].map(|()| frame(&mut game_loop, true)),
            [[13, 0, 0], [13, 13, 0], [13, 13, 4]]
        );
        assert_eq!(frame(&mut still, false), [13, 13, 4]);
        assert_eq!(game_loop.atlas.filled, still.atlas.filled);
    }
}
