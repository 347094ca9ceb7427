//! Devices into the control model. Each source is read afresh every frame, and then they are merged.

pub mod controllers;
pub mod gamepad;
pub mod keyboard;

use glam::Vec2;
use onigokko_sim::Input;
use onigokko_sim::control::{Buttons, Controls, StickResponse};

/// How sticks are read, for every device.
#[derive(Clone, Copy)]
pub struct Sticks {
    pub response: StickResponse,
    /// False in a scene where nobody walks.
    pub walking: bool,
}

impl Sticks {
    /// The left stick walks, unless it is needed to drive.
    fn controls(self, left: Vec2, right: Vec2, drive_held: bool) -> Controls {
        let (left, turn) = (self.response.apply(left), self.response.apply(right).x);
        match self.walking && !drive_held {
            true => Controls { walk: left, turn, ..Controls::default() },
            false => Controls { drive: left, turn, ..Controls::default() },
        }
    }
}

/// What one source wants.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Wishes {
    pub controls: Controls,
    pub menu: bool,
    /// It has no pose of its own to aim with.
    pub aims_with_head: bool,
}

/// An analogue control as a button. The two thresholds keep a resting finger from chattering.
#[derive(Debug, Clone, Copy, Default)]
struct Latch(bool);

impl Latch {
    fn update(&mut self, value: f32) -> bool {
        self.0 = value >= if self.0 { 0.45 } else { 0.7 };
        self.0
    }
}

/// Two hands or a keyboard, and a gamepad. `None` is a source that is not there.
pub type Sources = [Option<Wishes>; 3];

#[derive(Default)]
pub struct Mixer {
    before: Sources,
    /// Held since before a pause ended, and so ignored until released.
    stale: Buttons,
    was_paused: bool,
    aim_with_head: bool,
}

impl Mixer {
    /// Whether a menu button has gone down since the last [`Mixer::mix`].
    pub fn menu_pressed(&self, sources: Sources) -> bool {
        let held = |sources: Sources| sources.iter().flatten().any(|source| source.menu);
        held(sources) && !held(self.before)
    }

    /// Fills in the controls of `input`.
    pub fn mix(&mut self, sources: Sources, paused: bool, input: &mut Input) {
        let left_mid_gesture = |(before, now): (&Option<Wishes>, &Option<Wishes>)| {
            now.is_none() && before.is_some_and(|before| before.controls != Controls::default())
        };
        input.interrupted =
            self.was_paused || self.before.iter().zip(&sources).any(left_mid_gesture);
        input.controls = Controls::merge(sources.iter().flatten().map(|source| source.controls));

        let buttons = &mut input.controls.buttons;
        self.stale = if paused || self.was_paused {
            *buttons
        } else {
            self.stale.combine(*buttons, |stale, held| stale && held)
        };
        *buttons = buttons.pressed_since(self.stale);
        // The choice outlasts the press, because the ball flies on release.
        if let Some(thrower) = sources.iter().flatten().find(|source| source.controls.buttons.throw)
        {
            self.aim_with_head = thrower.aims_with_head;
        } else if !self.before.iter().flatten().any(|source| source.controls.buttons.throw)
            && sources[1].is_some_and(|hand| hand != Wishes::default())
        {
            self.aim_with_head = false;
        }
        input.aim_with_head = self.aim_with_head;
        (self.before, self.was_paused) = (sources, paused);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pad(throw: bool) -> Sources {
        let controls =
            Controls { buttons: Buttons { throw, ..Buttons::default() }, ..Controls::default() };
        [
            None,
            Some(Wishes::default()),
            Some(Wishes { controls, menu: false, aims_with_head: true }),
        ]
    }

    /// For each frame: throw, interrupted, aim with head.
    fn mixed(frames: &[(Sources, bool)]) -> Vec<[bool; 3]> {
        let mut mixer = Mixer::default();
        let mix = |&(sources, paused): &(Sources, bool)| {
            let mut input = Input::default();
            mixer.mix(sources, paused, &mut input);
            [input.controls.buttons.throw, input.interrupted, input.aim_with_head]
        };
        frames.iter().map(mix).collect()
    }

    #[test]
    fn the_device_that_throws_still_aims_at_the_release() {
        assert_eq!(
            mixed(&[(pad(true), false), (pad(false), false)]),
            [[true, false, true], [false, false, true]]
        );
    }

    #[test]
    fn a_source_that_goes_away_lets_go_without_throwing() {
        assert_eq!(mixed(&[(pad(true), false), ([None; 3], false)])[1][..2], [false, true]);
    }

    #[test]
    fn the_click_that_ends_a_pause_does_not_throw() {
        let frames = [
            (pad(false), true),
            (pad(true), false),
            (pad(true), false),
            (pad(false), false),
            (pad(true), false),
        ];
        let throws: Vec<_> = mixed(&frames).iter().map(|frame| frame[0]).collect();
        assert_eq!(throws, [false, false, false, false, true]);
    }

    #[test]
    fn a_grip_needs_a_squeeze_to_press_and_a_real_release_to_let_go() {
        let mut latch = Latch::default();
        assert_eq!(
            [0.6, 0.8, 0.6, 0.3].map(|value| latch.update(value)),
            [false, true, true, false]
        );
    }

    #[test]
    fn the_left_stick_drives_while_the_grip_is_held_or_nobody_walks() {
        let controls = |walking, held| {
            Sticks { response: StickResponse::default(), walking }.controls(
                Vec2::Y,
                Vec2::ZERO,
                held,
            )
        };
        assert_eq!(
            (controls(true, false).walk, controls(true, false).drive),
            (Vec2::Y, Vec2::ZERO)
        );
        for driving in [controls(true, true), controls(false, false)] {
            assert_eq!((driving.walk, driving.drive), (Vec2::ZERO, Vec2::Y));
        }
    }
}
