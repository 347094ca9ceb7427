//! Draws tutorial lessons. The text is low in the view, clear of the scoreboards and of any oni's
//! face, and an arrow points at the entity that the lesson is about.

use std::sync::Arc;

use glam::Vec3;
use onigokko_engine::epaint::{Pos2, Rect, Vec2, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, LACQUER, PAPER};
use onigokko_engine::present::{
    BODY, FlatShape, Frame, Moment, Sheet, TextStyle, Ui, Viewer, capitalised,
};
use onigokko_sim::behaviour::cargo::Lends;
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::controls::SWAP;
use onigokko_sim::night::{Lesson, Night, Rules, Showing};
use onigokko_sim::scene::Prefab;
use onigokko_sim::space::Body;
use onigokko_sim::{Id, Pose, Scene, Scratch};

use super::captions::{self, ONI_MODELS};
use super::hints;

const MAX_WIDTH_POINTS: f32 = 1080.0;
/// The centre of the heading, in points below the centre of the view.
const HEADING_Y: f32 = 560.0;
/// The card moves down to clear a face, until its bottom edge is this many points below the centre.
const LOWEST_Y: f32 = 940.0;
/// The card avoids the faces of oni within this many metres.
const FACE_RANGE: f32 = 15.0;
/// An oni's face and horns lie between these fractions of its height.
const FACE_HEIGHTS: [f32; 2] = [0.58, 1.0];
/// An oni within this many metres may lunge, which brings its face down to this fraction of its height.
const LUNGING_RANGE: f32 = 2.5;
const LUNGING_CHIN_HEIGHT: f32 = 0.2;
const ARROW_SIZE_POINTS: f32 = 26.0;
const ARROW_OUTLINE_SIZE_POINTS: f32 = 34.0;

/// Appends the shapes of the current lesson's text, and draws the arrow over its subject.
/// `banner_key` identifies the banner that the shapes will be shown on.
pub(super) fn draw(
    night: &Night,
    rules: &Rules,
    banner_key: u32,
    frame: &mut Frame<'_>,
    shapes: &mut Vec<FlatShape>,
) {
    let moment = frame.moment;
    let Some(Showing { lesson, subject, .. }) = night.lesson() else { return };
    let Some(prefab) = moment.sim.prefab(subject) else { return };

    // A scene's caption overrides the built-in text. An empty caption hides the lesson, a caption
    // of one line replaces the heading, and one of two lines replaces both the heading and the
    // hint.
    let [heading, hint] = heading_and_hint(lesson, prefab, moment.sim.scene(), frame.viewer);
    let (heading, hint) = match rules.captions.of_lesson(lesson) {
        Some("") => return,
        Some(caption) => caption.split_once('\n').unwrap_or((caption, &hint)),
        None => (&*heading, &*hint),
    };
    // Larger text must not push the card out of the view.
    let usual_y = HEADING_Y / moment.text_size;
    let (usual_card, _) = text_panel(frame.ui, heading, hint, usual_y);
    let lowest = LOWEST_Y / moment.text_size;
    let shift = shift_clear_of(&faces_on_banner(frame, banner_key), usual_card, lowest);
    let (_, card_shapes) = text_panel(frame.ui, heading, hint, usual_y + shift);
    shapes.extend(card_shapes);

    if subject != Id::PLAYER {
        draw_arrow_over(subject, moment, frame.ui);
    }
}

