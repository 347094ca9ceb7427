//! The bindings from controls to jobs on each device, and their form in the settings file.

use std::fmt::Write;

use gilrs::Button;
use onigokko_document::{Fault, Table, Value, same_word};
use onigokko_world::ControlScheme;
use onigokko_world::control::Buttons;

use super::controls::{Control, HandControl, Named, Role};
use super::jobs::{Binding, BoundDevice, Job, default_bindings};
use super::migration;

#[derive(Debug, Clone, PartialEq)]
pub struct Bindings {
    /// The controls that the game has registered.
    pub scheme: ControlScheme,
    pub controllers: DeviceBindings<(Role, HandControl)>,
    pub gamepad: DeviceBindings<Button>,
    pub keyboard: DeviceBindings<Control>,
}

/// The bindings of one device, in the order of [`default_bindings`]. `C` is its control type.
#[derive(Debug, Clone, PartialEq)]
pub struct DeviceBindings<C> {
    device: BoundDevice,
    pub(super) all: Vec<Binding<C>>,
}

impl Bindings {
    /// The default bindings for a game.
    pub fn new(scheme: &ControlScheme) -> Self {
        Self {
            scheme: scheme.clone(),
            controllers: DeviceBindings::new(scheme, BoundDevice::Controllers),
            gamepad: DeviceBindings::new(scheme, BoundDevice::Gamepad),
            keyboard: DeviceBindings::new(scheme, BoundDevice::Keyboard),
        }
    }

    /// Updates the bindings from the `[controllers]`, `[gamepad]` and `[keyboard]` tables.
    pub fn read(&mut self, settings: &mut Table<'_>) -> Result<(), Fault> {
        self.controllers.read(&self.scheme, settings)?;
        self.gamepad.read(&self.scheme, settings)?;
        self.keyboard.read(&self.scheme, settings)
    }

    /// The three device tables, as TOML.
    pub fn text(&self) -> String {
        [self.controllers.text(), self.gamepad.text(), self.keyboard.text()].concat()
    }
}

/// The control that `name` refers to in a game's default bindings.
pub(super) fn control_called<C: Named>(name: &str) -> Option<C> {
    let (_, control) = C::NAMED.iter().find(|(known, _)| same_word(name, known))?;
    Some(*control)
}

