//! Draws the UI that is part of the world: control panels, and the text on signs.

use std::f32::consts::PI;

use epaint::{Color32, Pos2, Rect, Vec2, vec2};
use glam::Vec3;
use onigokko_world::player::panel::{Key, KeyLabel, Panel, Wrist};
use onigokko_world::{Id, Pose, Scratch, World};

use super::flat_shape::FlatShape;
use super::moment::Moment;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::sign_text::text_of;
use super::typesetter::TextStyle;
use super::ui::{BODY, Sheet, Ui, faces};
use super::viewer::Viewer;
use crate::input::prompts::Prompts;
use crate::words::capitalised;

const HOVERED_KEY: Color32 = Color32::from_rgb(112, 98, 128);

/// The width of every panel in points, whatever its size in metres, so that all text is equally
/// sharp.
const PANEL_POINTS: f32 = 640.0;
/// A key that is narrower than this many points gets a smaller label.
const NARROW_KEY_POINTS: f32 = 150.0;
/// The width at which a sign's text wraps, in points.
const SIGN_WRAP_POINTS: f32 = 900.0;
/// The gap between a sign and its text that prevents z-fighting, in metres.
const SIGN_TEXT_GAP: f32 = 0.002;

/// A panel, with what is needed to draw it.
struct PlacedPanel {
    panel: Panel,
    keys: &'static [Key],
    world_from_face: Pose,
}

/// Draws the text of the entities in `signs`, and every control panel.
pub(super) fn draw(moment: Moment<'_>, viewer: &Viewer, signs: &[Id], ui: &mut Ui) {
    for &id in signs {
        if let Some(prefab) = moment.sim.prefab(id)
            && let Some(text) = text_of(moment.sim, id, viewer.prompts.messages)
        {
            let has_model = prefab.look.model.is_some();
            draw_sign(moment.pose(id), prefab.size, has_model, &text, moment.head, ui);
        }
    }
    for panel in all_panels(moment, viewer) {
        draw_panel(&panel, moment, &viewer.prompts, ui);
    }
}

/// Draws a control panel, which is a keypad in the world: its plate, its keys, and a cursor for
/// each hand that points at it. A held key shrinks, and a hovered key grows.
fn draw_panel(
    &PlacedPanel { panel, keys, world_from_face }: &PlacedPanel,
    moment: Moment<'_>,
    prompts: &Prompts,
    ui: &mut Ui,
) {
    let metres_per_point = panel.size.x / PANEL_POINTS;
    let plate =
        Rect::from_center_size(Pos2::ZERO, vec2(PANEL_POINTS, panel.size.y / metres_per_point));
    let mut shapes = Scratch::from_iter([FlatShape::Framed(plate, VERMILION)]);

    // From behind, only the plate is seen.
    if faces(world_from_face, moment.head) {
        // Keys and pointers are positioned as fractions of the panel's size. Shapes are laid out in
        // points.
        let to_points = |fraction: glam::Vec2| plate.lerp_inside(vec2(fraction.x, fraction.y));
        for (index, key) in keys.iter().enumerate() {
            let is_held = panel.pointers.iter().any(|pointer| pointer.held_key() == Some(index));
            let is_hovered = panel.pointers.iter().any(|pointer| pointer.key == Some(index));
            let (growth, fill, label_color) = if is_held {
                (-5.0, GOLD, LACQUER)
            } else if is_hovered {
                (4.0, HOVERED_KEY, Color32::WHITE)
            } else {
                (0.0, ASH, PAPER)
            };
            let rect =
                Rect::from_min_max(to_points(key.area.min), to_points(key.area.max)).expand(growth);
            shapes.push(FlatShape::Rect(rect, 20, fill));
            add_key_label(key, rect, label_color, moment.sim.world(), prompts, ui, &mut shapes);
        }

        for cursor in panel.pointers.iter().filter_map(|pointer| pointer.at).map(to_points) {
            shapes.push(FlatShape::Disc(cursor, 11.0, LACQUER));
            shapes.push(FlatShape::Disc(cursor, 7.0, Color32::WHITE));
        }
    }
    ui.add(Sheet { world_from_face, metres_per_point, on_top: false }, &shapes);
}

/// The world positions at which the player's two pointers hit a panel: first the main aiming ray,
/// and then the off hand's. A pointer that is on no panel gives `None`.
pub(super) fn pointed_at(moment: Moment<'_>, viewer: &Viewer) -> [Option<Vec3>; 2] {
    [0, 1].map(|pointer| {
        all_panels(moment, viewer).find_map(|PlacedPanel { panel, world_from_face, .. }| {
            let on_face = panel.point_on_face(panel.pointers[pointer].at?);
            Some(world_from_face.transform(on_face))
        })
    })
}

