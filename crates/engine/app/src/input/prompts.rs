//! What prompts call the controls of the device in use.

use onigokko_world::Action;

use crate::store::{Control, HandControl, Named, Role, Settings};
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
#[derive(Debug, Clone, PartialEq)]
pub struct Prompts {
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
}

impl Prompts {
    /// The bare name of the control that is bound to one of the game's own actions.
    pub fn action(&self, action: Action) -> &str {
        self.own.iter().find(|it| it.0 == action).map_or("the menu", |it| &it.1)
    }

    pub(crate) fn new(device: Device, settings: &Settings) -> Self {
        let (bindings, attack_name) = (&settings.bindings, settings.bindings.attack_name);
        let side =
            |role| if (role == Role::Main) == settings.left_handed { "left" } else { "right" };
        let step = |stick: &str| match settings.teleport {
            true => format!("push {stick} forward, and let go"),
            false => stick.to_owned(),
        };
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
                    format!("{} {label}", side(role))
                };
                let (actions, other) = (&bindings.controllers, side(Role::Other));
                Self {
                    throw: format!("hold the {}, swing or point, let go", name(actions.throw)),
                    attack: format!("swing your {other} hand, or {}", name(actions.attack)),
                    jump: format!("press {}", name(actions.jump)),
                    step: step(&format!("{other} stick")),
                    drive: format!(
                        "hold the {}, steer with the {other} stick",
                        name(bindings.controller_drive)
                    ),
                    grab: "reach or point, and hold a grip".into(),
                    recall: name(actions.recall),
                    press: name(actions.throw),
                    choose: format!("Point, and pull the {} trigger", side(Role::Main)),
                    attack_name,
                    own: actions.own.iter().map(|&(action, it)| (action, name(it))).collect(),
                }
            }
            Device::Pointer(select) => Self {
                throw: format!("{select}, swing or point, let go"),
                attack: format!("shake your hand, or {} on your panel", capitalised(attack_name)),
                jump: "Jump on your panel, or teleport across".into(),
                step: format!("point at the ground, {select}, let go"),
                drive: "the arrows on the panel below you".into(),
                grab: "reach or point, and close your hand".into(),
                recall: "Recall on your panel".into(),
                press: select.into(),
                choose: format!("Point, then {select}"),
                attack_name,
                own: Vec::new(),
            },
            Device::Gamepad => {
                let actions = &bindings.gamepad;
                Self {
                    throw: format!("look at it and press {}", actions.throw.name()),
                    attack: format!("press {}", actions.attack.name()),
                    jump: format!("press {}", actions.jump.name()),
                    step: step("left stick"),
                    drive: format!(
                        "d-pad, or left stick with {} held",
                        bindings.gamepad_drive.name()
                    ),
                    grab: format!("look at it and hold {}", actions.grab.map_or("", Named::name)),
                    recall: actions.recall.name().into(),
                    press: actions.throw.name().into(),
                    choose: "A chooses, B goes back".into(),
                    attack_name,
                    own: actions
                        .own
                        .iter()
                        .map(|&(action, it)| (action, it.name().into()))
                        .collect(),
                }
            }
            Device::Keyboard => {
                let name = |control: Control| control.name().replace('_', " ");
                let cross =
                    |[left, right, back, forward]: [_; 4]| match [forward, left, back, right]
                        .map(name)
                        .join(" ")
                    {
                        arrows if arrows == "Up Left Down Right" => "arrow keys".into(),
                        keys => keys,
                    };
                let actions = &bindings.keyboard;
                Self {
                    throw: name(actions.throw),
                    attack: name(actions.attack),
                    jump: format!("press {}", name(actions.jump)),
                    step: step(&cross(bindings.walk_keys)),
                    drive: cross(bindings.drive_keys),
                    grab: format!(
                        "look at it and hold {}",
                        actions.grab.map_or(String::new(), name)
                    ),
                    recall: name(actions.recall),
                    press: name(actions.throw),
                    choose: "Click, or use the arrow keys and Enter".into(),
                    attack_name,
                    own: actions.own.iter().map(|&(action, it)| (action, name(it))).collect(),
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
        let mut settings = Settings { left_handed: true, ..Settings::default() };
        settings.bindings.gamepad.jump = gilrs::Button::RightTrigger;
        let touch = Prompts::new(Device::Controllers([["A", "B"], ["X", "Y"]]), &settings);
        assert_eq!(
            (&*touch.jump, &*touch.recall, &*touch.step),
            ("press left X", "left Y", "right stick")
        );
        assert_eq!(
            Prompts::new(Device::Controllers([["A", "B"], ["A", ""]]), &settings).recall,
            "right B"
        );
        assert_eq!(Prompts::new(Device::Gamepad, &settings).jump, "press RB");
        let desktop = Prompts::new(Device::Keyboard, &settings);
        assert_eq!(
            (&*desktop.step, &*desktop.drive, &*desktop.attack),
            ("W A S D", "arrow keys", "Right click")
        );
    }
}
