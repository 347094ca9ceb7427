//! Gamepads, through gilrs. Only the one last used counts, since Steam Input shows a pad twice.

use std::collections::HashMap;

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use onigokko_sim::control::{Buttons, Controls};

use super::{Latch, Sticks, Wishes};

/// A control must move this far to make its pad the active one; drift does not.
const DELIBERATE: f32 = 0.3;

pub struct Gamepads {
    gilrs: Option<Gilrs>,
    /// Kept from events, because gilrs goes on reporting a lost pad's last values.
    pads: HashMap<GamepadId, Pad>,
    active: Option<GamepadId>,
    trigger: Latch,
}

#[derive(Default)]
struct Pad {
    axes: HashMap<Axis, f32>,
    buttons: HashMap<Button, f32>,
}

impl Gamepads {
    pub fn open() -> Self {
        // Its default filters would add a second dead zone.
        let gilrs =
            GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).build();
        let gilrs =
            gilrs.inspect_err(|error| tracing::warn!("gamepads will not work: {error}")).ok();
        Self { gilrs, pads: HashMap::new(), active: None, trigger: Latch::default() }
    }

    pub fn read(&mut self, sticks: Sticks) -> Option<Wishes> {
        self.take_events();
        let pad = self.pads.get(&self.active?)?;
        let axis = |axis| pad.axes.get(&axis).copied().unwrap_or(0.0);
        let value = |button| pad.buttons.get(&button).copied().unwrap_or(0.0);
        let down = |button| value(button) > 0.5;

        let (left, right) = (
            Vec2::new(axis(Axis::LeftStickX), axis(Axis::LeftStickY)),
            Vec2::new(axis(Axis::RightStickX), axis(Axis::RightStickY)),
        );
        let buttons = Buttons {
            jump: down(Button::South),
            attack: down(Button::West),
            throw: self.trigger.update(value(Button::RightTrigger2)),
            recall: down(Button::North),
        };
        // A d-pad is axes on some pads and buttons on others.
        let hat = Vec2::new(axis(Axis::DPadX), axis(Axis::DPadY));
        let cross = Vec2::new(
            value(Button::DPadRight) - value(Button::DPadLeft),
            value(Button::DPadUp) - value(Button::DPadDown),
        );
        let drive = |drive: Vec2| Controls { drive: drive.round(), buttons, ..Controls::default() };
        let controls = Controls::merge([
            sticks.controls(left, right, down(Button::LeftTrigger)),
            drive(hat),
            drive(cross),
        ]);
        Some(Wishes { controls, menu: down(Button::Start), aims_with_head: true })
    }

    fn take_events(&mut self) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let value = match event {
                EventType::AxisChanged(axis, value, _) => {
                    *self.pads.entry(id).or_default().axes.entry(axis).insert_entry(value).get()
                }
                EventType::ButtonChanged(button, value, _) => *self
                    .pads
                    .entry(id)
                    .or_default()
                    .buttons
                    .entry(button)
                    .insert_entry(value)
                    .get(),
                EventType::Connected => {
                    tracing::info!("gamepad connected: {}", gilrs.gamepad(id).name());
                    continue;
                }
                EventType::Disconnected => {
                    tracing::info!("gamepad disconnected");
                    self.pads.remove(&id);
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
