//! From frames, which come when the display likes, to ticks, which are all alike.

use std::mem;
use std::time::Duration;

use crate::control::Buttons;
use crate::{Command, Hand, Input, TICKS_PER_SECOND};

/// Time is counted in ninetieths of a nanosecond, so that a tick is a whole number of them.
const TICK: u64 = 1_000_000_000;
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Turns one input sample a frame into one [`Input`] a tick.
#[derive(Default)]
pub struct Pacer {
    since_tick: u64,
    previous: Option<Input>,
    seen: Buttons,
    /// Buttons that have differed from `seen` in some frame since the last tick.
    changed: Buttons,
    interrupted: bool,
    commands: Vec<Command>,
}

impl Pacer {
    /// The shortest frame that is sure to have a tick.
    pub const ONE_TICK: Duration = Duration::from_nanos(TICK.div_ceil(TICKS_PER_SECOND as u64));

    /// Takes a frame that is shown `elapsed` after the one before, and calls `tick` for each tick
    /// that is due. A longer gap than 0.25 s is cut short, so a stall never becomes a leap.
    pub fn frame(&mut self, elapsed: Duration, mut sample: Input, mut tick: impl FnMut(Input)) {
        let differs = sample.controls.buttons.combine(self.seen, |a, b| a != b);
        self.changed = self.changed.combine(differs, |a, b| a || b);
        self.interrupted |= sample.interrupted;
        // Poses on either side of a recentring are in different spaces, with nothing between them.
        if sample.commands.contains(&Command::RuntimeRecentre) {
            self.previous = None;
        }
        self.commands.append(&mut sample.commands);

        let length = elapsed.min(LONGEST_FRAME).as_nanos() as u64 * u64::from(TICKS_PER_SECOND);
        self.since_tick += length;
        while self.since_tick >= TICK {
            self.since_tick -= TICK;
            let through_frame = 1.0 - self.since_tick as f32 / length as f32;
            let mut input =
                resample(self.previous.as_ref().unwrap_or(&sample), &sample, through_frame);

            self.seen = self.seen.combine(self.changed, |seen, changed| seen != changed);
            self.changed = sample.controls.buttons.combine(self.seen, |a, b| a != b);
            input.controls.buttons = self.seen;
            input.interrupted = self.interrupted;
            // A press that only now reaches a tick is released in the next, still interrupted.
            self.interrupted &= self.changed != Buttons::default();
            input.commands = mem::take(&mut self.commands);
            tick(input);
        }
        self.previous = Some(sample);
    }

    /// As [`Self::frame`], for a run whose inputs come from elsewhere: how many ticks are due.
    pub fn ticks_due(&mut self, elapsed: Duration) -> u64 {
        let mut due = 0;
        self.frame(elapsed, Input::default(), |_| due += 1);
        due
    }

    /// How far the last frame lies past the last tick, from 0 to 1: the amount to interpolate by.
    pub fn blend(&self) -> f32 {
        self.since_tick as f32 / TICK as f32
    }
}

fn resample(before: &Input, after: &Input, amount: f32) -> Input {
    let hand = |before: Option<Hand>, after: Option<Hand>| {
        let after = after?;
        let pose = before.map_or(after.pose, |before| before.pose.lerp(after.pose, amount));
        Some(Hand { pose, ..after })
    };
    Input {
        head: if before.tracked { before.head.lerp(after.head, amount) } else { after.head },
        left: hand(before.left, after.left),
        right: hand(before.right, after.right),
        ..after.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(frames: impl IntoIterator<Item = (u64, Input)>) -> Vec<Input> {
        let (mut pacer, mut ticks) = (Pacer::default(), Vec::new());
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
    fn an_interruption_reaches_the_tick_that_sees_the_release() {
        let lost = Input { interrupted: true, ..jump(false) };
        let ticks = run([(3, jump(true)), (3, lost), (30, jump(false))]);
        let seen: Vec<_> = ticks.iter().map(|i| (i.controls.buttons.jump, i.interrupted)).collect();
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
