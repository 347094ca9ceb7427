//! Two simulated hands for a window, which the mouse moves while a key is held.
//!
//! Their poses and buttons go into `Input` as a pair of controllers' would, so a run with them records
//! and replays like any other.

use std::time::Duration;

use glam::{Quat, Vec2, Vec3};
use onigokko_world::control::Buttons;
use onigokko_world::player::hands::{Side, typical_grip};
use onigokko_world::{Action, Hand, Input, Pose};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// Where the right hand starts, in metres from the head. The left is its mirror image.
const STARTING_PLACE: Vec3 = Vec3::new(0.2, -0.2, -0.5);
/// The corners of the box that the hands stay in, in metres from the head.
const REACH: [Vec3; 2] = [Vec3::new(-0.9, -1.7, -1.0), Vec3::new(0.9, 0.7, 0.3)];
const METRES_PER_MOUSE_COUNT: f32 = 0.001;
const RADIANS_PER_MOUSE_COUNT: f32 = 0.005;
const METRES_PER_NOTCH: f32 = 0.04;
const RADIANS_PER_NOTCH: f32 = 15_f32.to_radians();
/// A hand closes on its place with this time constant. A jump would count as a tracking glitch, and
/// push nothing.
const GLIDE_SECONDS: f32 = 0.04;
/// The fastest that a hand moves, in m/s.
const FASTEST_SPEED: f32 = 6.0;

#[derive(Default)]
pub struct DeskHands {
    /// The off hand and the main hand, or `None` while they are put away.
    hands: Option<[DeskHand; 2]>,
    /// Whether each hand's key is held.
    is_selected: [bool; 2],
    is_turning: bool,
}

/// Its poses are relative to the head with its pitch removed, so looking down does not lower the hands.
#[derive(Clone, Copy)]
struct DeskHand {
    pose: Pose,
    goal: Pose,
    /// The grip pose, relative to `pose`.
    grip_pose: Option<Pose>,
    is_gripping: bool,
    is_triggering: bool,
}

impl DeskHand {
    fn at(pose: Pose) -> Self {
        let grip_pose = Some(typical_grip());
        Self { pose, goal: pose, grip_pose, is_gripping: false, is_triggering: false }
    }

    fn starting(side: Side) -> Self {
        let mirror = Vec3::new(if side == Side::Left { -1.0 } else { 1.0 }, 1.0, 1.0);
        Self::at(Pose { pos: STARTING_PLACE * mirror, ..Pose::IDENTITY })
    }
}

impl DeskHands {
    /// Hands that carry on from those of `input`, for a player whose head is now at `head`. They are put
    /// away if it has none.
    pub fn continuing(input: &Input, head: Pose) -> Self {
        let level_from_play = level(head).inverse();
        let continued = |side: Side, hand: Option<Hand>| match hand {
            Some(hand) => DeskHand {
                grip_pose: input.grips[side as usize],
                is_gripping: input.controls.buttons.grab[side as usize],
                ..DeskHand::at(level_from_play * hand.pose)
            },
            None => DeskHand::starting(side),
        };
        let has_hands = input.left.is_some() || input.right.is_some();
        let hands = [continued(Side::Left, input.left), continued(Side::Right, input.right)];
        Self { hands: has_hands.then_some(hands), ..Self::default() }
    }

    pub fn are_out(&self) -> bool {
        self.hands.is_some()
    }

    /// Whether the mouse moves a hand, instead of the head.
    pub fn have_the_mouse(&self) -> bool {
        self.are_out() && self.is_selected.contains(&true)
    }

    /// Forgets the keys that are held, but keeps the latches.
    pub fn release_keys(&mut self) {
        self.is_selected = [false; 2];
        self.is_turning = false;
    }

    pub fn key(&mut self, key: KeyCode, is_down: bool) {
        match key {
            KeyCode::Digit1 => self.is_selected[Side::Left as usize] = is_down,
            KeyCode::Digit2 => self.is_selected[Side::Right as usize] = is_down,
            KeyCode::Digit0 if is_down => self.hands = None,
            KeyCode::ShiftLeft | KeyCode::ShiftRight => self.is_turning = is_down,
            _ => {}
        }
        if is_down && self.is_selected.contains(&true) {
            self.hands.get_or_insert([Side::Left, Side::Right].map(DeskHand::starting));
        }
    }

    /// Latches or unlatches the trigger or the grip of each selected hand.
    pub fn click(&mut self, button: MouseButton) {
        for hand in self.selected() {
            match button {
                MouseButton::Left => hand.is_triggering = !hand.is_triggering,
                MouseButton::Right => hand.is_gripping = !hand.is_gripping,
                _ => {}
            }
        }
    }

    /// Moves or turns each selected hand by a raw mouse movement, whose y axis points down.
    pub fn move_mouse(&mut self, counts: Vec2) {
        let radians = -counts * RADIANS_PER_MOUSE_COUNT;
        self.steer(Vec3::new(counts.x, -counts.y, 0.0) * METRES_PER_MOUSE_COUNT, |rot| {
            Quat::from_rotation_y(radians.x) * rot * Quat::from_rotation_x(radians.y)
        });
    }

