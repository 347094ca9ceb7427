//! Draws flat shapes and text in the 3D world.
//!
//! The triangles go straight into the frame, without an intermediate texture, so that text is
//! resampled only once and edges get the frame's multisampling.

use std::cell::RefCell;
use std::fmt::Display;

use epaint::{Color32, Pos2, Rgba};
use glam::{Vec2, Vec3, Vec4};
use onigokko_render::{Assets, DrawList, Fill, Frustums, OverlayVertex};
use onigokko_world::Pose;
use onigokko_world::math::yaw_of;

use super::flat_shape::{FlatShape, ShapeTessellator, Text, TextWeight, TriangleSink};
use super::line_batch::frame_vertex_buffer;
use super::moment::Moment;
use super::typesetter::{TextStyle, Typesetter};
use crate::failure::Result;
use crate::ui::anchor::Anchor;

/// The style of body text, which is large enough to read comfortably.
pub const BODY: TextStyle = TextStyle::sized(56.0);
/// The monospace style of errors and debug text.
pub const CODE: TextStyle = TextStyle { is_monospace: true, ..TextStyle::sized(40.0) };

/// A plane in the world to draw flat shapes on. Its coordinates are in points, to the right and
/// down from its centre.
pub struct Sheet {
    /// The sheet's pose, with +X to the right, +Y up, and +Z toward the reader.
    pub world_from_face: Pose,
    /// The size of one point, in metres.
    pub metres_per_point: f32,
    /// Whether the sheet is drawn over the world instead of being hidden by it.
    pub on_top: bool,
}

impl Sheet {
    /// The distance from the viewer to menus and banners, in metres.
    pub const READING_DISTANCE: f32 = Anchor::DISTANCE;

    /// A sheet at the world position `at` that faces the viewer, like a billboard. It is scaled
    /// with its distance, so that its text always looks as large as a menu's.
    pub fn facing(moment: Moment<'_>, at: Vec3) -> Self {
        let head = moment.head;
        let (direction, distance) = (at - head.pos).normalize_and_length();
        // In a headset, the sheet turns toward the head and stays upright.
        let (world_from_face, distance) = if moment.immersed {
            let yaw = yaw_of(Vec2::new(direction.x, direction.z));
            let pitch = direction.y.clamp(-1.0, 1.0).asin();
            (Pose::new(at, yaw, pitch), distance)
        } else {
            // On a flat screen, a sheet looks skewed unless it is parallel to the image plane.
            let depth = distance * direction.dot(head.forward()).max(0.0);
            (Pose { pos: at, ..head }, depth)
        };
        Self {
            metres_per_point: Anchor::METRES_PER_POINT * moment.text_size * distance
                / Anchor::DISTANCE,
            ..Self::anchored(world_from_face)
        }
    }

    /// A sheet at the scale of a menu, drawn over the world.
    pub fn anchored(world_from_face: Pose) -> Self {
        Self { world_from_face, metres_per_point: Anchor::METRES_PER_POINT, on_top: true }
    }

    /// Returns this sheet with everything on it `factor` times as large.
    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { metres_per_point: self.metres_per_point * factor, ..self }
    }

    /// The point of the sheet that lies in front of `point`, as seen from `eye`. Returns `None` if
    /// `eye` would have to look away from the sheet to see `point`.
    pub(super) fn covering(&self, point: Vec3, eye: Vec3) -> Option<Pos2> {
        let face_from_world = self.world_from_face.inverse();
        let eye = face_from_world.transform(eye);
        let direction = face_from_world.transform(point) - eye;
        let on_face = (eye - direction * eye.z / direction.z) / self.metres_per_point;
        (direction.z * eye.z < 0.0).then_some(Pos2::new(on_face.x, -on_face.y))
    }

    /// Whether the front of the sheet is turned toward `head`.
    pub fn faces(&self, head: Pose) -> bool {
        faces(self.world_from_face, head)
    }

    /// Returns this sheet moved within its plane by `by` points.
    pub fn shifted(self, by: epaint::Vec2) -> Self {
        let pos =
            self.world_from_face.transform(Vec3::new(by.x, -by.y, 0.0) * self.metres_per_point);
        Self { world_from_face: Pose { pos, ..self.world_from_face }, ..self }
    }
}

