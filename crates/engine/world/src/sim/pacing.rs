//! The fixed-timestep accumulator, which converts frames of any length into ticks of equal length.

use std::mem;
use std::time::Duration;

use crate::control::Buttons;
use crate::{Command, Hand, Input, Pose, TICKS_PER_SECOND};

/// The length of a tick in the pacer's time unit. That unit is 1/`TICKS_PER_SECOND` of a
/// nanosecond, so that a tick is a whole number of units.
const TICK_UNITS: u64 = 1_000_000_000;
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Converts one input sample per frame into one [`Input`] per tick.
///
/// Poses are interpolated to the time of each tick. Button changes and commands that arrive between
/// ticks are kept for the next tick, so a short press is never lost.
#[derive(Default)]
pub struct Pacer {
    /// The time since the last tick, in the unit of [`TICK_UNITS`].
    accumulator: u64,
    previous_sample: Option<Input>,
    buttons: ButtonQueue,
    guest_buttons: ButtonQueue,
    pending_interruption: bool,
    pending_commands: Vec<Command>,
}

/// Keeps one seat's button changes until ticks have seen them.
#[derive(Default)]
struct ButtonQueue {
    /// The button states of the latest frame.
    latest: Buttons,
    /// The button states that the last tick was given.
    delivered: Buttons,
    /// The buttons that have differed from `delivered` in any frame since the last tick.
    pending_toggles: Buttons,
}

impl ButtonQueue {
    /// Notes the button states of a frame.
    fn push(&mut self, buttons: Buttons) {
        let toggled = buttons.combine(self.delivered, |a, b| a != b);
        self.pending_toggles = self.pending_toggles.combine(toggled, |a, b| a || b);
        self.latest = buttons;
    }

    /// Returns the button states for the next tick.
    ///
    /// Each button changes at most once in a tick. If one was pressed and released since the last
    /// tick, this tick gets the press, and the release is queued for the next.
    fn deliver(&mut self) -> Buttons {
        self.delivered =
            self.delivered.combine(self.pending_toggles, |down, toggled| down != toggled);
        self.pending_toggles = self.latest.combine(self.delivered, |a, b| a != b);
        self.delivered
    }
}

impl Pacer {
    /// The shortest frame that is guaranteed to contain a tick.
    pub const ONE_TICK: Duration =
        Duration::from_nanos(TICK_UNITS.div_ceil(TICKS_PER_SECOND as u64));

    /// Advances by a frame that is displayed `elapsed` after the previous one, and calls `tick` for
    /// each tick that is due. `elapsed` is clamped to 0.25 s, so the world does not leap after a
    /// stall.
    pub fn frame(&mut self, elapsed: Duration, mut sample: Input, mut tick: impl FnMut(Input)) {
        self.queue_changes(&mut sample);

        // Time is counted in units that are small enough for a tick to be exactly `TICK_UNITS`, so
        // that rounding errors cannot build up.
        let frame_units =
            elapsed.min(LONGEST_FRAME).as_nanos() as u64 * u64::from(TICKS_PER_SECOND);
        self.accumulator += frame_units;
        while self.accumulator >= TICK_UNITS {
            self.accumulator -= TICK_UNITS;
            // What is left in the accumulator is the time from this tick to the end of the frame.
            let fraction_of_frame = 1.0 - self.accumulator as f32 / frame_units as f32;
            let previous = self.previous_sample.as_ref().unwrap_or(&sample);
            let mut input = resample(previous, &sample, fraction_of_frame);
            self.deliver_changes(&mut input);
            tick(input);
        }

        self.previous_sample = Some(sample);
    }

    /// Keeps the sample's button changes, interruption and commands until the next tick.
    fn queue_changes(&mut self, sample: &mut Input) {
        self.buttons.push(sample.controls.buttons);
        self.guest_buttons.push(sample.guest.unwrap_or_default().controls.buttons);
        self.pending_interruption |= sample.interrupted;

        // Poses from before and after a recentring are in different spaces, and must not be
        // blended.
        if sample.commands.contains(&Command::RuntimeRecentre) {
            self.previous_sample = None;
        }
        self.pending_commands.append(&mut sample.commands);
    }

    /// Moves the queued changes into a tick's `input`.
    fn deliver_changes(&mut self, input: &mut Input) {
        input.controls.buttons = self.buttons.deliver();
        let guest_buttons = self.guest_buttons.deliver();
        if let Some(guest) = &mut input.guest {
            guest.controls.buttons = guest_buttons;
        }

        // An interruption means that a device was lost, so its buttons' releases were not meant. It
        // stays set until every pending change is delivered, so that it covers a delayed release
        // too.
        input.interrupted = self.pending_interruption;
        if self.buttons.pending_toggles == Buttons::default() {
            self.pending_interruption = false;
        }

        input.commands = mem::take(&mut self.pending_commands);
    }

    /// Advances like [`Self::frame`], and returns the number of ticks that are due. Use it when the
    /// inputs come from elsewhere, such as a recording.
    #[doc(hidden)]
    pub fn ticks_due(&mut self, elapsed: Duration) -> u64 {
        let mut due = 0;
        self.frame(elapsed, Input::default(), |_| due += 1);
        due
    }

    /// Returns the interpolation factor for rendering: the time from the last tick to the last
    /// frame, as a fraction of a tick.
    #[doc(hidden)]
    pub fn blend(&self) -> f32 {
        self.accumulator as f32 / TICK_UNITS as f32
    }
}

