//! How the night stands: on its boards, in a word as each stage begins, and on the fortune slip.

use std::f32::consts::PI;

use egui::{Color32, Pos2, Rect, Shape, pos2, vec2};
use glam::Vec3;
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::night::{Fortune, Night, Rules, Stage};
use onigokko_sim::{Pose, Sim};

use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::panels::faces;
use super::ui::{Sheet, Ui};
use super::{Anchor, Moment, Viewer, capitalised};

/// A board's face, as shares of its body: the height of its middle, and its width.
const FACE_HEIGHT: f32 = 1.9 / 2.6;
const FACE_WIDTH: f32 = 2.4 / 2.6;
const FACE_POINTS: f32 = 680.0;
const HERALD_SECONDS: f32 = 3.5;
/// Points below the gaze, which leave the sunrise in view.
const SLIP_DROP: f32 = 260.0;
const COUNT_FROM: f32 = 5.0;
const MOST_LANTERNS_SHOWN: usize = 9;

/// What is announced in front of the player, and where.
#[derive(Default)]
pub(super) struct Herald(Option<(Stage, Anchor)>);

pub(super) fn draw_boards(moment: Moment<'_>, ui: &mut Ui) {
    let Some((night, rules)) = moment.sim.night() else { return };
    for (id, board) in moment.sim.entities().filter(|(_, it)| it.look.tally) {
        let middle = Vec3::new(0.0, FACE_HEIGHT, -0.3) * board.size;
        let world_from_face = moment.pose(id) * Pose::new(middle, PI, 0.0);
        if !faces(world_from_face, moment.head) {
            continue;
        }
        let (heading, detail) = match night.seconds_to_watch() {
            Some(seconds) if !is_practice(night, rules) => ("Gather".into(), clock(seconds)),
            _ if night.stage == Stage::Won => ("Sunrise".into(), String::new()),
            _ if night.stage == Stage::Watch => (
                watch_name(night, rules),
                format!("{} oni", night.foes_left(rules, moment.sim.world())),
            ),
            _ => (watch_name(night, rules), String::new()),
        };
        let line = |x, y, text: &str, color| ui.bold(pos2(x, y), text, 72.0, color, f32::INFINITY);
        let mut shapes = vec![
            line(0.0, -112.0, &heading, GOLD),
            line(-165.0, 112.0, &detail, PAPER),
            line(165.0, 112.0, &night.score.to_string(), GOLD),
        ];
        shapes.extend(lanterns(moment.sim, Pos2::ZERO));
        ui.add(Sheet {
            world_from_face,
            metres_a_point: board.size.x * FACE_WIDTH / FACE_POINTS,
            on_top: false,
            shapes,
        });
    }
}

impl Herald {
    pub fn is_silent(&self) -> bool {
        self.0.is_none()
    }

    pub fn draw(&mut self, moment: Moment<'_>, viewer: &Viewer, ui: &mut Ui) {
        let Some((night, rules)) = moment.sim.night() else { return };
        let Some(shapes) =
            slip(night, rules, moment, viewer, ui).or_else(|| cry(night, rules, moment, ui))
        else {
            return self.0 = None;
        };
        self.0.take_if(|(stage, _)| *stage != night.stage);
        let (_, anchor) = self.0.get_or_insert((night.stage, Anchor::default()));
        // In the play space, so that it comes along with a player who walks or turns.
        ui.add(Sheet::anchored(
            moment.world_from_play * anchor.place(viewer.head, viewer.immersed),
            shapes,
        ));
    }
}

fn cry(night: &Night, rules: &Rules, moment: Moment<'_>, ui: &Ui) -> Option<Vec<Shape>> {
    let age = moment.seconds(night.age);
    let (heading, line, left) = match night.seconds_to_watch() {
        _ if is_practice(night, rules) => return None,
        Some(seconds) if seconds < COUNT_FROM => {
            (format!("{}", seconds.ceil()), "They are coming", 1.0)
        }
        Some(_) => ("Gather".into(), "Spirits wait on the table", HERALD_SECONDS - age),
        None if night.stage == Stage::Watch && age > HERALD_SECONDS => return lantern_lost(moment),
        None if night.stage == Stage::Watch => {
            (watch_name(night, rules), "Keep the lanterns lit", HERALD_SECONDS - age)
        }
        None => return None,
    };
    let faded = |color: Color32| color.gamma_multiply((left * 2.0).min(1.0));
    (left > 0.0).then(|| {
        vec![
            ui.outlined(pos2(0.0, -520.0), &heading, 120.0, faded(GOLD)),
            ui.tag(pos2(0.0, -400.0), line, faded(PAPER)),
        ]
    })
}