/// The lesson's built-in heading and hint, worded to suit the scene and the player's controls.
fn heading_and_hint(
    lesson: Lesson,
    subject: &Prefab,
    scene: &Scene,
    viewer: &Viewer,
) -> [Arc<str>; 2] {
    let prompts = &*viewer.prompts;
    let messages = prompts.messages;
    let [_, main_hand] = viewer.hands;
    let has_a_hand = main_hand.is_some();
    let subject_is = |models| captions::uses_model(subject, scene, models);

    // These helpers each produce one translated line. Every `id` names a message in the `.ftl`
    // files.
    let message = |id| messages.get(id);
    let message_with = |id, name, text: &str| messages.with(id, &[(name, text.into())]);
    let prompt = |text: &str| messages.translate_scene_text(text);
    let press_hint = |id| message_with(id, "control", &prompts.press);
    // This one uses the wording that names the lesson's subject, if the scene gave it a name.
    let naming_subject = |named_id, unnamed_id| match captions::custom_name(subject) {
        Some(name) => message_with(named_id, "name", name),
        None => message(unnamed_id),
    };

    match lesson {
        Lesson::Throw if subject_is(ONI_MODELS) => {
            [message("lesson-throw-oni"), hints::throw(prompts)]
        }
        Lesson::Throw => {
            [naming_subject("lesson-throw-named", "lesson-throw"), hints::throw(prompts)]
        }
        Lesson::Dodge if subject_is(ONI_MODELS) => {
            [message("lesson-dodge-oni"), prompt(&prompts.step)]
        }
        Lesson::Dodge => [message("lesson-dodge"), prompt(&prompts.step)],
        Lesson::Jump if viewer.immersed => {
            [message("lesson-jump"), message_with("hint-jump-for-real", "how", &prompts.jump)]
        }
        Lesson::Jump => [message("lesson-jump"), prompt(&prompts.jump)],
        Lesson::Bell => [message("lesson-bell"), hints::ring(prompts)],
        Lesson::Guard if captions::all_flames_are_lanterns(scene) => {
            ["lesson-guard-lantern", "hint-guard"].map(message)
        }
        Lesson::Guard => ["lesson-guard", "hint-guard"].map(message),
        Lesson::Shield if has_ghosts(scene) => ["lesson-shield", "hint-shield-ghost"].map(message),
        Lesson::Shield => ["lesson-shield", "hint-shield"].map(message),
        Lesson::Drive if subject_is(&["car"]) => {
            [message("lesson-drive-car"), hints::drive(prompts)]
        }
        Lesson::Drive => {
            [naming_subject("lesson-drive-named", "lesson-drive"), hints::drive(prompts)]
        }
        Lesson::Catch => ["lesson-catch", "hint-catch"].map(message),
        Lesson::Deliver => ["lesson-deliver", "hint-deliver"].map(message),
        Lesson::Lend => ["lesson-lend", "hint-lend"].map(message),
        Lesson::Duck => ["lesson-duck", "hint-duck"].map(message),
        Lesson::Return if has_a_hand => [message("lesson-return"), press_hint("hint-return-hand")],
        Lesson::Return => [message("lesson-return"), press_hint("hint-return-gaze")],
        Lesson::Parry => [message("lesson-parry"), hints::ring(prompts)],
        Lesson::Head => ["lesson-head", "hint-head"].map(message),
        Lesson::Belt if has_a_hand => ["lesson-belt", "hint-belt-hand"].map(message),
        Lesson::Belt => {
            [message("lesson-belt"), message_with("hint-belt", "control", prompts.action(SWAP))]
        }
        Lesson::Charm => [message("lesson-charm"), press_hint("hint-charm")],
        Lesson::Ready => ["lesson-ready", "hint-ready"].map(message),
        Lesson::Barrage => [message("lesson-barrage"), prompt(&prompts.step)],
        Lesson::Refill => [message("lesson-refill"), hints::drive(prompts)],
        Lesson::Dedicate => ["lesson-dedicate", "hint-dedicate"].map(message),
        Lesson::Stunt => ["lesson-stunt", "hint-stunt"].map(message),
        Lesson::Arrange => [message("lesson-arrange"), prompt(&prompts.grab)],
    }
}

/// Whether the scene has a creature that gives ghost balls, which pass through shields.
fn has_ghosts(scene: &Scene) -> bool {
    let is_ghost = |prefab: &Prefab| matches!(prefab.get::<Lends>(), Some(Lends(Nature::Ghost)));
    scene.prefabs.iter().any(is_ghost)
}

