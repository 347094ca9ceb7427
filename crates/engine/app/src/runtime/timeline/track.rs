//! The timeline's track, with a lane for each kind of mark.

use egui::{Color32, Rect, Sense, Stroke, Ui, vec2};
use onigokko_world::seconds_at;

use crate::runtime::marks::{Mark, MarkKind};
use crate::runtime::playback::Playback;

const HEIGHT: f32 = 30.0;
/// A mark within this many points of the pointer is described, and a click goes to it.
const NEAR_POINTS: f32 = 3.0;
/// The most marks that are described at once.
const MOST_DESCRIBED: usize = 8;

/// Each kind's colour, and the fractions of the track's height between which it is drawn. The kinds
/// differ in length too, for those who cannot tell the colours apart.
const LANES: [(MarkKind, Color32, [f32; 2]); 3] = [
    (MarkKind::Event, Color32::from_gray(170), [0.65, 1.0]),
    (MarkKind::Step, Color32::from_rgb(90, 170, 255), [0.0, 0.55]),
    (MarkKind::Failure, Color32::from_rgb(255, 70, 60), [0.0, 1.0]),
];

/// Draws the track with its cursor at `now`. Returns the tick that the pointer has asked for, if any.
pub fn show(ui: &mut Ui, playback: &Playback, now: u64) -> Option<u64> {
    let size = vec2(ui.available_width(), HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let (first, last) = playback.ticks().into_inner();
    let length = (last - first).max(1) as f32;
    let x_of = |tick: u64| rect.left() + rect.width() * tick.saturating_sub(first) as f32 / length;
    let tick_at = |x: f32| {
        first + (((x - rect.left()) / rect.width()).clamp(0.0, 1.0) * length).round() as u64
    };

    let painter = ui.painter();
    painter.rect_filled(rect, 0, Color32::from_gray(12));
    for (kind, color, [top, bottom]) in LANES {
        let width = if kind == MarkKind::Failure { 4.0 } else { 1.5 };
        // A long run has many marks to each point, and one of them is enough.
        let mut columns =
            Vec::from_iter(of_kind(&playback.marks, kind).map(|mark| x_of(mark.tick).round()));
        columns.dedup();
        for x in columns {
            let heights = rect.top() + top * HEIGHT..=rect.top() + bottom * HEIGHT;
            painter.rect_filled(
                Rect::from_x_y_ranges(x - width / 2.0..=x + width / 2.0, heights),
                0,
                color,
            );
        }
    }
    painter.vline(x_of(now), rect.y_range().expand(2.0), Stroke::new(2.0, Color32::GOLD));

    let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
    let is_near = |mark: &&Mark| (x_of(mark.tick) - pointer.x).abs() <= NEAR_POINTS;
    // The rarer kinds come first.
    let by_rarity = LANES.iter().rev().flat_map(|&(kind, ..)| of_kind(&playback.marks, kind));
    let near = Vec::from_iter(by_rarity.filter(is_near).take(MOST_DESCRIBED));

    let wanted = if response.clicked() {
        Some(near.first().map_or(tick_at(pointer.x), |mark| mark.tick))
    } else {
        response.dragged().then(|| tick_at(pointer.x))
    };
    if !near.is_empty() {
        egui::Tooltip::for_widget(&response).at_pointer().show(|ui| {
            for mark in near {
                ui.monospace(format!("{:.2} s  {}", seconds_at(mark.tick), mark.text));
            }
        });
    }
    wanted
}

fn of_kind(marks: &[Mark], kind: MarkKind) -> impl Iterator<Item = &Mark> {
    marks.iter().filter(move |mark| mark.kind == kind)
}
