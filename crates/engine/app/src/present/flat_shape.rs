//! The shapes that can be drawn on a sheet, and their tessellation into triangles.

use std::rc::Rc;

use epaint::{
    CircleShape, Color32, Mesh, Pos2, Rect, RectShape, TessellationOptions, Tessellator, Vec2, vec2,
};

use super::palette::LACQUER;
use super::typesetter::TextMesh;

/// The width of a framed plate's rim, in points.
const RIM: f32 = 8.0;
/// The padding between a tag's text and the edge of its plate, in points.
const TAG_MARGIN: Vec2 = vec2(20.0, 12.0);

/// A 2D shape. Coordinates are in points, to the right and down from the centre of its sheet.
#[derive(Clone)]
pub enum FlatShape {
    /// A filled rectangle, with the radius of its corners.
    Rect(Rect, u8, Color32),
    /// A dark plate with a rim of this colour.
    Framed(Rect, Color32),
    /// A filled circle, with its centre and radius.
    Disc(Pos2, f32, Color32),
    /// A filled triangle.
    Triangle([Pos2; 3], Color32),
    /// Text that was laid out by [`Ui`](super::Ui).
    Text(Text),
}

impl FlatShape {
    /// The radius of a circle around the sheet's centre that contains the shape, in points.
    pub(super) fn bounding_radius(&self) -> f32 {
        let bounds = match *self {
            Self::Rect(rect, ..) => rect,
            Self::Framed(plate, _) => plate.expand(RIM),
            Self::Disc(centre, radius, _) => Rect::from_pos(centre).expand(radius),
            Self::Triangle(corners, _) => Rect::from_points(&corners),
            Self::Text(ref text) => {
                text.ink_bounds().expand2(TAG_MARGIN).expand(text.outline_width())
            }
        };
        // The distance from the origin to the farthest corner of the bounds.
        bounds.min.to_vec2().abs().max(bounds.max.to_vec2().abs()).length()
    }
}

/// Text that has been laid out.
#[derive(Clone)]
pub struct Text {
    pub(super) mesh: Rc<TextMesh>,
    pub(super) centre: Pos2,
    pub(super) color: Color32,
    pub(super) size: f32,
    /// Less than 1 if the text was shrunk to fit.
    pub(super) scale: f32,
    pub(super) weight: TextWeight,
}

/// How text is emphasised.
#[derive(Clone, Copy, PartialEq)]
pub enum TextWeight {
    Light,
    /// Drawn twice with a small offset, which makes the light typeface legible at a distance.
    Bold,
    /// Bold with a dark outline, for text without a plate behind it.
    Outlined,
    /// Bold on a small plate of its own.
    Tagged,
}

impl Text {
    /// The bounding box of the glyphs, in points.
    pub fn ink_bounds(&self) -> Rect {
        let bold_offset =
            if self.weight == TextWeight::Light { Vec2::ZERO } else { self.bold_offset() };
        (self.mesh.bounds * self.scale).translate(self.centre.to_vec2()).expand2(bold_offset)
    }

    /// Shrinks the text if it is wider than `width` points.
    #[must_use]
    pub fn fitted(self, width: f32) -> Self {
        Self { scale: (width / self.mesh.bounds.width()).clamp(0.0, 1.0), ..self }
    }

    /// Moves the text so that its left edge is at `x`.
    #[must_use]
    pub fn starting_at(mut self, x: f32) -> Self {
        self.centre.x += x - self.ink_bounds().left();
        self
    }

    /// Moves the text so that its right edge is at `x`.
    #[must_use]
    pub fn ending_at(mut self, x: f32) -> Self {
        self.centre.x += x - self.ink_bounds().right();
        self
    }

    /// The thickness of the dark outline of outlined text, in points.
    fn outline_width(&self) -> f32 {
        self.size / 18.0
    }

    /// How far each of the two copies of bold text is moved sideways, in points.
    fn bold_offset(&self) -> Vec2 {
        Vec2::X * self.size * self.scale / 56.0
    }
}