/// Every control panel with its pose: first the scene's, and then the one on the player's wrist, if
/// there is one.
fn all_panels(moment: Moment<'_>, viewer: &Viewer) -> impl Iterator<Item = PlacedPanel> {
    let world = moment.sim.world();
    let keys = moment.sim.scene().registry.keys();
    let [other_hand, main_hand] = &viewer.hands;
    let uses_both_hands = main_hand.is_some() && !viewer.is_one_handed;
    // The wrist panel follows the off hand only while the player uses both hands. Otherwise it is
    // placed from the head's pose.
    let wrist_hand =
        other_hand.filter(|_| uses_both_hands).map(|hand| moment.world_from_play * hand.aim);
    let wrist_panel = world.get(Id::PLAYER).map(|Wrist(panel)| PlacedPanel {
        panel,
        keys: keys.wrist,
        world_from_face: Wrist::world_from_face(wrist_hand, moment.head),
    });

    let scene_panels =
        moment.all_shown::<Panel>().into_iter().map(move |(id, panel)| PlacedPanel {
            panel,
            keys: keys.scene,
            world_from_face: panel.world_from_face(moment.pose(id)),
        });
    scene_panels.chain(wrist_panel)
}

/// Adds the label of a panel's `key` to `shapes`, centred in the key's `rect`. The label is an
/// arrow, or a translated message that is shrunk to fit.
fn add_key_label(
    key: &Key,
    rect: Rect,
    color: Color32,
    world: &World,
    prompts: &Prompts,
    ui: &Ui,
    shapes: &mut Vec<FlatShape>,
) {
    let message_id = match key.label {
        KeyLabel::Arrow(direction) => {
            let length = rect.size().min_elem() * 0.32;
            let to_tip = vec2(direction.x, -direction.y).normalized() * length;
            shapes.extend(arrow(rect.center(), to_tip, color));
            return;
        }
        KeyLabel::Message(id) => id,
        // This label depends on the state of the world.
        KeyLabel::Varying(choose_message_id) => choose_message_id(world),
    };
    let style = if rect.width() < NARROW_KEY_POINTS { TextStyle::sized(44.0) } else { BODY };
    let label =
        ui.text(rect.center(), capitalised(&prompts.messages.get(message_id)), style, color);
    shapes.push(label.fitted(rect.width() - 8.0).into());
}

/// An arrow as three triangles: one for the head and two for the shaft. `to_tip` goes from the
/// arrow's `centre` to its tip, in points.
fn arrow(centre: Pos2, to_tip: Vec2, color: Color32) -> [FlatShape; 3] {
    let to_points = |(along, across): (f32, f32)| centre + to_tip * along + to_tip.rot90() * across;
    // Each corner is a distance along the arrow and one across it, in units of `to_tip`.
    let head = [(1.0, 0.0), (0.05, 0.75), (0.05, -0.75)];
    let shaft_first_half = [(0.1, 0.27), (-0.95, 0.27), (-0.95, -0.27)];
    let shaft_second_half = [(0.1, 0.27), (-0.95, -0.27), (0.1, -0.27)];
    [head, shaft_first_half, shaft_second_half]
        .map(|corners| FlatShape::Triangle(corners.map(to_points), color))
}

/// Draws text on the front of an entity: on the board of a sign model, or across a plain shape.
fn draw_sign(
    pose: Pose,
    size: Vec3,
    has_model: bool,
    text: &dyn std::fmt::Display,
    head: Pose,
    ui: &mut Ui,
) {
    // The centre and the size of the text area, as fractions of the entity's size.
    let (centre, area) = if has_model {
        (Vec3::new(0.0, 0.7, -0.23), vec2(0.84, 0.28))
    } else {
        (Vec3::new(0.0, 0.5, -0.5), vec2(0.9, 0.8))
    };
    // An entity's front is its -Z side, and text is read from +Z, so the text is turned half a
    // circle.
    let world_from_face = pose * Pose::new(centre * size + Vec3::NEG_Z * SIGN_TEXT_GAP, PI, 0.0);
    if !faces(world_from_face, head) {
        return;
    }

    let text = ui.bold(Pos2::ZERO, text, BODY.wrapped_at(SIGN_WRAP_POINTS), LACQUER);
    let text_size = text.ink_bounds().size().max(Vec2::splat(BODY.size));
    // Scale the text to the largest size at which it fits the area both ways.
    let metres_per_point = (area * vec2(size.x, size.y) / text_size).min_elem();
    ui.add(Sheet { world_from_face, metres_per_point, on_top: false }, &[text.into()]);
}
