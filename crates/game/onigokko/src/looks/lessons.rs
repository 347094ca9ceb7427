//! The words of each lesson, over the thing that it is about.

use std::fmt::{self, Display};

use glam::Vec3;
use onigokko_engine::epaint::{Pos2, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, PAPER};
use onigokko_engine::present::{
    BODY, FlatShape, Moment, Prompts, Sheet, TextStyle, Ui, capitalised,
};
use onigokko_sim::Scene;
use onigokko_sim::behaviour::cargo::Lends;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::night::{self, Lesson, Showing};
use onigokko_sim::scene::Prefab;

use super::captions;

/// However tall or near its subject, a lesson is at most this far up for each metre off.
const STEEPEST: f32 = 0.2;
const WIDEST_POINTS: f32 = 900.0;

/// The heading, the name of the subject that ends it, and the line under it.
fn words<'a>(
    lesson: Lesson,
    subject: &'a Prefab,
    scene: &Scene,
    prompts: &'a Prompts,
) -> (&'static str, &'a str, &'a str) {
    let is = |models| captions::looks_like(subject, scene, models);
    let named =
        |with, without| captions::own_name(subject).map_or((without, ""), |name| (with, name));
    let ((heading, name), body) = match lesson {
        Lesson::Throw if is(&["oni", "chief"]) => (("Throw at the oni", ""), &*prompts.throw),
        Lesson::Throw => (named("Throw at the ", "Throw at it"), &*prompts.throw),
        Lesson::Dodge if is(&["oni", "chief"]) => {
            (("Step aside when it raises its club", ""), &*prompts.step)
        }
        Lesson::Dodge => (("Step off the mark before it strikes", ""), &*prompts.step),
        Lesson::Jump => (("Jump its shockwave", ""), &*prompts.jump),
        Lesson::Bell => (("Ring the bell when it is close", ""), &*prompts.attack),
        Lesson::Guard if captions::has_lanterns(scene) => {
            (("It is after a lantern", ""), "stop it before it strikes")
        }
        Lesson::Guard => (("It is after a light", ""), "stop it before it strikes"),
        Lesson::Shield => {
            let has_ghosts = scene
                .prefabs
                .iter()
                .any(|it| it.get::<Lends>().is_some_and(|it| it.0 == Nature::Ghost));
            (
                ("Break the shield", ""),
                if has_ghosts {
                    "or use ghost balls, which pass it"
                } else {
                    "or hit it from behind"
                },
            )
        }
        Lesson::Drive if is(&["car"]) => (("Drive the toy car", ""), &*prompts.drive),
        Lesson::Drive => (named("Drive the ", "Drive it"), &*prompts.drive),
        Lesson::Catch => {
            (("Drive into the spirits to catch them", ""), "they shy from your hands and gaze")
        }
        Lesson::Deliver => (("Bring them here", ""), "each becomes charged balls"),
        Lesson::Lend => (("Bump a creature", ""), "it lends its nature to the load"),
    };
    (heading, name, body)
}

pub(super) fn draw(moment: Moment<'_>, prompts: &Prompts, ui: &mut Ui) {
    let Some((night, rules)) = night::of(moment.sim) else { return };
    let Some(Showing { lesson, subject, .. }) = night.lesson() else { return };
    let Some(prefab) = moment.sim.prefab(subject) else { return };
    let height = moment.sim.height(subject);
    let mut way = moment.pose(subject).pos + Vec3::Y * (height + 0.1) - moment.head.pos;
    way.y = way.y.min(way.with_y(0.0).length() * STEEPEST);

    let (heading, name, body) = words(lesson, prefab, moment.sim.scene(), prompts);
    let (heading, name, body) = match rules.captions.of_lesson(lesson) {
        Some("") => return,
        Some(own) => {
            own.split_once('\n').map_or((own, "", body), |(heading, body)| (heading, "", body))
        }
        None => (heading, name, body),
    };
    let body = fmt::from_fn(|out| match lesson {
        Lesson::Drive => write!(out, "{}\nTo bring it back: {}", capitalised(body), prompts.recall),
        _ => capitalised(body).fmt(out),
    });
    let body = ui.bold(Pos2::ZERO, body, BODY.wrapped_at(WIDEST_POINTS), PAPER);
    let heading = ui.bold(
        pos2(0.0, body.inked().top() - 48.0),
        format_args!("{heading}{name}"),
        TextStyle::sized(64.0),
        GOLD,
    );
    let plate = body.inked().union(heading.inked()).expand(26.0);
    let tip = plate.center_bottom() + vec2(0.0, 60.0);
    let tail = FlatShape::Triangle([tip, tip + vec2(-24.0, -56.0), tip + vec2(24.0, -56.0)], GOLD);
    let sheet =
        Sheet::facing(moment, moment.head.pos + way.clamp_length_min(Sheet::READING_DISTANCE));
    ui.add(
        sheet.shifted(-tip.to_vec2()),
        &[tail, FlatShape::Framed(plate, GOLD), heading.into(), body.into()],
    );
}
