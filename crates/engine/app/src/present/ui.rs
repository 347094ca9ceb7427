//! Flat drawings and text, laid out in the world.
//!
//! Their triangles go straight into the frame and not through a texture of their own, so text is
//! resampled once and edges get the frame's multisampling.

use std::cell::RefCell;
use std::fmt::Display;

use epaint::{Color32, Pos2, Rgba};
use glam::{Vec2, Vec3, Vec4};
use onigokko_render::{Assets, DrawList, Fill, OverlayVertex, Sight};
use onigokko_world::Pose;
use onigokko_world::math::yaw_of;

use super::line_batch::room_for_a_frame;
use super::marks::{FlatShape, Pen, Stroke, Text, TriangleSink};
use super::moment::Moment;
use super::typesetter::{TextStyle, Typesetter};
use crate::failure::Result;
use crate::ui::anchor::Anchor;

/// The size of all that must be read.
pub const BODY: TextStyle = TextStyle::sized(56.0);
pub const CODE: TextStyle = TextStyle { is_monospace: true, ..TextStyle::sized(40.0) };

/// The place of a flat drawing. Its points run right and down from its middle.
pub struct Sheet {
    /// With +X to the right, +Y up, and +Z toward the reader.
    pub world_from_face: Pose,
    /// Its scale.
    pub metres_a_point: f32,
    /// It shows through the world.
    pub on_top: bool,
}

impl Sheet {
    /// How far off menus and banners stand, in metres.
    pub const READING_DISTANCE: f32 = Anchor::DISTANCE;

    /// It faces the head from `at`, and looks as large as a menu does however far off it is.
    pub fn facing(moment: Moment<'_>, at: Vec3) -> Self {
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
            ..Self::anchored(world_from_face)
        }
    }

    /// At the scale of a menu, and showing through the world.
    pub fn anchored(world_from_face: Pose) -> Self {
        Self { world_from_face, metres_a_point: Anchor::METRES_A_POINT, on_top: true }
    }

    /// Whether its front is toward `head`.
    pub fn faces(&self, head: Pose) -> bool {
        faces(self.world_from_face, head)
    }

    /// The same, with all that is drawn on it moved by so many points.
    pub fn shifted(self, by: epaint::Vec2) -> Self {
        let pos = self.world_from_face.transform(Vec3::new(by.x, -by.y, 0.0) * self.metres_a_point);
        Self { world_from_face: Pose { pos, ..self.world_from_face }, ..self }
    }
}

pub(super) fn faces(world_from_face: Pose, head: Pose) -> bool {
    world_from_face.inverse().transform(head.pos).z > 0.0
}

/// Sets text, and puts flat drawings in the world.
pub struct Ui {
    typesetter: RefCell<Typesetter>,
    pen: Pen,
    /// `None` until the first frame begins.
    sight: Option<Sight>,
    /// What lies in the world, and what shows through it.
    triangles: [Vec<OverlayVertex>; 2],
}

impl Ui {
    pub(super) fn new() -> Self {
        Self {
            typesetter: Typesetter::new().into(),
            pen: Pen::new(),
            sight: None,
            triangles: [room_for_a_frame(), room_for_a_frame()],
        }
    }

    pub(super) fn begin(&mut self, sight: Sight, may_wait: bool) {
        self.sight = Some(sight);
        self.typesetter.get_mut().begin_frame(may_wait);
    }

    /// Text whose middle is at `centre`.
    pub fn text(&self, centre: Pos2, text: impl Display, set: TextStyle, color: Color32) -> Text {
        let words = self.typesetter.borrow_mut().set(text, set);
        Text { words, centre, color, size: set.size, scale: 1.0, stroke: Stroke::Light }
    }

    /// As [`Self::text`], and legible from farther off.
    pub fn bold(&self, centre: Pos2, text: impl Display, set: TextStyle, color: Color32) -> Text {
        Text { stroke: Stroke::Bold, ..self.text(centre, text, set, color) }
    }

