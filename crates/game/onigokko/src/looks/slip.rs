//! The results screen, drawn as a shrine's paper fortune slip. It shows the player's rank and score,
//! a breakdown of the points, and the best score of each night.

use std::fmt::Display;
use std::sync::Arc;

use onigokko_engine::epaint::{Color32, Rect, pos2, vec2};
use onigokko_engine::present::palette::{ASH, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{FlatShape, Frame, Text, TextStyle, capitalised};
use onigokko_sim::behaviour::flame;
use onigokko_sim::night::{Fortune, Night, RETRY_HOLD_TICKS, Rules, Stage};

use super::captions;

/// The message ids of each fortune's reading, rank and saying, indexed by [`Fortune`].
const FORTUNES: [[&str; 3]; 5] = [
    ["reading-great_blessing", "rank-great_blessing", "saying-great_blessing"],
    ["reading-blessing", "rank-blessing", "saying-blessing"],
    ["reading-small_blessing", "rank-small_blessing", "saying-small_blessing"],
    ["reading-late_blessing", "rank-late_blessing", "saying-late_blessing"],
    ["reading-curse", "rank-curse", "saying-curse"],
];
/// The message id of each source of points, indexed by [`Source`](onigokko_sim::night::Source).
const SOURCES: [&str; 10] = [
    "from-foes",
    "from-streak",
    "from-head_shot",
    "from-swing",
    "from-combo",
    "from-timing",
    "from-return",
    "from-spirits",
    "from-lanterns",
    "from-stunts",
];
/// The top of the slip, in points from the centre of the view. It is low enough to leave the sunrise
/// visible. The other vertical positions in this file are measured down from it.
const TOP: f32 = -130.0;
const HALF_WIDTH: f32 = 680.0;
const ROW_HEIGHT: f32 = 54.0;
/// The width of the retry prompt, and of its progress bar when full.
const PROMPT_WIDTH: f32 = 1200.0;

/// Appends the shapes of the results screen, which looks like a paper fortune slip. Returns
/// `false`, and draws nothing, if it is not yet time to show a result.
pub(super) fn draw(
    night: &Night,
    rules: &Rules,
    frame: &Frame<'_>,
    shapes: &mut Vec<FlatShape>,
) -> bool {
    let Some(fortune) = night.fortune() else { return false };
    // Presses are ignored for a few seconds after the level ends. The results appear one second
    // before that lockout is over, and the prompt to play again appears when it is.
    let seconds_since_end = frame.moment.seconds(night.ticks_in_stage);
    if seconds_since_end <= night.stage.input_lockout_seconds() - 1.0 {
        return false;
    }

    let best_scores_height = if frame.viewer.bests.is_empty() { 0.0 } else { 140.0 };
    let height = 730.0 + best_scores_height;
    let slip = Slip { night, rules, frame, height };
    slip.draw_paper(shapes);
    slip.draw_fortune(fortune, shapes);
    slip.draw_points_breakdown(shapes);
    slip.draw_best_scores(shapes);
    if seconds_since_end >= night.stage.input_lockout_seconds() {
        slip.draw_retry_prompt(shapes);
    }
    true
}

struct Slip<'a, 'f> {
    night: &'a Night,
    rules: &'a Rules,
    frame: &'a Frame<'f>,
    /// In points.
    height: f32,
}

impl Slip<'_, '_> {
    /// Lays out text that is centred at `x`, and `y` points below the top of the slip.
    fn text(&self, x: f32, y: f32, text: &dyn Display, size: f32, color: Color32) -> Text {
        self.frame.ui.bold(pos2(x, TOP + y), text, TextStyle::sized(size), color)
    }

    /// Draws the paper, its red border, and the line between its two columns.
    fn draw_paper(&self, shapes: &mut Vec<FlatShape>) {
        let paper = Rect::from_min_max(pos2(-HALF_WIDTH, TOP), pos2(HALF_WIDTH, TOP + self.height));
        let divider = Rect::from_min_max(pos2(22.0, TOP + 60.0), pos2(25.0, TOP + 590.0));
        shapes.extend([
            FlatShape::Rect(paper, 6, PAPER),
            FlatShape::Rect(paper.shrink(16.0), 0, VERMILION),
            FlatShape::Rect(paper.shrink(23.0), 0, PAPER),
            FlatShape::Rect(divider, 0, VERMILION),
        ]);
    }

    /// Draws the left column of the results: the player's rank, a saying, and the score.
    fn draw_fortune(&self, fortune: Fortune, shapes: &mut Vec<FlatShape>) {
        let Self { night, rules, frame, .. } = *self;
        let messages = frame.messages();
        let is_endless = night.is_endless(rules);

        // These are the message ids of the small line above the rank, the rank, and the line below
        // it.
        let [reading_id, rank_id, saying_id] = FORTUNES[fortune as usize];
        let reading = messages.get(if is_endless { "endless-night" } else { reading_id });
        let rank_id = if is_endless { "rank-endless" } else { rank_id };
        let rank = messages.with(rank_id, &[("count", (night.watch_number(rules) as u32).into())]);

        // A loss sets no record, except in the endless mode, which always ends in one.
        let can_set_a_record = is_endless || night.stage == Stage::Won;
        let is_record =
            can_set_a_record && frame.viewer.best.is_some_and(|best| best <= night.score.points);
        let footnote = messages.get(if is_record { "your-best" } else { night.difficulty.name() });

        // Each line is centred in the left column. `y` is in points below the top of the slip.
        let line = |y, text: &dyn Display, size, color| {
            FlatShape::from(self.text(-315.0, y, text, size, color).fitted(620.0))
        };
        shapes.extend([
            line(95.0, &reading, 56.0, LACQUER),
            line(195.0, &rank, 120.0, VERMILION),
            line(310.0, &self.saying(saying_id), 56.0, LACQUER),
            line(440.0, &night.score.points, 120.0, LACQUER),
            line(545.0, &footnote, 56.0, LACQUER),
        ]);
    }

    /// The line of text under the player's rank.
    ///
    /// It is the scene's own caption for a win or a loss, if there is one. Otherwise it is the
    /// message `usual_id`, or a more general message where that one would be untrue.
    fn saying(&self, usual_id: &'static str) -> Arc<str> {
        let sim = self.frame.moment.sim;
        let messages = self.frame.messages();
        if let Some(caption) = self.rules.captions.get(self.night.stage.phase()) {
            return messages.translate_scene_text(caption);
        }

        // The usual message for a loss says that the lanterns went out. That is untrue if a scene's
        // rule ended the level with some still lit, or if the flames are not drawn as lanterns.
        let is_any_lit = flame::lit_lanterns(sim.world()).next().is_some();
        let needs_general_saying = self.night.stage == Stage::Lost
            && (is_any_lit || !captions::all_flames_are_lanterns(sim.scene()));
        messages.get(if needs_general_saying { "saying-lost" } else { usual_id })
    }

    /// Draws the right column, which has a row for each source that earned points.
    fn draw_points_breakdown(&self, shapes: &mut Vec<FlatShape>) {
        let messages = self.frame.messages();
        let earned =
            SOURCES.into_iter().zip(self.night.score.tally).filter(|&(_, points)| points > 0);
        for (row, (source_id, points)) in earned.enumerate() {
            let y = 85.0 + ROW_HEIGHT * row as f32;
            let source = self.text(0.0, y, &messages.get(source_id), 48.0, LACQUER).fitted(380.0);
            let points = self.text(0.0, y, &points, 48.0, LACQUER).fitted(180.0);
            shapes.push(source.starting_at(60.0).into());
            shapes.push(points.ending_at(HALF_WIDTH - 55.0).into());
        }
    }

    /// Draws the best score of each level, in equal columns across the bottom of the results. Each
    /// column has the level's name above its score.
    fn draw_best_scores(&self, shapes: &mut Vec<FlatShape>) {
        let messages = self.frame.messages();
        let bests = &self.frame.viewer.bests;
        let columns = bests.len() as f32;
        for (column, &(scene, points)) in bests.iter().enumerate() {
            let column_width = 2.0 * (HALF_WIDTH - 40.0) / columns;
            let x = (column as f32 - (columns - 1.0) / 2.0) * column_width;
            let max_width = column_width - 20.0;

            let best = messages.with("best", &[("points", points.into())]);
            shapes.push(
                self.text(x, 650.0, &messages.get(scene), 48.0, ASH).fitted(max_width).into(),
            );
            shapes.push(self.text(x, 708.0, &best, 48.0, LACQUER).fitted(max_width).into());
        }
    }

    /// Draws the prompt to play again, and a bar that fills while the player holds the button.
    fn draw_retry_prompt(&self, shapes: &mut Vec<FlatShape>) {
        let prompt_id =
            if self.night.stage == Stage::Won { "hold-for-endless" } else { "hold-to-retry" };
        let control = self.frame.viewer.prompts.press.as_str();
        let prompt = self.frame.messages().with(prompt_id, &[("control", control.into())]);

        let y = self.height - 80.0;
        let text = self.text(0.0, y, &capitalised(&prompt), 56.0, VERMILION).fitted(PROMPT_WIDTH);
        shapes.push(text.into());

        let progress = self.night.retry_hold.ticks() as f32 / RETRY_HOLD_TICKS as f32;
        let bar_width = PROMPT_WIDTH * progress;
        let bar = Rect::from_center_size(pos2(0.0, TOP + y + 42.0), vec2(bar_width, 10.0));
        shapes.push(FlatShape::Rect(bar, 0, VERMILION));
    }
}
