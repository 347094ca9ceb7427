//! Gamepads, through gilrs. Only the one last used counts, since Steam Input shows a pad twice.

use std::collections::HashMap;

use gilrs::ev::Code;
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use onigokko_world::control::Controls;

use super::device::{DeviceInput, Latch, MenuButtons, Sticks};
use super::prompts::Device;
use super::rumble::Rumbles;
use crate::input::Pulse;
use crate::settings::{Bindings, held_controls};

/// A control must move this far to make its pad the active one; drift does not.
const DELIBERATE: f32 = 0.3;
/// Room for every button or axis that gilrs knows, so that no press allocates.
const MOST_CONTROLS: usize = 24;

pub struct Gamepads {
    gilrs: Option<Gilrs>,
    /// Kept from events, because gilrs goes on reporting a lost pad's last values.
    pads: HashMap<GamepadId, Pad>,
    active: Option<GamepadId>,
    put_off: Option<gilrs::Event>,
    /// The buttons that have gone down or up in this frame.
    flipped: Vec<Code>,
    /// `None` until there has been a pad with motors.
    rumbles: Option<Rumbles>,
}

struct Pad {
    axes: HashMap<Axis, f32>,
    buttons: HashMap<Button, Latch>,
}

impl Default for Pad {
    fn default() -> Self {
        Self {
            axes: HashMap::with_capacity(MOST_CONTROLS),
            buttons: HashMap::with_capacity(MOST_CONTROLS),
        }
    }
}

fn connect(rumbles: bool) -> Option<Gilrs> {
    // Its default filters would add a second dead zone.
    let gilrs = GilrsBuilder::new().with_default_filters(false).with_force_feedback(rumbles);
    gilrs.build().inspect_err(|error| tracing::warn!("gamepads will not work: {error}")).ok()
}

impl Gamepads {
    pub fn open() -> Self {
        // On Windows a gilrs that is dropped goes on polling, so there it is started only once.
        let rumbles = cfg!(windows);
        let mut gamepads = Self {
            gilrs: connect(rumbles),
            pads: HashMap::new(),
            active: None,
            put_off: None,
            flipped: Vec::with_capacity(MOST_CONTROLS),
            rumbles: rumbles.then(Rumbles::default),
        };
        gamepads.prepare_to_rumble();
        gamepads
    }

    /// The thread that gilrs rumbles with wakes twenty times a second for ever, and can be asked for
    /// only at the start. So gilrs is started anew when the first pad with motors shows up.
    fn prepare_to_rumble(&mut self) {
        let has_motors = |gilrs: &Gilrs| gilrs.gamepads().any(|(_, pad)| pad.is_ff_supported());
        if self.rumbles.is_none()
            && self.gilrs.as_ref().is_some_and(has_motors)
            && let Some(gilrs) = connect(true)
        {
            (self.gilrs, self.rumbles) = (Some(gilrs), Some(Rumbles::default()));
            (self.pads, self.active) = Default::default();
        }
    }

    /// On Linux gilrs takes only one of the plugs and unplugs that come together. So a new one is
    /// asked how many pads there are, and gilrs is started anew if it has missed any.
    fn catch_missed_pads(&mut self) {
        let count = |gilrs: &Gilrs| gilrs.gamepads().count();
        let probe = GilrsBuilder::new().with_force_feedback(false).add_included_mappings(false);
        if cfg!(target_os = "linux")
            && let Some(known) = self.gilrs.as_ref().map(count)
            && probe.build().is_ok_and(|probe| count(&probe) != known)
            && let Some(gilrs) = connect(self.rumbles.is_some())
        {
            for (_, pad) in gilrs.gamepads().skip(known) {
                tracing::info!("gamepad connected: {}", pad.name());
            }
            self.gilrs = Some(gilrs);
            self.rumbles = self.rumbles.take().map(|_| Rumbles::default());
            (self.pads, self.active) = Default::default();
        }
    }

    /// `None` if gamepads cannot be read at all.
    pub fn names(&self) -> Option<Vec<String>> {
        Some(self.gilrs.as_ref()?.gamepads().map(|(_, pad)| pad.name().to_owned()).collect())
    }