/// A lantern may go out behind the player's back, so for a moment they are all shown.
fn lantern_lost(moment: Moment<'_>) -> Option<Vec<Shape>> {
    moment
        .effects
        .has_just_lost_a_lantern()
        .then(|| lanterns(moment.sim, pos2(0.0, -460.0)).collect())
}

fn slip(
    night: &Night,
    rules: &Rules,
    moment: Moment<'_>,
    viewer: &Viewer,
    ui: &Ui,
) -> Option<Vec<Shape>> {
    let (age, is_endless) = (moment.seconds(night.age), night.is_endless(rules));
    let (reading, rank, saying) = match night
        .fortune()
        .filter(|_| age > night.stage.slip_seconds() - 1.0)?
    {
        _ if is_endless => (
            "The endless night",
            format!("Watch {}", night.watch_number(rules)),
            "The last lantern is out.",
        ),
        Fortune::GreatBlessing => ("Dai-kichi", "Great blessing".into(), "Not one flame wavered."),
        Fortune::Blessing => ("Kichi", "Blessing".into(), "Oni out, good fortune in."),
        Fortune::SmallBlessing => {
            ("Sho-kichi", "Small blessing".into(), "A dim shrine still stands.")
        }
        Fortune::LateBlessing => {
            ("Sue-kichi", "Late blessing".into(), "Who rises again sees the sun.")
        }
        Fortune::Curse => ("Kyo", "Curse".into(), "The last lantern is out."),
    };
    let record = match viewer.best.filter(|_| is_endless || night.stage == Stage::Won) {
        Some(best) if best > night.score => format!("Best {best}"),
        Some(_) => "Your best yet".into(),
        None => capitalised(night.difficulty.name()),
    };
    let next = if night.stage == Stage::Won { "the endless night" } else { "try again" };
    let onward = if age < night.stage.slip_seconds() {
        String::new()
    } else {
        format!("{}: {next}", capitalised(&viewer.prompts.press))
    };

    let paper = Rect::from_center_size(pos2(0.0, 90.0 + SLIP_DROP), vec2(900.0, 720.0));
    let line = |y: f32, text: &str, size, color| {
        ui.bold(pos2(0.0, y + SLIP_DROP), text, size, color, f32::INFINITY)
    };
    Some(vec![
        Shape::rect_filled(paper, 6, PAPER),
        Shape::rect_filled(paper.shrink(18.0), 0, VERMILION),
        Shape::rect_filled(paper.shrink(26.0), 0, PAPER),
        line(-180.0, reading, 56.0, LACQUER),
        line(-80.0, &rank, 120.0, VERMILION),
        line(30.0, saying, 56.0, LACQUER),
        line(150.0, &night.score.to_string(), 120.0, LACQUER),
        line(245.0, &record, 56.0, LACQUER),
        line(360.0, &onward, 56.0, VERMILION),
    ])
}

/// A row of paper lanterns, the lit ones first.
fn lanterns(sim: &Sim, middle: Pos2) -> impl Iterator<Item = Shape> {
    let flames = sim.world().all::<Flame>();
    let (lit, shown) =
        (flames.iter().filter(|(_, it)| it.lit).count(), flames.len().min(MOST_LANTERNS_SHOWN));
    let pitch = (FACE_POINTS * 0.9 / shown as f32).min(112.0);
    (0..shown).flat_map(move |index| {
        let centre = middle + vec2((index as f32 - (shown - 1) as f32 / 2.0) * pitch, 0.0);
        let part = |width: f32, height: f32, round, color| {
            Shape::rect_filled(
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

fn watch_name(night: &Night, rules: &Rules) -> String {
    match night.watch_number(rules) {
        number if night.is_endless(rules) => format!("Endless watch {number}"),
        _ if is_practice(night, rules) => "Practice".into(),
        _ if night.watch + 1 == rules.watches.len() => "The last watch".into(),
        number @ 1..=3 => format!("{} watch", ["First", "Second", "Third"][number - 1]),
        number => format!("Watch {number}"),
    }
}

fn clock(seconds: f32) -> String {
    let seconds = seconds.ceil() as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
