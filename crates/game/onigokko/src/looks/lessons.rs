//! The words of each lesson, over the thing that it is about.

use std::fmt::{self, Display};

use glam::Vec3;
use onigokko_engine::epaint::{Pos2, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, PAPER};
use onigokko_engine::present::{
    BODY, FlatShape, Moment, Prompts, Sheet, TextStyle, Ui, capitalised,
};
use onigokko_sim::night::{self, Lesson, Showing};

/// However tall or near its subject, a lesson is at most this far up for each metre off.
const STEEPEST: f32 = 0.2;
const WIDEST_POINTS: f32 = 900.0;

fn words(lesson: Lesson, prompts: &Prompts) -> (&'static str, &str) {
    match lesson {
        Lesson::Throw => ("Throw at the oni", &prompts.throw),
        Lesson::Dodge => ("Step aside when it raises its club", &prompts.step),
        Lesson::Jump => ("Jump its shockwave", &prompts.jump),
        Lesson::Bell => ("Ring the bell when it is close", &prompts.attack),
        Lesson::Guard => ("It is after a lantern", "stop it before it strikes"),
        Lesson::Shield => ("Break the shield", "or use ghost balls, which pass it"),
        Lesson::Drive => ("Drive the toy car", &prompts.drive),
        Lesson::Catch => ("Catch blue spirits with the car", "they shy from your hands and gaze"),
        Lesson::Deliver => ("Bring them here", "each becomes charged balls"),
        Lesson::Lend => ("Bump a creature", "it lends its nature to the load"),
    }
}

pub(super) fn draw(moment: Moment<'_>, prompts: &Prompts, ui: &mut Ui) {
    let Some(Showing { lesson, subject, .. }) =
        night::of(moment.sim).and_then(|(night, _)| night.lesson())
    else {
        return;
    };
    let height = moment.sim.height(subject);
    let mut way = moment.pose(subject).pos + Vec3::Y * (height + 0.1) - moment.head.pos;
    way.y = way.y.min(way.with_y(0.0).length() * STEEPEST);

    let (heading, body) = words(lesson, prompts);
    let body = fmt::from_fn(|out| match lesson {
        Lesson::Drive => write!(out, "{}\nTo bring it back: {}", capitalised(body), prompts.recall),
        _ => capitalised(body).fmt(out),
    });
    let body = ui.bold(Pos2::ZERO, body, BODY.wrapped_at(WIDEST_POINTS), PAPER);
    let heading =
        ui.bold(pos2(0.0, body.inked().top() - 48.0), heading, TextStyle::sized(64.0), GOLD);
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
