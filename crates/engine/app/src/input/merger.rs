//! Merges the sources into one player, across pauses and as devices come and go.

use onigokko_world::Input;
use onigokko_world::control::{Buttons, Controls};

use super::device::{DeviceInput, MenuButtons};
use super::prompts::Device;

/// Two hands or a keyboard, and a gamepad. `None` is a source that is not there.
pub type Sources = [Option<DeviceInput>; 3];
const MAIN_HAND: usize = 1;
const GAMEPAD: usize = 2;

#[derive(Default)]
pub struct InputMerger {
    before: Sources,
    /// Held since before a pause ended, and so ignored until released.
    stale: Buttons,
    was_paused: bool,
    /// The hands that held something through a pause, and whose grips have not closed since.
    kept: [bool; 2],
    aim_with_head: bool,
    /// The source that was last used.
    latest: usize,
}

impl InputMerger {
    /// The menu buttons that have gone down since the last [`InputMerger::merge`].
    pub fn menu_pressed(&self, sources: Sources) -> MenuButtons {
        // A hand that has just come back may have been pressing all along, as to close a dashboard.
        let returning = std::array::from_fn(|index| {
            self.before[index].or(sources[index].filter(|_| index != GAMEPAD))
        });
        let (now, before) = (MenuButtons::held(sources), MenuButtons::held(returning));
        MenuButtons {
            toggle: now.toggle && !before.toggle,
            confirm: now.confirm && !before.confirm,
            back: now.back && !before.back,
            click: now.click && !before.click,
        }
    }

    /// The device in use.
    pub fn device(&self) -> Device {
        self.before[self.latest]
            .or(self.before.into_iter().flatten().next())
            .unwrap_or_default()
            .device
    }

    /// Fills in the controls of `input`.
    pub fn merge(&mut self, sources: Sources, paused: bool, input: &mut Input) {
        let left_mid_gesture = |(before, now): (&Option<DeviceInput>, &Option<DeviceInput>)| {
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
            self.aim_with_head = matches!(thrower.device, Device::Gamepad | Device::Keyboard);
        } else if !self.before.iter().flatten().any(|source| source.controls.buttons.throw)
            && sources[MAIN_HAND].is_some_and(|hand| !hand.is_at_rest())
        {
            self.aim_with_head = false;
        }
        input.aim_with_head = self.aim_with_head;
        let used =
            sources.iter().position(|source| source.is_some_and(|source| !source.is_at_rest()));
        self.latest = used.unwrap_or(self.latest);
        // Hands that are only holding the pad must not turn its throws into teleports, or aim those.
        if self.latest == GAMEPAD && sources[GAMEPAD].is_some() {
            (input.pointing, input.left, input.aim_with_head) = (false, None, true);
        }
        self.kept = self.kept.map(|kept| kept || paused || self.was_paused);
        (self.before, self.was_paused) = (sources, paused);
    }

    /// Call it after [`Self::merge`]. People open their hands in a menu, so what was held before a
    /// pause stays held until the grip has closed again, and opened.
    pub fn keep_holds(&mut self, sources: Sources, holding: [bool; 2], input: &mut Input) {
        for (side, holds) in holding.into_iter().enumerate() {
            let is_closed = sources.iter().flatten().any(|it| it.controls.buttons.grab[side]);
            input.controls.buttons.grab[side] |= holds && (self.kept[side] || is_closed);
            self.kept[side] &= holds && !is_closed;
        }
    }
}

impl MenuButtons {
    fn held(sources: Sources) -> Self {
        let any =
            |button: fn(Self) -> bool| sources.iter().flatten().any(|source| button(source.menu));
        Self {
            toggle: any(|it| it.toggle),
            confirm: any(|it| it.confirm),
            back: any(|it| it.back),
            click: any(|it| it.click),
        }
    }
}

impl DeviceInput {
    fn is_at_rest(&self) -> bool {
        self.controls == Controls::default() && self.menu == MenuButtons::default()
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
            Some(DeviceInput::default()),
            Some(DeviceInput { controls, ..DeviceInput::default() }),
        ]
    }

    /// For each frame: throw, interrupted, aim with head.
    fn mixed(frames: &[(Sources, bool)]) -> Vec<[bool; 3]> {
        let mut merger = InputMerger::default();
        let merge = |&(sources, paused): &(Sources, bool)| {
            let mut input = Input::default();
            merger.merge(sources, paused, &mut input);
            [input.controls.buttons.throw, input.interrupted, input.aim_with_head]
        };
        frames.iter().map(merge).collect()
    }

    #[test]
    fn the_device_that_throws_still_aims_at_the_release() {
        assert_eq!(
            mixed(&[(pad(true), false), (pad(false), false)]),
            [[true, false, true], [false, false, true]]
        );
    }

    #[test]
    fn a_gamepad_throws_whatever_hands_are_seen() {
        let mut input =
            Input { pointing: true, left: Some(Default::default()), ..Input::default() };
        InputMerger::default().merge(pad(true), false, &mut input);
        assert_eq!((input.pointing, input.left), (false, None));
    }

    #[test]
    fn a_trigger_that_was_held_through_a_loss_of_focus_clicks_nothing() {
        let hand = |click| {
            [
                None,
                Some(DeviceInput {
                    menu: MenuButtons { click, ..MenuButtons::default() },
                    ..DeviceInput::default()
                }),
                None,
            ]
        };
        let mut merger = InputMerger::default();
        let clicks = [[None; 3], hand(true), hand(false), hand(true)].map(|sources| {
            let clicked = merger.menu_pressed(sources).click;
            merger.merge(sources, true, &mut Input::default());
            clicked
        });
        assert_eq!(clicks, [false, false, false, true]);
    }

    #[test]
    fn a_source_that_goes_away_lets_go_without_throwing() {
        assert_eq!(mixed(&[(pad(true), false), ([None; 3], false)])[1][..2], [false, true]);
    }

    #[test]
    fn what_is_held_through_a_pause_stays_until_the_grip_is_closed_and_opened() {
        let mut merger = InputMerger::default();
        let frames = [
            (true, false),
            (false, true),
            (false, false),
            (false, false),
            (true, false),
            (false, false),
        ];
        let holds = frames.map(|(is_closed, paused)| {
            let (mut hand, mut input) = (DeviceInput::default(), Input::default());
            hand.controls.buttons.grab[1] = is_closed;
            merger.merge([None, Some(hand), None], paused, &mut input);
            merger.keep_holds([None, Some(hand), None], [false, true], &mut input);
            input.controls.buttons.grab[1]
        });
        assert_eq!(holds, [true, true, true, true, true, false]);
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
}
