//! The words of each lesson, over the thing that it is about.

use egui::{Pos2, Shape, Stroke, pos2, vec2};
use glam::Vec3;
use onigokko_sim::night::{Lesson, Showing};

use super::palette::{GOLD, PAPER};
use super::ui::{Sheet, Ui, framed};
use super::{Anchor, Moment};
use crate::input::prompts::Prompts;

/// However tall or near its subject, a lesson is at most this far up for each metre off.
const STEEPEST: f32 = 0.2;
const WIDEST_POINTS: f32 = 900.0;

fn words(lesson: Lesson, prompts: &Prompts) -> (&'static str, String) {
    match lesson {
        Lesson::Throw => ("Throw at the oni", prompts.throw.clone()),
        Lesson::Dodge => ("Step aside when it raises its club", prompts.step.clone()),
        Lesson::Jump => ("Jump its shockwave", prompts.jump.clone()),
        Lesson::Bell => ("Ring the bell when it is close", prompts.bell.clone()),
        Lesson::Guard => ("It is after a lantern", "stop it before it strikes".into()),
        Lesson::Shield => ("Break the shield", "or use ghost balls, which pass it".into()),
        Lesson::Drive => (
            "Drive the toy car",
            format!("{}\nTo bring it back: {}", prompts.drive, prompts.recall),
        ),
        Lesson::Catch => {
            ("Catch blue spirits with the car", "they shy from your hands and gaze".into())
        }
        Lesson::Deliver => ("Bring them here", "each becomes charged balls".into()),
        Lesson::Lend => ("Bump a creature", "it lends its nature to the load".into()),
    }
}

pub(super) fn draw(moment: Moment<'_>, prompts: &Prompts, ui: &mut Ui) {
    let Some(Showing { lesson, subject, .. }) =
        moment.sim.night().and_then(|(night, _)| night.lesson())
    else {
        return;
    };
    let height = moment.sim.height(subject);
    let mut way = moment.pose(subject).pos + Vec3::Y * (height + 0.1) - moment.head.pos;
    way.y = way.y.min(way.with_y(0.0).length() * STEEPEST);

    let (heading, body) = words(lesson, prompts);
    let body = ui.bold(Pos2::ZERO, &capitalised(&body), 56.0, PAPER, WIDEST_POINTS);
    let heading = ui.bold(
        pos2(0.0, body.visual_bounding_rect().top() - 48.0),
        heading,
        64.0,
        GOLD,
        f32::INFINITY,
    );
    let plate = body.visual_bounding_rect().union(heading.visual_bounding_rect()).expand(26.0);
    let tip = plate.center_bottom() + vec2(0.0, 60.0);
    let tail = Shape::convex_polygon(
        vec![tip, tip + vec2(-24.0, -56.0), tip + vec2(24.0, -56.0)],
        GOLD,
        Stroke::NONE,
    );
    let mut all = Shape::Vec(vec![tail, framed(plate, GOLD), heading, body]);
    all.translate(-tip.to_vec2());
    ui.add(Sheet::facing(
        moment,
        moment.head.pos + way.clamp_length_min(Anchor::DISTANCE),
        vec![all],
    ));
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