impl<C: Named> DeviceBindings<C> {
    /// The default bindings of `device`, with each control's name resolved to the control itself.
    ///
    /// A binding whose name matches no control of the device is left out.
    /// [`check_default_controls`](super::check_default_controls) reports that as an error.
    fn new(scheme: &ControlScheme, device: BoundDevice) -> Self {
        let resolve = |Binding { job, key, label, control }| {
            Some(Binding { job, key, label, control: control_called(control)? })
        };
        let all = default_bindings(scheme, device).into_iter().filter_map(resolve).collect();
        Self { device, all }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Binding<C>> {
        self.all.iter()
    }

    /// The control that is bound to `job` (something that a control does, such as jumping), if this
    /// device has one.
    pub fn control(&self, job: Job) -> Option<C> {
        self.iter().find(|binding| binding.job == job).map(|binding| binding.control)
    }

    /// The four keys that act as a stick, in the order left, right, back and forward. Returns
    /// `None` unless all four are bound.
    ///
    /// `job` chooses the stick. Pass the constructor [`Job::Walk`] or [`Job::PushStick`], which is
    /// called with each direction's index.
    pub fn direction_keys(&self, job: fn(usize) -> Job) -> Option<[C; 4]> {
        let [left, right, back, forward] =
            [0, 1, 2, 3].map(|direction| self.control(job(direction)));
        Some([left?, right?, back?, forward?])
    }

    /// The game button, such as jump, that `control` presses. If several are bound to it, only the
    /// first is pressed.
    pub fn button_on(&self, control: C) -> Option<Job> {
        let mut buttons = self.iter().filter(|binding| binding.job.is_button());
        buttons.find(|binding| binding.control == control).map(|binding| binding.job)
    }

    /// Whether `control` is bound to anything.
    pub fn is_bound(&self, control: C) -> bool {
        self.iter().any(|binding| binding.control == control)
    }

    /// The buttons that are held, given which controls are down.
    pub fn buttons(&self, is_down: impl Fn(C) -> bool) -> Buttons {
        let mut buttons = Buttons::default();
        for binding in self.iter().filter(|binding| is_down(binding.control)) {
            // If several buttons share this control, only the first is pressed. So look that one
            // up, instead of using `binding.job`.
            match self.button_on(binding.control) {
                Some(Job::Select) => buttons.select = true,
                Some(Job::Jump) => buttons.jump = true,
                Some(Job::Grab) => buttons.grab[Role::Main as usize] = true,
                Some(Job::Action(action)) => buttons.actions.set(action, true),
                _ => {}
            }
        }
        buttons
    }

    /// Updates the bindings from this device's table in the settings file, if it has one.
    fn read(&mut self, scheme: &ControlScheme, settings: &mut Table<'_>) -> Result<(), Fault> {
        let Some(value) = settings.get(self.device.key()) else { return Ok(()) };
        value.table(|table| {
            // Read the keys that older files used first, so that the current keys override them.
            migration::read_fixed_buttons(table, scheme, &mut self.all)?;
            for Binding { job, key, control, .. } in &mut self.all {
                // A stick's four keys share one list in the file, and each binding takes the entry
                // for its own direction. Any other binding is a single control's name.
                table.update(key, control, |value| match job.direction() {
                    Some(direction) => Ok(read_direction_keys(value)?[direction]),
                    None => value.choice(C::NAMED),
                })?;
            }
            Ok(())
        })
    }

    /// These bindings as a TOML table.
    fn text(&self) -> String {
        let mut text = format!("\n[{}]\n", self.device.key());
        // The four directions of a stick share one key, and are written as a list.
        for bindings in self.all.chunk_by(|a, b| a.key == b.key) {
            let key = bindings[0].key;
            let names = Vec::from_iter(bindings.iter().map(|binding| binding.control.name()));
            match names[..] {
                [name] => writeln!(text, "{key} = {name:?}").ok(),
                _ => writeln!(text, "{key} = {names:?}").ok(),
            };
        }
        text
    }
}

/// Reads a list of exactly four controls: left, right, back and forward.
fn read_direction_keys<C: Named>(value: Value<'_>) -> Result<[C; 4], Fault> {
    let keys = value.items().map(|key| key.choice(C::NAMED)).collect::<Result<Vec<_>, _>>()?;
    keys.try_into()
        .map_err(|_| value.fault("this needs four keys").help("list left, right, back and forward"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::test_game::{self, DIG};
    use crate::settings::{Settings, Stored};

    #[test]
    fn a_games_names_are_its_keys_in_the_file() {
        let text = test_game::settings().bindings.text();
        let gamepad = "[gamepad]\nfire = \"RT\"\nfist = \"X\"\njump = \"A\"\ndig = \"Y\"\ngrab = \"RB\"\nfly = \"LB\"\n";
        assert!(text.contains(gamepad), "{text}");
        assert!(text.ends_with("fly = [\"Left\", \"Right\", \"Down\", \"Up\"]\n"), "{text}");
    }

    #[test]
    fn a_shared_control_presses_only_the_first_button() {
        let text = b"[gamepad]\ndig = 'RB'\n[keyboard]\nfly = ['J', 'L', 'K', 'I']";
        let Settings { bindings, .. } = test_game::settings().parse("", text).unwrap();
        let buttons = bindings.gamepad.buttons(|button| button.name() == "RB");
        assert!(buttons.actions.has(DIG) && buttons.grab == [false; 2]);
        assert_eq!(bindings.keyboard.control(Job::PushStick(2)).unwrap().name(), "K");
    }
}