impl From<Text> for FlatShape {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

/// Receives triangles of one colour. A glyph's vertices come with their texels in the atlas.
pub trait TriangleSink {
    /// Takes a list of triangles, as three `corners` each. A corner is a position in points, with
    /// its texel in the atlas if it belongs to a glyph.
    fn fill(&mut self, color: Color32, corners: impl Iterator<Item = (Pos2, Option<Pos2>)>);
}

/// Turns flat shapes into triangles, reusing one mesh.
pub struct ShapeTessellator {
    tessellator: Tessellator,
    mesh: Mesh,
}

impl ShapeTessellator {
    pub fn new() -> Self {
        // The frame's multisampling smooths the edges, so feathering is not needed.
        let options = TessellationOptions {
            feathering: false,
            prerasterized_discs: false,
            ..Default::default()
        };
        Self {
            tessellator: Tessellator::new(1.0, options, [1; 2], Vec::new()),
            mesh: Mesh::default(),
        }
    }

    /// Passes the triangles of `shape` to `sink`, from back to front.
    pub fn draw(&mut self, shape: &FlatShape, sink: &mut impl TriangleSink) {
        match *shape {
            FlatShape::Rect(rect, rounding, color) => {
                let shape = RectShape::filled(rect, rounding, color);
                self.tessellator.tessellate_rect(&shape, &mut self.mesh);
                self.flush_mesh(sink, color);
            }
            FlatShape::Framed(plate, rim) => {
                // The rim is a larger rectangle behind the dark plate. 38 and 30 are their corner
                // radii.
                self.draw(&FlatShape::Rect(plate.expand(RIM), 38, rim), sink);
                self.draw(&FlatShape::Rect(plate, 30, LACQUER), sink);
            }
            FlatShape::Disc(centre, radius, color) => {
                let shape = CircleShape::filled(centre, radius, color);
                self.tessellator.tessellate_circle(shape, &mut self.mesh);
                self.flush_mesh(sink, color);
            }
            FlatShape::Triangle(corners, color) => {
                sink.fill(color, corners.into_iter().map(|at| (at, None)))
            }
            FlatShape::Text(ref text) => self.draw_text(text, sink),
        }
    }

    /// Passes the triangles of `text` to `sink`. Bold text is two copies side by side, and an
    /// outline is four dark copies behind it, offset diagonally.
    fn draw_text(&mut self, text: &Text, sink: &mut impl TriangleSink) {
        // The plate or the outline fades together with the text.
        let dark = LACQUER.gamma_multiply(f32::from(text.color.a()) / 255.0);
        if text.weight == TextWeight::Tagged {
            self.draw(&FlatShape::Rect(text.ink_bounds().expand2(TAG_MARGIN), 24, dark), sink);
        }

        let mut draw_glyphs = |offset: Vec2, color| {
            let offset = text.centre.to_vec2() + offset;
            let vertices = text.mesh.vertices.iter();
            sink.fill(color, vertices.map(|&(at, uv)| (at * text.scale + offset, Some(uv))));
        };
        if text.weight == TextWeight::Light {
            draw_glyphs(Vec2::ZERO, text.color);
            return;
        }

        let mut draw_bold = |offset: Vec2, color| {
            draw_glyphs(offset - text.bold_offset(), color);
            draw_glyphs(offset + text.bold_offset(), color);
        };
        if text.weight == TextWeight::Outlined {
            for diagonal in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                draw_bold(diagonal * text.outline_width(), dark);
            }
        }
        draw_bold(Vec2::ZERO, text.color);
    }

    /// Passes the tessellated triangles to `sink`, and empties the mesh.
    fn flush_mesh(&mut self, sink: &mut impl TriangleSink, color: Color32) {
        let Mesh { indices, vertices, .. } = &mut self.mesh;
        sink.fill(color, indices.drain(..).map(|index| (vertices[index as usize].pos, None)));
        vertices.clear();
    }
}
