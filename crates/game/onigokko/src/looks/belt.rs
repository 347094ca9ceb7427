//! Draws the ball in the player's hand and the balls on the belt, with their counts.

use std::fmt;

use glam::Vec3;
use onigokko_engine::epaint::{Color32, pos2};
use onigokko_engine::present::palette::{GOLD, to_color32};
use onigokko_engine::present::{Frame, Moment, Presenter, Sheet, Styles};
use onigokko_sim::behaviour::hurl::FIREBALL_COLOR;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::quiver::{BELT_REACH, Quiver, belt_slot};
use onigokko_sim::behaviour::thrower::Thrower;
use onigokko_sim::night::Stage;
use onigokko_sim::player::hands::{Hold, Side};
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose, night};
use strum::VariantArray;

use super::orbs::{draw_fireball, draw_orb};
use super::palette::{count_message_id, nature_color};

/// The ball's offset in metres from the head, for a right-handed player who has no tracked hands.
const CARRY_OFFSET: Vec3 = Vec3::new(0.44, -0.33, -0.75);
/// A held ball's centre in the right hand's grip space, in metres. It lies against the palm.
const IN_THE_PALM: Vec3 = Vec3::new(-0.014, -0.004, -0.006);
/// How far the hand closes round a ball, from 0 (open) to 1 (a fist).
const BALL_GRIP: f32 = 0.5;
/// A label farther than this from the view direction is hidden, because it would be cut off.
const LABEL_VIEW_RADIANS: f32 = 0.72;
/// A streak of hits is shown once it is this long.
const MIN_STREAK_SHOWN: u32 = 3;

pub struct Belt;

impl Presenter for Belt {
    /// Closes the main hand round its ball.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let world = moment.sim.world();
        let has_a_ball = world
            .read::<Thrower>(Id::PLAYER)
            .is_some_and(|thrower| thrower.holding || world.read::<Quiver>(Id::PLAYER).is_some());
        if has_a_ball && Hold::of(world, Side::Right).is_none() {
            styles.hands_closed[Side::Right as usize] = Some(BALL_GRIP);
        }
    }

    /// Draws the ball in the player's hand, and the stock of balls on their belt.
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let world = sim.world();
        let Some(thrower) = world.read::<Thrower>(Id::PLAYER) else { return };
        let hand_pos = hand_position(frame);
        let ball_pos = palm_position(frame).unwrap_or_else(|| carry_position(frame));

        if thrower.caught_fireball_damage.is_some() {
            draw_fireball(frame, ball_pos, 0.04);
            draw_label(
                frame,
                ball_pos,
                0.0,
                &frame.messages().get("caught-it"),
                to_color32(FIREBALL_COLOR),
            );
            return;
        }

        // The ball swells while the player holds the throw button.
        let radius = if thrower.holding { 0.034 } else { 0.029 };
        let Some(quiver) = world.read::<Quiver>(Id::PLAYER) else {
            // Without a quiver the balls are unlimited, and one is shown only while it is held.
            if thrower.holding {
                draw_orb(frame, ball_pos, radius, Color::GOLD);
            }
            return;
        };
        if night::progress_and_rules(sim).is_some_and(|(night, _)| night.stage.is_over()) {
            return;
        }

        draw_next_ball(frame, &quiver, ball_pos, radius);
        draw_streak(frame, ball_pos);
        if let Some(hand_pos) = hand_pos {
            draw_belt(frame, &quiver, hand_pos);
        }
    }
}

/// The centre of a ball in the main hand, or else in the other hand, if either is drawn.
fn palm_position(frame: &Frame<'_>) -> Option<Vec3> {
    let [off_hand, main_hand] = frame.viewer.drawn_hands();
    let hand = main_hand.or(off_hand)?;
    let is_left = main_hand.is_some() == frame.viewer.is_left_handed;
    let offset = IN_THE_PALM * Vec3::new(if is_left { -1.0 } else { 1.0 }, 1.0, 1.0);
    Some((frame.moment.world_from_play * hand.grip).transform(offset))
}

