//! A game's control scheme: the buttons and the stick that it adds to the engine's walk, turn, jump,
//! select and grab.

use super::action::Action;

/// The off hand's select button, unless the game [replaces](crate::Registry::off_hand_select) it.
/// Only a tracked hand can point, so it has no control on other devices.
const OFF_HAND_SELECT: ActionOptions = ActionOptions::new(Action {
    name: "other_select",
    controllers: "other_trigger",
    gamepad: "",
    keyboard: "",
})
.labelled("Off-hand select");

/// An [`Action`], with its label and other options.
///
/// ```
/// # use onigokko_world::{Action, ActionOptions, Registry};
/// const PUNCH: Action = Action { name: "punch", controllers: "main_b", gamepad: "X", keyboard: "F" };
///
/// fn register(game: &mut Registry) {
///     game.action(ActionOptions::new(PUNCH).labelled("Hit out").pressed_by_shaking());
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ActionOptions {
    /// The action's name and default bindings.
    pub action: Action,
    /// The action's key in the settings file.
    pub settings_key: &'static str,
    /// The English label in menus and in an OpenXR runtime's binding screen. Its first letter is
    /// shown as a capital, and its underscores as spaces.
    pub label: &'static str,
    /// Whether shaking the off hand, or the only hand, also holds the action.
    pub is_pressed_by_shaking: bool,
}

impl ActionOptions {
    /// Uses the action's name as its label and its settings key.
    pub const fn new(action: Action) -> Self {
        Self { action, settings_key: action.name, label: action.name, is_pressed_by_shaking: false }
    }

    /// Sets [`Self::label`].
    #[must_use]
    pub const fn labelled(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    /// Sets [`Self::settings_key`]. Scripts still use the action's name.
    #[must_use]
    pub const fn in_settings_as(self, settings_key: &'static str) -> Self {
        Self { settings_key, ..self }
    }

    /// Sets [`Self::is_pressed_by_shaking`].
    #[must_use]
    pub const fn pressed_by_shaking(self) -> Self {
        Self { is_pressed_by_shaking: true, ..self }
    }
}

impl From<Action> for ActionOptions {
    fn from(action: Action) -> Self {
        Self::new(action)
    }
}

/// A pair of axes that a game adds, such as the controls of a vehicle. Systems read it from
/// [`Controls::game_stick`](crate::control::Controls::game_stick).
///
/// No device has a third stick, so the player borrows the walk stick by holding a control. A
/// gamepad's d-pad also pushes the game's stick, and so do the walk controls in a scene that has no
/// walking. Controls have the same names as in an [`Action`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stick {
    /// The stick's key in scripts and in the settings file.
    pub name: &'static str,
    /// The English label of the control that borrows the walk stick.
    pub label: &'static str,
    /// The English labels of the keys for left, right, back and forward.
    pub direction_labels: [&'static str; 4],
    /// The XR controller's control that borrows the walk stick, or `""` for none.
    pub controllers: &'static str,
    /// The gamepad's button that borrows the walk stick, or `""` for none.
    pub gamepad: &'static str,
    /// The keys for left, right, back and forward.
    pub keyboard: [&'static str; 4],
}

/// The controls that a game has registered, and their names in files and menus.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ControlScheme {
    /// The key of [`Buttons::select`](crate::control::Buttons::select) in scripts and in the
    /// settings file.
    pub select_key: &'static str,
    /// The English label of the select button.
    pub select_label: &'static str,
    /// The action that presses the panel key which the off hand points at.
    pub off_hand_select: ActionOptions,
    /// The game's other actions, in the order of their registration.
    pub actions: Vec<ActionOptions>,
    /// The game's stick, if it has one.
    pub stick: Option<Stick>,
}

impl Default for ControlScheme {
    fn default() -> Self {
        Self {
            select_key: "select",
            select_label: "Select",
            off_hand_select: OFF_HAND_SELECT,
            actions: Vec::new(),
            stick: None,
        }
    }
}

impl ControlScheme {
    /// Every action, starting with the off hand's select button.
    pub fn all_actions(&self) -> impl Iterator<Item = &ActionOptions> {
        std::iter::once(&self.off_hand_select).chain(&self.actions)
    }

    /// Adds an action, and panics if it is already registered.
    ///
    /// Scripts and settings refer to each button by a name, which must be unique. If the action takes
    /// the name that the select button has, the select button is renamed to `main_select`.
    pub(crate) fn add_action(&mut self, options: ActionOptions) {
        let Action { name, .. } = options.action;
        let is_taken = self.all_actions().any(|known| known.action.code() == options.action.code());
        assert!(!is_taken, "the action `{name}` is registered twice");

        if name == self.select_key {
            self.select_key = "main_select";
        }
        self.actions.push(options);
    }
}
