//! The ball in the hand, and those on the belt.

use std::fmt;

use glam::Vec3;
use onigokko_engine::epaint::pos2;
use onigokko_engine::present::palette::{GOLD, ink_of};
use onigokko_engine::present::{Frame, Presenter, Sheet};
use onigokko_sim::behaviour::hurl::FIRE;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::quiver::{BELT_REACH, Quiver, on_the_belt};
use onigokko_sim::behaviour::thrower::Thrower;
use onigokko_sim::night::Stage;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose, night};
use strum::VariantArray;

use super::orbs::orb;
use super::palette::{count_of, of_nature};

/// Where a player with no hands carries the ball, from the head and along its heading.
const CARRIED: Vec3 = Vec3::new(0.44, -0.33, -0.75);
/// Radians from the gaze beyond which a count would be cut off.
const IN_VIEW: f32 = 0.72;

pub struct Belt;

impl Presenter for Belt {
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let &mut Frame { moment, viewer, .. } = frame;
        let (world, head, messages) = (moment.sim.world(), moment.head, frame.messages());
        let Some((is_holding, has_caught)) =
            world.read::<Thrower>(Id::PLAYER).map(|it| (it.holding, it.caught.is_some()))
        else {
            return;
        };
        let carried = CARRIED * Vec3::new(if viewer.is_left_handed { -1.0 } else { 1.0 }, 1.0, 1.0);
        let body = if viewer.immersed { Pose::new(head.pos, head.yaw(), 0.0) } else { head };
        let hand =
            viewer.hands[1].or(viewer.hands[0]).map(|hand| (moment.world_from_play * hand.aim).pos);
        let (place, radius) =
            (hand.unwrap_or(body.transform(carried)), if is_holding { 0.036 } else { 0.024 });
        let tag = |frame: &mut Frame<'_>, at: Vec3, line: f32, words: &dyn fmt::Display, color| {
            if head.forward().angle_between(at - head.pos) < IN_VIEW {
                let above = pos2(0.0, -60.0 / at.distance(head.pos).max(0.2) - 50.0 - 84.0 * line);
                frame.ui.add(Sheet::facing(moment, at), &[frame.ui.tag(above, words, color)]);
            }
        };
        if has_caught {
            orb(frame, place, 0.05, FIRE);
            return tag(frame, place, 0.0, &messages.get("caught-it"), ink_of(FIRE));
        }
        let Some(quiver) = world.read::<Quiver>(Id::PLAYER) else {
            return orb(frame, place, radius * f32::from(is_holding), Color::GOLD);
        };
        let night = night::of(moment.sim);
        if night.is_some_and(|it| it.0.stage.is_over()) {
            return;
        }

        let counted =
            |nature| messages.with(count_of(nature), &[("count", quiver.count(nature).into())]);
        let (next, ink) = (quiver.foremost(), |nature| ink_of(of_nature(Some(nature))));
        orb(
            frame,
            place,
            radius * quiver.readiness().powi(3),
            of_nature(next.filter(|_| quiver.is_rested())),
        );
        next.into_iter().for_each(|it| tag(frame, place, 0.0, &counted(it), ink(it)));
        if let Some((night, _)) = night.filter(|(night, rules)| {
            night.streak >= 3
                && night.lesson().is_none()
                && night.stage == Stage::Watch
                && rules.bonuses.is_some()
        }) {
            tag(
                frame,
                place,
                1.0,
                &messages.with("streak", &[("count", night.streak.into())]),
                GOLD,
            );
        }
        for &nature in Nature::VARIANTS
            .iter()
            .filter(|&&it| quiver.belt && hand.is_some() && quiver.count(it) > 0)
        {
            let hung = on_the_belt(head, nature);
            orb(
                frame,
                hung,
                if hung.distance(place) <= BELT_REACH { 0.045 } else { 0.032 },
                of_nature(Some(nature)),
            );
            tag(frame, hung, 0.0, &counted(nature), ink(nature));
        }
    }
}