    /// Large text with a dark edge, which needs nothing behind it.
    pub fn outlined(
        &self,
        centre: Pos2,
        text: impl Display,
        size: f32,
        color: Color32,
    ) -> FlatShape {
        Text { stroke: Stroke::Outlined, ..self.text(centre, text, TextStyle::sized(size), color) }
            .into()
    }

    /// A line of text on a small plate of its own.
    pub fn tag(&self, centre: Pos2, text: impl Display, color: Color32) -> FlatShape {
        Text { stroke: Stroke::Tagged, ..self.text(centre, text, BODY, color) }.into()
    }

    /// Draws `marks` on `sheet`, the last on top.
    pub fn add(&mut self, sheet: Sheet, marks: &[FlatShape]) {
        let Pose { pos: origin, rot } = sheet.world_from_face;
        let reach = marks.iter().map(FlatShape::reach).fold(0.0, f32::max);
        if self.sight.is_some_and(|it| !it.may_show(origin, reach * sheet.metres_a_point.abs())) {
            return;
        }
        let [right, down] = [Vec3::X, Vec3::NEG_Y].map(|way| rot * way * sheet.metres_a_point);
        let out = &mut self.triangles[usize::from(sheet.on_top)];
        let mut paper = Placed { origin, right, down, out };
        marks.iter().for_each(|mark| self.pen.draw(mark, &mut paper));
    }

    pub(super) fn finish(&mut self, assets: &mut dyn Assets, list: &mut DrawList) -> Result<()> {
        list.overlay.append(&mut self.triangles[0]);
        list.on_top.append(&mut self.triangles[1]);
        self.typesetter.get_mut().upload_new_glyphs(assets)
    }
}

struct Placed<'a> {
    origin: Vec3,
    right: Vec3,
    down: Vec3,
    out: &'a mut Vec<OverlayVertex>,
}

impl TriangleSink for Placed<'_> {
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

    fn corners(ui: &mut Ui, sheet_at: Vec3, mark: &FlatShape) -> Vec<Vec3> {
        let world_from_face = Pose { pos: sheet_at, ..Pose::IDENTITY };
        // So large that the room which is left for shadows counts for nothing.
        let sheet = Sheet { world_from_face, metres_a_point: 100.0, on_top: false };
        ui.add(sheet, std::slice::from_ref(mark));
        let place = |it: OverlayVertex| Vec3::from_slice(bytemuck::cast_slice(&[it]));
        ui.triangles[0].drain(..).map(place).collect()
    }

    #[test]
    fn a_sheet_is_left_out_only_if_none_of_it_is_in_view() {
        let (mut ui, white) = (Ui::new(), Color32::WHITE);
        let (at, plate) = (pos2(300.0, -80.0), Rect::from_x_y_ranges(-90.0..=5.0, 0.0..=70.0));
        let marks = [
            FlatShape::Rect(plate, 0, white),
            FlatShape::Framed(Rect::from_x_y_ranges(-900.0..=5.0, 0.0..=70.0), white),
            FlatShape::Disc(at, 40.0, white),
            FlatShape::Triangle([at, plate.min, plate.max], white),
            ui.outlined(at, "Words", 120.0, white),
            ui.tag(at, "Words", white),
        ];
        let looking_at = |point: Vec3| {
            let fov = Fov::symmetric(1e-3, [1, 1]);
            Sight::new(&[View { position: point + Vec3::Z, rotation: Quat::IDENTITY, fov }])
        };
        for mark in &marks {
            ui.sight = None;
            let whole = corners(&mut ui, Vec3::ZERO, mark);
            assert!(!whole.is_empty());
            for &corner in &whole {
                ui.begin(looking_at(corner), false);
                assert_eq!(corners(&mut ui, Vec3::ZERO, mark), whole);
            }
            assert_eq!(corners(&mut ui, Vec3::X * 1e6, mark), []);
        }
    }
}
