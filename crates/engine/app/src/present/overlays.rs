//! Draws the overlays in front of the game: menus, notices and captions. Layout is in points.

use std::f32::consts::TAU;

use epaint::emath::Align;
use epaint::{Pos2, Rect, pos2, vec2};
use glam::Vec3;
use onigokko_world::{Pose, Scratch};

use super::flat_shape::FlatShape;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::screen_shapes::ScreenShapes;
use super::typesetter::TextStyle;
use super::ui::{BODY, CODE, Sheet, Ui};
use crate::language::Messages;
use crate::ui::anchor::Anchor;
use crate::ui::{DECREASE_ARROW_X, Menu, Page, ROW, Row};

const HEADING: TextStyle = TextStyle::sized(72.0);

/// The overlays to draw in one frame.
#[derive(Clone, Copy, Default)]
pub struct Overlays<'a> {
    /// The open menu, and the footer text to show under it.
    pub menu: Option<(&'a Menu, &'a str)>,
    pub notice: Option<Notice<'a>>,
    /// How far the picture has faded between two scenes, from 0 (clear) to 1 (black).
    pub scene_fade: f32,
    /// What is drawn flat on a window's screen, over everything else.
    pub tools: Option<&'a ScreenShapes>,
}

/// A message box, such as an error or the progress of a load.
#[derive(Clone, Copy)]
pub struct Notice<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub kind: NoticeKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NoticeKind {
    Plain,
    /// Has monospace text and a red rim.
    Error,
    /// Has a row of pulsing dots, to show that the game has not hung. `seconds` is the time since the
    /// work began, which animates the dots.
    Busy {
        seconds: f32,
    },
}

/// Draws a notice: a message box with a title above its body.
///
/// `world_from_face` is the pose of the plane to draw on. If a menu is open in that plane,
/// `menu_top` is the y of its top edge, in points, and the notice goes above it.
pub(super) fn draw_notice(
    notice: Notice<'_>,
    world_from_face: Pose,
    menu_top: Option<f32>,
    ui: &mut Ui,
) {
    const WRAP_WIDTH: f32 = 1500.0;
    let is_error = notice.kind == NoticeKind::Error;
    let (style, rim) = if is_error { (CODE, VERMILION) } else { (BODY, GOLD) };
    let style = TextStyle { align: Align::LEFT, ..style.wrapped_at(WRAP_WIDTH) };
    let body = ui.text(Pos2::ZERO, notice.body, style, PAPER);
    let above_body = pos2(0.0, body.ink_bounds().top() - 70.0);
    let title = ui.bold(above_body, notice.title, HEADING.wrapped_at(WRAP_WIDTH), GOLD);

    // The plate is sized to its text, so it waits until the title and the body are laid out.
    // Deferred text elsewhere in the frame must not hide a notice that is complete.
    let lacks_text = title.mesh.vertices.is_empty() || body.mesh.vertices.is_empty();
    if lacks_text && ui.has_deferred_text() {
        return;
    }

    let mut contents = body.ink_bounds().union(title.ink_bounds());
    let mut dots = Scratch::default();
    if let NoticeKind::Busy { seconds } = notice.kind {
        let centre = pos2(0.0, contents.bottom() + 60.0);
        dots.extend(busy_dots(centre, seconds));
        // The minimum width keeps the plate still when its text changes.
        contents = contents.union(Rect::from_center_size(centre, vec2(760.0, 24.0)));
    }

    let plate = contents.expand(50.0);
    // Move the notice up until its bottom edge is just above the menu.
    let offset = vec2(0.0, menu_top.map_or(0.0, |top| top - plate.bottom() - 24.0));
    let sheet = Sheet::anchored(world_from_face).shifted(offset);
    let mut shapes = Scratch::from_iter([FlatShape::Framed(plate, rim), title.into(), body.into()]);
    shapes.append(&mut dots);
    ui.add(sheet, &shapes);
}

/// A row of dots around `centre`, along which a slow wave of light travels. The dots stay in place,
/// because a moving object in an empty scene can make a player feel that they are moving.
fn busy_dots(centre: Pos2, seconds: f32) -> [FlatShape; 5] {
    const WAVE_SECONDS: f32 = 1.6;
    const SPACING: f32 = 56.0;
    [-2.0, -1.0, 0.0, 1.0, 2.0].map(|place: f32| {
        let phase = seconds / WAVE_SECONDS - place / 8.0;
        let glow = 0.5 + 0.5 * (phase * TAU).sin();
        FlatShape::Disc(centre + vec2(place * SPACING, 0.0), 12.0, ASH.lerp_to_gamma(GOLD, glow))
    })
}

