//! A neck that takes time to turn, an aim that wanders, knees that bend, and a hand.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::behaviour::quiver::on_the_belt;
use onigokko_sim::math::{approach, turn_between, yaw_of};
use onigokko_sim::player::Player;
use onigokko_sim::{DT, Hand, Input, Pose, Random};

use crate::plan::{HandUse, Plan};
use crate::style::Style;

const FASTEST_TURN: f32 = 200_f32.to_radians();
/// The share of the remaining turn that it makes in a second, as it eases onto a target.
const EASING: f32 = 8.0;
/// The error drifts back to nothing over this many seconds, and is kicked by this much each tick.
/// Together they give a standard deviation of 3.5° on each axis.
const ERROR_MEMORY: f32 = 0.6;
const ERROR_KICK: f32 = 1.16_f32.to_radians();
/// A swing is this many times as far off as a pointed shot.
const SWING_ERROR: f32 = 2.0;
/// How deep it ducks, and how fast.
const DUCK: [f32; 2] = [0.3, 1.2];
/// Metres a second. The hand travels too slowly for that to be a throw.
const SWING_SPEED: f32 = 6.0;
const HAND_SPEED: f32 = 1.4;
/// From the head, along its heading.
const POINTING: Vec3 = Vec3::new(0.15, -0.2, -0.3);
const CATCHING: Vec3 = Vec3::new(0.0, -0.2, -0.45);
const AT_THE_SIDE: Vec3 = Vec3::new(-0.25, -0.45, -0.1);

#[derive(Default)]
pub struct Body {
    /// Yaw and pitch in the play space.
    angles: Vec2,
    error: Vec2,
    crouch: f32,
    /// From the head, along its heading.
    hand: Vec3,
}

impl Body {
    /// An input with the head and the hands filled in.
    pub fn pose(
        &mut self,
        player: &Player,
        plan: &Plan,
        style: Style,
        random: &mut Random,
    ) -> Input {
        let kick = ERROR_KICK * style.clumsiness();
        self.error = self.error * (1.0 - DT / ERROR_MEMORY)
            + Vec2::new(random.within(kick), random.within(kick));
        self.crouch = approach(self.crouch, DUCK[0] * f32::from(plan.ducks), DUCK[1] * DT);
        let (eyes, play_from_world) =
            (Vec3::Y * (style.eye_height() - self.crouch), player.world_from_play.inverse());
        let way = plan.look_at.map(|it| play_from_world.transform(it) - eyes);
        if let Some(way) = way {
            let wanted = angles_of(way) + self.error;
            let left = Vec2::new(turn_between(self.angles.x, wanted.x), wanted.y - self.angles.y);
            self.angles += (left * EASING).clamp_length_max(FASTEST_TURN) * DT;
        }
        let (head, level) =
            (Pose::new(eyes, self.angles.x, self.angles.y), Pose::new(eyes, self.angles.x, 0.0));
        if !style.has_hands() {
            return Input { head, aim_with_head: true, ..Input::default() };
        }

        let place = match plan.hand {
            HandUse::Points | HandUse::Swings => POINTING,
            HandUse::Catches => CATCHING,
            HandUse::Takes(nature) => level.inverse().transform(on_the_belt(head, nature)),
        };
        self.hand = self.hand.move_towards(place, HAND_SPEED * DT);
        let (pos, seen) = (
            level.transform(self.hand),
            head.transform(Vec3::NEG_Z * way.map_or(5.0, Vec3::length).max(1.0)),
        );
        let aim = angles_of(seen - pos);
        let swing = aim + self.error * (SWING_ERROR - 1.0) + Vec2::Y * 0.12;
        let velocity = Pose::new(pos, swing.x, swing.y).forward()
            * SWING_SPEED
            * f32::from(plan.hand == HandUse::Swings);
        let left = Hand {
            pose: Pose {
                pos: level.transform(AT_THE_SIDE),
                rot: level.rot * Quat::from_rotation_x(-1.2),
            },
            velocity: Vec3::ZERO,
        };
        let is_alone = style == Style::OneHanded;
        let right = Some(Hand { pose: Pose::new(pos, aim.x, aim.y), velocity });
        Input {
            head,
            right,
            left: (!is_alone).then_some(left),
            pointing: is_alone,
            ..Input::default()
        }
    }
}

fn angles_of(way: Vec3) -> Vec2 {
    Vec2::new(yaw_of(way.xz()), libm::atan2f(way.y, way.xz().length()))
}
