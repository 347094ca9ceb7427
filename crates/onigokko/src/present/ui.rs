//! egui's shapes and text, laid out in the world.
//!
//! Its triangles go straight into the frame and not through a texture of their own, so text is
//! resampled once and edges get the frame's multisampling.

use egui::epaint::{ClippedShape, Primitive, WHITE_UV};
use egui::{Align, Color32, Context, FontId, Pos2, Rect, Rgba, Shape, text::LayoutJob};
use glam::{Vec2, Vec3, Vec4};
use onigokko_render::{DrawList, Fill, OverlayVertex, Renderer};
use onigokko_sim::Pose;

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