/// Interpolates the head and hand poses of two samples. Everything else comes from `after`.
fn resample(before: &Input, after: &Input, amount: f32) -> Input {
    let hands = |input: &Input| {
        let [left_grip, right_grip] = input.grips;
        [(input.left, left_grip), (input.right, right_grip)]
    };
    let [left_before, right_before] = hands(before);
    let [left_after, right_after] = hands(after);
    let (left, left_grip) = resample_hand(left_before, left_after, amount);
    let (right, right_grip) = resample_hand(right_before, right_after, amount);
    Input {
        head: if before.tracked { before.head.lerp(after.head, amount) } else { after.head },
        left,
        right,
        grips: [left_grip, right_grip],
        ..after.clone()
    }
}

/// A hand, and its entry in [`Input::grips`].
type HandAndGrip = (Option<Hand>, Option<Pose>);

/// Interpolates the pose and the grip of one hand. Its velocity comes from `after`.
fn resample_hand(before: HandAndGrip, after: HandAndGrip, amount: f32) -> HandAndGrip {
    let ((Some(old), old_grip), (Some(new), new_grip)) = (before, after) else { return after };
    let Some((old_grip, new_grip)) = old_grip.zip(new_grip) else {
        return (Some(Hand { pose: old.pose.lerp(new.pose, amount), ..new }), new_grip);
    };

    // The grip moves in a straight line, and the fingertip swings round it. If the fingertip moved
    // in a straight line instead, a turn of the wrist would shake a grip that is really still.
    let play_from_grip = (old.pose * old_grip).lerp(new.pose * new_grip, amount);
    let grip = old_grip.lerp(new_grip, amount);
    let mut pose = play_from_grip * grip.inverse();
    pose.rot = pose.rot.normalize();
    (Some(Hand { pose, ..new }), Some(grip))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn run(frames: impl IntoIterator<Item = (u64, Input)>) -> Vec<Input> {
        let mut pacer = Pacer::default();
        let mut ticks = Vec::new();
        for (milliseconds, sample) in frames {
            pacer.frame(Duration::from_millis(milliseconds), sample, |input| ticks.push(input));
        }
        ticks
    }

    fn jump(down: bool) -> Input {
        let mut input = Input::default();
        input.controls.buttons.jump = down;
        input
    }

    fn jumps(frames: &[(u64, bool)]) -> Vec<bool> {
        let ticks = run(frames.iter().map(|&(length, down)| (length, jump(down))));
        ticks.iter().map(|input| input.controls.buttons.jump).collect()
    }

    #[test]
    fn a_second_has_ninety_ticks_however_it_is_cut() {
        for length in [1, 4, 25, 200] {
            assert_eq!(run((0..1000 / length).map(|_| (length, Input::default()))).len(), 90);
        }
    }

    #[test]
    fn a_frame_catches_up_a_quarter_of_a_second_at_most() {
        assert_eq!(run([(60_000, Input::default())]).len(), 22);
    }

    #[test]
    fn a_press_or_release_between_ticks_is_held_until_a_tick_has_seen_it() {
        assert_eq!(jumps(&[(3, true), (3, false), (20, false)]), [true, false]);
        assert_eq!(jumps(&[(12, true), (2, false), (22, true)]), [true, false, true]);
    }

    #[test]
    fn so_is_a_press_of_the_guests() {
        let guest_jump = |down| {
            let guest = crate::GuestInput { controls: jump(down).controls, ..Default::default() };
            Input { guest: Some(guest), ..Input::default() }
        };
        let ticks = run([(3, guest_jump(true)), (3, guest_jump(false)), (20, guest_jump(false))]);
        assert_eq!(ticks, [guest_jump(true), guest_jump(false)]);
    }

    #[test]
    fn an_interruption_reaches_the_tick_that_sees_the_release() {
        let lost = Input { interrupted: true, ..jump(false) };
        let ticks = run([(3, jump(true)), (3, lost), (30, jump(false))]);
        let seen: Vec<_> =
            ticks.iter().map(|input| (input.controls.buttons.jump, input.interrupted)).collect();
        assert_eq!(seen, [(true, true), (false, true), (false, false)]);
    }

    #[test]
    fn poses_are_resampled_to_tick_times() {
        let at = |x| {
            let mut input = Input::default();
            input.head.pos.x = x;
            input
        };
        let ticks = run([(0, at(0.0)), (100, at(9.0))]);
        assert_eq!(ticks.len(), 9);
        for (tick, input) in (1..).zip(ticks) {
            assert!((input.head.pos.x - tick as f32).abs() < 1e-4);
        }
    }

    #[test]
    fn a_grip_stays_still_between_two_frames_in_which_the_wrist_turns() {
        let grip = Pose::new(Vec3::new(0.0, -0.03, 0.095), 0.0, 1.0);
        let turned = |pitch| {
            let pose = Pose::new(Vec3::ONE, 0.0, pitch) * grip.inverse();
            let right = Some(Hand { pose, ..Hand::default() });
            Input { right, grips: [None, Some(grip)], ..Input::default() }
        };
        for input in run([(0, turned(0.0)), (100, turned(1.0))]) {
            assert_eq!(input.grips, [None, Some(grip)]);
            assert!((input.right.unwrap().pose * grip).pos.abs_diff_eq(Vec3::ONE, 1e-5));
        }
    }

    #[test]
    fn no_pose_is_made_up_across_a_recentring() {
        let mut moved = Input { commands: vec![Command::RuntimeRecentre], ..Input::default() };
        moved.head.pos.x = 2.0;
        let ticks = run([(0, Input::default()), (50, moved)]);
        assert_eq!(ticks.iter().map(|input| input.head.pos.x).collect::<Vec<_>>(), [2.0; 4]);
    }

    #[test]
    fn a_command_waits_for_a_tick_and_happens_once() {
        let command = Input { commands: vec![Command::Recentre], ..Input::default() };
        let ticks = run([(1, command), (25, Input::default())]);
        assert_eq!(ticks.iter().map(|input| input.commands.len()).collect::<Vec<_>>(), [1, 0]);
    }
}