/// Draws a line of text low in the view, fixed to the head.
pub(super) fn draw_caption(text: &str, head: Pose, ui: &mut Ui) {
    let text = ui.text(Pos2::ZERO, text, CODE, PAPER);
    let plate = FlatShape::Rect(text.ink_bounds().expand(20.0), 20, LACQUER);
    let head_from_face = Pose { pos: Vec3::new(0.0, -0.7, -Anchor::DISTANCE), ..Pose::IDENTITY };
    ui.add(Sheet::anchored(head * head_from_face), &[plate, text.into()]);
}

/// Draws the menu's open page, and returns the y of its top edge, in points.
///
/// From back to front, it draws the background plate, the heading, the highlight of the focused
/// row, the rows, the `footer` and the pointer's cursor. A point is the unit of 2D layout. The
/// origin is the centre of the first row, and y runs down.
pub(super) fn draw_menu(
    menu: &Menu,
    footer: &str,
    messages: &Messages,
    world_from_play: Pose,
    ui: &mut Ui,
) -> f32 {
    let (page, focus) = menu.page_and_focus();
    let row_size = vec2(ROW.x, ROW.y) / Anchor::METRES_PER_POINT;
    let row_rect =
        |index: usize| Rect::from_center_size(pos2(0.0, row_size.y * index as f32), row_size);
    let rows = row_rect(0).union(row_rect(menu.rows.len().saturating_sub(1))).expand(22.0);
    // The plate is the menu's background. It extends above the rows to hold the heading, or the
    // larger title and tagline. Up is negative y.
    let plate = rows.with_min_y(if page == Page::Title { -410.0 } else { rows.top() - 110.0 });
    let mut shapes = Scratch::from_iter([FlatShape::Framed(plate, VERMILION)]);

    let centred = |y: f32, label: &str, style, color| {
        ui.bold(pos2(0.0, y), messages.label(label), style, color)
    };
    if page == Page::Title {
        let title = centred(-280.0, menu.menus.title, TextStyle::sized(180.0), GOLD);
        shapes.push(title.fitted(row_size.x).into());
        let tagline = menu.menus.title_page.map_or("", |(tagline, _)| tagline);
        shapes.push(centred(-125.0, tagline, BODY, PAPER).fitted(row_size.x - 40.0).into());
    } else {
        let heading = centred(rows.top() - 45.0, page.heading(), HEADING, GOLD);
        shapes.push(heading.fitted(row_size.x).into());
    }

    shapes.push(FlatShape::Rect(row_rect(focus), 22, GOLD));
    for (index, row) in menu.rows.iter().enumerate() {
        add_row(row, row_rect(index), index == focus, messages, ui, &mut shapes);
    }
    shapes.push(ui.tag(pos2(0.0, rows.bottom() + 66.0), footer, PAPER));

    if let Some(pointer) = menu.pointer_on_focused_row() {
        let cursor = pos2(pointer.x, -pointer.y) / Anchor::METRES_PER_POINT;
        shapes.push(FlatShape::Disc(cursor, 12.0, LACQUER));
        shapes.push(FlatShape::Disc(cursor, 7.0, PAPER));
    }
    ui.add(Sheet::anchored(world_from_play * menu.play_from_face), &shapes);
    plate.top()
}

/// Adds the shapes of one menu row to `shapes`. A plain row is a centred label. A row with a value
/// has its label on the left, and the value between two arrows on the right.
fn add_row(
    row: &Row,
    rect: Rect,
    has_focus: bool,
    messages: &Messages,
    ui: &Ui,
    shapes: &mut Vec<FlatShape>,
) {
    let y = rect.center().y;
    let text_color = if has_focus { LACQUER } else { PAPER };
    let text_at = |x, text: &str| ui.bold(pos2(x, y), messages.label(text), BODY, text_color);
    let label = text_at(0.0, &row.label);
    let Some(value) = &row.value else {
        shapes.push(label.fitted(rect.width() - 48.0).into());
        return;
    };
    let label = label.fitted(rect.width() / 2.0 + 20.0).starting_at(rect.left() + 24.0);

    // These are the x positions of the tips of the two arrows, in points. The left arrow is placed
    // inside the area in which a click decreases the value.
    let left_tip = DECREASE_ARROW_X[0] / Anchor::METRES_PER_POINT + 45.0;
    let right_tip = rect.right() - 22.0;
    let arrow_color = if has_focus { LACQUER } else { ASH.lerp_to_gamma(PAPER, 0.5) };
    // `to_base` is the signed distance from the arrow's tip to its base, so it sets the direction.
    let arrow = |tip: f32, to_base: f32| {
        let base = tip + to_base;
        let half_height = to_base * 0.7;
        let corners = [pos2(tip, y), pos2(base, y - half_height), pos2(base, y + half_height)];
        FlatShape::Triangle(corners, arrow_color)
    };
    let value = text_at(left_tip.midpoint(right_tip), value).fitted(right_tip - left_tip - 72.0);
    shapes.extend([label.into(), arrow(left_tip, 26.0), value.into(), arrow(right_tip, -26.0)]);
}
