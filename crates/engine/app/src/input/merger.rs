//! Merges all input sources into one player's controls. It prevents stray presses when a pause
//! ends, and when a device appears or disappears.

use onigokko_world::Input;
use onigokko_world::control::{Buttons, Controls};

use super::device::{DeviceInput, MenuButtons};
use super::prompts::Device;
use crate::settings::BoundDevice;

/// The other hand (or the keyboard), the main hand, and the gamepad. An absent source is `None`.
pub type Sources = [Option<DeviceInput>; 3];
const MAIN_HAND: usize = 1;
const GAMEPAD: usize = 2;

#[derive(Default)]
pub struct InputMerger {
    /// The sources of the latest merge. Every press that is detected in a frame is found from these.
    previous: Sources,
    /// Buttons that have been down since before a pause ended. They are ignored until released.
    held_since_pause: Buttons,
    was_paused: bool,
    /// The hands that held something through a pause, and have not gripped again since.
    holds_without_grip: [bool; 2],
    aim_with_head: bool,
    /// The index of the source that was used most recently.
    last_used: usize,
}

impl InputMerger {
    /// The menu buttons that have gone down since the last [`InputMerger::merge`].
    pub fn menu_pressed(&self, sources: Sources) -> MenuButtons {
        // A controller that reappears with a button down has not just pressed it. The press may be
        // the one that closed the runtime's dashboard.
        let mut previous = self.previous;
        for (index, source) in previous.iter_mut().enumerate() {
            if source.is_none() && index != GAMEPAD {
                *source = sources[index];
            }
        }

        let now = MenuButtons::down_on_any(sources);
        let before = MenuButtons::down_on_any(previous);
        MenuButtons {
            toggle: now.toggle && !before.toggle,
            confirm: now.confirm && !before.confirm,
            back: now.back && !before.back,
            click: now.click && !before.click,
        }
    }

    /// The physical controls that have gone down since the last [`InputMerger::merge`], for the
    /// menu that rebinds them.
    ///
    /// The result is indexed by [`BoundDevice`]. Each entry is a
    /// [mask](crate::settings::held_controls) with one bit for each control.
    pub fn controls_pressed(&self, sources: Sources) -> [u64; 3] {
        let held = |sources: Sources| {
            let mut masks = [0; 3];
            for source in sources.iter().flatten() {
                masks[bound_device(source.device) as usize] |= source.held_controls;
            }
            masks
        };
        let now = held(sources);
        let before = held(self.previous);
        std::array::from_fn(|device| now[device] & !before[device])
    }

    /// The controls of all the sources in the latest [`InputMerger::merge`].
    pub fn previous_controls(&self) -> Controls {
        Controls::merge(self.previous.iter().flatten().map(|source| source.controls))
    }

    /// The device that was used most recently, or the first one present if that has gone.
    pub fn device(&self) -> Device {
        let first_present = self.previous.into_iter().flatten().next();
        self.previous[self.last_used].or(first_present).unwrap_or_default().device
    }

    /// Combines the controls of all the `sources` (both hands or the keyboard, and the gamepad)
    /// into `input`, and decides whether the head or the hand aims. Call this once in every frame,
    /// with `paused` set while no ticks run.
    pub fn merge(&mut self, sources: Sources, paused: bool, input: &mut Input) {
        let is_or_was_paused = paused || self.was_paused;

        // A pause or a lost device releases buttons without the player meaning to. `interrupted`
        // tells the game so, because a game may act on a release.
        input.interrupted = self.was_paused || self.lost_an_active_source(&sources);
        input.controls = Controls::merge(sources.iter().flatten().map(|source| source.controls));
        self.ignore_stale_buttons(&mut input.controls.buttons, is_or_was_paused);

        self.update_aim(&sources);
        input.aim_with_head = self.aim_with_head;

        let is_active =
            |source: &Option<DeviceInput>| source.is_some_and(|source| !source.is_at_rest());
        if let Some(index) = sources.iter().position(is_active) {
            self.last_used = index;
        }
        // While the gamepad is in use, any tracked hands are only holding it. So the head aims, and
        // the hands are not treated as pointers, which would turn the select button into a
        // teleport.
        if self.last_used == GAMEPAD && sources[GAMEPAD].is_some() {
            input.pointing = false;
            input.left = None;
            input.aim_with_head = true;
        }

        // The keyboard has hands only while the window simulates a pair, and they then aim.
        let is_at_a_desk = sources[0].is_some_and(|source| source.device == Device::Keyboard);
        if is_at_a_desk && input.right.is_some() && self.last_used != GAMEPAD {
            input.aim_with_head = false;
        }

        // `keep_holds` reads this, and keeps held objects in the hands after the pause.
        if is_or_was_paused {
            self.holds_without_grip = [true; 2];
        }
        self.previous = sources;
        self.was_paused = paused;
    }

    /// Makes the next merge the first after a pause.
    pub fn interrupt(&mut self) {
        self.was_paused = true;
    }

    /// Stops the hands from dropping what they hold after a pause, by keeping their grab buttons
    /// pressed in `input`.
    ///
    /// People open their hands while in a menu. So an object stays held until the player has closed
    /// the grip and opened it again.
    ///
    /// `holding` says which hands hold something. Call this after [`Self::merge`].
    pub fn keep_holds(&mut self, sources: Sources, holding: [bool; 2], input: &mut Input) {
        for (side, is_holding) in holding.into_iter().enumerate() {
            // `is_closed` is the real state of the grip. `holds_without_grip` is set by a pause,
            // and stands in for the grip until the player closes it again.
            let is_closed =
                sources.iter().flatten().any(|source| source.controls.buttons.grab[side]);
            if is_holding && (self.holds_without_grip[side] || is_closed) {
                input.controls.buttons.grab[side] = true;
            }
            if !is_holding || is_closed {
                self.holds_without_grip[side] = false;
            }
        }
    }