/// The part of the banner that would hide the face of each nearby oni.
pub(super) fn faces_on_banner(frame: &mut Frame<'_>, banner_key: u32) -> Scratch<Rect> {
    let moment = frame.moment;
    let near = moment.sim.world().ids_where::<(&Pose, &Body, &Follow)>(|(pose, ..)| {
        pose.pos.distance(moment.head.pos) < FACE_RANGE
    });
    let face_of = |id| {
        let mut heights = FACE_HEIGHTS;
        if (moment.pose(id).pos - moment.head.pos).with_y(0.0).length() < LUNGING_RANGE {
            heights[0] = LUNGING_CHIN_HEIGHT;
        }
        let [chin, top] = heights.map(|fraction| {
            let point = moment.pose(id).pos + Vec3::Y * moment.sim.height(id) * fraction;
            frame.banner_point_over(banner_key, point)
        });
        let (chin, top) = chin.zip(top)?;
        Some(Rect::from_center_size(chin.lerp(top, 0.5), Vec2::splat(chin.distance(top))))
    };
    near.into_iter().filter_map(face_of).collect()
}

/// How far down to move `card` so that it hides none of `faces`, in points. If that would take its
/// bottom edge past `lowest`, the card goes above the faces instead, and the result is negative.
pub(super) fn shift_clear_of(faces: &[Rect], card: Rect, lowest: f32) -> f32 {
    let in_its_column = || {
        let overlaps = move |face: &&Rect| face.x_range().intersects(card.x_range());
        faces.iter().filter(overlaps).filter(|face| face.top() < lowest)
    };
    let lowest_chin = in_its_column().map(Rect::bottom).fold(card.top(), f32::max);
    if lowest_chin + card.height() <= lowest.max(card.bottom()) {
        return lowest_chin - card.top();
    }
    let highest_horn = in_its_column().map(Rect::top).fold(card.bottom(), f32::min);
    highest_horn - card.bottom()
}

/// A framed panel that holds the heading, centred `heading_y` points below the centre of the view,
/// with the hint below it. Returns the panel's bounds and its shapes.
fn text_panel(ui: &Ui, heading: &str, hint: &str, heading_y: f32) -> (Rect, [FlatShape; 3]) {
    let heading = ui
        .bold(pos2(0.0, heading_y), heading, TextStyle::sized(64.0), GOLD)
        .fitted(MAX_WIDTH_POINTS);

    // The hint is laid out once to measure it, and again with its top just below the heading.
    let hint_at =
        |y| ui.bold(pos2(0.0, y), capitalised(hint), BODY, PAPER).fitted(MAX_WIDTH_POINTS);
    let wanted_top = heading.ink_bounds().bottom() + 24.0;
    let measured_top = hint_at(0.0).ink_bounds().top();
    let hint = hint_at(wanted_top - measured_top);

    let panel = hint.ink_bounds().union(heading.ink_bounds()).expand(26.0);
    (panel, [FlatShape::Framed(panel, GOLD), heading.into(), hint.into()])
}

/// Draws a bobbing arrow that points down at `subject`.
fn draw_arrow_over(subject: Id, moment: Moment<'_>, ui: &mut Ui) {
    let above_subject = moment.pose(subject).pos + Vec3::Y * moment.sim.height(subject) * 1.05;
    let tip = Pos2::new(0.0, -14.0 - 8.0 * (moment.clock() * 4.0).sin());
    let arrow = |size: f32, color| {
        // The larger outline is shifted down so that it surrounds the arrow evenly.
        let tip = tip + vec2(0.0, (size - ARROW_SIZE_POINTS) * 1.2);
        let corners = [tip, tip + vec2(-size, -size * 1.8), tip + vec2(size, -size * 1.8)];
        FlatShape::Triangle(corners, color)
    };
    let shapes = [arrow(ARROW_OUTLINE_SIZE_POINTS, LACQUER), arrow(ARROW_SIZE_POINTS, GOLD)];
    ui.add(Sheet::facing(moment, above_subject), &shapes);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_card_hides_no_face_at_any_height_and_stays_in_view() {
        let card = Rect::from_min_max(pos2(-500.0, 500.0), pos2(500.0, 720.0));
        for y in (-300..1200).step_by(25) {
            let face = Rect::from_center_size(pos2(100.0, y as f32), Vec2::splat(500.0));
            let moved = card.translate(vec2(0.0, shift_clear_of(&[face], card, LOWEST_Y)));
            assert!(!moved.shrink(0.1).intersects(face) && moved.bottom() <= LOWEST_Y, "{y}");
        }
    }
}
