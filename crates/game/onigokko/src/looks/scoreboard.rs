//! How the night stands: on its boards, and in a word as each stage begins.

use std::f32::consts::PI;
use std::fmt::{self, Display};
use std::sync::Arc;

use glam::Vec3;
use onigokko_engine::Messages;
use onigokko_engine::epaint::{Color32, Pos2, Rect, pos2, vec2};
use onigokko_engine::present::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{FlatShape, Frame, Moment, Presenter, Sheet, TextStyle, Ui};
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::kinds::Scoreboard;
use onigokko_sim::night::{self, Night, Rules, Stage};
use onigokko_sim::{Pose, Scratch, Sim};

use super::effects::LANTERN_LOST;
use super::{captions, chief, lessons, slip};

/// A board's face, as shares of its body: the height of its middle, and its width.
const FACE_HEIGHT: f32 = 1.9 / 2.6;
const FACE_WIDTH: f32 = 2.4 / 2.6;
const FACE_POINTS: f32 = 680.0;
const BANNER_SECONDS: f32 = 3.5;
const COUNT_FROM: f32 = 5.0;
const MOST_LANTERNS_SHOWN: usize = 9;

pub struct Scoreboards;

impl Presenter for Scoreboards {
    fn draw(&self, frame: &mut Frame<'_>) {
        // A banner says the same, and might stand over a board's words.
        let night = night::of(frame.moment.sim).filter(|_| frame.viewer.is_the_player);
        let is_quiet =
            night.is_some_and(|(night, rules)| announcement(night, rules, frame).is_some());
        if !is_quiet {
            draw_boards(frame.moment, frame.messages(), frame.ui);
        }
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let Some((night, rules)) = night::of(frame.moment.sim) else { return };
        let mut marks = Scratch::default();
        if !slip::write(night, rules, frame, &mut marks) {
            marks.extend(announcement(night, rules, frame).into_iter().flatten());
            chief::bar(night, rules, frame, &mut marks);
            lessons::write(night, rules, frame, &mut marks);
        }
        if !marks.is_empty() {
            // Each new lesson is put where the player then looks.
            frame.banner(
                night.stage as u32 + night.lesson().map_or(0, |it| 8 + it.lesson as u32 * 8),
                &marks,
            );
        }
    }
}

fn draw_boards(moment: Moment<'_>, messages: &Messages, ui: &mut Ui) {
    let Some((night, rules)) = night::of(moment.sim) else { return };
    let boards = moment.sim.world().all::<Scoreboard>().into_iter();
    let mut marks = None;
    for (id, board) in boards.filter_map(|(id, _)| Some((id, moment.sim.prefab(id)?))) {
        let middle = Vec3::new(0.0, FACE_HEIGHT, -0.3) * board.size;
        let world_from_face = moment.pose(id) * Pose::new(middle, PI, 0.0);
        let metres_a_point = board.size.x * FACE_WIDTH / FACE_POINTS;
        let sheet = Sheet { world_from_face, metres_a_point, on_top: false };
        if sheet.faces(moment.head) {
            let marks = marks.get_or_insert_with(|| board_face(moment, night, rules, messages, ui));
            ui.add(sheet, marks);
        }
    }
}

/// What every board shows.
fn board_face(
    moment: Moment<'_>,
    night: &Night,
    rules: &Rules,
    messages: &Messages,
    ui: &Ui,
) -> Scratch<FlatShape> {
    let line = |x, y, text: &dyn Display, color| {
        FlatShape::from(
            ui.bold(pos2(x, y), text, TextStyle::sized(72.0), color).fitted(if x == 0.0 {
                620.0
            } else {
                290.0
            }),
        )
    };
    let heading = |text: &dyn Display| line(0.0, -112.0, text, GOLD);
    let detail = |text: &dyn Display| line(-165.0, 112.0, text, PAPER);
    let mut marks: Scratch<_> = lanterns(moment.sim, Pos2::ZERO).collect();
    marks.push(line(165.0, 112.0, &night.score, GOLD));
    match night.seconds_to_watch() {
        Some(seconds) if !is_practice(night, rules) => marks.extend([
            heading(&messages.get(captions::gathering(moment.sim, night, rules).0)),
            detail(&clock(seconds)),
        ]),
        _ if night.stage == Stage::Won => marks.push(heading(&messages.get("sunrise"))),
        _ if night.stage == Stage::Watch => marks.extend([
            heading(&watch_name(night, rules, messages)),
            detail(&messages.with(
                if captions::has_oni(moment.sim.scene()) { "oni-left" } else { "foes-left" },
                &[("count", night.foes_left(rules, moment.sim.world()).into())],
            )),
        ]),
        _ => marks.push(heading(&watch_name(night, rules, messages))),
    }
    marks
}

