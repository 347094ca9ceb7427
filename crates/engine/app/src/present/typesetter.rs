//! Lays text out as triangles that sample a glyph atlas. Each text is laid out once and then
//! cached.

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

/// The cache is cleared above this size, because clocks and scores produce new texts without end.
const MAX_CACHED_TEXTS: usize = 1024;
/// epaint's own atlas is restarted above this height in texels, because doubling a taller one takes
/// milliseconds. The glyphs survive in our [`Atlas`].
const MAX_EPAINT_ATLAS_ROWS: usize = 64;
/// Once a frame has rasterised this many texels, further new texts wait for a later frame. A text
/// is always laid out whole, and a long one takes a millisecond, so the budget is only a few
/// glyphs.
const NEW_TEXELS_PER_FRAME: usize = 2000;

/// The font and layout of a text. One point is one texel of the glyph atlas.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// The height of a line, in points.
    pub size: f32,
    /// Whether to use the monospace font.
    pub is_monospace: bool,
    /// The width at which lines wrap, in points.
    pub width: f32,
    /// The horizontal alignment of the lines.
    pub align: Align,
}

impl TextStyle {
    /// Centred, proportional text that breaks only at newlines.
    pub const fn sized(size: f32) -> Self {
        Self { size, is_monospace: false, width: f32::INFINITY, align: Align::Center }
    }

    /// Returns this style with lines wrapped at `width` points.
    pub const fn wrapped_at(self, width: f32) -> Self {
        Self { width, ..self }
    }
}

/// Laid-out text, centred on the origin.
pub struct TextMesh {
    /// Three vertices per triangle, each a position in points and a texel in the atlas.
    pub vertices: Vec<(Pos2, Pos2)>,
    /// The bounding box of the glyphs, in points.
    pub bounds: Rect,
}

/// Owns the fonts, the glyph atlas and the cache of laid-out text.
pub struct Typesetter {
    fonts: Fonts,
    atlas: Atlas,
    /// Keyed by a hash of the text and its style.
    cache: HashMap<u64, Rc<TextMesh>>,
    /// A reused buffer for formatting, so that a cache hit allocates nothing.
    text: String,
    /// Once the atlas holds this many texels, uncached texts are deferred to a later frame.
    texel_limit: Option<usize>,
    /// Whether this frame has deferred any text.
    pub(super) has_deferred: bool,
}

/// The options for rasterising glyphs into the atlas.
fn options() -> TextOptions {
    // One bitmap per glyph is enough at these sizes, and each further one costs an upload.
    // Hinting aligns glyphs to screen pixels, which texels in a 3D world never line up with.
    TextOptions { subpixel_binning: false, font_hinting: false, ..TextOptions::default() }
}

/// epaint's default fonts, with M PLUS 1 for Japanese inserted ahead of the symbol fonts.
fn load_fonts() -> Fonts {
    let name = "M PLUS 1".to_owned();
    let font = FontData::from_static(include_bytes!("../../assets/fonts/Mplus1-Regular.otf"));
    let mut definitions = FontDefinitions::default();
    definitions.font_data.insert(name.clone(), font.into());
    for family in definitions.families.values_mut() {
        // Index 0 is the family's main font, and the fonts after it are fallbacks.
        family.insert(1, name.clone());
    }
    Fonts::new(options(), definitions)
}

impl Typesetter {
    pub fn new() -> Self {
        Self {
            fonts: load_fonts(),
            atlas: Atlas::default(),
            cache: HashMap::with_capacity(MAX_CACHED_TEXTS),
            text: String::with_capacity(1024),
            texel_limit: None,
            has_deferred: false,
        }
    }

    /// Starts a frame. A nearly full atlas is replaced by an empty one, and an overgrown cache is
    /// cleared.
    ///
    /// Rasterising glyphs is slow. With `may_defer`, the frame rasterises only a few, and further
    /// new text waits for later frames.
    pub fn begin_frame(&mut self, may_defer: bool) {
        if self.atlas.is_nearly_full() {
            *self = Self::new();
        } else if self.cache.len() > MAX_CACHED_TEXTS {
            self.cache.clear();
        }
        self.has_deferred = false;
        self.texel_limit = may_defer.then_some(self.atlas.glyph_texels + NEW_TEXELS_PER_FRAME);
    }

