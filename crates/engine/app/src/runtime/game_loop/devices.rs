//! Gathers every input device into one [`Input`] for the game and one [`MenuInput`] for the menus.

use std::time::Duration;

use glam::Vec2;
use onigokko_world::control::Controls;
use onigokko_world::{GuestInput, Input, Pose};

use super::seating::Seating;
use crate::input::gamepad::Gamepads;
use crate::input::prompts::Device;
use crate::input::{DeviceInput, InputMerger, MenuButtons, Pulse, Sources, Sticks};
use crate::settings::Bindings;
use crate::ui::MenuInput;

/// What the headset or the window read from its own devices in one frame.
pub struct Sample {
    /// The time since the previous frame.
    pub elapsed: Duration,
    /// The head and hand poses. The game loop fills in the controls.
    pub input: Input,
    /// The two controllers, or the keyboard and `None`. The game loop reads the gamepad itself.
    pub device_input: [Option<DeviceInput>; 2],
    /// The keyboard and the mouse of the window beside a headset, if that is open.
    pub second_window: Option<WindowSample>,
    /// The ray that points at menus, in the play space.
    pub ray: Option<Pose>,
    /// True in a headset, and false in a window.
    pub immersed: bool,
    /// Whether the game has input focus. Without it, no ticks run and all buttons are ignored. A
    /// headset that is not being worn, or that does not show the game, counts as having no focus.
    pub focused: bool,
}

/// What the window beside a headset read in one frame.
#[derive(Clone, Copy)]
pub struct WindowSample {
    pub keyboard: DeviceInput,
    /// Where the mouse and the look stick have turned that window's view.
    pub head: Pose,
}

/// The input state that lasts from frame to frame, and this frame's feedback to the devices.
pub struct Devices {
    /// The haptic pulse to play for this frame.
    pub pulse: Option<Pulse>,
    /// The gamepad's right stick, which turns the camera in a window. It is zero if the gamepad is
    /// the headset's.
    pub look: Vec2,
    /// This frame's hand poses, or `None` while the game is halted.
    pub hands: Option<[Option<Pose>; 2]>,
    pub seating: Seating,
    merger: InputMerger,
    /// The devices of a guest who is beside a player in a headset, and their merger.
    guest_sources: Sources,
    guest_merger: InputMerger,
    gamepads: Gamepads,
}

impl Devices {
    pub fn new(gamepads: Gamepads) -> Self {
        Self {
            pulse: None,
            look: Vec2::ZERO,
            hands: None,
            seating: Seating::default(),
            merger: InputMerger::default(),
            guest_sources: Sources::default(),
            guest_merger: InputMerger::default(),
            gamepads,
        }
    }

    /// The device that the player used last.
    pub fn in_use(&self) -> Device {
        self.merger.device()
    }

    /// The device that a guest beside the headset used last.
    pub fn guests_device(&self) -> Device {
        self.guest_merger.device()
    }

    /// Clears the previous frame's feedback.
    pub fn begin_frame(&mut self) {
        self.pulse = None;
        self.look = Vec2::ZERO;
    }

    /// Reads the gamepad with `gamepad_sticks`, and returns this frame's three input sources. The first
    /// two come from `sample`, and are the two controllers, or the keyboard and `None`. The third is the
    /// gamepad. The devices of a guest beside the headset are left out, and kept for [`Self::merge`].
    pub fn read(
        &mut self,
        sample: &Sample,
        gamepad_sticks: Sticks,
        bindings: &Bindings,
    ) -> Sources {
        let mut gamepad = self.gamepads.read(gamepad_sticks, bindings);

        // A window has no head tracking, so the right stick moves the head instead of turning the
        // body. Otherwise a gamepad could not aim.
        if let Some(gamepad) = &mut gamepad
            && (!sample.immersed || self.seating.guest_has_gamepad())
        {
            self.look = gamepad.look;
            gamepad.controls.turn = 0.0;
        }

        self.guest_sources = Sources::default();
        if let Seating::Both { gamepad: has_gamepad, keyboard: has_keyboard } = self.seating {
            let mut keyboard = sample.second_window.map(|window| window.keyboard);
            let guests_keyboard = if has_keyboard { keyboard.take() } else { None };
            let guests_gamepad = if has_gamepad { gamepad.take() } else { None };
            self.guest_sources = [guests_keyboard, None, guests_gamepad];
            // In a headset, the keyboard takes the gamepad's place while it is in use.
            gamepad = keyboard.filter(|keyboard| !keyboard.is_at_rest()).or(gamepad).or(keyboard);
        }
        [sample.device_input[0], sample.device_input[1], gamepad]
    }

