//! The bindings from controls to actions on each device, and their form in the settings file.

use gilrs::Button;
use onigokko_document::{Fault, Table, Value, same_word};
use onigokko_world::Action;
use onigokko_world::control::Buttons;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::controls::{Control, HandControl, Named, Role};

#[derive(Debug, Clone, PartialEq)]
pub struct Bindings {
    /// The game's name for the `attack` button, which is also its key in the settings file.
    pub attack_name: &'static str,
    /// Every action that the game has registered, for restoring the defaults.
    pub(super) registered: Vec<Action>,
    pub controllers: Actions<(Role, HandControl)>,
    /// While this control is held, the walk stick drives instead.
    pub controller_drive: (Role, HandControl),
    pub gamepad: Actions<Button>,
    pub gamepad_drive: Button,
    pub keyboard: Actions<Control>,
    /// The keys for left, right, back and forward, as in `drive_keys`.
    pub walk_keys: [Control; 4],
    pub drive_keys: [Control; 4],
}

/// The control that is bound to each action on one device. `C` is the device's control type.
#[derive(Debug, Clone, PartialEq)]
pub struct Actions<C> {
    pub throw: C,
    pub attack: C,
    pub jump: C,
    pub recall: C,
    /// `None` for controllers, which grab with their grips.
    pub grab: Option<C>,
    /// The game's own actions that have a control on this device.
    pub game_actions: Vec<(Action, C)>,
}

impl Bindings {
    pub fn new(attack_name: &'static str, actions: &[Action]) -> Self {
        use HandControl::{Grip, Primary, Secondary, Trigger};
        use KeyCode::*;
        use Role::{Main, Other};
        Self {
            attack_name,
            registered: actions.to_vec(),
            controllers: Actions {
                throw: (Main, Trigger),
                attack: (Other, Trigger),
                jump: (Main, Primary),
                recall: (Main, Secondary),
                grab: None,
                game_actions: default_bindings(actions, |action| action.controllers),
            },
            controller_drive: (Other, Grip),
            gamepad: Actions {
                throw: Button::RightTrigger2,
                attack: Button::West,
                jump: Button::South,
                recall: Button::North,
                grab: Some(Button::RightTrigger),
                game_actions: default_bindings(actions, |action| action.gamepad),
            },
            gamepad_drive: Button::LeftTrigger,
            keyboard: Actions {
                throw: Control::Mouse(MouseButton::Left),
                attack: Control::Mouse(MouseButton::Right),
                jump: Control::Key(Space),
                recall: Control::Key(KeyR),
                grab: Some(Control::Key(KeyE)),
                game_actions: default_bindings(actions, |action| action.keyboard),
            },
            walk_keys: [KeyA, KeyD, KeyS, KeyW].map(Control::Key),
            drive_keys: [ArrowLeft, ArrowRight, ArrowDown, ArrowUp].map(Control::Key),
        }
    }
}

/// Pairs each action with its default control on one device. `default_name` picks that device's
/// field from an action.
///
/// An action is left out if its field names no control of the device. Unless the field is empty,
/// [`check_default_controls`](super::check_default_controls) reports that as an error.
fn default_bindings<C: Named>(
    actions: &[Action],
    default_name: fn(Action) -> &'static str,
) -> Vec<(Action, C)> {
    let bind = |&action: &Action| Some((action, control_called(default_name(action))?));
    actions.iter().filter_map(bind).collect()
}

/// The control that `name` refers to in an [`Action`].
pub(super) fn control_called<C: Named>(name: &str) -> Option<C> {
    let (_, control) = C::NAMED.iter().find(|(known, _)| same_word(name, known))?;
    Some(*control)
}