/// The point from which the main hand reaches, or else the other hand, if either is tracked.
fn hand_position(frame: &Frame<'_>) -> Option<Vec3> {
    let [off_hand, main_hand] = frame.viewer.hands;
    main_hand.or(off_hand).map(|hand| frame.moment.world_from_play.transform(hand.hold_point))
}

/// The position of the ball for a player whose hands are not drawn.
fn carry_position(frame: &Frame<'_>) -> Vec3 {
    let head = frame.moment.head;
    let x_sign = if frame.viewer.is_left_handed { -1.0 } else { 1.0 };
    // In a headset, the ball follows only the head's yaw.
    let carrier = if frame.viewer.immersed { Pose::new(head.pos, head.yaw(), 0.0) } else { head };
    carrier.transform(CARRY_OFFSET * Vec3::new(x_sign, 1.0, 1.0))
}

/// Draws the ball that will be thrown next. It grows to `full_radius` as it recharges.
fn draw_next_ball(frame: &mut Frame<'_>, quiver: &Quiver, pos: Vec3, full_radius: f32) {
    let nature = quiver.first_in_line();
    // A throw that comes too soon after the last one uses the weak, uncharged ball. Until that wait
    // is over, the ball is drawn in the weak ball's colour, which `None` selects.
    let shown_nature = if quiver.is_rested() { nature } else { None };
    let color = nature_color(shown_nature);
    // Cubing the readiness keeps the ball small until it is nearly recharged.
    draw_orb(frame, pos, full_radius * quiver.readiness().powi(3), color);
    if let Some(nature) = nature {
        draw_count(frame, quiver, nature, pos);
    }
}

/// Shows the number of consecutive hits above the ball in the hand. It appears only during a fight
/// that gives bonuses, and never over a tutorial lesson.
fn draw_streak(frame: &mut Frame<'_>, ball_pos: Vec3) {
    let Some((night, rules)) = night::progress_and_rules(frame.moment.sim) else { return };
    if night.score.streak >= MIN_STREAK_SHOWN
        && night.lesson().is_none()
        && night.stage == Stage::Watch
        && rules.bonuses.is_some()
    {
        let text = frame.messages().with("streak", &[("count", night.score.streak.into())]);
        draw_label(frame, ball_pos, 1.0, &text, GOLD);
    }
}

/// Draws one ball on the belt for each type that the player has. A ball swells when the hand can
/// reach it.
fn draw_belt(frame: &mut Frame<'_>, quiver: &Quiver, hand_pos: Vec3) {
    for &nature in Nature::VARIANTS {
        if quiver.count(nature) == 0 {
            continue;
        }
        let pos = belt_slot(
            if frame.viewer.is_the_player { frame.moment.head } else { frame.moment.player_head() },
            nature,
        );
        let radius = if pos.distance(hand_pos) <= BELT_REACH { 0.045 } else { 0.032 };
        draw_orb(frame, pos, radius, nature_color(Some(nature)));
        draw_count(frame, quiver, nature, pos);
    }
}

/// Labels the ball at `pos` with the number of balls of its nature that the player has.
fn draw_count(frame: &mut Frame<'_>, quiver: &Quiver, nature: Nature, pos: Vec3) {
    let count = quiver.count(nature);
    let text = frame.messages().with(count_message_id(nature), &[("count", count.into())]);
    draw_label(frame, pos, 0.0, &text, to_color32(nature_color(Some(nature))));
}

/// Draws text above the ball at `pos`. Row 0 is nearest to the ball, and later rows are higher.
///
/// Nothing is drawn if the ball is near the edge of the view, where the text would be cut off.
fn draw_label(frame: &mut Frame<'_>, pos: Vec3, row: f32, text: &dyn fmt::Display, color: Color32) {
    let head = frame.moment.head;
    if head.forward().angle_between(pos - head.pos) < LABEL_VIEW_RADIANS {
        // A nearer ball looks larger, so its label must be higher to clear it.
        // These are in points, and negative Y is up.
        let top_of_ball = -60.0 / pos.distance(head.pos).max(0.2);
        let y = top_of_ball - 50.0 - 84.0 * row;
        let label = frame.ui.tag(pos2(0.0, y), text, color);
        frame.ui.add(Sheet::facing(frame.moment, pos), &[label]);
    }
}