    /// Whether a source has disappeared while one of its controls was in use.
    fn lost_an_active_source(&self, sources: &Sources) -> bool {
        self.previous.iter().zip(sources).any(|(before, now)| {
            now.is_none() && before.is_some_and(|before| before.controls != Controls::default())
        })
    }

    /// Removes from `buttons` any that have been held since a pause, so that the press that closes
    /// a menu does not also act in the game. Such a button counts again once it has been released.
    fn ignore_stale_buttons(&mut self, buttons: &mut Buttons, is_or_was_paused: bool) {
        // During a pause, and in the first frame after it, every button that is down becomes stale.
        // Later, a button stays stale only while it is still down.
        self.held_since_pause = if is_or_was_paused {
            *buttons
        } else {
            self.held_since_pause.combine(*buttons, |stale, held| stale && held)
        };
        // Keep the buttons that are down and not stale.
        *buttons = buttons.pressed_since(self.held_since_pause);
    }

    /// Decides whether the head or the hand aims.
    ///
    /// Selecting with a gamepad or the keyboard aims with the head, and selecting with a controller
    /// aims with the hand. The choice outlasts the press, because a game may act on the release.
    /// After that, any use of the main hand's controller returns to aiming with the hand.
    fn update_aim(&mut self, sources: &Sources) {
        let is_selecting = |source: &DeviceInput| source.controls.buttons.select;
        if let Some(selector) = sources.iter().flatten().find(|source| is_selecting(source)) {
            self.aim_with_head = matches!(selector.device, Device::Gamepad | Device::Keyboard);
        } else if !self.previous.iter().flatten().any(is_selecting)
            && sources[MAIN_HAND].is_some_and(|hand| !hand.is_at_rest())
        {
            self.aim_with_head = false;
        }
    }
}

/// The set of bindings that a device uses.
fn bound_device(device: Device) -> BoundDevice {
    match device {
        Device::Controllers(_) | Device::Pointer(_) => BoundDevice::Controllers,
        Device::Gamepad => BoundDevice::Gamepad,
        Device::Keyboard => BoundDevice::Keyboard,
    }
}

impl MenuButtons {
    /// The buttons that are down on any source.
    fn down_on_any(sources: Sources) -> Self {
        let mut held = Self::default();
        for source in sources.iter().flatten() {
            held.toggle |= source.menu.toggle;
            held.confirm |= source.menu.confirm;
            held.back |= source.menu.back;
            held.click |= source.menu.click;
        }
        held
    }
}

impl DeviceInput {
    /// Whether no control and no menu button of this device is in use.
    pub fn is_at_rest(&self) -> bool {
        self.controls == Controls::default() && self.menu == MenuButtons::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pad(select: bool) -> Sources {
        let controls =
            Controls { buttons: Buttons { select, ..Buttons::default() }, ..Controls::default() };
        [
            None,
            Some(DeviceInput::default()),
            Some(DeviceInput { controls, ..DeviceInput::default() }),
        ]
    }

    /// Takes each frame's sources and whether it is paused. Returns its `select`, `interrupted` and
    /// `aim_with_head`.
    fn merge_frames(frames: &[(Sources, bool)]) -> Vec<[bool; 3]> {
        let mut merger = InputMerger::default();
        let merge = |&(sources, paused): &(Sources, bool)| {
            let mut input = Input::default();
            merger.merge(sources, paused, &mut input);
            [input.controls.buttons.select, input.interrupted, input.aim_with_head]
        };
        frames.iter().map(merge).collect()
    }

    #[test]
    fn the_device_that_selects_still_aims_at_the_release() {
        assert_eq!(
            merge_frames(&[(pad(true), false), (pad(false), false)]),
            [[true, false, true], [false, false, true]]
        );
    }

    #[test]
    fn a_gamepad_selects_whatever_hands_are_seen() {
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
    fn a_held_control_is_pressed_only_once() {
        let mut merger = InputMerger::default();
        let presses = [0b01, 0b11, 0b11].map(|held_controls| {
            let sources =
                [None, None, Some(DeviceInput { held_controls, ..DeviceInput::default() })];
            let pressed = merger.controls_pressed(sources)[BoundDevice::Gamepad as usize];
            merger.merge(sources, true, &mut Input::default());
            pressed
        });
        assert_eq!(presses, [0b01, 0b10, 0]);
    }

    #[test]
    fn a_source_that_goes_away_lets_go_as_an_interruption() {
        assert_eq!(merge_frames(&[(pad(true), false), ([None; 3], false)])[1][..2], [false, true]);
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
            let mut hand = DeviceInput::default();
            let mut input = Input::default();
            hand.controls.buttons.grab[1] = is_closed;
            merger.merge([None, Some(hand), None], paused, &mut input);
            merger.keep_holds([None, Some(hand), None], [false, true], &mut input);
            input.controls.buttons.grab[1]
        });
        assert_eq!(holds, [true, true, true, true, true, false]);
    }

    #[test]
    fn the_click_that_ends_a_pause_does_not_select() {
        let frames = [
            (pad(false), true),
            (pad(true), false),
            (pad(true), false),
            (pad(false), false),
            (pad(true), false),
        ];
        let selects: Vec<_> = merge_frames(&frames).iter().map(|frame| frame[0]).collect();
        assert_eq!(selects, [false, false, false, false, true]);
    }
}
