//! What is written in the world: panels of keys, and the text on signs.

use std::f32::consts::PI;

use epaint::{Color32, Pos2, Rect, Vec2, vec2};
use glam::Vec3;
use onigokko_world::player::panel::{Key, KeyAction, Panel, Wrist};
use onigokko_world::{Id, Pose, Scratch};

use super::marks::FlatShape;
use super::moment::Moment;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::typesetter::TextStyle;
use super::ui::{BODY, Sheet, Ui, faces};
use super::viewer::Viewer;
use crate::input::prompts::Prompts;
use crate::words::capitalised;

const HOVERED_KEY: Color32 = Color32::from_rgb(112, 98, 128);

/// Every panel is this many points wide, whatever its size, so that its text is always as sharp.
const PANEL_POINTS: f32 = 640.0;

pub(super) fn draw(moment: Moment<'_>, viewer: &Viewer, lettered: &[Id], ui: &mut Ui) {
    for (id, prefab) in lettered.iter().filter_map(|&id| Some((id, moment.sim.prefab(id)?))) {
        if let Some(text) = &prefab.look.text {
            let text = viewer.prompts.messages.of_a_scene(text);
            sign(moment.pose(id), prefab.size, prefab.look.model.is_some(), &text, moment.head, ui);
        }
    }
    for (panel, world_from_face) in panels(moment, viewer) {
        let metres_a_point = panel.size.x / PANEL_POINTS;
        let plate =
            Rect::from_center_size(Pos2::ZERO, vec2(PANEL_POINTS, panel.size.y / metres_a_point));
        let mut marks = Scratch::from_iter([FlatShape::Framed(plate, VERMILION)]);
        if faces(world_from_face, moment.head) {
            let place = |at: glam::Vec2| plate.lerp_inside(vec2(at.x, at.y));
            for (index, key) in panel.layout.keys().iter().enumerate() {
                let held = panel.pointers.iter().any(|pointer| pointer.held_key() == Some(index));
                let hovered = panel.pointers.iter().any(|pointer| pointer.key == Some(index));
                let (swell, fill, ink) = match (held, hovered) {
                    (true, _) => (-5.0, GOLD, LACQUER),
                    (false, true) => (4.0, HOVERED_KEY, Color32::WHITE),
                    (false, false) => (0.0, ASH, PAPER),
                };
                let rect = Rect::from_min_max(place(key.min), place(key.max)).expand(swell);
                marks.push(FlatShape::Rect(rect, 20, fill));
                legend(key, rect, ink, (moment.sim.is_put_away(), &viewer.prompts), ui, &mut marks);
            }
            for at in panel.pointers.iter().filter_map(|pointer| pointer.at).map(place) {
                marks.extend([
                    FlatShape::Disc(at, 11.0, LACQUER),
                    FlatShape::Disc(at, 7.0, Color32::WHITE),
                ]);
            }
        }
        ui.add(Sheet { world_from_face, metres_a_point, on_top: false }, &marks);
    }
}

/// The point on a panel that the aiming ray is on, and that the left hand is on.
pub(super) fn pointed_at(moment: Moment<'_>, viewer: &Viewer) -> [Option<Vec3>; 2] {
    let on = |hand: usize| {
        panels(moment, viewer).find_map(|(panel, face)| {
            Some(face.transform(panel.point_on_face(panel.pointers[hand].at?)))
        })
    };
    [on(0), on(1)]
}

fn panels(moment: Moment<'_>, viewer: &Viewer) -> impl Iterator<Item = (Panel, Pose)> {
    let world = moment.sim.world();
    let left = viewer.hands[1]
        .and(viewer.hands[0])
        .filter(|_| !viewer.is_one_handed)
        .map(|hand| moment.world_from_play * hand.aim);
    let wrist = world
        .get(Id::PLAYER)
        .map(|Wrist(panel)| (panel, Wrist::world_from_face(left, moment.head)));
    world
        .all::<Panel>()
        .into_iter()
        .map(move |(id, panel)| (panel, panel.world_from_face(moment.pose(id))))
        .chain(wrist)
}

fn legend(
    key: &Key,
    rect: Rect,
    ink: Color32,
    (put_away, prompts): (bool, &Prompts),
    ui: &Ui,
    marks: &mut Vec<FlatShape>,
) {
    let words = match key.action {
        KeyAction::Drive(drive) => {
            let to_tip = vec2(drive.x, -drive.y).normalized() * rect.size().min_elem() * 0.32;
            return marks.extend(arrow(rect.center(), to_tip, ink));
        }
        KeyAction::Turn(turn) if turn < 0.0 => "turn-left",
        KeyAction::Turn(_) => "turn-right",
        KeyAction::Jump => "jump",
        KeyAction::Attack => prompts.attack_name,
        KeyAction::Recall => "recall",
        KeyAction::Menu => "menu",
        KeyAction::Switch if put_away => "bring-back",
        KeyAction::Switch => "put-away",
    };
    let set = if rect.width() < 150.0 { TextStyle::sized(44.0) } else { BODY };
    let words = ui.text(rect.center(), capitalised(&prompts.messages.get(words)), set, ink);
    marks.push(words.fitted(rect.width() - 8.0).into());
}

fn arrow(centre: Pos2, to_tip: Vec2, ink: Color32) -> [FlatShape; 3] {
    let at = |(along, across): (f32, f32)| centre + to_tip * along + to_tip.rot90() * across;
    [
        [(1.0, 0.0), (0.05, 0.75), (0.05, -0.75)],
        [(0.1, 0.27), (-0.95, 0.27), (-0.95, -0.27)],
        [(0.1, 0.27), (-0.95, -0.27), (0.1, -0.27)],
    ]
    .map(|corners| FlatShape::Triangle(corners.map(at), ink))
}

/// Letters the front of an entity: a sign's board, or the whole face of a plain shape.
fn sign(pose: Pose, size: Vec3, has_model: bool, text: &str, head: Pose, ui: &mut Ui) {
    let (middle, room) = if has_model {
        (Vec3::new(0.0, 0.7, -0.23), vec2(0.84, 0.28))
    } else {
        (Vec3::new(0.0, 0.5, -0.5), vec2(0.9, 0.8))
    };
    let world_from_face = pose * Pose::new(middle * size + Vec3::NEG_Z * 0.002, PI, 0.0);
    if faces(world_from_face, head) {
        let words = ui.bold(Pos2::ZERO, text, BODY.wrapped_at(900.0), LACQUER);
        let written = words.inked().size().max(Vec2::splat(BODY.size));
        let metres_a_point = (room * vec2(size.x, size.y) / written).min_elem();
        ui.add(Sheet { world_from_face, metres_a_point, on_top: false }, &[words.into()]);
    }
}