fn announcement(
    night: &Night,
    rules: &Rules,
    Frame { moment, effects, ui, viewer, .. }: &Frame<'_>,
) -> Option<Scratch<FlatShape>> {
    let (age, messages) = (moment.seconds(night.age), viewer.prompts.messages);
    let banner = |heading: &dyn Display, line: Arc<str>, left: f32| {
        let faded = |color: Color32| color.gamma_multiply((left * 2.0).min(1.0));
        (left > 0.0).then(|| {
            let line = (!line.is_empty()).then(|| ui.tag(pos2(0.0, -520.0), line, faded(PAPER)));
            line.into_iter()
                .chain([ui.outlined(pos2(0.0, -640.0), heading, 120.0, faded(GOLD))])
                .collect()
        })
    };
    let own = |key, usual| {
        rules.captions.get(key).map_or_else(|| messages.get(usual), |it| messages.of_a_scene(it))
    };
    let task =
        if captions::has_lanterns(moment.sim.scene()) { "keep-lanterns" } else { "keep-lights" };
    match night.seconds_to_watch() {
        _ if is_practice(night, rules) => None,
        Some(seconds) if seconds < COUNT_FROM => {
            banner(&seconds.ceil(), own("coming", "coming"), 1.0)
        }
        Some(_) => {
            let (heading, line) = captions::gathering(moment.sim, night, rules);
            banner(&messages.get(heading), own("gather", line), BANNER_SECONDS - age)
        }
        None if night.stage != Stage::Watch => None,
        // A lantern may go out behind the player's back, so for a moment they are all shown.
        None if age > BANNER_SECONDS => effects
            .has_marker(LANTERN_LOST)
            .then(|| lanterns(moment.sim, pos2(0.0, -400.0)).collect()),
        None => {
            banner(&watch_name(night, rules, messages), own("watch", task), BANNER_SECONDS - age)
        }
    }
}

/// A row of paper lanterns, the lit ones first.
fn lanterns(sim: &Sim, middle: Pos2) -> impl Iterator<Item = FlatShape> {
    let flames = sim.world().all::<Flame>();
    let (lit, shown) =
        (flames.iter().filter(|(_, it)| it.lit).count(), flames.len().min(MOST_LANTERNS_SHOWN));
    let pitch = (FACE_POINTS * 0.9 / shown as f32).min(112.0);
    (0..shown).flat_map(move |index| {
        let centre = middle + vec2((index as f32 - (shown - 1) as f32 / 2.0) * pitch, 0.0);
        let part = |width: f32, height: f32, round, color| {
            FlatShape::Rect(
                Rect::from_center_size(centre, vec2(width, height) * pitch),
                round,
                color,
            )
        };
        let is_lit = index * flames.len() < lit * shown;
        let (skin, heart) =
            if is_lit { (Color32::from_rgb(255, 140, 56), GOLD) } else { (ASH, LACQUER) };
        [
            part(0.34, 1.0, 4, if is_lit { VERMILION } else { ASH }),
            part(0.72, 0.84, 36, skin),
            part(0.4, 0.66, 30, heart),
        ]
    })
}

fn is_practice(night: &Night, rules: &Rules) -> bool {
    rules.watch(night.watch).practice.is_some()
}

fn watch_name(night: &Night, rules: &Rules, messages: &Messages) -> Arc<str> {
    let id = match () {
        _ if night.is_endless(rules) => "endless-watch",
        _ if is_practice(night, rules) => "practice",
        _ if night.watch + 1 == rules.watches.len() => "last-watch",
        _ => "watch",
    };
    messages.with(id, &[("count", (night.watch_number(rules) as u32).into())])
}

fn clock(seconds: f32) -> impl Display {
    let seconds = seconds.ceil() as u32;
    fmt::from_fn(move |out| write!(out, "{}:{:02}", seconds / 60, seconds % 60))
}
