//! Draws the aiming aids: the hands' rays, the teleport arc and the desktop reticle.

use glam::{Vec3, Vec4};
use onigokko_render::DrawList;
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::player::teleport::Teleport;
use onigokko_world::{Id, Pose};

use super::line_batch::LineBatch;
use super::moment::Moment;
use super::panels;
use super::viewer::Viewer;
use crate::ui::Menu;

const RAY_COLOR: Vec4 = Vec4::new(0.75, 0.7, 0.55, 0.75);
const RAY_WIDTH_RADIANS: f32 = 0.004;
/// The length of a ray that hits no menu or panel, in metres.
const IDLE_RAY_LENGTH: f32 = 0.35;

const CAN_LAND_COLOR: Vec4 = Vec4::new(0.15, 0.8, 0.7, 0.9);
const CANNOT_LAND_COLOR: Vec4 = Vec4::new(0.5, 0.06, 0.04, 0.6);
const ARC_WIDTH_RADIANS: f32 = 0.008;
/// The radius of the ring that marks a teleport's destination, in metres.
const LANDING_RADIUS: f32 = 0.25;

/// Adds the hands' rays, the teleport arc and the reticle to `list`.
pub(super) fn draw(moment: Moment<'_>, viewer: &Viewer, menu: Option<&Menu>, list: &mut DrawList) {
    let mut lines = LineBatch::new(&mut list.overlay, moment.head);
    draw_hand_rays(moment, viewer, menu, &mut lines);
    draw_teleport_arc(moment, &mut lines);
    if viewer.reticle && menu.is_none() {
        draw_reticle(moment.head, &mut LineBatch::new(&mut list.on_top, moment.head));
    }
}

/// Draws each hand's pointing ray, as far as the menu or the panel that it hits.
fn draw_hand_rays(
    moment: Moment<'_>,
    viewer: &Viewer,
    menu: Option<&Menu>,
    lines: &mut LineBatch<'_>,
) {
    let [other_aim, main_aim] =
        viewer.hands.map(|hand| hand.map(|hand| moment.world_from_play * hand.aim));
    let [main_target, other_target] = match menu {
        Some(menu) => {
            [menu.pointed_at().map(|point| moment.world_from_play.transform(point)), None]
        }
        None => panels::pointed_at(moment, viewer),
    };

    // An idle ray is the short one that is drawn when the hand points at nothing. It is hidden
    // while the main hand (`Side::Right`) holds an object, unless a menu is open.
    let shows_idle_ray = menu.is_some() || Hold::of(moment.sim.world(), Side::Right).is_none();
    // The main ray comes from the main hand, or from the off hand if only that is tracked.
    if let Some(aim) = main_aim.or(other_aim)
        && (shows_idle_ray || main_target.is_some())
    {
        draw_ray(aim, main_target, lines);
    }

    // The second hand has a ray only while it points at a panel.
    if let Some(aim) = other_aim
        && main_aim.is_some()
        && other_target.is_some()
    {
        draw_ray(aim, other_target, lines);
    }
}

/// Draws a ray as far as `target`, or a short one that fades out if there is no target.
fn draw_ray(aim: Pose, target: Option<Vec3>, lines: &mut LineBatch<'_>) {
    let (length, end_color) = match target {
        Some(target) => (target.distance(aim.pos), RAY_COLOR),
        None => (IDLE_RAY_LENGTH, Vec4::ZERO),
    };
    let end = aim.pos + aim.forward() * length;
    lines.line([aim.pos, end], RAY_WIDTH_RADIANS, [RAY_COLOR, end_color]);
}

/// While the player aims a teleport, draws its arc and a ring at the landing place. If there is no
/// place to land, the arc is dashed.
fn draw_teleport_arc(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let Some(Teleport { arc, landing, .. }) = moment.sim.world().get(Id::PLAYER) else { return };
    let Some(feet) = landing else {
        for dash in arc.chunks(2) {
            lines.path(dash, ARC_WIDTH_RADIANS, CANNOT_LAND_COLOR);
        }
        return;
    };
    lines.path(&arc, ARC_WIDTH_RADIANS, CAN_LAND_COLOR);
    let above_floor = feet + Vec3::Y * 0.03;
    lines.ring(above_floor, LANDING_RADIUS, ARC_WIDTH_RADIANS, CAN_LAND_COLOR);
}

/// Draws a white dot and four ticks around it, one metre in front of the head. Each has a dark edge,
/// so that it shows against any background.
fn draw_reticle(head: Pose, lines: &mut LineBatch<'_>) {
    /// The ticks run between these distances from the centre, in metres.
    const TICK: [f32; 2] = [0.018, 0.036];
    const WIDTH: f32 = 0.005;
    const EDGE: f32 = 0.002;

    for (margin, color) in [(EDGE, Vec4::W * 0.85), (0.0, Vec4::ONE)] {
        let mut stroke = |direction: Vec3, [from, to]: [f32; 2]| {
            let ends = [from - margin, to + margin]
                .map(|distance| head.transform(Vec3::NEG_Z + direction * distance));
            lines.line(ends, WIDTH + 2.0 * margin, [color; 2]);
        };
        stroke(Vec3::X, [-WIDTH / 2.0, WIDTH / 2.0]);
        for direction in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
            stroke(direction, TICK);
        }
    }
}
