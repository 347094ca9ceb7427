//! Draws what egui has laid out, flat on a window's screen.
//!
//! egui only places things. Its shapes become the engine's own triangles and text, so that one glyph
//! atlas serves everything.

use epaint::{ClippedShape, Color32, FontFamily, Pos2, Primitive, Rect, Shape, TextShape, Vec2};
use glam::Vec3;
use onigokko_render::View;
use onigokko_world::{Pose, Scratch};

use super::flat_shape::FlatShape;
use super::typesetter::TextStyle;
use super::ui::{Sheet, Ui};

/// Text is laid out this many times as large as it is shown, so that it is sharp on a dense screen.
const OVERSAMPLING: f32 = 2.0;

/// One frame of egui's output. Positions are in egui's points, from the top left of the screen.
pub struct ScreenShapes {
    size: Vec2,
    items: Vec<Item>,
}

enum Item {
    Triangle([Pos2; 3], Color32),
    Line { text: String, bounds: Rect, style: TextStyle, color: Color32 },
}

impl ScreenShapes {
    /// `size` is the screen's, in points.
    pub fn new(context: &egui::Context, shapes: Vec<ClippedShape>, size: Vec2) -> Self {
        let mut converted = Self { size, items: Vec::new() };
        for ClippedShape { clip_rect, shape, .. } in shapes {
            converted.add(context, shape, clip_rect);
        }
        converted
    }

    fn add(&mut self, context: &egui::Context, shape: Shape, clip_rect: Rect) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.add(context, shape, clip_rect);
                }
            }
            Shape::Text(text) => self.add_text(&text, clip_rect),
            shape => {
                for piece in context.tessellate(vec![ClippedShape::new(clip_rect, shape)], 1.0) {
                    let Primitive::Mesh(mesh) = piece.primitive else { continue };
                    for triangle in mesh.triangles() {
                        let corners = triangle.map(|index| mesh.vertices[index as usize]);
                        let clipped = corners.map(|corner| clip_rect.clamp(corner.pos));
                        self.items.push(Item::Triangle(clipped, corners[0].color));
                    }
                }
            }
        }
    }

    /// Adds each line of `shape` that lies wholly between the top and the bottom of `clip_rect`.
    fn add_text(&mut self, shape: &TextShape, clip_rect: Rect) {
        let Some(format) = shape.galley.job.sections.first().map(|section| &section.format) else {
            return;
        };
        let style = TextStyle {
            is_monospace: format.font_id.family == FontFamily::Monospace,
            ..TextStyle::sized(format.font_id.size * OVERSAMPLING)
        };
        let own_color = Some(format.color).filter(|&color| color != Color32::PLACEHOLDER);
        let color = shape.override_text_color.or(own_color).unwrap_or(shape.fallback_color);
        for row in &shape.galley.rows {
            let bounds = row.rect().translate(shape.pos.to_vec2());
            if clip_rect.top() <= bounds.top() && bounds.bottom() <= clip_rect.bottom() {
                self.items.push(Item::Line { text: row.text(), bounds, style, color });
            }
        }
    }

    /// Draws the shapes so that they fill `view`.
    pub(super) fn draw(&self, view: &View, ui: &mut Ui) {
        let centred = |point: Pos2| (point - self.size / 2.0) * OVERSAMPLING;
        let shape_of = |item: &Item| match *item {
            Item::Triangle(corners, color) => FlatShape::Triangle(corners.map(centred), color),
            Item::Line { ref text, bounds, style, color } => {
                ui.bold(centred(bounds.center()), text, style, color).into()
            }
        };
        let shapes: Scratch<_> = self.items.iter().map(shape_of).collect();

        // The sheet is one metre in front of the eye.
        let eye = Pose { pos: view.position, rot: view.rotation };
        let world_from_face = Pose { pos: eye.transform(Vec3::NEG_Z), ..eye };
        let metres_per_point = 2.0 * view.fov.up.tan() / (self.size.y * OVERSAMPLING);
        ui.add(Sheet { world_from_face, metres_per_point, on_top: true }, &shapes);
    }
}