/// Whether `head` is in front of the plane at `world_from_face`.
pub(super) fn faces(world_from_face: Pose, head: Pose) -> bool {
    world_from_face.inverse().transform(head.pos).z > 0.0
}

/// Lays out text, and draws flat shapes on sheets in the world.
pub struct Ui {
    typesetter: RefCell<Typesetter>,
    tessellator: ShapeTessellator,
    /// The view to cull sheets against. `None` until the first frame begins.
    sight: Option<Frustums>,
    /// The triangles that the world can hide.
    in_world: Vec<OverlayVertex>,
    /// The triangles that are drawn over the world.
    on_top: Vec<OverlayVertex>,
}

impl Ui {
    pub(super) fn new() -> Self {
        Self {
            typesetter: Typesetter::new().into(),
            tessellator: ShapeTessellator::new(),
            sight: None,
            in_world: frame_vertex_buffer(),
            on_top: frame_vertex_buffer(),
        }
    }

    /// Starts a frame. Sheets outside `sight` will be culled. With `may_defer_text`, new text may
    /// appear a few frames late, because rasterising glyphs is slow.
    pub(super) fn begin(&mut self, sight: Frustums, may_defer_text: bool) {
        self.sight = Some(sight);
        self.typesetter.get_mut().begin_frame(may_defer_text);
    }

    /// Makes every text that has not been laid out before wait for a later frame.
    pub(super) fn defer_all_new_text(&mut self) {
        self.typesetter.get_mut().defer_all_new_text();
    }

    /// Whether any text of this frame so far is waiting for a later frame, and so is empty.
    pub(super) fn has_deferred_text(&self) -> bool {
        self.typesetter.borrow().has_deferred
    }

    /// Lays out text that is centred on `centre`.
    pub fn text(&self, centre: Pos2, text: impl Display, style: TextStyle, color: Color32) -> Text {
        let mesh = self.typesetter.borrow_mut().layout(text, style);
        Text { mesh, centre, color, size: style.size, scale: 1.0, weight: TextWeight::Light }
    }

    /// Like [`Self::text`], but bold, so that it is legible from farther away.
    pub fn bold(&self, centre: Pos2, text: impl Display, style: TextStyle, color: Color32) -> Text {
        Text { weight: TextWeight::Bold, ..self.text(centre, text, style, color) }
    }

    /// Bold text with a dark outline, which is legible without a plate behind it.
    pub fn outlined(
        &self,
        centre: Pos2,
        text: impl Display,
        size: f32,
        color: Color32,
    ) -> FlatShape {
        Text {
            weight: TextWeight::Outlined,
            ..self.text(centre, text, TextStyle::sized(size), color)
        }
        .into()
    }

    /// A line of text on its own small plate.
    pub fn tag(&self, centre: Pos2, text: impl Display, color: Color32) -> FlatShape {
        Text { weight: TextWeight::Tagged, ..self.text(centre, text, BODY, color) }.into()
    }

    /// Draws `shapes` on `sheet`, later ones over earlier ones. A sheet that is out of view is
    /// culled.
    pub fn add(&mut self, sheet: Sheet, shapes: &[FlatShape]) {
        let Pose { pos: origin, rot } = sheet.world_from_face;
        let radius_points = shapes.iter().map(FlatShape::bounding_radius).fold(0.0, f32::max);
        let radius_metres = radius_points * sheet.metres_per_point.abs();
        if self.sight.is_some_and(|sight| !sight.may_be_visible(origin, radius_metres)) {
            return;
        }

        let mut sink = SheetSink {
            origin,
            right: rot * Vec3::X * sheet.metres_per_point,
            down: rot * Vec3::NEG_Y * sheet.metres_per_point,
            out: if sheet.on_top { &mut self.on_top } else { &mut self.in_world },
        };
        for shape in shapes {
            self.tessellator.draw(shape, &mut sink);
        }
    }

