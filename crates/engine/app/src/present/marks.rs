//! What can be drawn on a sheet, and the triangles that each comes to.

use std::rc::Rc;

use epaint::{
    CircleShape, Color32, Mesh, Pos2, Rect, RectShape, TessellationOptions, Tessellator, Vec2, vec2,
};

use super::palette::LACQUER;
use super::typesetter::Words;

/// The width of a framed plate's rim, in points.
const RIM: f32 = 8.0;
/// Between a tag's letters and the edge of its plate.
const TAG_MARGIN: Vec2 = vec2(20.0, 12.0);

/// Something flat, in points right and down from the middle of its sheet.
#[derive(Clone)]
pub enum FlatShape {
    /// With the radius of its corners.
    Rect(Rect, u8, Color32),
    /// A dark plate with a rim of this colour.
    Framed(Rect, Color32),
    /// With its centre and radius.
    Disc(Pos2, f32, Color32),
    /// With its corners.
    Triangle([Pos2; 3], Color32),
    /// From [`Ui`](super::Ui).
    Text(Text),
}

impl FlatShape {
    /// No part of it is farther than this from the middle of its sheet.
    pub(super) fn reach(&self) -> f32 {
        let bounds = match *self {
            Self::Rect(rect, ..) => rect,
            Self::Framed(plate, _) => plate.expand(RIM),
            Self::Disc(centre, radius, _) => Rect::from_pos(centre).expand(radius),
            Self::Triangle(corners, _) => Rect::from_points(&corners),
            Self::Text(ref text) => text.inked().expand2(TAG_MARGIN).expand(text.outline()),
        };
        bounds.min.to_vec2().abs().max(bounds.max.to_vec2().abs()).length()
    }
}

/// Text that has been laid out.
#[derive(Clone)]
pub struct Text {
    pub(super) words: Rc<Words>,
    pub(super) centre: Pos2,
    pub(super) color: Color32,
    pub(super) size: f32,
    /// Below 1 where it was too wide for its place.
    pub(super) scale: f32,
    pub(super) stroke: Stroke,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Light,
    /// Struck twice, a little apart, the light typeface can be read at a distance.
    Bold,
    /// Bold with a dark edge, for where there is no plate behind it.
    Outlined,
    /// Bold on a small plate of its own.
    Tagged,
}

impl Text {
    /// The bounding box of its letters.
    pub fn inked(&self) -> Rect {
        let spread = if self.stroke == Stroke::Light { Vec2::ZERO } else { self.spread() };
        (self.words.inked * self.scale).translate(self.centre.to_vec2()).expand2(spread)
    }

    /// The same, made smaller if it is wider than this.
    #[must_use]
    pub fn fitted(self, width: f32) -> Self {
        Self { scale: (width / self.words.inked.width()).clamp(0.0, 1.0), ..self }
    }

    /// The same, with its left end at `x`.
    #[must_use]
    pub fn starting_at(mut self, x: f32) -> Self {
        self.centre.x += x - self.inked().left();
        self
    }

    /// The same, with its right end at `x`.
    #[must_use]
    pub fn ending_at(mut self, x: f32) -> Self {
        self.centre.x += x - self.inked().right();
        self
    }

    fn outline(&self) -> f32 {
        self.size / 18.0
    }

    fn spread(&self) -> Vec2 {
        Vec2::X * self.size * self.scale / 56.0
    }
}

impl From<Text> for FlatShape {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

/// Takes triangles of one colour. A corner of a glyph comes with its place in the atlas.
pub trait TriangleSink {
    fn fill(&mut self, color: Color32, corners: impl Iterator<Item = (Pos2, Option<Pos2>)>);
}

pub struct Pen {
    tessellator: Tessellator,
    mesh: Mesh,
}

impl Pen {
    pub fn new() -> Self {
        // Edges get the frame's multisampling.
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

    pub fn draw(&mut self, mark: &FlatShape, paper: &mut impl TriangleSink) {
        match *mark {
            FlatShape::Rect(rect, rounding, color) => {
                let shape = RectShape::filled(rect, rounding, color);
                self.tessellator.tessellate_rect(&shape, &mut self.mesh);
                self.empty_onto(paper, color);
            }
            FlatShape::Framed(plate, rim) => {
                self.draw(&FlatShape::Rect(plate.expand(RIM), 38, rim), paper);
                self.draw(&FlatShape::Rect(plate, 30, LACQUER), paper);
            }
            FlatShape::Disc(centre, radius, color) => {
                let shape = CircleShape::filled(centre, radius, color);
                self.tessellator.tessellate_circle(shape, &mut self.mesh);
                self.empty_onto(paper, color);
            }
            FlatShape::Triangle(corners, color) => {
                paper.fill(color, corners.into_iter().map(|at| (at, None)))
            }
            FlatShape::Text(ref text) => self.write(text, paper),
        }
    }

    fn write(&mut self, text: &Text, paper: &mut impl TriangleSink) {
        let dark = LACQUER.gamma_multiply(f32::from(text.color.a()) / 255.0);
        if text.stroke == Stroke::Tagged {
            self.draw(&FlatShape::Rect(text.inked().expand2(TAG_MARGIN), 24, dark), paper);
        }
        let mut strike = |offset: Vec2, color| {
            let offset = text.centre.to_vec2() + offset;
            paper.fill(
                color,
                text.words.corners.iter().map(|&(at, uv)| (at * text.scale + offset, Some(uv))),
            );
        };
        if text.stroke == Stroke::Light {
            return strike(Vec2::ZERO, text.color);
        }
        let edges = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)]
            .map(|corner| (corner * text.outline(), dark));
        let edges = edges.into_iter().filter(|_| text.stroke == Stroke::Outlined);
        for (offset, color) in edges.chain([(Vec2::ZERO, text.color)]) {
            strike(offset - text.spread(), color);
            strike(offset + text.spread(), color);
        }
    }

    fn empty_onto(&mut self, paper: &mut impl TriangleSink, color: Color32) {
        let Mesh { indices, vertices, .. } = &mut self.mesh;
        paper.fill(color, indices.drain(..).map(|index| (vertices[index as usize].pos, None)));
        vertices.clear();
    }
}
