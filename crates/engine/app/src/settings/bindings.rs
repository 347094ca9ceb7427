//! Which control does what, on each device.

use gilrs::Button;
use onigokko_document::{Fault, Table, Value, same_word, suggest};
use onigokko_world::Action;
use onigokko_world::control::Buttons;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::controls::{Control, HandControl, Named, Role};

#[derive(Debug, Clone, PartialEq)]
pub struct Bindings {
    /// What the game calls `attack`.
    pub attack_name: &'static str,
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

#[derive(Debug, Clone, PartialEq)]
pub struct Actions<C> {
    pub throw: C,
    pub attack: C,
    pub jump: C,
    pub recall: C,
    /// Controllers have none, since they take things with their grips.
    pub grab: Option<C>,
    pub own: Vec<(Action, C)>,
}

impl Bindings {
    pub fn new(attack_name: &'static str, actions: &[Action]) -> Self {
        use HandControl::{Grip, Primary, Secondary, Trigger};
        use KeyCode::*;
        use Role::{Main, Other};
        Self {
            attack_name,
            controllers: Actions {
                throw: (Main, Trigger),
                attack: (Other, Trigger),
                jump: (Main, Primary),
                recall: (Main, Secondary),
                grab: None,
                own: defaults(actions, |it| it.controllers),
            },
            controller_drive: (Other, Grip),
            gamepad: Actions {
                throw: Button::RightTrigger2,
                attack: Button::West,
                jump: Button::South,
                recall: Button::North,
                grab: Some(Button::RightTrigger),
                own: defaults(actions, |it| it.gamepad),
            },
            gamepad_drive: Button::LeftTrigger,
            keyboard: Actions {
                throw: Control::Mouse(MouseButton::Left),
                attack: Control::Mouse(MouseButton::Right),
                jump: Control::Key(Space),
                recall: Control::Key(KeyR),
                grab: Some(Control::Key(KeyE)),
                own: defaults(actions, |it| it.keyboard),
            },
            walk_keys: [KeyA, KeyD, KeyS, KeyW].map(Control::Key),
            drive_keys: [ArrowLeft, ArrowRight, ArrowDown, ArrowUp].map(Control::Key),
        }
    }
}

/// # Panics
/// If a game gives an action a control that the device does not have.
fn defaults<C: Named>(actions: &[Action], name: fn(Action) -> &'static str) -> Vec<(Action, C)> {
    let names = Vec::from_iter(C::NAMED.iter().map(|&(name, _)| name));
    let control = |&action: &Action| match names.iter().position(|it| same_word(name(action), it)) {
        Some(index) => (action, C::NAMED[index].1),
        None => panic!(
            "the action `{}` has no control `{}`; {}",
            action.name,
            name(action),
            suggest(name(action), &names)
        ),
    };
    actions.iter().map(control).collect()
}

impl<C: Named> Actions<C> {
    pub fn buttons(&self, is_down: impl Fn(C) -> bool) -> Buttons {
        let [throw, attack, jump, recall] =
            [self.throw, self.attack, self.jump, self.recall].map(&is_down);
        let mut buttons = Buttons { throw, attack, jump, recall, ..Buttons::default() };
        // A control that the player has given another job keeps only that.
        let is_free = |it: &C| ![self.throw, self.attack, self.jump, self.recall].contains(it);
        buttons.grab[1] = self.grab.filter(is_free).is_some_and(&is_down);
        self.own
            .iter()
            .filter(|it| is_free(&it.1) && is_down(it.1))
            .for_each(|it| buttons.actions.set(it.0, true));
        buttons
    }

    pub(super) fn slots(
        &mut self,
        attack_name: &'static str,
    ) -> impl Iterator<Item = (&'static str, &mut C)> {
        let Self { throw, attack, jump, recall, grab, own } = self;
        let built_in =
            [("throw", throw), (attack_name, attack), ("jump", jump), ("recall", recall)];
        built_in
            .into_iter()
            .chain(grab.as_mut().map(|it| ("grab", it)))
            .chain(own.iter_mut().map(|(action, control)| (action.name, control)))
    }

    fn read(&mut self, attack_name: &'static str, table: &mut Table<'_>) -> Result<(), Fault> {
        self.slots(attack_name).try_for_each(|(key, slot)| table.update(key, slot, control))
    }

    fn text(&self, attack_name: &'static str, device: &str) -> String {
        let line = |(key, control): (_, &mut C)| format!("{key} = {:?}\n", control.name());
        format!("\n[{device}]\n{}", String::from_iter(self.clone().slots(attack_name).map(line)))
    }
}

impl Bindings {
    /// Whether a controller's control has a job.
    pub fn uses(&self, control: (Role, HandControl)) -> bool {
        self.controller_drive == control || self.has_a_button_on(control)
    }

    pub fn has_a_button_on(&self, control: (Role, HandControl)) -> bool {
        self.controllers.buttons(|it| it == control) != Buttons::default()
    }

    pub fn read(&mut self, settings: &mut Table<'_>) -> Result<(), Fault> {
        let mut device = |key, read: &mut dyn FnMut(&mut Table<'_>) -> Result<(), Fault>| {
            settings.optional(key, |value| value.table(|table| read(table))).map(drop)
        };
        device("controllers", &mut |table| {
            self.controllers
                .read(self.attack_name, table)
                .and_then(|()| table.update("drive", &mut self.controller_drive, control))
        })?;
        device("gamepad", &mut |table| {
            self.gamepad
                .read(self.attack_name, table)
                .and_then(|()| table.update("drive", &mut self.gamepad_drive, control))
        })?;
        device("keyboard", &mut |table| {
            self.keyboard.read(self.attack_name, table)?;
            table.update("walk", &mut self.walk_keys, cross)?;
            table.update("drive", &mut self.drive_keys, cross)
        })
    }

    pub fn text(&self) -> String {
        format!(
            "{}drive = {:?}\n{}drive = {:?}\n{}walk = {:?}\ndrive = {:?}\n",
            self.controllers.text(self.attack_name, "controllers"),
            self.controller_drive.name(),
            self.gamepad.text(self.attack_name, "gamepad"),
            self.gamepad_drive.name(),
            self.keyboard.text(self.attack_name, "keyboard"),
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
