//! Gamepads, through gilrs. Only the most recently used pad is read, because Steam Input makes one
//! pad appear twice.

use std::collections::HashMap;

use gilrs::ev::Code;
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use onigokko_world::control::Controls;

use super::device::{DeviceInput, Latch, MenuButtons, StickLoan, Sticks};
use super::prompts::Device;
use super::rumble::Rumbles;
use crate::input::Pulse;
use crate::settings::{Bindings, Job, held_controls};

/// A control must move this far to make its pad the active one, so that stick drift does not.
const ACTIVATION_THRESHOLD: f32 = 0.3;
/// Enough capacity for every button or axis that gilrs knows, so that a press never allocates.
const MAX_CONTROLS: usize = 24;

pub struct Gamepads {
    gilrs: Option<Gilrs>,
    /// Each pad's state, tracked from events, because gilrs keeps reporting the last values of a
    /// pad that has been unplugged.
    pads: HashMap<GamepadId, Pad>,
    active: Option<GamepadId>,
    /// An event that was left for the next frame.
    deferred_event: Option<gilrs::Event>,
    /// The buttons that have gone down or up in this frame.
    changed_this_frame: Vec<Code>,
    /// `None` until gilrs has been started with force feedback.
    rumbles: Option<Rumbles>,
    stick_loan: StickLoan,
}

struct Pad {
    axes: HashMap<Axis, f32>,
    buttons: HashMap<Button, Latch>,
}

impl Default for Pad {
    fn default() -> Self {
        Self {
            axes: HashMap::with_capacity(MAX_CONTROLS),
            buttons: HashMap::with_capacity(MAX_CONTROLS),
        }
    }
}

impl Pad {
    fn axis(&self, axis: Axis) -> f32 {
        self.axes.get(&axis).copied().unwrap_or(0.0)
    }

    fn is_down(&self, button: Button) -> bool {
        self.buttons.get(&button).is_some_and(|latch| latch.is_down())
    }
}

/// Starts the gamepad library. If that fails, it logs a warning and returns `None`.
fn start_gilrs(with_rumble: bool) -> Option<Gilrs> {
    // The default filters would add a second dead zone.
    let gilrs = GilrsBuilder::new().with_default_filters(false).with_force_feedback(with_rumble);
    gilrs.build().inspect_err(|error| tracing::warn!("gamepads will not work: {error}")).ok()
}

impl Gamepads {
    /// Starts listening for gamepads. If they cannot be read, this acts as if none were connected.
    pub fn open() -> Self {
        // On Windows, gilrs keeps polling after it is dropped. So there it is started only once,
        // with rumble from the beginning.
        let with_rumble = cfg!(windows);
        let mut gamepads = Self {
            gilrs: start_gilrs(with_rumble),
            rumbles: with_rumble.then(Rumbles::default),
            ..Self::none()
        };
        gamepads.enable_rumble_if_needed();
        gamepads
    }

    /// Acts as if no gamepad were ever connected, and opens no device.
    pub fn none() -> Self {
        Self {
            gilrs: None,
            pads: HashMap::new(),
            active: None,
            deferred_event: None,
            changed_this_frame: Vec::with_capacity(MAX_CONTROLS),
            rumbles: None,
            stick_loan: StickLoan::default(),
        }
    }

    /// Restarts gilrs with force feedback when the first pad with motors appears.
    ///
    /// Force feedback can be enabled only when gilrs starts. It is off until needed, because its
    /// thread wakes twenty times a second for ever.
    fn enable_rumble_if_needed(&mut self) {
        let has_motors = |gilrs: &Gilrs| gilrs.gamepads().any(|(_, pad)| pad.is_ff_supported());
        if self.rumbles.is_none()
            && self.gilrs.as_ref().is_some_and(has_motors)
            && let Some(gilrs) = start_gilrs(true)
        {
            self.gilrs = Some(gilrs);
            self.rumbles = Some(Rumbles::default());
            self.pads = HashMap::new();
            self.active = None;
        }
    }

    /// Restarts gilrs, the gamepad library, if it has missed a pad being plugged in or unplugged.
    ///
    /// On Linux, gilrs notices only one of several pads that come or go together. To detect that,
    /// this starts a temporary instance and compares the number of pads that each sees.
    fn restart_if_pads_were_missed(&mut self) {
        let count = |gilrs: &Gilrs| gilrs.gamepads().count();
        // This is only a builder. The temporary instance is not started unless the platform is
        // Linux.
        let probe = GilrsBuilder::new().with_force_feedback(false).add_included_mappings(false);
        if cfg!(target_os = "linux")
            && let Some(known) = self.gilrs.as_ref().map(count)
            && probe.build().is_ok_and(|probe| count(&probe) != known)
            && let Some(gilrs) = start_gilrs(self.rumbles.is_some())
        {
            for (_, pad) in gilrs.gamepads().skip(known) {
                tracing::info!("gamepad connected: {}", pad.name());
            }
            self.gilrs = Some(gilrs);
            // The cached rumble effects and the pads' states belong to the old instance, so drop
            // them.
            self.rumbles = self.rumbles.take().map(|_| Rumbles::default());
            self.pads = HashMap::new();
            self.active = None;
        }
    }

    /// The names of the connected pads, or `None` if gamepads cannot be read at all.
    pub fn names(&self) -> Option<Vec<String>> {
        Some(self.gilrs.as_ref()?.gamepads().map(|(_, pad)| pad.name().to_owned()).collect())
    }

