//! How the night stands: on its boards, in a word as each stage begins, and on the fortune slip.

use std::f32::consts::PI;
use std::fmt::{self, Display};

use glam::Vec3;
use onigokko_engine::epaint::{Color32, Pos2, Rect, pos2, vec2};
use onigokko_engine::present::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{
    FlatShape, Frame, Moment, Presenter, Sheet, TextStyle, Ui, Viewer, capitalised,
};
use onigokko_sim::behaviour::flame::{self, Flame};
use onigokko_sim::kinds::Scoreboard;
use onigokko_sim::night::{self, Fortune, Night, Rules, Stage};
use onigokko_sim::{Pose, Scratch, Sim};

use super::effects::LANTERN_LOST;
use super::{captions, lessons};

/// A board's face, as shares of its body: the height of its middle, and its width.
const FACE_HEIGHT: f32 = 1.9 / 2.6;
const FACE_WIDTH: f32 = 2.4 / 2.6;
const FACE_POINTS: f32 = 680.0;
const BANNER_SECONDS: f32 = 3.5;
/// Points below the gaze, which leave the sunrise in view.
const SLIP_DROP: f32 = 260.0;
const COUNT_FROM: f32 = 5.0;
const MOST_LANTERNS_SHOWN: usize = 9;

pub struct Scoreboards;

impl Presenter for Scoreboards {
    fn draw(&self, frame: &mut Frame<'_>) {
        draw_boards(frame.moment, frame.ui);
    }

    /// A lesson waits while there is a banner.
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let &mut Frame { moment, viewer, .. } = frame;
        let Some((night, rules)) = night::of(moment.sim) else { return };
        match slip(night, rules, moment, viewer, frame.ui)
            .or_else(|| announcement(night, rules, frame))
        {
            Some(marks) => frame.banner(night.stage as u32, &marks),
            None => lessons::draw(moment, &viewer.prompts, frame.ui),
        }
    }
}

fn draw_boards(moment: Moment<'_>, ui: &mut Ui) {
    let Some((night, rules)) = night::of(moment.sim) else { return };
    let boards = moment.sim.world().all::<Scoreboard>().into_iter();
    for (id, board) in boards.filter_map(|(id, _)| Some((id, moment.sim.prefab(id)?))) {
        let middle = Vec3::new(0.0, FACE_HEIGHT, -0.3) * board.size;
        let world_from_face = moment.pose(id) * Pose::new(middle, PI, 0.0);
        let metres_a_point = board.size.x * FACE_WIDTH / FACE_POINTS;
        let sheet = Sheet { world_from_face, metres_a_point, on_top: false };
        if !sheet.faces(moment.head) {
            continue;
        }
        let line = |x, y, text: &dyn Display, color| {
            FlatShape::from(ui.bold(pos2(x, y), text, TextStyle::sized(72.0), color))
        };
        let heading = |text: &dyn Display| line(0.0, -112.0, text, GOLD);
        let detail = |text: &dyn Display| line(-165.0, 112.0, text, PAPER);
        let mut marks: Scratch<_> = lanterns(moment.sim, Pos2::ZERO).collect();
        marks.push(line(165.0, 112.0, &night.score, GOLD));
        match night.seconds_to_watch() {
            Some(seconds) if !is_practice(night, rules) => marks.extend([
                heading(&captions::gathering(moment.sim, night, rules).0),
                detail(&clock(seconds)),
            ]),
            _ if night.stage == Stage::Won => marks.push(heading(&"Sunrise")),
            _ if night.stage == Stage::Watch => marks.extend([
                heading(&watch_name(night, rules)),
                detail(&format_args!(
                    "{} {}",
                    night.foes_left(rules, moment.sim.world()),
                    if captions::has_oni(moment.sim.scene()) { "oni" } else { "left" }
                )),
            ]),
            _ => marks.push(heading(&watch_name(night, rules))),
        }
        ui.add(sheet, &marks);
    }
}

