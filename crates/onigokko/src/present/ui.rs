//! egui's shapes and text, laid out in the world.
//!
//! Its triangles go straight into the frame and not through a texture of their own, so text is
//! resampled once and edges get the frame's multisampling.

use egui::epaint::{ClippedShape, Primitive, WHITE_UV};
use egui::{Align, Color32, Context, FontId, Pos2, Rect, Rgba, Shape, text::LayoutJob};
use glam::{Vec2, Vec3, Vec4};
use onigokko_render::{DrawList, Fill, OverlayVertex, Renderer};
use onigokko_sim::Pose;
use onigokko_sim::math::yaw_of;

use super::palette::LACQUER;
use super::{Anchor, Moment};
use crate::failure::Result;

/// A flat drawing in the world. Its points run right and down from its middle.
pub struct Sheet {
    /// With +X to the right, +Y up, and +Z toward the reader.
    pub world_from_face: Pose,
    pub metres_a_point: f32,
    /// It shows through the world.
    pub on_top: bool,
    pub shapes: Vec<Shape>,
}

impl Sheet {
    /// It faces the head from `at`, and looks as large as a menu does however far off it is.
    pub(super) fn facing(moment: Moment<'_>, at: Vec3, shapes: Vec<Shape>) -> Self {
        let (head, (way, distance)) = (moment.head, (at - moment.head.pos).normalize_and_length());
        // A flat picture would skew anything that did not lie flat in it.
        let (world_from_face, distance) = match moment.immersed {
            true => (
                Pose::new(at, yaw_of(Vec2::new(way.x, way.z)), way.y.clamp(-1.0, 1.0).asin()),
                distance,
            ),
            false => (Pose { pos: at, ..head }, distance * way.dot(head.forward()).max(0.0)),
        };
        Self {
            metres_a_point: Anchor::METRES_A_POINT * distance / Anchor::DISTANCE,
            ..Self::anchored(world_from_face, shapes)
        }
    }

    pub fn anchored(world_from_face: Pose, shapes: Vec<Shape>) -> Self {
        Self { world_from_face, metres_a_point: Anchor::METRES_A_POINT, on_top: true, shapes }
    }
}

pub fn framed(plate: Rect, rim: Color32) -> Shape {
    Shape::Vec(vec![
        Shape::rect_filled(plate.expand(8.0), 38, rim),
        Shape::rect_filled(plate, 30, LACQUER),
    ])
}

pub struct Ui {
    context: Context,
    sheets: Vec<Sheet>,
    atlas_size: [usize; 2],
    atlas: Vec<u8>,
}

impl Ui {
    pub fn new() -> Self {
        let context = Context::default();
        context.tessellation_options_mut(|options| {
            options.feathering = false;
            options.prerasterized_discs = false;
        });
        Self { context, sheets: Vec::new(), atlas_size: [0; 2], atlas: Vec::new() }
    }

    pub fn begin(&mut self) {
        self.context.begin_pass(egui::RawInput::default());
    }

    /// Text whose middle is at `centre`, wrapped at `width`. A point is one texel of the atlas.
    pub fn text(
        &self,
        centre: Pos2,
        text: &str,
        font: FontId,
        color: Color32,
        width: f32,
        align: Align,
    ) -> Shape {
        let job =
            LayoutJob { halign: align, ..LayoutJob::simple(text.to_owned(), font, color, width) };
        let galley = self.context.fonts_mut(|fonts| fonts.layout_job(job));
        Shape::galley(centre - galley.rect.center().to_vec2(), galley, color)
    }

    /// Struck twice, a little apart, the light typeface is bold enough to read at a distance.
    pub fn bold(&self, centre: Pos2, text: &str, size: f32, color: Color32, width: f32) -> Shape {
        let strike = |side: f32| {
            self.text(
                centre + egui::Vec2::X * side * size / 56.0,
                text,
                FontId::proportional(size),
                color,
                width,
                Align::Center,
            )
        };
        Shape::Vec([-1.0, 1.0].map(strike).into())
    }

    /// One line with a dark edge, for where there is no plate behind it.
    pub fn outlined(&self, centre: Pos2, text: &str, size: f32, color: Color32) -> Shape {
        let (edge, width) = (LACQUER.gamma_multiply(f32::from(color.a()) / 255.0), size / 18.0);
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(x, y)| (egui::vec2(x, y) * width, edge));
        let layers = corners.into_iter().chain([(egui::Vec2::ZERO, color)]);
        Shape::Vec(
            layers
                .map(|(offset, color)| self.bold(centre + offset, text, size, color, f32::INFINITY))
                .collect(),
        )
    }

    /// One line on a small plate of its own.
    pub fn tag(&self, centre: Pos2, text: &str, color: Color32) -> Shape {
        let words = self.bold(centre, text, 56.0, color, f32::INFINITY);
        let plate = words.visual_bounding_rect().expand2(egui::vec2(20.0, 12.0));
        Shape::Vec(vec![
            Shape::rect_filled(plate, 24, LACQUER.gamma_multiply(f32::from(color.a()) / 255.0)),
            words,
        ])
    }

    pub fn add(&mut self, sheet: Sheet) {
        self.sheets.push(sheet);
    }

    pub fn finish(&mut self, renderer: &mut Renderer, list: &mut DrawList) -> Result<()> {
        let mut changes = self.context.end_pass().textures_delta;
        if self.update_atlas(&mut changes) {
            renderer.set_atlas(self.atlas_size.map(|side| side as u32), &self.atlas)?;
        }
        for Sheet { world_from_face, metres_a_point, on_top, shapes } in self.sheets.drain(..) {
            let shapes = shapes
                .into_iter()
                .map(|shape| ClippedShape::new(Rect::EVERYTHING, shape))
                .collect();
            let out = if on_top { &mut list.on_top } else { &mut list.overlay };
            for clipped in self.context.tessellate(shapes, 1.0) {
                let Primitive::Mesh(mesh) = clipped.primitive else { continue };
                out.extend(mesh.indices.iter().map(|&index| mesh.vertices[index as usize]).map(
                    |vertex| {
                        let position = world_from_face.transform(
                            Vec3::new(vertex.pos.x, -vertex.pos.y, 0.0) * metres_a_point,
                        );
                        let fill = if vertex.uv == WHITE_UV {
                            Fill::Solid
                        } else {
                            Fill::Atlas(Vec2::new(vertex.uv.x, vertex.uv.y))
                        };
                        OverlayVertex::new(
                            position,
                            Vec4::from(Rgba::from(vertex.color).to_array()),
                            fill,
                        )
                    },
                ));
            }
        }
        Ok(())
    }

    /// Applies egui's changes to our copy of its font atlas, and says whether there were any.
    fn update_atlas(&mut self, changes: &mut egui::TexturesDelta) -> bool {
        changes.free.clear();
        let changed = !changes.set.is_empty();
        for delta in changes.set.drain().flat_map(|(_, deltas)| deltas) {
            let egui::ImageData::Color(image) = &delta.image;
            let bytes: Vec<_> = image.pixels().iter().flat_map(Color32::to_array).collect();
            let Some([x, y]) = delta.pos else {
                (self.atlas_size, self.atlas) = (image.resolution(), bytes);
                continue;
            };
            for (row, pixels) in bytes.chunks(4 * image.width().max(1)).enumerate() {
                self.atlas[4 * ((y + row) * self.atlas_size[0] + x)..][..pixels.len()]
                    .copy_from_slice(pixels);
            }
        }
        changed
    }
}
