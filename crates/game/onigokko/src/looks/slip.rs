//! The result: a fortune slip, with where the points came from and the best of each night.

use std::fmt::Display;

use onigokko_engine::epaint::{Rect, pos2, vec2};
use onigokko_engine::present::palette::{ASH, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{FlatShape, Frame, TextStyle, capitalised};
use onigokko_sim::behaviour::flame;
use onigokko_sim::night::{Night, Rules, Stage};
use onigokko_sim::ticks;

use super::captions;

/// The ids of the reading, the rank and the saying, by [`Fortune`](onigokko_sim::night::Fortune).
const FORTUNES: [[&str; 3]; 5] = [
    ["reading-great_blessing", "rank-great_blessing", "saying-great_blessing"],
    ["reading-blessing", "rank-blessing", "saying-blessing"],
    ["reading-small_blessing", "rank-small_blessing", "saying-small_blessing"],
    ["reading-late_blessing", "rank-late_blessing", "saying-late_blessing"],
    ["reading-curse", "rank-curse", "saying-curse"],
];
/// By [`Source`](onigokko_sim::night::Source).
const SOURCES: [&str; 9] = [
    "from-foes",
    "from-streak",
    "from-head_shot",
    "from-swing",
    "from-combo",
    "from-timing",
    "from-return",
    "from-spirits",
    "from-lanterns",
];
/// Points below the gaze, which leave the sunrise in view.
const TOP: f32 = -130.0;
const HALF_WIDTH: f32 = 680.0;
const ROW: f32 = 60.0;

/// False until there is a result.
pub(super) fn write(
    night: &Night,
    rules: &Rules,
    frame: &Frame<'_>,
    marks: &mut Vec<FlatShape>,
) -> bool {
    let (&Frame { moment, viewer, ref ui, .. }, messages) = (frame, frame.messages());
    let (age, is_endless) = (moment.seconds(night.age), night.is_endless(rules));
    let Some(fortune) = night.fortune().filter(|_| age > night.stage.slip_seconds() - 1.0) else {
        return false;
    };
    let [reading, rank, saying] = FORTUNES[fortune as usize];
    let [reading, rank] =
        if is_endless { ["endless-night", "rank-endless"] } else { [reading, rank] };
    let is_lit = flame::lit_lanterns(moment.sim.world()).next().is_some();
    let saying = match rules.captions.get(night.stage.phase()) {
        Some(own) => messages.of_a_scene(own),
        None if night.stage == Stage::Lost
            && (is_lit || !captions::has_lanterns(moment.sim.scene())) =>
        {
            messages.get("saying-lost")
        }
        None => messages.get(saying),
    };
    let record = match viewer.best.filter(|_| is_endless || night.stage == Stage::Won) {
        Some(best) if best <= night.score => messages.get("your-best"),
        _ => messages.get(night.difficulty.name()),
    };

    let bests = viewer.bests.len() as f32;
    let bottom = TOP + 730.0 + 140.0 * bests.min(1.0);
    let paper = Rect::from_min_max(pos2(-HALF_WIDTH, TOP), pos2(HALF_WIDTH, bottom));
    let text = |x: f32, y: f32, words: &dyn Display, size, color, width| {
        ui.bold(pos2(x, TOP + y), words, TextStyle::sized(size), color).fitted(width)
    };
    let left = |y, words: &dyn Display, size, color| {
        FlatShape::from(text(-315.0, y, words, size, color, 620.0))
    };
    let rule = |x: [f32; 2], y: [f32; 2], color| {
        FlatShape::Rect(
            Rect::from_min_max(pos2(x[0], TOP + y[0]), pos2(x[1], TOP + y[1])),
            0,
            color,
        )
    };
    marks.extend([
        FlatShape::Rect(paper, 6, PAPER),
        FlatShape::Rect(paper.shrink(16.0), 0, VERMILION),
        FlatShape::Rect(paper.shrink(23.0), 0, PAPER),
        rule([22.0, 25.0], [60.0, 590.0], VERMILION),
        left(95.0, &messages.get(reading), 56.0, LACQUER),
        left(
            195.0,
            &messages.with(rank, &[("count", (night.watch_number(rules) as u32).into())]),
            120.0,
            VERMILION,
        ),
        left(310.0, &saying, 56.0, LACQUER),
        left(440.0, &night.score, 120.0, LACQUER),
        left(545.0, &record, 56.0, LACQUER),
    ]);
    let earned = SOURCES.into_iter().zip(night.tally).filter(|it| it.1 > 0);
    for (row, (id, points)) in earned.enumerate() {
        let y = 85.0 + ROW * row as f32;
        marks.push(text(0.0, y, &messages.get(id), 48.0, LACQUER, 380.0).starting_at(60.0).into());
        marks.push(text(0.0, y, &points, 48.0, LACQUER, 180.0).ending_at(HALF_WIDTH - 55.0).into());
    }
    for (column, &(scene, best)) in viewer.bests.iter().enumerate() {
        let (width, best) =
            (2.0 * (HALF_WIDTH - 40.0) / bests, messages.with("best", &[("points", best.into())]));
        let x = (column as f32 - (bests - 1.0) / 2.0) * width;
        marks.push(text(x, 650.0, &messages.get(scene), 48.0, ASH, width - 20.0).into());
        marks.push(text(x, 708.0, &best, 48.0, LACQUER, width - 20.0).into());
    }
    if age >= night.stage.slip_seconds() {
        let (hold, y) = (ticks(rules.tuning.retry_hold), bottom - TOP - 80.0);
        let ids = if hold > 0 {
            ["hold-to-retry", "hold-for-endless"]
        } else {
            ["press-to-retry", "press-for-endless"]
        };
        let offer = messages.with(
            ids[usize::from(night.stage == Stage::Won)],
            &[("control", viewer.prompts.press.as_str().into())],
        );
        marks.push(text(0.0, y, &capitalised(&offer), 56.0, VERMILION, 1200.0).into());
        let held = vec2(1200.0 * night.held as f32 / hold.max(1) as f32, 10.0);
        marks.push(FlatShape::Rect(
            Rect::from_center_size(pos2(0.0, TOP + y + 42.0), held),
            0,
            VERMILION,
        ));
    }
    true
}