fn announcement(
    night: &Night,
    rules: &Rules,
    Frame { moment, effects, ui, .. }: &Frame<'_>,
) -> Option<Scratch<FlatShape>> {
    let age = moment.seconds(night.age);
    let banner = |heading: &dyn Display, line: &str, left: f32| {
        let faded = |color: Color32| color.gamma_multiply((left * 2.0).min(1.0));
        (left > 0.0).then(|| {
            let line = (!line.is_empty()).then(|| ui.tag(pos2(0.0, -400.0), line, faded(PAPER)));
            line.into_iter()
                .chain([ui.outlined(pos2(0.0, -520.0), heading, 120.0, faded(GOLD))])
                .collect()
        })
    };
    let own = |key, usual| rules.captions.get(key).unwrap_or(usual);
    let task = if captions::has_lanterns(moment.sim.scene()) {
        "Keep the lanterns lit"
    } else {
        "Keep the lights burning"
    };
    match night.seconds_to_watch() {
        _ if is_practice(night, rules) => None,
        Some(seconds) if seconds < COUNT_FROM => {
            banner(&seconds.ceil(), own("coming", "They are coming"), 1.0)
        }
        Some(_) => {
            let (heading, line) = captions::gathering(moment.sim, night, rules);
            banner(&heading, line, BANNER_SECONDS - age)
        }
        None if night.stage != Stage::Watch => None,
        // A lantern may go out behind the player's back, so for a moment they are all shown.
        None if age > BANNER_SECONDS => effects
            .has_marker(LANTERN_LOST)
            .then(|| lanterns(moment.sim, pos2(0.0, -460.0)).collect()),
        None => banner(&watch_name(night, rules), own("watch", task), BANNER_SECONDS - age),
    }
}

fn slip(
    night: &Night,
    rules: &Rules,
    moment: Moment<'_>,
    viewer: &Viewer,
    ui: &Ui,
) -> Option<Scratch<FlatShape>> {
    let (age, is_endless) = (moment.seconds(night.age), night.is_endless(rules));
    let fortune = night.fortune().filter(|_| age > night.stage.slip_seconds() - 1.0)?;
    let (reading, rank, saying) = match fortune {
        _ if is_endless => ("The endless night", "Watch", "The last lantern is out."),
        Fortune::GreatBlessing => ("Dai-kichi", "Great blessing", "Not one flame wavered."),
        Fortune::Blessing => ("Kichi", "Blessing", "Oni out, good fortune in."),
        Fortune::SmallBlessing => ("Sho-kichi", "Small blessing", "A dim shrine still stands."),
        Fortune::LateBlessing => ("Sue-kichi", "Late blessing", "Who rises again sees the sun."),
        Fortune::Curse => ("Kyo", "Curse", "The last lantern is out."),
    };
    let is_lit = flame::that_are(moment.sim.world(), true).next().is_some();
    let saying = match night.stage {
        Stage::Lost if is_lit || !captions::has_lanterns(moment.sim.scene()) => {
            "The night is lost."
        }
        _ => saying,
    };
    let saying = rules.captions.get(night.stage.phase()).unwrap_or(saying);
    let rank = fmt::from_fn(|out| match is_endless {
        true => write!(out, "{rank} {}", night.watch_number(rules)),
        false => out.write_str(rank),
    });
    let record =
        fmt::from_fn(|out| match viewer.best.filter(|_| is_endless || night.stage == Stage::Won) {
            Some(best) if best > night.score => write!(out, "Best {best}"),
            Some(_) => out.write_str("Your best yet"),
            None => capitalised(night.difficulty.name()).fmt(out),
        });

    let paper = Rect::from_center_size(pos2(0.0, 90.0 + SLIP_DROP), vec2(900.0, 720.0));
    let line = |y: f32, text: &dyn Display, size, color| {
        FlatShape::from(ui.bold(pos2(0.0, y + SLIP_DROP), text, TextStyle::sized(size), color))
    };
    let mut marks = Scratch::from_iter([
        FlatShape::Rect(paper, 6, PAPER),
        FlatShape::Rect(paper.shrink(18.0), 0, VERMILION),
        FlatShape::Rect(paper.shrink(26.0), 0, PAPER),
        line(-180.0, &reading, 56.0, LACQUER),
        line(-80.0, &rank, 120.0, VERMILION),
        line(30.0, &saying, 56.0, LACQUER),
        line(150.0, &night.score, 120.0, LACQUER),
        line(245.0, &record, 56.0, LACQUER),
    ]);
    if age >= night.stage.slip_seconds() {
        let next = if night.stage == Stage::Won { "the endless night" } else { "try again" };
        let press = capitalised(&viewer.prompts.press);
        marks.push(line(360.0, &format_args!("{press}: {next}"), 56.0, VERMILION));
    }
    Some(marks)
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

fn watch_name(night: &Night, rules: &Rules) -> impl Display {
    fmt::from_fn(move |out| match night.watch_number(rules) {
        number if night.is_endless(rules) => write!(out, "Endless watch {number}"),
        _ if is_practice(night, rules) => out.write_str("Practice"),
        _ if night.watch + 1 == rules.watches.len() => out.write_str("The last watch"),
        number @ 1..=3 => write!(out, "{} watch", ["First", "Second", "Third"][number - 1]),
        number => write!(out, "Watch {number}"),
    })
}

fn clock(seconds: f32) -> impl Display {
    let seconds = seconds.ceil() as u32;
    fmt::from_fn(move |out| write!(out, "{}:{:02}", seconds / 60, seconds % 60))
}