    pub fn read(&mut self, sticks: Sticks, bindings: &Bindings) -> Option<DeviceInput> {
        self.take_events();
        let pad = self.pads.get(&self.active?)?;
        let axis = |axis| pad.axes.get(&axis).copied().unwrap_or(0.0);
        let down = |button| pad.buttons.get(&button).is_some_and(|latch| latch.0);
        let value = |button| f32::from(down(button));

        let (left, right) = (
            Vec2::new(axis(Axis::LeftStickX), axis(Axis::LeftStickY)),
            Vec2::new(axis(Axis::RightStickX), axis(Axis::RightStickY)),
        );
        let buttons = bindings.gamepad.buttons(down);
        // A d-pad is axes on some pads and buttons on others.
        let hat = Vec2::new(axis(Axis::DPadX), axis(Axis::DPadY));
        let cross = Vec2::new(
            value(Button::DPadRight) - value(Button::DPadLeft),
            value(Button::DPadUp) - value(Button::DPadDown),
        );
        let drive = |drive: Vec2| Controls { drive: drive.round(), buttons, ..Controls::default() };
        let controls = Controls::merge([
            sticks.controls(left, right, down(bindings.gamepad_drive)),
            drive(hat),
            drive(cross),
        ]);
        let menu = MenuButtons {
            toggle: down(Button::Start),
            confirm: down(Button::South) || buttons.throw,
            back: down(Button::East),
            click: false,
        };
        Some(DeviceInput {
            controls,
            menu,
            held: held_controls(down),
            look: sticks.response.apply(right),
            device: Device::Gamepad,
        })
    }

    /// Skips to the present, so that presses made at a black screen are not played out later.
    pub fn catch_up(&mut self) {
        while {
            self.take_events();
            self.put_off.is_some()
        } {}
    }

    pub fn rumble(&mut self, pulse: Pulse) {
        if let Some((gilrs, id)) = self.gilrs.as_mut().zip(self.active)
            && gilrs.connected_gamepad(id).is_some_and(|pad| pad.is_ff_supported())
            && let Some(rumbles) = &mut self.rumbles
            && let Err(error) = rumbles.play(gilrs, id, pulse)
        {
            tracing::debug!("a rumble was dropped: {error}");
        }
    }

    fn take_events(&mut self) {
        self.flipped.clear();
        while let Some(gilrs) = &mut self.gilrs
            && let Some(next @ gilrs::Event { id, event, .. }) =
                self.put_off.take().or_else(|| gilrs.next_event())
        {
            // A tap within one slow frame would go unseen, so its second half waits for the next.
            let pad = self.pads.get(&id);
            let flip = match event {
                EventType::ButtonChanged(button, value, code) => {
                    let mut latch =
                        pad.and_then(|pad| pad.buttons.get(&button).copied()).unwrap_or_default();
                    (latch.0 != latch.update(value)).then_some(code)
                }
                EventType::AxisChanged(Axis::DPadX | Axis::DPadY, _, code) => Some(code),
                _ => None,
            };
            if flip.is_some_and(|code| self.flipped.contains(&code)) {
                return self.put_off = Some(next);
            }
            self.flipped.extend(flip);
            let value = match event {
                EventType::AxisChanged(axis, value, _) => {
                    *self.pads.entry(id).or_default().axes.entry(axis).insert_entry(value).get()
                }
                EventType::ButtonChanged(button, value, _) => {
                    self.pads
                        .entry(id)
                        .or_default()
                        .buttons
                        .entry(button)
                        .or_default()
                        .update(value);
                    value
                }
                EventType::Connected => {
                    tracing::info!("gamepad connected: {}", gilrs.gamepad(id).name());
                    self.catch_missed_pads();
                    self.prepare_to_rumble();
                    continue;
                }
                EventType::Disconnected => {
                    tracing::info!("gamepad disconnected");
                    self.pads.remove(&id);
                    self.catch_missed_pads();
                    continue;
                }
                _ => continue,
            };
            if value.abs() > DELIBERATE || self.active.is_none() {
                self.active = Some(id);
            }
        }
    }
}
