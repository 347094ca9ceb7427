//! What is about to hurt: marked ground, shockwaves, and arrows to whatever is heard but out of view.

use egui::{Shape, Stroke, pos2};
use glam::{Vec3, Vec3Swizzles, Vec4};
use onigokko_sim::Pose;
use onigokko_sim::activity::State;
use onigokko_sim::behaviour::blows::Blows;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::stomp::Stomp;
use onigokko_sim::math::{turn_between, yaw_of};

use super::ink::Ink;
use super::palette::{DANGER, GOLD, LACQUER, ink_of, linear};
use super::ui::{Sheet, Ui};
use super::{Anchor, Moment};

/// Clear of paving stones.
const ABOVE_GROUND: f32 = 0.06;
/// Radians to the side beyond which a thing may be missed, and at which its arrow stands.
const OUT_OF_VIEW: f32 = 0.8;
const ARROW_ASIDE: f32 = 0.55;

pub(super) fn draw(moment: Moment<'_>, ink: &mut Ink<'_>) {
    let (world, danger) =
        (moment.sim.world(), |strength: f32| (linear(DANGER) * strength).extend(strength * 0.6));
    for (id, blows) in world.all::<Blows>() {
        let (Some(mark), activity) = (blows.mark, world.activity(id)) else { continue };
        let due = if activity.state == State::WindUp {
            (moment.seconds(activity.age) / blows.wind_up).min(1.0)
        } else {
            1.0
        };
        let (centre, radius) = (mark + Vec3::Y * ABOVE_GROUND, blows.radius);
        ink.band(centre, [(0.0, 0.0, danger(0.15)), (radius * due, 0.0, danger(0.5))]);
        ink.band(centre, [(radius - 0.04, 0.0, danger(1.0)), (radius, 0.0, danger(1.0))]);
        // The ground underfoot is out of view, so the edge rises to where it can be seen.
        let height = 0.6 + 0.65 * due;
        ink.band(centre, [(radius, 0.0, danger(0.05)), (radius, height, danger(0.25))]);
        ink.band(centre, [(radius, height, danger(0.9)), (radius, height + 0.015, danger(0.9))]);
    }
    for (_, stomp) in world.all::<Stomp>() {
        let Some(wave) = stomp.wave else { continue };
        let (centre, radius) = (
            wave.centre + Vec3::Y * ABOVE_GROUND,
            wave.radius - (1.0 - moment.blend) * stomp.speed * onigokko_sim::DT,
        );
        let crest = Vec4::new(1.0, 0.55, 0.15, 0.7) * (stomp.range - radius).clamp(0.0, 1.0);
        ink.band(centre, [((radius - 0.7).max(0.0), 0.0, Vec4::ZERO), (radius, 0.0, crest * 0.6)]);
        ink.band(centre, [(radius, 0.0, crest), (radius, 0.35, Vec4::ZERO)]);
    }
}

/// An arrow to each side that has a threat beyond the view, larger as it nears. A lesson's is gold.
pub(super) fn point_beyond_the_view(moment: Moment<'_>, ui: &mut Ui) {
    let (Some((night, _)), world, head) = (moment.sim.night(), moment.sim.world(), moment.head)
    else {
        return;
    };
    let oni = world
        .all::<Blows>()
        .into_iter()
        .map(|(id, _)| id)
        .filter(|&id| world.activity(id).state != State::Defeated);
    let thieves = world
        .all::<Spirit>()
        .into_iter()
        .filter(|(_, it)| !it.shy && it.is_alive())
        .map(|(id, _)| id);
    let threats = oni.chain(thieves).map(|id| (id, ink_of(DANGER)));
    let mut sides = [None::<(f32, _)>; 2];
    for (id, color) in threats.chain(night.lesson().map(|showing| (showing.subject, GOLD))) {
        let way = moment.pose(id).pos.xz() - head.spot();
        let (turn, size) =
            (turn_between(head.yaw(), yaw_of(way)), (1.5 - way.length() / 8.0).max(0.5));
        let side = &mut sides[usize::from(turn < 0.0)];
        if turn.abs() > OUT_OF_VIEW && side.is_none_or(|(largest, _)| size >= largest) {
            *side = Some((size, color));
        }
    }
    for (side, rightward) in sides.into_iter().zip([-1.0, 1.0]) {
        let Some((size, color)) = side else { continue };
        let arrow = |size: f32, color| {
            let corners =
                [(1.0, 0.0), (-0.5, 1.1), (-0.5, -1.1)].map(|(x, y)| pos2(x, y) * size * rightward);
            Shape::convex_polygon(corners.into(), color, Stroke::NONE)
        };
        let at = Pose::new(head.pos, head.yaw() - rightward * ARROW_ASIDE, -0.15)
            .transform(Vec3::NEG_Z * Anchor::DISTANCE);
        ui.add(Sheet::facing(
            moment,
            at,
            vec![arrow(40.0 * size + 9.0, LACQUER), arrow(40.0 * size, color)],
        ));
    }
}
