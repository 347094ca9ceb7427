//! Text as glyphs in an atlas. Words are laid out when they first appear, and then kept.

use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use epaint::emath::Align;
use epaint::text::{FontDefinitions, LayoutJob};
use epaint::{Color32, FontFamily, FontId, Fonts, Pos2, Rect, TextOptions};
use onigokko_render::Assets;

use crate::failure::Result;

/// Clocks and scores never repeat, so now and then all is forgotten.
const MOST_KEPT: usize = 1024;
/// epaint empties an atlas that is fuller than this, at its next chance.
const FULLEST_ATLAS: f32 = 0.8;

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
    /// By a hash of the text and its type.
    kept: HashMap<u64, Rc<Words>>,
    text: String,
}

fn options() -> TextOptions {
    // One picture of each glyph is enough at these sizes, and each new one is an upload.
    TextOptions { subpixel_binning: false, ..TextOptions::default() }
}

impl Typesetter {
    pub fn new() -> Self {
        let fonts = Fonts::new(options(), FontDefinitions::default());
        Self { fonts, kept: HashMap::with_capacity(MOST_KEPT), text: String::with_capacity(1024) }
    }

    pub fn begin_frame(&mut self) {
        if self.kept.len() > MOST_KEPT || self.fonts.font_atlas_fill_ratio() > FULLEST_ATLAS {
            self.kept.clear();
            self.fonts.begin_pass(options(), Default::default());
        }
    }

    pub fn set(
        &mut self,
        text: impl Display,
        TextStyle { size, is_monospace, width, align }: TextStyle,
    ) -> Rc<Words> {
        self.text.clear();
        write!(self.text, "{text}").ok();
        let key = (&self.text, size.to_bits(), is_monospace, width.to_bits(), align);
        let words = self.kept.entry(self.kept.hasher().hash_one(key)).or_insert_with(|| {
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
            let corners = galley.rows.iter().flat_map(|row| {
                let mesh = &row.visuals.mesh;
                let vertices = mesh.indices.iter().map(|&index| mesh.vertices[index as usize]);
                vertices.map(move |vertex| (vertex.pos + row.pos.to_vec2() - middle, vertex.uv))
            });
            Rc::new(Words {
                corners: corners.collect(),
                inked: galley.mesh_bounds.translate(-middle),
            })
        });
        Rc::clone(words)
    }

    pub fn upload_new_glyphs(&mut self, assets: &mut dyn Assets) -> Result<()> {
        if !self.kept.is_empty() && self.fonts.font_image_delta().is_some() {
            let atlas = self.fonts.texture_atlas().image();
            assets.set_atlas(atlas.resolution().map(|side| side as u32), atlas.as_raw())?;
        }
        Ok(())
    }
}