impl<C: Named> Actions<C> {
    /// The game's buttons that are held, given which controls are down.
    pub fn buttons(&self, is_down: impl Fn(C) -> bool) -> Buttons {
        let built_in = [self.throw, self.attack, self.jump, self.recall];
        let [throw, attack, jump, recall] = built_in.map(&is_down);
        let mut buttons = Buttons { throw, attack, jump, recall, ..Buttons::default() };

        // A control that is bound to one of those four does nothing else.
        let is_free_and_down = |control: C| !built_in.contains(&control) && is_down(control);
        buttons.grab[Role::Main as usize] = self.grab.is_some_and(is_free_and_down);
        for &(action, control) in &self.game_actions {
            if is_free_and_down(control) {
                buttons.actions.set(action, true);
            }
        }
        buttons
    }

    /// Each action's key in the settings file, and the field that holds its control.
    pub(super) fn slots(
        &mut self,
        attack_name: &'static str,
    ) -> impl Iterator<Item = (&'static str, &mut C)> {
        let Self { throw, attack, jump, recall, grab, game_actions } = self;
        let built_in =
            [("throw", throw), (attack_name, attack), ("jump", jump), ("recall", recall)];
        built_in
            .into_iter()
            .chain(grab.as_mut().map(|control| ("grab", control)))
            .chain(game_actions.iter_mut().map(|(action, control)| (action.name, control)))
    }

    fn read(&mut self, attack_name: &'static str, table: &mut Table<'_>) -> Result<(), Fault> {
        for (key, slot) in self.slots(attack_name) {
            table.update(key, slot, read_control)?;
        }
        Ok(())
    }

    /// These bindings as the TOML table called `device`.
    fn text(&self, attack_name: &'static str, device: &str) -> String {
        let line = |(key, control): (_, &mut C)| format!("{key} = {:?}\n", control.name());
        format!("\n[{device}]\n{}", String::from_iter(self.clone().slots(attack_name).map(line)))
    }
}

impl Bindings {
    /// Whether a controller's control is bound to anything, including driving.
    pub fn is_bound(&self, control: (Role, HandControl)) -> bool {
        self.controller_drive == control || self.has_action_on(control)
    }

    /// Whether a controller's control is bound to an action.
    pub fn has_action_on(&self, control: (Role, HandControl)) -> bool {
        self.controllers.buttons(|bound| bound == control) != Buttons::default()
    }

    /// Updates the bindings from the `[controllers]`, `[gamepad]` and `[keyboard]` tables.
    pub fn read(&mut self, settings: &mut Table<'_>) -> Result<(), Fault> {
        let mut device = |key, read: &mut dyn FnMut(&mut Table<'_>) -> Result<(), Fault>| {
            settings.optional(key, |value| value.table(|table| read(table))).map(drop)
        };
        device("controllers", &mut |table| {
            self.controllers.read(self.attack_name, table)?;
            table.update("drive", &mut self.controller_drive, read_control)
        })?;
        device("gamepad", &mut |table| {
            self.gamepad.read(self.attack_name, table)?;
            table.update("drive", &mut self.gamepad_drive, read_control)
        })?;
        device("keyboard", &mut |table| {
            self.keyboard.read(self.attack_name, table)?;
            table.update("walk", &mut self.walk_keys, read_direction_keys)?;
            table.update("drive", &mut self.drive_keys, read_direction_keys)
        })
    }

    /// The three device tables, as TOML.
    pub fn text(&self) -> String {
        [
            self.controllers.text(self.attack_name, "controllers"),
            format!("drive = {:?}\n", self.controller_drive.name()),
            self.gamepad.text(self.attack_name, "gamepad"),
            format!("drive = {:?}\n", self.gamepad_drive.name()),
            self.keyboard.text(self.attack_name, "keyboard"),
            format!("walk = {:?}\n", self.walk_keys.map(Named::name)),
            format!("drive = {:?}\n", self.drive_keys.map(Named::name)),
        ]
        .concat()
    }
}

fn read_control<C: Named>(value: Value<'_>) -> Result<C, Fault> {
    value.choice(C::NAMED)
}

fn read_direction_keys(value: Value<'_>) -> Result<[Control; 4], Fault> {
    let keys = value.items().map(read_control).collect::<Result<Vec<_>, _>>()?;
    keys.try_into()
        .map_err(|_| value.fault("this needs four keys").help("list left, right, back and forward"))
}
