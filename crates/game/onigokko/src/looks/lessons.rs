//! The words of each lesson. They stand low in the view, clear of the boards, and an arrow marks their subject.

use std::sync::Arc;

use glam::Vec3;
use onigokko_engine::epaint::{Pos2, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, LACQUER, PAPER};
use onigokko_engine::present::{BODY, FlatShape, Frame, Sheet, TextStyle, Viewer, capitalised};
use onigokko_sim::behaviour::cargo::Lends;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::quiver::SWAP;
use onigokko_sim::night::{Lesson, Night, Rules, Showing};
use onigokko_sim::scene::Prefab;
use onigokko_sim::{Id, Scene};

use super::captions;

const WIDEST_POINTS: f32 = 1080.0;
/// Points below the gaze.
const TOP: f32 = 560.0;

/// The heading, and the hint under it.
fn words(lesson: Lesson, subject: &Prefab, scene: &Scene, viewer: &Viewer) -> [Arc<str>; 2] {
    let (prompts, messages) = (&*viewer.prompts, viewer.prompts.messages);
    let (is, has_a_hand) =
        (|models| captions::looks_like(subject, scene, models), viewer.hands[1].is_some());
    let (get, how) = (|id| messages.get(id), |prompt: &str| messages.of_a_scene(prompt));
    let with = |id, name, text: &str| messages.with(id, &[(name, text.into())]);
    let named = |id, without| {
        captions::own_name(subject).map_or_else(|| get(without), |name| with(id, "name", name))
    };
    let pressed = |id| with(id, "control", &prompts.press);
    let drive = || {
        messages.with(
            "hint-drive",
            &[("how", prompts.drive.as_str().into()), ("recall", prompts.recall.as_str().into())],
        )
    };
    match lesson {
        Lesson::Throw if is(captions::ONI) => [get("lesson-throw-oni"), how(&prompts.throw)],
        Lesson::Throw => [named("lesson-throw-named", "lesson-throw"), how(&prompts.throw)],
        Lesson::Dodge if is(captions::ONI) => [get("lesson-dodge-oni"), how(&prompts.step)],
        Lesson::Dodge => [get("lesson-dodge"), how(&prompts.step)],
        Lesson::Jump if viewer.immersed => {
            [get("lesson-jump"), with("hint-jump-for-real", "how", &prompts.jump)]
        }
        Lesson::Jump => [get("lesson-jump"), how(&prompts.jump)],
        Lesson::Bell => [get("lesson-bell"), how(&prompts.attack)],
        Lesson::Guard if captions::has_lanterns(scene) => {
            ["lesson-guard-lantern", "hint-guard"].map(get)
        }
        Lesson::Guard => ["lesson-guard", "hint-guard"].map(get),
        Lesson::Shield => {
            let has_ghosts = scene
                .prefabs
                .iter()
                .any(|it| it.get::<Lends>().is_some_and(|it| it.0 == Nature::Ghost));
            ["lesson-shield", if has_ghosts { "hint-shield-ghost" } else { "hint-shield" }].map(get)
        }
        Lesson::Drive if is(&["car"]) => [get("lesson-drive-car"), drive()],
        Lesson::Drive => [named("lesson-drive-named", "lesson-drive"), drive()],
        Lesson::Catch => ["lesson-catch", "hint-catch"].map(get),
        Lesson::Deliver => ["lesson-deliver", "hint-deliver"].map(get),
        Lesson::Lend => ["lesson-lend", "hint-lend"].map(get),
        Lesson::Duck => ["lesson-duck", "hint-duck"].map(get),
        Lesson::Return => [
            get("lesson-return"),
            pressed(if has_a_hand { "hint-return-hand" } else { "hint-return-gaze" }),
        ],
        Lesson::Parry => [get("lesson-parry"), how(&prompts.attack)],
        Lesson::Head => ["lesson-head", "hint-head"].map(get),
        Lesson::Belt if has_a_hand => ["lesson-belt", "hint-belt-hand"].map(get),
        Lesson::Belt => [get("lesson-belt"), with("hint-belt", "control", prompts.action(SWAP))],
        Lesson::Charm => [get("lesson-charm"), pressed("hint-charm")],
        Lesson::Ready => ["lesson-ready", "hint-ready"].map(get),
        Lesson::Arrange => [get("lesson-arrange"), how(&prompts.grab)],
    }
}

pub(super) fn write(
    night: &Night,
    rules: &Rules,
    frame: &mut Frame<'_>,
    marks: &mut Vec<FlatShape>,
) {
    let &mut Frame { moment, viewer, ref mut ui, .. } = frame;
    let Some(Showing { lesson, subject, .. }) = night.lesson() else { return };
    let Some(prefab) = moment.sim.prefab(subject) else { return };
    let [heading, hint] = words(lesson, prefab, moment.sim.scene(), viewer);
    let (heading, hint) = match rules.captions.of_lesson(lesson) {
        Some("") => return,
        Some(own) => own.split_once('\n').unwrap_or((own, &hint)),
        None => (&*heading, &*hint),
    };
    let heading =
        ui.bold(pos2(0.0, TOP), heading, TextStyle::sized(64.0), GOLD).fitted(WIDEST_POINTS);
    let set = |y| ui.bold(pos2(0.0, y), capitalised(hint), BODY, PAPER).fitted(WIDEST_POINTS);
    let hint = set(heading.inked().bottom() + 24.0 - set(0.0).inked().top());
    marks.extend([
        FlatShape::Framed(hint.inked().union(heading.inked()).expand(26.0), GOLD),
        heading.into(),
        hint.into(),
    ]);

    if subject != Id::PLAYER {
        let over = moment.pose(subject).pos + Vec3::Y * moment.sim.height(subject) * 1.05;
        let tip = Pos2::new(0.0, -14.0 - 8.0 * (moment.clock() * 4.0).sin());
        let arrow = |size: f32, color| {
            let tip = tip + vec2(0.0, (size - 26.0) * 1.2);
            FlatShape::Triangle(
                [tip, tip + vec2(-size, -size * 1.8), tip + vec2(size, -size * 1.8)],
                color,
            )
        };
        ui.add(Sheet::facing(moment, over), &[arrow(34.0, LACQUER), arrow(26.0, GOLD)]);
    }
}