    /// Processes the queued events, and returns the input of the active pad, if there is one.
    pub fn read(&mut self, sticks: Sticks, bindings: &Bindings) -> Option<DeviceInput> {
        self.process_events();
        let pad = self.pads.get(&self.active?)?;
        let down = |button| pad.is_down(button);
        let left = Vec2::new(pad.axis(Axis::LeftStickX), pad.axis(Axis::LeftStickY));
        let right = Vec2::new(pad.axis(Axis::RightStickX), pad.axis(Axis::RightStickY));
        let buttons = bindings.gamepad.buttons(down);

        // The d-pad pushes the game's stick. Some pads report it as axes, and others as buttons.
        let dpad_axes = Vec2::new(pad.axis(Axis::DPadX), pad.axis(Axis::DPadY));
        let value = |button| f32::from(down(button));
        let dpad_buttons = Vec2::new(
            value(Button::DPadRight) - value(Button::DPadLeft),
            value(Button::DPadUp) - value(Button::DPadDown),
        );
        // Turns a d-pad direction into controls, which also carry the pad's buttons.
        let pushing =
            |dpad: Vec2| Controls { game_stick: dpad.round(), buttons, ..Controls::default() };
        // This button makes the left stick act as the game's own stick instead of walking.
        let is_lending = bindings.gamepad.control(Job::BorrowStick).is_some_and(down);
        let is_borrowed = self.stick_loan.update(is_lending, false, sticks);
        let controls = Controls::merge([
            sticks.controls(left, right, is_borrowed),
            pushing(dpad_axes),
            pushing(dpad_buttons),
        ]);

        let menu = MenuButtons {
            toggle: down(Button::Start),
            confirm: down(Button::South) || buttons.select,
            back: down(Button::East),
            click: false,
        };
        Some(DeviceInput {
            controls,
            menu,
            held_controls: held_controls(down),
            look: sticks.response.apply(right),
            device: Device::Gamepad,
        })
    }

    /// Processes the whole event queue now. A normal frame applies at most one change for each
    /// button, so presses that were made while no frames ran would otherwise be replayed over the
    /// next frames.
    pub fn catch_up(&mut self) {
        self.process_events();
        while self.deferred_event.is_some() {
            self.process_events();
        }
    }

    /// Plays `pulse` on the active pad, if that has motors.
    pub fn rumble(&mut self, pulse: Pulse) {
        if let Some((gilrs, id)) = self.gilrs.as_mut().zip(self.active)
            && gilrs.connected_gamepad(id).is_some_and(|pad| pad.is_ff_supported())
            && let Some(rumbles) = &mut self.rumbles
            && let Err(error) = rumbles.play(gilrs, id, pulse)
        {
            tracing::debug!("a rumble was dropped: {error}");
        }
    }

    /// Applies this frame's share of the queued gamepad events.
    ///
    /// It stops at the first event that would change a button for the second time, and keeps that
    /// event for the next frame. Otherwise a press and a release within one slow frame would cancel
    /// out, and the game would never see the press.
    fn process_events(&mut self) {
        self.changed_this_frame.clear();
        while let Some(gilrs) = &mut self.gilrs
            && let Some(event) = self.deferred_event.take().or_else(|| gilrs.next_event())
        {
            if let Some(code) = self.button_changed_by(&event) {
                if self.changed_this_frame.contains(&code) {
                    self.deferred_event = Some(event);
                    return;
                }
                self.changed_this_frame.push(code);
            }
            self.apply_event(&event);
        }
    }

    /// The code of the button or d-pad axis that `event` would press or release, or `None` if it
    /// would change neither. An analogue button changes only when it crosses its threshold, which
    /// is tested on a copy of its latch.
    fn button_changed_by(&self, event: &gilrs::Event) -> Option<Code> {
        match event.event {
            EventType::ButtonChanged(button, value, code) => {
                let pad = self.pads.get(&event.id);
                let mut latch =
                    pad.and_then(|pad| pad.buttons.get(&button).copied()).unwrap_or_default();
                let was_down = latch.is_down();
                (latch.update(value) != was_down).then_some(code)
            }
            EventType::AxisChanged(Axis::DPadX | Axis::DPadY, _, code) => Some(code),
            _ => None,
        }
    }

    /// Updates a pad's stored state with one event, or handles its connection or disconnection.
    fn apply_event(&mut self, &gilrs::Event { id, event, .. }: &gilrs::Event) {
        match event {
            EventType::AxisChanged(axis, value, _) => {
                self.pads.entry(id).or_default().axes.insert(axis, value);
                self.activate_if_used(id, value);
            }
            EventType::ButtonChanged(button, value, _) => {
                let pad = self.pads.entry(id).or_default();
                pad.buttons.entry(button).or_default().update(value);
                self.activate_if_used(id, value);
            }
            EventType::Connected => {
                if let Some(gilrs) = &self.gilrs {
                    tracing::info!("gamepad connected: {}", gilrs.gamepad(id).name());
                }
                self.restart_if_pads_were_missed();
                self.enable_rumble_if_needed();
            }
            EventType::Disconnected => {
                tracing::info!("gamepad disconnected");
                self.pads.remove(&id);
                self.restart_if_pads_were_missed();
            }
            _ => {}
        }
    }

    /// Makes the pad `id` the active one if a control's new `value` is too large to be drift, or if
    /// no pad is active.
    fn activate_if_used(&mut self, id: GamepadId, value: f32) {
        if value.abs() > ACTIVATION_THRESHOLD || self.active.is_none() {
            self.active = Some(id);
        }
    }
}