    /// Gathers this frame's input for the menus. Presses are ignored while the game has no input
    /// focus.
    ///
    /// Call this before [`Self::merge`], which replaces the state that new presses are found from.
    pub fn menu_input(
        &self,
        sources: Sources,
        sample: &Sample,
        may_guest_toggle: bool,
    ) -> MenuInput {
        let mut pressed = MenuButtons::default();
        // One bit mask of newly pressed controls for each kind of device, for the menu that rebinds
        // them.
        let mut pressed_controls = [0; 3];
        if sample.focused {
            pressed = self.merger.menu_pressed(sources);
            if may_guest_toggle {
                pressed.toggle |= self.guest_merger.menu_pressed(self.guest_sources).toggle;
            }
            pressed_controls = self.merger.controls_pressed(sources);
        }

        // Any stick moves through a menu.
        let all_sticks =
            |source: &DeviceInput| source.controls.walk + source.controls.game_stick + source.look;
        MenuInput {
            head: sample.input.head,
            immersed: sample.immersed,
            ray: sample.ray,
            stick: sources.iter().flatten().map(all_sticks).sum(),
            pressed,
            pressed_controls,
        }
    }

    /// The previous frame's controls. Call this before [`Self::merge`], which replaces them.
    pub fn previous_controls(&self) -> Controls {
        self.merger.previous_controls()
    }

    /// Fills in the controls of `input` from all the sources, and remembers the hand poses for
    /// drawing.
    ///
    /// `halted` is true while no ticks run, as in a menu. `holding` says which hands hold an
    /// object, so that they keep it through a pause.
    pub fn merge(&mut self, sources: Sources, halted: bool, holding: [bool; 2], input: &mut Input) {
        self.merger.merge(sources, halted, input);
        self.merger.keep_holds(sources, holding, input);

        let hand_poses = [input.left, input.right].map(|hand| Some(hand?.pose));
        self.hands = (!halted).then_some(hand_poses);
    }

    /// This frame's input for the second seat, if a person has it. `player` is the result of
    /// [`Self::merge`], and `window` is the sample's `second_window`.
    pub fn merge_guest(
        &mut self,
        player: &Input,
        window: Option<WindowSample>,
        halted: bool,
    ) -> Option<GuestInput> {
        let mut merged = Input::default();
        self.guest_merger.merge(self.guest_sources, halted, &mut merged);
        match self.seating {
            Seating::PlayerOnly => None,
            Seating::GuestOnly => Some(GuestInput { head: player.head, controls: player.controls }),
            Seating::Both { .. } => {
                let head = window.map_or(Input::STANDING_HEAD, |window| window.head);
                Some(GuestInput { head, controls: merged.controls })
            }
        }
    }

    /// Treats the next frame as the end of a pause, so that the hands keep what they hold.
    pub fn interrupt(&mut self) {
        self.merger.interrupt();
    }

    /// Discards queued gamepad events and releases every control, for when no frames are running.
    pub fn release_all(&mut self, sticks: Sticks, bindings: &Bindings) {
        self.gamepads.catch_up();
        let gamepad = self.gamepads.read(sticks, bindings);
        // Merging as if paused makes the game ignore any button that is still down when it resumes.
        self.merger.merge([None, None, gamepad], true, &mut Input::default());
        self.guest_merger.merge([None, None, gamepad], true, &mut Input::default());
    }

    /// Plays this frame's pulse on the gamepad if that is in use. Otherwise the pulse is left for
    /// the headset's controllers.
    pub fn rumble_gamepad(&mut self) {
        if self.in_use() == Device::Gamepad
            && !self.seating.guest_has_gamepad()
            && let Some(pulse) = self.pulse.take()
        {
            self.gamepads.rumble(pulse);
        }
    }
}
