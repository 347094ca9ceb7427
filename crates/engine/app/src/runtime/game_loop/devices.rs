//! Gathers every input device into one [`Input`] for the game and one [`MenuInput`] for the menus.

use std::time::Duration;

use glam::Vec2;
use onigokko_world::control::Controls;
use onigokko_world::{Input, Pose};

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
    /// The ray that points at menus, in the play space.
    pub ray: Option<Pose>,
    /// True in a headset, and false in a window.
    pub immersed: bool,
    /// Whether the game has input focus. Without it, no ticks run and all buttons are ignored. A
    /// headset that is not being worn, or that does not show the game, counts as having no focus.
    pub focused: bool,
}

/// The input state that lasts from frame to frame, and this frame's feedback to the devices.
pub struct Devices {
    /// The haptic pulse to play for this frame.
    pub pulse: Option<Pulse>,
    /// The gamepad's right stick, which turns the camera in a window. It is zero in a headset.
    pub look: Vec2,
    /// This frame's hand poses, or `None` while the game is halted.
    pub hands: Option<[Option<Pose>; 2]>,
    merger: InputMerger,
    gamepads: Gamepads,
}

impl Devices {
    pub fn new(gamepads: Gamepads) -> Self {
        Self {
            pulse: None,
            look: Vec2::ZERO,
            hands: None,
            merger: InputMerger::default(),
            gamepads,
        }
    }

    /// The device that the player used last.
    pub fn in_use(&self) -> Device {
        self.merger.device()
    }

    /// Clears the previous frame's feedback.
    pub fn begin_frame(&mut self) {
        self.pulse = None;
        self.look = Vec2::ZERO;
    }

    /// Reads the gamepad, and returns this frame's three input sources. The first two come from
    /// `sample`, and are the two controllers, or the keyboard and `None`. The third is the gamepad.
    pub fn read(&mut self, sample: &Sample, sticks: Sticks, bindings: &Bindings) -> Sources {
        let mut gamepad = self.gamepads.read(sticks, bindings);

        // A window has no head tracking, so the right stick moves the head instead of turning the
        // body. Otherwise a gamepad could not aim.
        if let Some(gamepad) = &mut gamepad
            && !sample.immersed
        {
            self.look = gamepad.look;
            gamepad.controls.turn = 0.0;
        }

        [sample.device_input[0], sample.device_input[1], gamepad]
    }

    /// Gathers this frame's input for the menus. Presses are ignored while the game has no input
    /// focus.
    ///
    /// Call this before [`Self::merge`], which replaces the state that new presses are found from.
    pub fn menu_input(&self, sources: Sources, sample: &Sample) -> MenuInput {
        let mut pressed = MenuButtons::default();
        // One bit mask of newly pressed controls for each kind of device, for the menu that rebinds
        // them.
        let mut pressed_controls = [0; 3];
        if sample.focused {
            pressed = self.merger.menu_pressed(sources);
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

    /// Discards queued gamepad events and releases every control, for when no frames are running.
    pub fn release_all(&mut self, sticks: Sticks, bindings: &Bindings) {
        self.gamepads.catch_up();
        let gamepad = self.gamepads.read(sticks, bindings);
        // Merging as if paused makes the game ignore any button that is still down when it resumes.
        self.merger.merge([None, None, gamepad], true, &mut Input::default());
    }

    /// Plays this frame's pulse on the gamepad if that is in use. Otherwise the pulse is left for
    /// the headset's controllers.
    pub fn rumble_gamepad(&mut self) {
        if self.in_use() == Device::Gamepad
            && let Some(pulse) = self.pulse.take()
        {
            self.gamepads.rumble(pulse);
        }
    }
}
