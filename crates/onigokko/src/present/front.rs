//! What stands in front of the game: menus, notices and captions.

use egui::{Align, FontId, Pos2, Rect, Shape, Stroke, pos2, vec2};
use glam::Vec3;
use onigokko_sim::Pose;

use super::Anchor;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::ui::{Sheet, Ui, framed};
use crate::menu::{LESS, Menu, Page, ROW, Row};

#[derive(Clone, Copy, Default)]
pub struct Front<'a> {
    /// With a line to go under it.
    pub menu: Option<(&'a Menu, &'a str)>,
    pub notice: Option<Notice<'a>>,
}

#[derive(Clone, Copy)]
pub struct Notice<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub is_error: bool,
}

/// With a menu open, the notice stands above it.
pub(super) fn notice(
    notice: Notice<'_>,
    world_from_face: Pose,
    is_above_a_menu: bool,
    ui: &mut Ui,
) {
    let font = if notice.is_error { FontId::monospace(40.0) } else { FontId::proportional(56.0) };
    let body = ui.text(Pos2::ZERO, notice.body, font, PAPER, 1500.0, Align::LEFT);
    let above = pos2(0.0, body.visual_bounding_rect().top() - 70.0);
    let title = ui.bold(above, notice.title, 72.0, GOLD, 1500.0);
    let plate = body.visual_bounding_rect().union(title.visual_bounding_rect()).expand(50.0);
    let mut all = Shape::Vec(vec![
        framed(plate, if notice.is_error { VERMILION } else { GOLD }),
        title,
        body,
    ]);
    all.translate(vec2(0.0, if is_above_a_menu { -plate.bottom() - 90.0 } else { 0.0 }));
    ui.add(Sheet::anchored(world_from_face, vec![all]));
}

/// A line of text low in the view.
pub(super) fn caption(text: &str, head: Pose, ui: &mut Ui) {
    let text =
        ui.text(Pos2::ZERO, text, FontId::monospace(40.0), PAPER, f32::INFINITY, Align::Center);
    let shapes =
        vec![Shape::rect_filled(text.visual_bounding_rect().expand(20.0), 20, LACQUER), text];
    let low = Pose { pos: Vec3::new(0.0, -0.7, -Anchor::DISTANCE), ..Pose::IDENTITY };
    ui.add(Sheet::anchored(head * low, shapes));
}

pub(super) fn menu(menu: &Menu, footer: &str, world_from_play: Pose, ui: &mut Ui) {
    let ((page, focus), size) = (menu.open(), vec2(ROW.x, ROW.y) / Anchor::METRES_A_POINT);
    let row_at = |index: usize| Rect::from_center_size(pos2(0.0, size.y * index as f32), size);
    let rows = row_at(0).union(row_at(menu.rows.len().saturating_sub(1))).expand(22.0);
    let mut shapes = match page {
        Page::Title => vec![
            framed(rows, VERMILION),
            ui.outlined(pos2(0.0, -305.0), page.heading(), 200.0, GOLD),
            ui.tag(pos2(0.0, -130.0), "Keep five lanterns lit until sunrise", PAPER),
        ],
        _ => vec![
            framed(rows.with_min_y(rows.top() - 110.0), VERMILION),
            ui.bold(pos2(0.0, rows.top() - 45.0), page.heading(), 72.0, GOLD, size.x),
        ],
    };
    shapes.push(Shape::rect_filled(row_at(focus), 22, GOLD));
    shapes.extend(
        menu.rows
            .iter()
            .enumerate()
            .flat_map(|(index, it)| row(it, row_at(index), index == focus, ui)),
    );
    shapes.push(ui.tag(pos2(0.0, rows.bottom() + 66.0), footer, PAPER));
    if let Some(at) = menu.pointer.map(|at| pos2(at.x, -at.y) / Anchor::METRES_A_POINT) {
        shapes.extend([
            Shape::circle_filled(at, 12.0, LACQUER),
            Shape::circle_filled(at, 7.0, PAPER),
        ]);
    }
    ui.add(Sheet::anchored(world_from_play * menu.play_from_face, shapes));
}

fn row(row: &Row, rect: Rect, has_focus: bool, ui: &Ui) -> Vec<Shape> {
    let (ink, y) = (if has_focus { LACQUER } else { PAPER }, rect.center().y);
    let words = |x, text| ui.bold(pos2(x, y), text, 56.0, ink, f32::INFINITY);
    let Some(value) = &row.value else { return vec![words(0.0, row.label)] };
    let mut label = words(0.0, row.label);
    label.translate(vec2(rect.left() + 24.0 - label.visual_bounding_rect().left(), 0.0));
    let [less, more] = [LESS[0] / Anchor::METRES_A_POINT + 45.0, rect.right() - 22.0];
    let arrow = |tip: f32, back: f32| {
        let corners =
            vec![pos2(tip, y), pos2(tip + back, y - back * 0.7), pos2(tip + back, y + back * 0.7)];
        Shape::convex_polygon(
            corners,
            if has_focus { LACQUER } else { ASH.lerp_to_gamma(PAPER, 0.5) },
            Stroke::NONE,
        )
    };
    vec![label, arrow(less, 26.0), words(less.midpoint(more), value), arrow(more, -26.0)]
}
