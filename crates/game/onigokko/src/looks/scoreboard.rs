//! Shows the night's progress on the scene's scoreboards, and in a banner as each stage begins.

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

/// The height of the centre of a board's face, as a fraction of the board's height.
const FACE_HEIGHT: f32 = 1.9 / 2.6;
/// The width of a board's face, as a fraction of the board's width.
const FACE_WIDTH: f32 = 2.4 / 2.6;
const FACE_WIDTH_POINTS: f32 = 680.0;
/// How long the banner at the start of a stage is shown.
const BANNER_SECONDS: f32 = 3.5;
/// The usual place of that banner, and how far down it may move to clear a face, in points.
const BANNER_BOUNDS: Rect = Rect { min: pos2(-400.0, -710.0), max: pos2(400.0, -475.0) };
const LOWEST_BANNER_Y: f32 = 450.0;
/// The banner counts down this many seconds before a watch.
const COUNTDOWN_SECONDS: f32 = 5.0;
const MAX_LANTERN_ICONS: usize = 9;
const LIT_LANTERN_PAPER: Color32 = Color32::from_rgb(255, 140, 56);

pub struct Scoreboards;

impl Presenter for Scoreboards {
    fn draw(&self, frame: &mut Frame<'_>) {
        let Some((night, rules)) = night::progress_and_rules(frame.moment.sim) else { return };
        draw_boards(frame.moment, night, rules, frame.messages(), frame.ui);
    }

    /// Draws the text in front of the player: either the results, or else any announcement, boss
    /// health bar and tutorial lesson.
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let Some((night, rules)) = night::progress_and_rules(frame.moment.sim) else { return };
        let mut shapes = Scratch::default();
        let shows_result = slip::draw(night, rules, frame, &mut shapes);
        if !shows_result {
            shapes.extend(announcement(night, rules, frame).into_iter().flatten());
            chief::draw_health_bar(night, rules, frame, &mut shapes);
            lessons::draw(night, rules, banner_key(night), frame, &mut shapes);
        }
        if !shapes.is_empty() {
            frame.banner(banner_key(night), &shapes);
        }
    }
}

/// A number that identifies the current pair of stage and tutorial lesson.
///
/// The banner stays where it was placed until this key changes. It is then placed in front of the
/// player again, so that they see the new text.
fn banner_key(night: &Night) -> u32 {
    /// At least the number of stages, so that no two pairs of stage and lesson share a key.
    const KEYS_PER_LESSON: u32 = 8;
    // Lessons are numbered from 1, and 0 means that none is showing.
    let lesson_number = night.lesson().map_or(0, |showing| showing.lesson as u32 + 1);
    lesson_number * KEYS_PER_LESSON + night.stage as u32
}

/// Draws the level's progress on each scoreboard that faces the viewer.
fn draw_boards(moment: Moment<'_>, night: &Night, rules: &Rules, messages: &Messages, ui: &mut Ui) {
    // All boards show the same shapes, which are built only if some board faces the viewer.
    let mut shapes = None;
    for sheet in boards_facing_viewer(moment) {
        let shapes =
            shapes.get_or_insert_with(|| board_face(moment.sim, night, rules, messages, ui));
        ui.add(sheet, shapes);
    }
}

/// A sheet over the front face of each scoreboard that faces the viewer.
pub(super) fn boards_facing_viewer(moment: Moment<'_>) -> impl Iterator<Item = Sheet> {
    let sheet_of = move |(id, _)| {
        let board = moment.sim.prefab(id)?;
        // The offset is in fractions of the board's size.
        let face_centre = Vec3::new(0.0, FACE_HEIGHT, -0.3) * board.size;
        let world_from_face = moment.pose(id) * Pose::new(face_centre, PI, 0.0);
        let metres_per_point = board.size.x * FACE_WIDTH / FACE_WIDTH_POINTS;
        Some(Sheet { world_from_face, metres_per_point, on_top: false })
    };
    let boards = moment.all_shown::<Scoreboard>().into_iter();
    boards.filter_map(sheet_of).filter(move |sheet| sheet.faces(moment.head))
}