    /// Moves the frame's triangles into `list`, and uploads any new glyphs.
    pub(super) fn finish(&mut self, assets: &mut dyn Assets, list: &mut DrawList) -> Result<()> {
        list.overlay.append(&mut self.in_world);
        list.on_top.append(&mut self.on_top);
        self.typesetter.get_mut().upload_new_glyphs(assets)
    }
}

/// Transforms triangles from a sheet's points into world space. `right` and `down` are one point
/// long.
struct SheetSink<'a> {
    origin: Vec3,
    right: Vec3,
    down: Vec3,
    out: &'a mut Vec<OverlayVertex>,
}

impl TriangleSink for SheetSink<'_> {
    /// Converts triangle corners from the sheet's 2D points to world space, and appends them as
    /// vertices. A corner with a texel samples the glyph atlas, and any other is plain `color`.
    fn fill(&mut self, color: Color32, corners: impl Iterator<Item = (Pos2, Option<Pos2>)>) {
        let color = Vec4::from(Rgba::from(color).to_array());
        self.out.extend(corners.map(|(at, texel)| {
            let fill = texel.map_or(Fill::Solid, |texel| Fill::Atlas(Vec2::new(texel.x, texel.y)));
            OverlayVertex::new(self.origin + self.right * at.x + self.down * at.y, color, fill)
        }));
    }
}

#[cfg(test)]
mod tests {
    use epaint::{Rect, pos2};
    use glam::Quat;
    use onigokko_render::{Fov, View};

    use super::*;

    fn corners(ui: &mut Ui, sheet_at: Vec3, shape: &FlatShape) -> Vec<Vec3> {
        let world_from_face = Pose { pos: sheet_at, ..Pose::IDENTITY };
        // The sheet is so large that the culling margin for shadows is negligible.
        let sheet = Sheet { world_from_face, metres_per_point: 100.0, on_top: false };
        ui.add(sheet, std::slice::from_ref(shape));
        let position = |vertex: OverlayVertex| Vec3::from_slice(bytemuck::cast_slice(&[vertex]));
        ui.in_world.drain(..).map(position).collect()
    }

    #[test]
    fn a_sheet_is_left_out_only_if_none_of_it_is_in_view() {
        let mut ui = Ui::new();
        let white = Color32::WHITE;
        let at = pos2(300.0, -80.0);
        let plate = Rect::from_x_y_ranges(-90.0..=5.0, 0.0..=70.0);
        let shapes = [
            FlatShape::Rect(plate, 0, white),
            FlatShape::Framed(Rect::from_x_y_ranges(-900.0..=5.0, 0.0..=70.0), white),
            FlatShape::Disc(at, 40.0, white),
            FlatShape::Triangle([at, plate.min, plate.max], white),
            ui.outlined(at, "Words", 120.0, white),
            ui.tag(at, "Words", white),
        ];
        let looking_at = |point: Vec3| {
            let fov = Fov::symmetric(1e-3, [1, 1]);
            Frustums::new(&[View { position: point + Vec3::Z, rotation: Quat::IDENTITY, fov }])
        };
        for shape in &shapes {
            ui.sight = None;
            let whole = corners(&mut ui, Vec3::ZERO, shape);
            assert!(!whole.is_empty());
            for &corner in &whole {
                ui.begin(looking_at(corner), false);
                assert_eq!(corners(&mut ui, Vec3::ZERO, shape), whole);
            }
            assert_eq!(corners(&mut ui, Vec3::X * 1e6, shape), []);
        }
    }
}
