//! Describes the controls of the current device in words, for on-screen prompts.

use std::sync::Arc;

use onigokko_world::Action;

use crate::language::{Argument, Messages};
use crate::settings::{Control, HandControl, Named, Role, Settings};
use crate::words::capitalised;

/// The kind of device that the player is using.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Device {
    /// Two controllers. It holds the labels of each one's primary and secondary buttons, indexed by
    /// [`Role`].
    Controllers([[&'static str; 2]; 2]),
    /// A single hand, or controllers with too few buttons, so that the player picks actions by
    /// pointing. It holds the name of the control that selects.
    Pointer(&'static str),
    #[default]
    Gamepad,
    Keyboard,
}

/// The controls of the device in use, in words. Each completes a sentence such as "Throw: …".
#[derive(Clone)]
pub struct Prompts {
    /// All the translated text, in the player's language.
    pub messages: &'static Messages,
    /// How to throw.
    pub throw: String,
    /// How to attack.
    pub attack: String,
    /// How to jump.
    pub jump: String,
    /// How to walk or teleport.
    pub step: String,
    /// How to drive.
    pub drive: String,
    /// How to pick something up and hold it.
    pub grab: String,
    /// The control that recalls.
    pub recall: String,
    /// Just the name of the control that throws.
    pub press: String,
    /// How to use a menu.
    pub choose: String,
    /// The game's name for the `attack` button.
    pub(crate) attack_name: &'static str,
    /// The name of the control for each of the game's own actions.
    game_actions: Vec<(Action, String)>,
    /// The text for an action that has no control on this device.
    unbound: String,
}

impl Prompts {
    /// Just the name of the control that is bound to one of the game's own actions.
    pub fn action(&self, action: Action) -> &str {
        let found = self.game_actions.iter().find(|(bound, _)| *bound == action);
        found.map_or(&self.unbound, |(_, name)| name)
    }

    pub(crate) fn new(device: Device, settings: &Settings, messages: &'static Messages) -> Self {
        let writer = PromptWriter { settings, messages };
        match device {
            Device::Controllers(labels) => writer.for_controllers(labels),
            Device::Pointer(select) => writer.for_pointer(select),
            Device::Gamepad => writer.for_gamepad(),
            Device::Keyboard => writer.for_keyboard(),
        }
    }
}

/// Builds the [`Prompts`] for each kind of device.
struct PromptWriter<'a> {
    settings: &'a Settings,
    messages: &'static Messages,
}

impl PromptWriter<'_> {
    fn for_controllers(&self, labels: [[&'static str; 2]; 2]) -> Prompts {
        let bindings = &self.settings.bindings;
        let actions = &bindings.controllers;
        let name = |control| self.controller_control_name(control, labels);
        let other_side = &*self.side_name(Role::Other);
        Prompts {
            throw: self.text("how-throw-hands", &name(actions.throw)),
            attack: self.text_with_side("how-attack-hands", &name(actions.attack), other_side),
            jump: self.text("how-press", &name(actions.jump)),
            step: self.step_with(self.text_with_side("stick", "", other_side)),
            drive: self.text_with_side(
                "how-drive-hands",
                &name(bindings.controller_drive),
                other_side,
            ),
            grab: self.text("how-grab-hands", ""),
            recall: name(actions.recall),
            press: name(actions.throw),
            choose: self.text_with_side("how-choose-hands", "", &self.side_name(Role::Main)),
            game_actions: name_each(&actions.game_actions, name),
            attack_name: bindings.attack_name,
            unbound: self.unbound(),
            messages: self.messages,
        }
    }

    fn for_pointer(&self, select: &str) -> Prompts {
        let attack_name = self.settings.bindings.attack_name;
        let select = &*self.messages.label(select);
        let attack_label = self.messages.label(&capitalised(attack_name).to_string());
        Prompts {
            throw: self.text("how-throw-pointer", select),
            attack: self.text("how-attack-pointer", &attack_label),
            jump: self.text("how-jump-pointer", ""),
            step: self.text("how-step-pointer", select),
            drive: self.text("how-drive-pointer", ""),
            grab: self.text("how-grab-pointer", ""),
            recall: self.text("how-recall-pointer", ""),
            press: select.into(),
            choose: self.text("how-choose-pointer", select),
            game_actions: Vec::new(),
            attack_name,
            unbound: self.unbound(),
            messages: self.messages,
        }
    }

    fn for_gamepad(&self) -> Prompts {
        let bindings = &self.settings.bindings;
        let actions = &bindings.gamepad;
        Prompts {
            throw: self.text("how-throw-gamepad", actions.throw.name()),
            attack: self.text("how-press", actions.attack.name()),
            jump: self.text("how-press", actions.jump.name()),
            step: self.step_with(self.text_with_side("stick", "", &self.messages.get("side-left"))),
            drive: self.text("how-drive-gamepad", bindings.gamepad_drive.name()),
            grab: self.text("how-grab-looking", actions.grab.map_or("", Named::name)),
            recall: actions.recall.name().into(),
            press: actions.throw.name().into(),
            choose: self.text("how-choose-gamepad", ""),
            game_actions: name_each(&actions.game_actions, |button| button.name().into()),
            attack_name: bindings.attack_name,
            unbound: self.unbound(),
            messages: self.messages,
        }
    }

    fn for_keyboard(&self) -> Prompts {
        let bindings = &self.settings.bindings;
        let actions = &bindings.keyboard;
        let name = |control: Control| self.messages.label(&control.label()).to_string();
        let direction_keys = |[left, right, back, forward]: [Control; 4]| {
            // This is the order of "W A S D".
            let keys = [forward, left, back, right];
            if keys.map(Named::name) == ["Up", "Left", "Down", "Right"] {
                self.text("arrow-keys", "")
            } else {
                keys.map(name).join(" ")
            }
        };
        Prompts {
            throw: name(actions.throw),
            attack: name(actions.attack),
            jump: self.text("how-press", &name(actions.jump)),
            step: self.step_with(direction_keys(bindings.walk_keys)),
            drive: direction_keys(bindings.drive_keys),
            grab: self.text("how-grab-looking", &actions.grab.map_or(String::new(), name)),
            recall: name(actions.recall),
            press: name(actions.throw),
            choose: self.text("how-choose-keyboard", ""),
            game_actions: name_each(&actions.game_actions, name),
            attack_name: bindings.attack_name,
            unbound: self.unbound(),
            messages: self.messages,
        }
    }

    /// A name such as "left X" or "right trigger".
    fn controller_control_name(
        &self,
        (role, control): (Role, HandControl),
        labels: [[&'static str; 2]; 2],
    ) -> String {
        let [primary, secondary] = labels[role as usize];
        let (role, label) = match control {
            HandControl::Trigger => (role, "trigger"),
            HandControl::Grip => (role, "grip"),
            HandControl::Primary => (role, primary),
            // A controller that has no secondary button borrows the opposite hand's.
            HandControl::Secondary if secondary.is_empty() => {
                let [_, borrowed] = labels[role.other() as usize];
                (role.other(), borrowed)
            }
            HandControl::Secondary => (role, secondary),
        };
        self.text_with_side("of-a-hand", &self.messages.label(label), &self.side_name(role))
    }

    /// The word for "left" or "right".
    fn side_name(&self, role: Role) -> Arc<str> {
        let is_left = (role == Role::Main) == self.settings.left_handed;
        self.messages.get(if is_left { "side-left" } else { "side-right" })
    }

    /// How to move with `control`, which either walks or teleports.
    fn step_with(&self, control: String) -> String {
        if self.settings.teleport { self.text("how-teleport", &control) } else { control }
    }

    fn unbound(&self) -> String {
        self.messages.get("the-menu").to_string()
    }

    /// The message `id`, with the name of a control filled in.
    fn text(&self, id: &str, control: &str) -> String {
        self.text_with_side(id, control, "")
    }

    fn text_with_side(&self, id: &str, control: &str, side: &str) -> String {
        let arguments = [("control", Argument::Text(control)), ("side", side.into())];
        self.messages.with(id, &arguments).to_string()
    }
}

fn name_each<C: Copy>(
    bindings: &[(Action, C)],
    name: impl Fn(C) -> String,
) -> Vec<(Action, String)> {
    bindings.iter().map(|&(action, control)| (action, name(control))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_follow_the_device_the_hand_and_the_bindings() {
        let messages = crate::app::for_tests().catalogue.messages(Default::default());
        let mut settings = Settings { left_handed: true, ..Settings::default() };
        settings.bindings.gamepad.jump = gilrs::Button::RightTrigger;
        let touch =
            Prompts::new(Device::Controllers([["A", "B"], ["X", "Y"]]), &settings, messages);
        assert_eq!(
            (&*touch.jump, &*touch.recall, &*touch.step),
            ("press left X", "left Y", "right stick")
        );
        assert_eq!(
            Prompts::new(Device::Controllers([["A", "B"], ["A", ""]]), &settings, messages).recall,
            "right B"
        );
        assert_eq!(Prompts::new(Device::Gamepad, &settings, messages).jump, "press RB");
        let desktop = Prompts::new(Device::Keyboard, &settings, messages);
        assert_eq!(
            (&*desktop.step, &*desktop.drive, &*desktop.attack),
            ("W A S D", "arrow keys", "Right click")
        );
    }
}