/// The shapes of a board: a heading, the row of lanterns, the score, and the time or foes remaining.
fn board_face(
    sim: &Sim,
    night: &Night,
    rules: &Rules,
    messages: &Messages,
    ui: &Ui,
) -> Scratch<FlatShape> {
    let label = |centre, max_width, text: &dyn Display, color| {
        FlatShape::from(ui.bold(centre, text, TextStyle::sized(72.0), color).fitted(max_width))
    };
    let heading = |text: &dyn Display| label(pos2(0.0, -112.0), 620.0, text, GOLD);
    let detail = |text: &dyn Display| label(pos2(-165.0, 112.0), 290.0, text, PAPER);

    let mut shapes: Scratch<_> = lantern_icons(sim, Pos2::ZERO).collect();
    shapes.push(label(pos2(165.0, 112.0), 290.0, &night.score.points, GOLD));
    // Before a fight, the board counts down to it. Otherwise it announces the win, or names the
    // round.
    if let Some(seconds) = night.gathering_seconds_left()
        && seconds > 0.0
        && !is_practice(night, rules)
    {
        let caption = captions::gathering(sim, night, rules);
        shapes.push(heading(&messages.get(caption.heading_id)));
        shapes.push(detail(&minutes_and_seconds(seconds)));
    } else if night.stage == Stage::Won {
        shapes.push(heading(&messages.get("sunrise")));
    } else {
        shapes.push(heading(&watch_name(night, rules, messages)));
        if night.stage == Stage::Watch {
            let id = if captions::all_foes_are_oni(sim.scene()) { "oni-left" } else { "foes-left" };
            let count = night.foes_left(rules, sim.world());
            shapes.push(detail(&messages.with(id, &[("count", count.into())])));
        }
    }
    shapes
}

/// The shapes of the banner that is due in front of the player, if any.
///
/// A gathering (the pause before a fight) opens with a caption, and ends with a countdown. A watch
/// (a fight) opens with its title. Later in a watch, the row of lanterns appears whenever one goes
/// out.
fn announcement(night: &Night, rules: &Rules, frame: &mut Frame<'_>) -> Option<Scratch<FlatShape>> {
    if is_practice(night, rules) {
        return None;
    }
    // A player who looks down has the oni's faces where the banner would be.
    let faces = lessons::faces_on_banner(frame, banner_key(night));
    let is_covered = faces.iter().any(|face| face.intersects(BANNER_BOUNDS));
    let shift = if is_covered {
        lessons::shift_clear_of(&faces, BANNER_BOUNDS, LOWEST_BANNER_Y)
    } else {
        0.0
    };
    let sim = frame.moment.sim;
    let messages = frame.messages();
    let stage_seconds = frame.moment.seconds(night.ticks_in_stage);
    let banner_seconds_left = BANNER_SECONDS - stage_seconds;
    // A scene's `captions` can replace each built-in message.
    let caption_or = |key, message_id| match rules.captions.get(key) {
        Some(caption) => messages.translate_scene_text(caption),
        None => messages.get(message_id),
    };

    match night.gathering_seconds_left() {
        // A watch with no gathering before it begins in the next tick.
        Some(0.0) => None,
        Some(seconds) if seconds < COUNTDOWN_SECONDS => {
            // The last argument is the time until the banner disappears. A constant 1 s keeps the
            // countdown from fading.
            banner(frame.ui, shift, &seconds.ceil(), caption_or("coming", "coming"), 1.0)
        }
        Some(_) => {
            let caption = captions::gathering(sim, night, rules);
            let heading = messages.get(caption.heading_id);
            banner(
                frame.ui,
                shift,
                &heading,
                caption_or("gather", caption.line_id),
                banner_seconds_left,
            )
        }
        // The level is won or lost.
        None if night.stage != Stage::Watch => None,
        None if stage_seconds > BANNER_SECONDS => {
            // A lantern may go out behind the player's back, so the row of lanterns appears briefly.
            let has_lost_lantern = frame.effects.has_marker(LANTERN_LOST);
            has_lost_lantern.then(|| lantern_icons(sim, pos2(0.0, -400.0)).collect())
        }
        None => {
            let are_lanterns = captions::all_flames_are_lanterns(sim.scene());
            let task_id = if are_lanterns { "keep-lanterns" } else { "keep-lights" };
            let heading = watch_name(night, rules, messages);
            banner(frame.ui, shift, &heading, caption_or("watch", task_id), banner_seconds_left)
        }
    }
}

