//! Which control does what, on each device.

use gilrs::Button;
use onigokko_document::{Fault, Table, Value};
use onigokko_sim::control::Buttons;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::controls::{Control, HandControl, Named, Role};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bindings {
    pub controllers: Actions<(Role, HandControl)>,
    /// Held, it makes the walk stick drive.
    pub controller_drive: (Role, HandControl),
    pub gamepad: Actions<Button>,
    pub gamepad_drive: Button,
    pub keyboard: Actions<Control>,
    /// Left, right, back and forward.
    pub walk_keys: [Control; 4],
    pub drive_keys: [Control; 4],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Actions<C> {
    pub throw: C,
    pub bell: C,
    pub jump: C,
    pub recall: C,
}

impl Default for Bindings {
    fn default() -> Self {
        use HandControl::{Grip, Primary, Secondary, Trigger};
        use KeyCode::*;
        use Role::{Main, Other};
        Self {
            controllers: Actions {
                throw: (Main, Trigger),
                bell: (Other, Trigger),
                jump: (Main, Primary),
                recall: (Main, Secondary),
            },
            controller_drive: (Other, Grip),
            gamepad: Actions {
                throw: Button::RightTrigger2,
                bell: Button::West,
                jump: Button::South,
                recall: Button::North,
            },
            gamepad_drive: Button::LeftTrigger,
            keyboard: Actions {
                throw: Control::Mouse(MouseButton::Left),
                bell: Control::Mouse(MouseButton::Right),
                jump: Control::Key(Space),
                recall: Control::Key(KeyR),
            },
            walk_keys: [KeyA, KeyD, KeyS, KeyW].map(Control::Key),
            drive_keys: [ArrowLeft, ArrowRight, ArrowDown, ArrowUp].map(Control::Key),
        }
    }
}

impl<C: Named> Actions<C> {
    pub fn buttons(self, is_down: impl Fn(C) -> bool) -> Buttons {
        Buttons {
            throw: is_down(self.throw),
            attack: is_down(self.bell),
            jump: is_down(self.jump),
            recall: is_down(self.recall),
        }
    }

    fn slots(&mut self) -> [(&'static str, &mut C); 4] {
        [
            ("throw", &mut self.throw),
            ("bell", &mut self.bell),
            ("jump", &mut self.jump),
            ("recall", &mut self.recall),
        ]
    }

    fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.slots().into_iter().try_for_each(|(key, slot)| table.update(key, slot, control))
    }

    fn text(mut self, device: &str) -> String {
        let lines = self.slots().map(|(key, control)| format!("{key} = {:?}\n", control.name()));
        format!("\n[{device}]\n{}", lines.concat())
    }
}

impl Bindings {
    /// Whether a controller's control has a job.
    pub fn uses(&self, control: (Role, HandControl)) -> bool {
        let Actions { throw, bell, jump, recall } = self.controllers;
        [throw, bell, jump, recall, self.controller_drive].contains(&control)
    }

    pub fn read(&mut self, settings: &mut Table<'_>) -> Result<(), Fault> {
        let mut device = |key, read: &mut dyn FnMut(&mut Table<'_>) -> Result<(), Fault>| {
            settings.optional(key, |value| value.table(|table| read(table))).map(drop)
        };
        device("controllers", &mut |table| {
            self.controllers
                .read(table)
                .and_then(|()| table.update("drive", &mut self.controller_drive, control))
        })?;
        device("gamepad", &mut |table| {
            self.gamepad
                .read(table)
                .and_then(|()| table.update("drive", &mut self.gamepad_drive, control))
        })?;
        device("keyboard", &mut |table| {
            self.keyboard.read(table)?;
            table.update("walk", &mut self.walk_keys, cross)?;
            table.update("drive", &mut self.drive_keys, cross)
        })
    }

    pub fn text(&self) -> String {
        format!(
            "{}drive = {:?}\n{}drive = {:?}\n{}walk = {:?}\ndrive = {:?}\n",
            self.controllers.text("controllers"),
            self.controller_drive.name(),
            self.gamepad.text("gamepad"),
            self.gamepad_drive.name(),
            self.keyboard.text("keyboard"),
            self.walk_keys.map(Named::name),
            self.drive_keys.map(Named::name),
        )
    }
}

fn control<C: Named>(value: Value<'_>) -> Result<C, Fault> {
    value.choice(C::NAMED)
}

fn cross(value: Value<'_>) -> Result<[Control; 4], Fault> {
    let keys = value.items().map(control).collect::<Result<Vec<_>, _>>()?;
    keys.try_into()
        .map_err(|_| value.fault("this needs four keys").help("list left, right, back and forward"))
}