    /// Leaves this frame no budget for new text.
    pub fn defer_all_new_text(&mut self) {
        self.texel_limit = Some(0);
    }

    pub fn has_glyph(&mut self, letter: char) -> bool {
        self.fonts.has_glyph(&FontId::proportional(1.0), letter)
    }

    /// Lays out `text` as a mesh, or returns the cached mesh if it has been laid out before.
    ///
    /// Rasterising glyphs is slow, so a frame may have a budget for it. Once that is used up, new
    /// text gets an empty mesh, and is laid out in a later frame.
    pub fn layout(&mut self, text: impl Display, style: TextStyle) -> Rc<TextMesh> {
        self.text.clear();
        write!(self.text, "{text}").ok();
        let TextStyle { size, is_monospace, width, align } = style;
        let key = (&self.text, size.to_bits(), is_monospace, width.to_bits(), align);
        let key = self.cache.hasher().hash_one(key);
        if let Some(mesh) = self.cache.get(&key) {
            return Rc::clone(mesh);
        }

        if self.texel_limit.is_some_and(|limit| self.atlas.glyph_texels >= limit) {
            self.has_deferred = true;
            return Rc::new(TextMesh { vertices: Vec::new(), bounds: Rect::ZERO });
        }
        let mesh = Rc::new(self.layout_uncached(style));
        self.cache.insert(key, Rc::clone(&mesh));
        mesh
    }

    /// Lays out `self.text`, and copies its new glyphs from epaint's atlas into ours.
    fn layout_uncached(&mut self, style: TextStyle) -> TextMesh {
        let [_, epaint_atlas_rows] = self.fonts.font_image_resolution();
        // epaint's own atlas is slow to grow once it is tall, so it is emptied by reloading the
        // fonts. Nothing is lost, because `self.atlas` has a copy of every glyph in use.
        if epaint_atlas_rows > MAX_EPAINT_ATLAS_ROWS {
            self.fonts = load_fonts();
        }

        let family =
            if style.is_monospace { FontFamily::Monospace } else { FontFamily::Proportional };
        let font = FontId::new(style.size, family);
        let job = LayoutJob::simple(self.text.clone(), font, Color32::WHITE, style.width);
        let galley =
            self.fonts.layout_uncached(1.0, Arc::new(LayoutJob { halign: style.align, ..job }));

        let centre = galley.rect.center().to_vec2();
        let mut vertices = Vec::new();
        for row in &galley.rows {
            let mesh = &row.visuals.mesh;
            let epaint_atlas = self.fonts.texture_atlas().image();
            // Each glyph is two triangles.
            for glyph_indices in mesh.indices.as_chunks::<6>().0 {
                let glyph = glyph_indices.map(|index| mesh.vertices[index as usize]);
                let uv_rect = Rect::from_points(&glyph.map(|vertex| vertex.uv));
                let uv_offset = self.atlas.insert(uv_rect, epaint_atlas);
                vertices.extend(glyph.map(|vertex| {
                    (vertex.pos + row.pos.to_vec2() - centre, vertex.uv + uv_offset)
                }));
            }
        }
        TextMesh { vertices, bounds: galley.mesh_bounds.translate(-centre) }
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
        let frame = |typesetter: &mut Typesetter, may_defer| {
            typesetter.begin_frame(may_defer);
            texts.map(|text| typesetter.layout(text, TextStyle::sized(120.0)).vertices.len() / 6)
        };
        let mut game_loop = Typesetter::new();
        let mut still = Typesetter::new();
        assert_eq!(
            [(); 3].map(|()| frame(&mut game_loop, true)),
            [[13, 0, 0], [13, 13, 0], [13, 13, 4]]
        );
        assert_eq!(frame(&mut still, false), [13, 13, 4]);
        assert_eq!(game_loop.atlas.glyph_texels, still.atlas.glyph_texels);
    }
}
