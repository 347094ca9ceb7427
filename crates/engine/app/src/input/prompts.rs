//! Describes the controls of the current device in words, for on-screen prompts.

use std::sync::Arc;

use onigokko_world::Action;

use crate::language::{Argument, Messages};
use crate::settings::{
    ARROW_KEYS, Control, DeviceBindings, HandControl, Job, Named, Role, Settings,
};

/// The kind of device that the player is using.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Device {
    /// Two controllers. It holds the labels of each one's primary and secondary buttons, with the
    /// off hand first.
    Controllers([[&'static str; 2]; 2]),
    /// A single hand, or controllers with too few buttons, so that the player picks actions by
    /// pointing. It holds the name of the control that selects.
    Pointer(&'static str),
    /// A gamepad.
    #[default]
    Gamepad,
    /// The keyboard and the mouse.
    Keyboard,
}

/// The controls of the device in use, in words. A field that starts with "How" completes a sentence
/// such as "Jump: …". A game builds such sentences for its own actions from the names of controls.
#[derive(Clone)]
pub struct Prompts {
    /// All the translated text, in the player's language.
    pub messages: &'static Messages,
    /// The device in use.
    pub device: Device,
    /// How to jump.
    pub jump: String,
    /// The name of the jump button's control, for a game that gives it another use.
    pub jump_control: String,
    /// How to walk or teleport.
    pub step: String,
    /// How to pick something up and hold it.
    pub grab: String,
    /// How to use a menu.
    pub choose: String,
    /// The name of the select button's control.
    pub press: String,
    /// The name of the control that makes the walk stick the game's stick. On the keyboard, it is the
    /// names of that stick's keys.
    pub stick: String,
    /// The word for the off hand's side: "left" or "right".
    pub off_hand_side: Arc<str>,
    /// The name of the control for each of the game's own actions.
    game_actions: Vec<(Action, String)>,
    /// The text for an action that has no control on this device.
    unbound: String,
}

impl Prompts {
    /// The name of the control that is bound to one of the game's own actions, such as "left X".
    /// For an action with no control on this device, it is "the menu", translated.
    pub fn action(&self, action: Action) -> &str {
        let found = self.game_actions.iter().find(|(bound, _)| *bound == action);
        found.map_or(&self.unbound, |(_, name)| name)
    }

    /// Builds the prompts for `device` from the player's bindings, in the language of `messages`.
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
    /// The prompts for two controllers. `labels` has the names of each one's primary and secondary
    /// buttons, with the off hand first. The prompts for walking, grabbing and using a menu are
    /// specific to controllers, and the rest come from the bindings.
    fn for_controllers(&self, labels: [[&'static str; 2]; 2]) -> Prompts {
        let name = |control| self.controller_control_name(control, labels);
        let from_bindings = self.prompts_for_bindings(
            Device::Controllers(labels),
            &self.settings.bindings.controllers,
            name,
        );
        Prompts {
            step: self.step_with(self.text_with_side("stick", "", &from_bindings.off_hand_side)),
            grab: self.text("how-grab-hands", ""),
            choose: self.text_with_side("how-choose-hands", "", &self.side_name(Role::Main)),
            ..from_bindings
        }
    }

    /// The prompts for a player who has too few buttons, and picks actions by pointing. `select` is
    /// the English name of the control that selects.
    fn for_pointer(&self, select: &'static str) -> Prompts {
        let control = &*self.messages.label(select);
        Prompts {
            messages: self.messages,
            device: Device::Pointer(select),
            jump: self.text("how-jump-pointer", ""),
            jump_control: self.unbound(),
            step: self.text("how-step-pointer", control),
            grab: self.text("how-grab-pointer", ""),
            choose: self.text("how-choose-pointer", control),
            press: control.into(),
            stick: self.unbound(),
            off_hand_side: self.side_name(Role::Other),
            game_actions: Vec::new(),
            unbound: self.unbound(),
        }
    }

    /// The prompts for a gamepad, which always walks with its left stick.
    fn for_gamepad(&self) -> Prompts {
        Prompts {
            step: self.step_with(self.text_with_side("stick", "", &self.messages.get("side-left"))),
            choose: self.text("how-choose-gamepad", ""),
            ..self.prompts_for_bindings(
                Device::Gamepad,
                &self.settings.bindings.gamepad,
                |button| button.name().into(),
            )
        }
    }

    /// The prompts for the keyboard and the mouse, which walk and push the game's stick with four
    /// keys each.
    fn for_keyboard(&self) -> Prompts {
        let bindings = &self.settings.bindings.keyboard;
        let name = |control: Control| self.messages.label(&control.label()).to_string();
        let direction_keys = |job| match bindings.direction_keys(job) {
            None => self.unbound(),
            Some(keys) if keys == ARROW_KEYS => self.text("arrow-keys", ""),
            // This is the order of "W A S D".
            Some([left, right, back, forward]) => [forward, left, back, right].map(name).join(" "),
        };
        Prompts {
            step: self.step_with(direction_keys(Job::Walk)),
            choose: self.text("how-choose-keyboard", ""),
            stick: direction_keys(Job::PushStick),
            ..self.prompts_for_bindings(Device::Keyboard, bindings, name)
        }
    }

    /// Builds the prompts that depend only on which control is bound to each job, such as jumping.
    /// `name` gives the name of a control. The prompts for walking (`step`) and for using a menu
    /// (`choose`) are left empty, for the caller to fill in.
    fn prompts_for_bindings<C: Named>(
        &self,
        device: Device,
        bindings: &DeviceBindings<C>,
        name: impl Fn(C) -> String,
    ) -> Prompts {
        let control_for = |job| bindings.control(job).map_or_else(|| self.unbound(), &name);
        let game_actions = bindings.iter().filter_map(|binding| match binding.job {
            Job::Action(action) => Some((action, name(binding.control))),
            _ => None,
        });
        Prompts {
            messages: self.messages,
            device,
            jump: self.text("how-press", &control_for(Job::Jump)),
            jump_control: control_for(Job::Jump),
            step: String::new(),
            grab: self.text("how-grab-looking", &control_for(Job::Grab)),
            choose: String::new(),
            press: control_for(Job::Select),
            stick: control_for(Job::BorrowStick),
            off_hand_side: self.side_name(Role::Other),
            game_actions: game_actions.collect(),
            unbound: self.unbound(),
        }
    }

    /// The translated name of one control on the controller of `role`, such as "left X" or "right
    /// trigger". `labels` has the names of each controller's primary and secondary buttons, indexed
    /// by [`Role`].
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
            // An empty label means that this controller has no secondary button, so the opposite
            // hand's is used.
            HandControl::Secondary if secondary.is_empty() => {
                let [_, borrowed] = labels[role.other() as usize];
                (role.other(), borrowed)
            }
            HandControl::Secondary => (role, secondary),
        };
        self.text_with_side("of-a-hand", &self.messages.label(label), &self.side_name(role))
    }

    /// The translated word, "left" or "right", for the side that the hand `role` is on.
    fn side_name(&self, role: Role) -> Arc<str> {
        let left_hand = if self.settings.left_handed { Role::Main } else { Role::Other };
        let is_left = role == left_hand;
        self.messages.get(if is_left { "side-left" } else { "side-right" })
    }

    /// The prompt for moving with `control`. It is just the control's name, or instructions for
    /// teleporting if that setting is on.
    fn step_with(&self, control: String) -> String {
        if self.settings.teleport { self.text("how-teleport", &control) } else { control }
    }

    /// The text to show in place of a control's name when an action has no control. It is "the
    /// menu", translated.
    fn unbound(&self) -> String {
        self.messages.get("the-menu").to_string()
    }

    /// The message `id`, with the name of a control filled in.
    fn text(&self, id: &str, control: &str) -> String {
        self.text_with_side(id, control, "")
    }

    /// The message `id`, with its `control` and `side` variables filled in.
    fn text_with_side(&self, id: &str, control: &str, side: &str) -> String {
        let arguments = [("control", Argument::Text(control)), ("side", side.into())];
        self.messages.with(id, &arguments).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::test_game::{self, DIG, PUNCH};

    #[test]
    fn prompts_follow_the_device_the_hand_and_the_bindings() {
        let messages = crate::app::for_tests().catalogue.messages(Default::default());
        let settings = test_game::settings_with("left_handed = true\ngamepad.jump = 'RB'");
        let touch =
            Prompts::new(Device::Controllers([["A", "B"], ["X", "Y"]]), &settings, messages);
        assert_eq!(
            (&*touch.jump, touch.action(DIG), &*touch.step),
            ("press left X", "left Y", "right stick")
        );
        assert_eq!(
            Prompts::new(Device::Controllers([["A", "B"], ["A", ""]]), &settings, messages)
                .action(DIG),
            "right B"
        );
        assert_eq!(Prompts::new(Device::Gamepad, &settings, messages).jump, "press RB");
        let desktop = Prompts::new(Device::Keyboard, &settings, messages);
        assert_eq!(
            (&*desktop.step, &*desktop.stick, desktop.action(PUNCH)),
            ("W A S D", "arrow keys", "Right click")
        );
    }
}
