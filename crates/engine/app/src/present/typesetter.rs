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
/// epaint overwrites glyphs once its atlas is full.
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
    atlas: Atlas,
    /// By a hash of the text and its type.
    kept: HashMap<u64, Rc<Words>>,
    text: String,
}

fn options() -> TextOptions {
    // One picture of each glyph is enough at these sizes, and each new one is an upload.
    TextOptions { subpixel_binning: false, ..TextOptions::default() }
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
        Self { fonts: fonts(), atlas: Atlas::default(), kept, text }
    }

    pub fn begin_frame(&mut self) {
        if self.fonts.font_atlas_fill_ratio() > FULLEST_ATLAS || self.atlas.is_nearly_full() {
            *self = Self::new();
        } else if self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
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
        if std::mem::take(&mut self.atlas.has_changed) {
            assets.set_atlas(self.atlas.size(), bytemuck::cast_slice(&self.atlas.texels))?;
        }
        Ok(())
    }
}
