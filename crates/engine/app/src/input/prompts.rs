//! What prompts call the controls of the device in use.

use onigokko_world::Action;

use crate::language::{Argument, Messages};
use crate::settings::{Control, HandControl, Named, Role, Settings};
use crate::words::capitalised;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Device {
    /// With what is printed on the primary and secondary buttons of each hand, by [`Role`].
    Controllers([[&'static str; 2]; 2]),
    /// Too few buttons, or one hand. With the name of what selects.
    Pointer(&'static str),
    #[default]
    Gamepad,
    Keyboard,
}

/// The controls of the device in use, in words. Each completes a sentence such as "Throw: …".
#[derive(Clone)]
pub struct Prompts {
    /// All that can be said, in the player's language.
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
    /// How to take something, and keep hold of it.
    pub grab: String,
    /// The control that recalls.
    pub recall: String,
    /// The bare name of the control that throws.
    pub press: String,
    /// How to work a menu.
    pub choose: String,
    pub(crate) attack_name: &'static str,
    own: Vec<(Action, String)>,
    /// For an action that the device has no control for.
    unbound: String,
}

impl Prompts {
    /// The bare name of the control that is bound to one of the game's own actions.
    pub fn action(&self, action: Action) -> &str {
        self.own.iter().find(|it| it.0 == action).map_or(&self.unbound, |it| &it.1)
    }

    pub(crate) fn new(device: Device, settings: &Settings, messages: &'static Messages) -> Self {
        let (bindings, attack_name) = (&settings.bindings, settings.bindings.attack_name);
        let side = |role| {
            messages.get(if (role == Role::Main) == settings.left_handed {
                "side-left"
            } else {
                "side-right"
            })
        };
        let sided = |id, control: &str, side: &str| {
            messages
                .with(id, &[("control", Argument::Text(control)), ("side", side.into())])
                .to_string()
        };
        let (say, unbound) =
            (|id, control: &str| sided(id, control, ""), messages.get("the-menu").to_string());
        let step =
            |stick: String| if settings.teleport { say("how-teleport", &stick) } else { stick };
        match device {
            Device::Controllers(labels) => {
                let name = |(role, control): (Role, HandControl)| {
                    let (role, label) = match control {
                        HandControl::Trigger => (role, "trigger"),
                        HandControl::Grip => (role, "grip"),
                        HandControl::Primary => (role, labels[role as usize][0]),
                        HandControl::Secondary if labels[role as usize][1].is_empty() => {
                            (role.other(), labels[role.other() as usize][1])
                        }
                        HandControl::Secondary => (role, labels[role as usize][1]),
                    };
                    sided("of-a-hand", &messages.label(label), &side(role))
                };
                let (actions, other) = (&bindings.controllers, &*side(Role::Other));
                Self {
                    throw: say("how-throw-hands", &name(actions.throw)),
                    attack: sided("how-attack-hands", &name(actions.attack), other),
                    jump: say("how-press", &name(actions.jump)),
                    step: step(sided("stick", "", other)),
                    drive: sided("how-drive-hands", &name(bindings.controller_drive), other),
                    grab: say("how-grab-hands", ""),
                    recall: name(actions.recall),
                    press: name(actions.throw),
                    choose: sided("how-choose-hands", "", &side(Role::Main)),
                    own: actions.own.iter().map(|&(action, it)| (action, name(it))).collect(),
                    attack_name,
                    unbound,
                    messages,
                }
            }
            Device::Pointer(select) => {
                let select = &*messages.label(select);
                Self {
                    throw: say("how-throw-pointer", select),
                    attack: say(
                        "how-attack-pointer",
                        &messages.label(&capitalised(attack_name).to_string()),
                    ),
                    jump: say("how-jump-pointer", ""),
                    step: say("how-step-pointer", select),
                    drive: say("how-drive-pointer", ""),
                    grab: say("how-grab-pointer", ""),
                    recall: say("how-recall-pointer", ""),
                    press: select.into(),
                    choose: say("how-choose-pointer", select),
                    own: Vec::new(),
                    attack_name,
                    unbound,
                    messages,
                }
            }
            Device::Gamepad => {
                let actions = &bindings.gamepad;
                Self {
                    throw: say("how-throw-gamepad", actions.throw.name()),
                    attack: say("how-press", actions.attack.name()),
                    jump: say("how-press", actions.jump.name()),
                    step: step(sided("stick", "", &messages.get("side-left"))),
                    drive: say("how-drive-gamepad", bindings.gamepad_drive.name()),
                    grab: say("how-grab-looking", actions.grab.map_or("", Named::name)),
                    recall: actions.recall.name().into(),
                    press: actions.throw.name().into(),
                    choose: say("how-choose-gamepad", ""),
                    own: actions
                        .own
                        .iter()
                        .map(|&(action, it)| (action, it.name().into()))
                        .collect(),
                    attack_name,
                    unbound,
                    messages,
                }
            }
            Device::Keyboard => {
                let name = |control: Control| messages.label(&control.label()).to_string();
                let cross =
                    |[left, right, back, forward]: [Control; 4]| match [forward, left, back, right]
                    {
                        keys if keys.map(Named::name) == ["Up", "Left", "Down", "Right"] => {
                            say("arrow-keys", "")
                        }
                        keys => keys.map(name).join(" "),
                    };
                let actions = &bindings.keyboard;
                Self {
                    throw: name(actions.throw),
                    attack: name(actions.attack),
                    jump: say("how-press", &name(actions.jump)),
                    step: step(cross(bindings.walk_keys)),
                    drive: cross(bindings.drive_keys),
                    grab: say("how-grab-looking", &actions.grab.map_or(String::new(), name)),
                    recall: name(actions.recall),
                    press: name(actions.throw),
                    choose: say("how-choose-keyboard", ""),
                    own: actions.own.iter().map(|&(action, it)| (action, name(it))).collect(),
                    attack_name,
                    unbound,
                    messages,
                }
            }
        }
    }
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
