//! Flat drawings and text, laid out in the world.
//!
//! Their triangles go straight into the frame and not through a texture of their own, so text is
//! resampled once and edges get the frame's multisampling.

use std::cell::RefCell;
use std::fmt::Display;

use epaint::{Color32, Pos2, Rgba};
use glam::{Vec2, Vec3, Vec4};
use onigokko_render::{Assets, DrawList, Fill, OverlayVertex};
use onigokko_sim::Pose;
use onigokko_sim::math::yaw_of;

use super::letters::{Letters, Type};
use super::marks::{Mark, Paper, Pen, Stroke, Text};
use super::{Anchor, Moment, room_for_ink};
use crate::failure::Result;

/// The size of all that must be read.
pub const BODY: Type = Type::sized(56.0);
pub const CODE: Type = Type { is_monospace: true, ..Type::sized(40.0) };

/// The place of a flat drawing. Its points run right and down from its middle.
pub struct Sheet {
    /// With +X to the right, +Y up, and +Z toward the reader.
    pub world_from_face: Pose,
    pub metres_a_point: f32,
    /// It shows through the world.
    pub on_top: bool,
}

impl Sheet {
    /// It faces the head from `at`, and looks as large as a menu does however far off it is.
    pub(super) fn facing(moment: Moment<'_>, at: Vec3) -> Self {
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

    pub fn anchored(world_from_face: Pose) -> Self {
        Self { world_from_face, metres_a_point: Anchor::METRES_A_POINT, on_top: true }
    }

    /// The same, with all that is drawn on it moved by so many points.
    pub fn shifted(self, by: epaint::Vec2) -> Self {
        let pos = self.world_from_face.transform(Vec3::new(by.x, -by.y, 0.0) * self.metres_a_point);
        Self { world_from_face: Pose { pos, ..self.world_from_face }, ..self }
    }
}

pub struct Ui {
    letters: RefCell<Letters>,
    pen: Pen,
    /// What lies in the world, and what shows through it.
    triangles: [Vec<OverlayVertex>; 2],
}

impl Ui {
    pub fn new() -> Self {
        Self {
            letters: Letters::new().into(),
            pen: Pen::new(),
            triangles: [room_for_ink(), room_for_ink()],
        }
    }

    pub fn begin(&mut self) {
        self.letters.get_mut().begin_frame();
    }

    /// Text whose middle is at `centre`.
    pub fn text(&self, centre: Pos2, text: impl Display, set: Type, color: Color32) -> Text {
        let words = self.letters.borrow_mut().set(text, set);
        Text { words, centre, color, size: set.size, stroke: Stroke::Light }
    }

    pub fn bold(&self, centre: Pos2, text: impl Display, set: Type, color: Color32) -> Text {
        Text { stroke: Stroke::Bold, ..self.text(centre, text, set, color) }
    }

    pub fn outlined(&self, centre: Pos2, text: impl Display, size: f32, color: Color32) -> Mark {
        Text { stroke: Stroke::Outlined, ..self.text(centre, text, Type::sized(size), color) }
            .into()
    }

    pub fn tag(&self, centre: Pos2, text: impl Display, color: Color32) -> Mark {
        Text { stroke: Stroke::Tagged, ..self.text(centre, text, BODY, color) }.into()
    }

    pub fn add(&mut self, sheet: Sheet, marks: &[Mark]) {
        let Pose { pos: origin, rot } = sheet.world_from_face;
        let [right, down] = [Vec3::X, Vec3::NEG_Y].map(|way| rot * way * sheet.metres_a_point);
        let out = &mut self.triangles[usize::from(sheet.on_top)];
        let mut paper = Placed { origin, right, down, out };
        marks.iter().for_each(|mark| self.pen.draw(mark, &mut paper));
    }

    pub fn finish(&mut self, assets: &mut dyn Assets, list: &mut DrawList) -> Result<()> {
        list.overlay.append(&mut self.triangles[0]);
        list.on_top.append(&mut self.triangles[1]);
        self.letters.get_mut().upload_new_glyphs(assets)
    }
}

struct Placed<'a> {
    origin: Vec3,
    right: Vec3,
    down: Vec3,
    out: &'a mut Vec<OverlayVertex>,
}

impl Paper for Placed<'_> {
    fn fill(&mut self, color: Color32, corners: impl Iterator<Item = (Pos2, Option<Pos2>)>) {
        let color = Vec4::from(Rgba::from(color).to_array());
        self.out.extend(corners.map(|(at, texel)| {
            let fill = texel.map_or(Fill::Solid, |texel| Fill::Atlas(Vec2::new(texel.x, texel.y)));
            OverlayVertex::new(self.origin + self.right * at.x + self.down * at.y, color, fill)
        }));
    }
}
