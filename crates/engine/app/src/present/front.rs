//! What stands in front of the game: menus, notices and captions.

use epaint::emath::Align;
use epaint::{Pos2, Rect, pos2, vec2};
use glam::Vec3;
use onigokko_world::{Pose, Scratch};

use super::marks::FlatShape;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::typesetter::TextStyle;
use super::ui::{BODY, CODE, Sheet, Ui};
use crate::language::Messages;
use crate::ui::anchor::Anchor;
use crate::ui::{LESS, Menu, Page, ROW, Row};

const HEADING: TextStyle = TextStyle::sized(72.0);

#[derive(Clone, Copy, Default)]
pub struct Overlays<'a> {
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

/// With a menu open, the notice stands above that menu's top edge.
pub(super) fn notice(
    notice: Notice<'_>,
    world_from_face: Pose,
    menu_top: Option<f32>,
    ui: &mut Ui,
) {
    const WIDEST: f32 = 1500.0;
    let (set, rim) = if notice.is_error { (CODE, VERMILION) } else { (BODY, GOLD) };
    let body = ui.text(
        Pos2::ZERO,
        notice.body,
        TextStyle { align: Align::LEFT, ..set.wrapped_at(WIDEST) },
        PAPER,
    );
    let above = pos2(0.0, body.inked().top() - 70.0);
    let title = ui.bold(above, notice.title, HEADING.wrapped_at(WIDEST), GOLD);
    let plate = body.inked().union(title.inked()).expand(50.0);
    let rise = vec2(0.0, menu_top.map_or(0.0, |top| top - plate.bottom() - 24.0));
    ui.add(
        Sheet::anchored(world_from_face).shifted(rise),
        &[FlatShape::Framed(plate, rim), title.into(), body.into()],
    );
}

/// A line of text low in the view.
pub(super) fn caption(text: &str, head: Pose, ui: &mut Ui) {
    let text = ui.text(Pos2::ZERO, text, CODE, PAPER);
    let low = Pose { pos: Vec3::new(0.0, -0.7, -Anchor::DISTANCE), ..Pose::IDENTITY };
    ui.add(
        Sheet::anchored(head * low),
        &[FlatShape::Rect(text.inked().expand(20.0), 20, LACQUER), text.into()],
    );
}

/// Gives its top edge, in points.
pub(super) fn menu(
    menu: &Menu,
    footer: &str,
    messages: &Messages,
    world_from_play: Pose,
    ui: &mut Ui,
) -> f32 {
    let ((page, focus), size) = (menu.open(), vec2(ROW.x, ROW.y) / Anchor::METRES_A_POINT);
    let row_at = |index: usize| Rect::from_center_size(pos2(0.0, size.y * index as f32), size);
    let rows = row_at(0).union(row_at(menu.rows.len().saturating_sub(1))).expand(22.0);
    let plate = rows.with_min_y(if page == Page::Title { -410.0 } else { rows.top() - 110.0 });
    let mut marks = Scratch::from_iter([FlatShape::Framed(plate, VERMILION)]);
    match page {
        Page::Title => marks.extend([
            ui.bold(
                pos2(0.0, -280.0),
                messages.label(menu.menus.title),
                TextStyle::sized(180.0),
                GOLD,
            )
            .fitted(size.x)
            .into(),
            ui.bold(
                pos2(0.0, -125.0),
                messages.label(menu.menus.title_page.map_or("", |it| it.0)),
                BODY,
                PAPER,
            )
            .fitted(size.x - 40.0)
            .into(),
        ]),
        _ => marks.push(
            ui.bold(pos2(0.0, rows.top() - 45.0), messages.label(page.heading()), HEADING, GOLD)
                .fitted(size.x)
                .into(),
        ),
    }
    marks.push(FlatShape::Rect(row_at(focus), 22, GOLD));
    for (index, it) in menu.rows.iter().enumerate() {
        row(it, row_at(index), index == focus, messages, ui, &mut marks);
    }
    marks.push(ui.tag(pos2(0.0, rows.bottom() + 66.0), footer, PAPER));
    if let Some(at) =
        menu.pointer_on_the_lit_row().map(|at| pos2(at.x, -at.y) / Anchor::METRES_A_POINT)
    {
        marks.extend([FlatShape::Disc(at, 12.0, LACQUER), FlatShape::Disc(at, 7.0, PAPER)]);
    }
    ui.add(Sheet::anchored(world_from_play * menu.play_from_face), &marks);
    plate.top()
}

fn row(
    row: &Row,
    rect: Rect,
    has_focus: bool,
    messages: &Messages,
    ui: &Ui,
    marks: &mut Vec<FlatShape>,
) {
    let (ink, y) = (if has_focus { LACQUER } else { PAPER }, rect.center().y);
    let words = |x, text: &str| ui.bold(pos2(x, y), messages.label(text), BODY, ink);
    let label = words(0.0, &row.label);
    let Some(value) = &row.value else {
        return marks.push(label.fitted(rect.width() - 48.0).into());
    };
    let label = label.fitted(rect.width() / 2.0 + 20.0).starting_at(rect.left() + 24.0);
    let [less, more] = [LESS[0] / Anchor::METRES_A_POINT + 45.0, rect.right() - 22.0];
    let arrow = |tip: f32, back: f32| {
        FlatShape::Triangle(
            [pos2(tip, y), pos2(tip + back, y - back * 0.7), pos2(tip + back, y + back * 0.7)],
            if has_focus { LACQUER } else { ASH.lerp_to_gamma(PAPER, 0.5) },
        )
    };
    let value = words(less.midpoint(more), value).fitted(more - less - 72.0);
    marks.extend([label.into(), arrow(less, 26.0), value.into(), arrow(more, -26.0)]);
}
