//! The *jobs* that a control can be bound to, and each job's default control on each device.

use onigokko_world::{Action, ActionOptions, ControlScheme};
use strum::VariantArray;

const WALK_LABELS: [&str; 4] = ["Walk left", "Walk right", "Walk back", "Walk forward"];
const WALK_KEYS: [&str; 4] = ["A", "D", "S", "W"];

/// A kind of device that has its own set of bindings.
#[derive(Debug, Clone, Copy, PartialEq, VariantArray)]
pub enum BoundDevice {
    Controllers,
    Gamepad,
    Keyboard,
}

/// What a control does. A direction is an index into left, right, back and forward.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Job {
    Select,
    Jump,
    Action(Action),
    /// Closes the main hand. Controllers have no such job, since they grab with their grips.
    Grab,
    /// While this is held, the walk stick is the game's stick.
    BorrowStick,
    /// A key that walks in one direction.
    Walk(usize),
    /// A key that pushes the game's stick in one direction.
    PushStick(usize),
}

/// A job, and the control that it is bound to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Binding<C> {
    pub job: Job,
    /// The job's key in the settings file. The four directions of a stick share one.
    pub key: &'static str,
    /// The job's label, in English.
    pub label: &'static str,
    pub control: C,
}

impl BoundDevice {
    /// The name of the device's table in the settings file, and of its field in an [`Action`].
    pub fn key(self) -> &'static str {
        self.pick(["controllers", "gamepad", "keyboard"])
    }

    /// This device's entry, out of one each for the controllers, the gamepad and the keyboard.
    fn pick(self, for_each_device: [&'static str; 3]) -> &'static str {
        for_each_device[self as usize]
    }
}

impl Job {
    /// Whether the job presses one of the game's buttons, as opposed to working a stick.
    pub fn is_button(self) -> bool {
        matches!(self, Self::Select | Self::Jump | Self::Action(_) | Self::Grab)
    }

    /// The direction of a job that is one of a stick's four keys.
    pub fn direction(self) -> Option<usize> {
        match self {
            Self::Walk(direction) | Self::PushStick(direction) => Some(direction),
            _ => None,
        }
    }
}

/// Every job (something that a control does, such as jumping) that has a default control on
/// `device`, with that control's name.
///
/// Menus and the settings file list the jobs in this order. If several buttons share a control,
/// only the first is pressed.
pub fn default_bindings(scheme: &ControlScheme, device: BoundDevice) -> Vec<Binding<&'static str>> {
    // `controls` has a name for the controllers, the gamepad and the keyboard. An empty name means
    // no control on that device, and such bindings are removed at the end.
    let binding =
        |job, key, label, controls| Binding { job, key, label, control: device.pick(controls) };
    let for_action = |&ActionOptions { action, settings_key, label, .. }: &ActionOptions| {
        let controls = [action.controllers, action.gamepad, action.keyboard];
        binding(Job::Action(action), settings_key, label, controls)
    };

    let select_controls = ["main_trigger", "RT", "Left_click"];
    let mut bindings = vec![
        binding(Job::Select, scheme.select_key, scheme.select_label, select_controls),
        for_action(&scheme.off_hand_select),
        binding(Job::Jump, "jump", "Jump", ["main_a", "A", "Space"]),
    ];
    bindings.extend(scheme.actions.iter().map(for_action));
    bindings.push(binding(Job::Grab, "grab", "Grab", ["", "RB", "E"]));
    for (direction, key) in WALK_KEYS.into_iter().enumerate() {
        bindings.push(binding(Job::Walk(direction), "walk", WALK_LABELS[direction], ["", "", key]));
    }

    if let Some(stick) = scheme.stick {
        let controls = [stick.controllers, stick.gamepad, ""];
        bindings.push(binding(Job::BorrowStick, stick.name, stick.label, controls));
        for (direction, key) in stick.keyboard.into_iter().enumerate() {
            let label = stick.direction_labels[direction];
            bindings.push(binding(Job::PushStick(direction), stick.name, label, ["", "", key]));
        }
    }

    bindings.retain(|binding| !binding.control.is_empty());
    bindings
}