/// A large heading above an optional line of text, `shift` points below their usual place. It fades out during its last half second.
fn banner(
    ui: &Ui,
    shift: f32,
    heading: &dyn Display,
    line: Arc<str>,
    seconds_left: f32,
) -> Option<Scratch<FlatShape>> {
    if seconds_left <= 0.0 {
        return None;
    }
    let opacity = (seconds_left * 2.0).min(1.0);

    let mut shapes = Scratch::default();
    if !line.is_empty() {
        shapes.push(ui.tag(pos2(0.0, shift - 520.0), line, PAPER.gamma_multiply(opacity)));
    }
    shapes.push(ui.outlined(
        pos2(0.0, shift - 640.0),
        heading,
        120.0,
        GOLD.gamma_multiply(opacity),
    ));
    Some(shapes)
}

/// A row of paper lanterns with the lit ones first. If the scene has more lanterns than the row has
/// icons, the row shows the proportion that is lit.
pub(super) fn lantern_icons(sim: &Sim, row_centre: Pos2) -> impl Iterator<Item = FlatShape> {
    let flames = sim.world().all::<Flame>();
    let lantern_count = flames.len();
    let lit_count = flames.iter().filter(|(_, flame)| flame.lit).count();
    let icon_count = lantern_count.min(MAX_LANTERN_ICONS);
    let spacing = (FACE_WIDTH_POINTS * 0.9 / icon_count as f32).min(112.0);

    (0..icon_count).flat_map(move |index| {
        // The row is centred, so the offset is measured from the middle icon.
        let x = (index as f32 - (icon_count - 1) as f32 / 2.0) * spacing;
        // This is `index / icon_count < lit_count / lantern_count`, without the divisions.
        let is_lit = index * lantern_count < lit_count * icon_count;
        lantern_icon(row_centre + vec2(x, 0.0), spacing, is_lit)
    })
}

/// One lantern, drawn as its frame, its paper and its flame.
fn lantern_icon(centre: Pos2, size: f32, is_lit: bool) -> [FlatShape; 3] {
    // Each part is a rounded rectangle, whose width and height are fractions of `size`.
    let part = |width: f32, height: f32, corner_radius, color| {
        let rect = Rect::from_center_size(centre, vec2(width, height) * size);
        FlatShape::Rect(rect, corner_radius, color)
    };
    let [frame, paper, flame] =
        if is_lit { [VERMILION, LIT_LANTERN_PAPER, GOLD] } else { [ASH, ASH, LACQUER] };
    [part(0.34, 1.0, 4, frame), part(0.72, 0.84, 36, paper), part(0.4, 0.66, 30, flame)]
}

/// Whether the current or upcoming round is a practice, in which no lantern is lost.
fn is_practice(night: &Night, rules: &Rules) -> bool {
    rules.watch(night.watch).practice.is_some()
}

/// The translated title of the current watch (round of fighting), with its number.
pub(super) fn watch_name(night: &Night, rules: &Rules, messages: &Messages) -> Arc<str> {
    let id = if night.is_endless(rules) {
        "endless-watch"
    } else if is_practice(night, rules) {
        "practice"
    } else if night.watch + 1 == rules.watches.len() {
        "last-watch"
    } else {
        "watch"
    };
    messages.with(id, &[("count", (night.watch_number(rules) as u32).into())])
}

pub(super) fn minutes_and_seconds(seconds: f32) -> impl Display {
    let seconds = seconds.ceil() as u32;
    fmt::from_fn(move |out| write!(out, "{}:{:02}", seconds / 60, seconds % 60))
}