    /// Pushes each selected hand away, or rolls it, by `notches` of the wheel.
    pub fn scroll(&mut self, notches: f32) {
        let roll = Quat::from_rotation_z(-notches * RADIANS_PER_NOTCH);
        self.steer(Vec3::NEG_Z * notches * METRES_PER_NOTCH, |rot| rot * roll);
    }

    /// Turns each selected hand with `turn` while Shift is held, and otherwise moves it by `offset`.
    fn steer(&mut self, offset: Vec3, turn: impl Fn(Quat) -> Quat) {
        let is_turning = self.is_turning;
        for DeskHand { goal, .. } in self.selected() {
            if is_turning {
                goal.rot = turn(goal.rot).normalize();
            } else {
                goal.pos = (goal.pos + offset).clamp(REACH[0], REACH[1]);
            }
        }
    }

    fn selected(&mut self) -> impl Iterator<Item = &mut DeskHand> {
        let hands = self.hands.iter_mut().flatten().zip(self.is_selected);
        hands.filter_map(|(hand, is_selected)| is_selected.then_some(hand))
    }

    /// Moves the hands on by `elapsed`, and puts them into `input`, whose head is set.
    pub fn add_poses(&mut self, elapsed: Duration, input: &mut Input) {
        let Some(hands) = &mut self.hands else { return };
        let seconds = elapsed.as_secs_f32();
        let share = 1.0 - (-seconds / GLIDE_SECONDS).exp();
        for DeskHand { pose, goal, .. } in hands.iter_mut() {
            let next = pose.lerp(*goal, share);
            *pose = Pose { pos: pose.pos.move_towards(next.pos, FASTEST_SPEED * seconds), ..next };
        }

        // The game works a velocity out from the poses.
        let [left, right] = hands
            .map(|hand| Some(Hand { pose: level(input.head) * hand.pose, velocity: Vec3::ZERO }));
        input.left = left;
        input.right = right;
        input.grips = hands.map(|hand| hand.grip_pose);
    }

    /// Presses the latched grips and triggers. `off_hand_trigger` is the game's action for that button.
    pub fn add_buttons(&self, off_hand_trigger: Action, buttons: &mut Buttons) {
        let Some([left, right]) = self.hands else { return };
        buttons.grab[Side::Left as usize] |= left.is_gripping;
        buttons.grab[Side::Right as usize] |= right.is_gripping;
        buttons.select |= right.is_triggering;
        if left.is_triggering {
            buttons.actions.set(off_hand_trigger, true);
        }
    }

    /// How far a hand is drawn closed, from 0 to 1, which shows its latches.
    pub fn closed(&self, side: usize) -> f32 {
        let Some(hands) = self.hands else { return 0.0 };
        let grip = if hands[side].is_gripping { 0.7 } else { 0.0 };
        grip + if hands[side].is_triggering { 0.3 } else { 0.0 }
    }
}

/// The head's pose with its pitch removed.
fn level(head: Pose) -> Pose {
    Pose::new(head.pos, head.yaw(), 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(hands: &mut DeskHands) -> Input {
        let mut input = Input::default();
        hands.add_poses(Duration::from_secs(1), &mut input);
        let off_hand_trigger = onigokko_world::ControlScheme::default().off_hand_select.action;
        hands.add_buttons(off_hand_trigger, &mut input.controls.buttons);
        input
    }

    #[test]
    fn only_the_selected_hand_moves_turns_and_latches_and_a_new_pair_can_carry_on() {
        let mut hands = DeskHands::default();
        assert_eq!(settled(&mut hands), Input::default());

        hands.key(KeyCode::Digit1, true);
        let before = settled(&mut hands);
        hands.move_mouse(Vec2::new(100.0, -200.0));
        hands.scroll(2.0);
        hands.key(KeyCode::ShiftLeft, true);
        hands.move_mouse(Vec2::new(-100.0, 0.0));
        hands.click(MouseButton::Right);
        hands.key(KeyCode::Digit1, false);
        hands.click(MouseButton::Left);

        let after = settled(&mut hands);
        let [from, to] = [&before, &after].map(|input| input.left.unwrap().pose);
        assert!((to.pos - from.pos).abs_diff_eq(Vec3::new(0.1, 0.2, -0.08), 1e-4));
        assert!((to.yaw() - 0.5).abs() < 1e-4);
        assert_eq!(after.right, before.right);
        assert_eq!(after.controls.buttons, Buttons { grab: [true, false], ..Buttons::default() });

        let resumed = settled(&mut DeskHands::continuing(&after, after.head));
        assert!(resumed.left.unwrap().pose.pos.abs_diff_eq(to.pos, 1e-5));
        assert_eq!(resumed.controls, after.controls);
    }
}
