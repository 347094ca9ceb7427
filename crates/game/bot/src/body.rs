//! The bot's body: a head that takes time to turn, an aim that drifts, a crouch, and hands.

use glam::{Quat, Vec2, Vec3};
use onigokko_sim::behaviour::assist::low_arc;
use onigokko_sim::behaviour::quiver::belt_slot;
use onigokko_sim::math::approach;
use onigokko_sim::player::Player;
use onigokko_sim::player::steering::{turn_head, yaw_and_pitch};
use onigokko_sim::{DT, Hand, Input, Pose, Random};

use crate::plan::{HandUse, Plan};
use crate::style::Style;

/// The time constant with which the aiming error decays, in seconds.
const ERROR_DECAY_SECONDS: f32 = 0.6;
/// The largest random change to the aiming error in one tick, in radians. Together with the decay,
/// this gives a standard deviation of 3.5° on each axis.
const ERROR_NOISE: f32 = 1.16_f32.to_radians();
/// A swing has this many times the aiming error of a pointed shot.
const SWING_ERROR_FACTOR: f32 = 2.0;
/// How far the head drops in a duck, in metres.
const CROUCH_DEPTH: f32 = 0.3;
/// The head's vertical speed in a duck, in m/s.
const DUCK_SPEED: f32 = 1.2;
/// The speed at which the hand moves between positions, in m/s. It is too slow to count as a throw.
const HAND_SPEED: f32 = 1.4;
/// The distance at which the hand's aim meets the gaze when there is no target, in metres.
const DEFAULT_FOCUS_DISTANCE: f32 = 5.0;

// Hand positions in metres, relative to the head with its pitch removed.
const POINTING: Vec3 = Vec3::new(0.15, -0.2, -0.3);
const CATCHING: Vec3 = Vec3::new(0.0, -0.2, -0.45);
const AT_THE_SIDE: Vec3 = Vec3::new(-0.25, -0.45, -0.1);
/// The idle left hand points at the ground, with this pitch in radians.
const IDLE_HAND_PITCH: f32 = -1.2;

#[derive(Default)]
pub struct Body {
    /// The head's yaw and pitch in the play space, in radians.
    head_angles: Vec2,
    /// The current aiming error in yaw and pitch, in radians.
    aim_error: Vec2,
    /// How far the head is below its usual height, in metres.
    crouch: f32,
    /// The right hand's position, relative to the head with its pitch removed.
    hand_offset: Vec3,
}

impl Body {
    /// Moves the body one tick towards `plan`. Returns an input with the head and hands filled in.
    ///
    /// `style` is the type of player being imitated. It sets the eye height, the size of the aiming
    /// error, and how many hands there are.
    pub fn pose(
        &mut self,
        player: &Player,
        plan: &Plan,
        style: Style,
        random: &mut Random,
    ) -> Input {
        self.drift_aim(style, random);

        let wanted_crouch = if plan.ducks { CROUCH_DEPTH } else { 0.0 };
        self.crouch = approach(self.crouch, wanted_crouch, DUCK_SPEED * DT);
        let eyes = Vec3::Y * (style.eye_height() - self.crouch);

        let play_from_world = player.world_from_play.inverse();
        // The head's pose is in the play space (the tracked room), so the target is converted to
        // it.
        let to_target = plan.look_at.map(|target| play_from_world.transform(target) - eyes);
        if let Some(to_target) = to_target {
            let wanted = yaw_and_pitch(to_target) + self.aim_error;
            self.head_angles = turn_head(self.head_angles, wanted);
        }
        let head = Pose::new(eyes, self.head_angles.x, self.head_angles.y);
        if !style.has_hands() {
            return Input { head, aim_with_head: true, ..Input::default() };
        }

        // The hands are placed relative to the head without its pitch, so that looking down does
        // not lower them.
        let level_head = Pose::new(eyes, self.head_angles.x, 0.0);
        let focus_distance = to_target.map_or(DEFAULT_FOCUS_DISTANCE, Vec3::length).max(1.0);
        let right = self.move_right_hand(plan.hand, head, level_head, focus_distance);
        let is_one_handed = style == Style::OneHanded;
        Input {
            head,
            right: Some(right),
            left: (!is_one_handed).then(|| idle_left_hand(level_head)),
            pointing: is_one_handed,
            ..Input::default()
        }
    }

    /// Advances the aiming error, which is a random walk that decays towards zero.
    fn drift_aim(&mut self, style: Style, random: &mut Random) {
        let max_noise = ERROR_NOISE * style.clumsiness();
        let noise = Vec2::new(random.within(max_noise), random.within(max_noise));
        self.aim_error = self.aim_error * (1.0 - DT / ERROR_DECAY_SECONDS) + noise;
    }

    /// Moves the right hand one tick towards the position that `hand_use` calls for, and returns
    /// its pose and velocity. `level_head` is `head` with its pitch removed.
    ///
    /// The hand points at the spot `focus_distance` metres along the gaze. The bot does not really
    /// swing its arm: for a swing, it only reports the velocity that a swing would have.
    fn move_right_hand(
        &mut self,
        hand_use: HandUse,
        head: Pose,
        level_head: Pose,
        focus_distance: f32,
    ) -> Hand {
        let wanted_offset = match hand_use {
            HandUse::Points | HandUse::Swings { .. } => POINTING,
            HandUse::Catches => CATCHING,
            // Reach for the place on the belt that holds this type of ball.
            HandUse::Takes(nature) => level_head.inverse().transform(belt_slot(head, nature)),
        };
        self.hand_offset = self.hand_offset.move_towards(wanted_offset, HAND_SPEED * DT);
        let pos = level_head.transform(self.hand_offset);

        let focus = head.transform(Vec3::NEG_Z * focus_distance);
        let aim = yaw_and_pitch(focus - pos);

        let HandUse::Swings { hand_speed, gain, gravity } = hand_use else {
            return Hand { pose: Pose::new(pos, aim.x, aim.y), velocity: Vec3::ZERO };
        };
        // The swing is aimed high, to allow for the ball's drop, if the ball can get that far.
        let arc = low_arc(focus - pos, hand_speed * gain, gravity);
        // A swing has `SWING_ERROR_FACTOR` times the aiming error. `focus` follows the gaze, which
        // already includes the error once, so only the rest is added.
        let angles = arc.map_or(aim, yaw_and_pitch) + self.aim_error * (SWING_ERROR_FACTOR - 1.0);
        let velocity = Pose::new(pos, angles.x, angles.y).forward() * hand_speed;
        Hand { pose: Pose::new(pos, aim.x, aim.y), velocity }
    }
}

/// The left hand, hanging at the player's side and pointing at the ground.
fn idle_left_hand(level_head: Pose) -> Hand {
    let pos = level_head.transform(AT_THE_SIDE);
    let rot = level_head.rot * Quat::from_rotation_x(IDLE_HAND_PITCH);
    Hand { pose: Pose { pos, rot }, velocity: Vec3::ZERO }
}
