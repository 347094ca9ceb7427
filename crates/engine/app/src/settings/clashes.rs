//! Checks that the default controls of a game's actions exist, and that nothing else has them.

use onigokko_document::suggest;
use onigokko_world::Action;

use super::bindings::{Actions, Bindings, control_called};
use super::controls::{HandControl, Named, Role};
use crate::failure::{Failure, Result};

/// Fails if a default control of one of `actions` does not exist, or is already taken.
///
/// An action may have a control that grabs, since a game may have nothing to pick up. An empty name
/// means that the action has no control on that device.
pub fn check_default_controls(attack_name: &'static str, actions: &[Action]) -> Result<()> {
    let engine = Bindings::new(attack_name, &[]);

    // The grip that drives is not reserved, because an action may have either grip.
    let controllers = Device {
        field: "controllers",
        default_name: |action| action.controllers,
        reserved: engine_buttons(&engine.controllers, attack_name),
        grabbing: vec![(Role::Main, HandControl::Grip), (Role::Other, HandControl::Grip)],
    };
    controllers.check(actions)?;

    let mut gamepad = Device {
        field: "gamepad",
        default_name: |action| action.gamepad,
        reserved: engine_buttons(&engine.gamepad, attack_name),
        grabbing: Vec::from_iter(engine.gamepad.grab),
    };
    gamepad.reserved.push(("drive", engine.gamepad_drive));
    gamepad.check(actions)?;

    let mut keyboard = Device {
        field: "keyboard",
        default_name: |action| action.keyboard,
        reserved: engine_buttons(&engine.keyboard, attack_name),
        grabbing: Vec::from_iter(engine.keyboard.grab),
    };
    keyboard.reserved.extend(engine.walk_keys.map(|key| ("walk", key)));
    keyboard.reserved.extend(engine.drive_keys.map(|key| ("drive", key)));
    keyboard.check(actions)
}

/// The engine's buttons other than `grab`, each with its key in the settings file.
fn engine_buttons<C: Named>(
    bound: &Actions<C>,
    attack_name: &'static str,
) -> Vec<(&'static str, C)> {
    vec![
        ("throw", bound.throw),
        (attack_name, bound.attack),
        ("jump", bound.jump),
        ("recall", bound.recall),
    ]
}

/// How the engine uses one device by default. `C` is the device's control type.
struct Device<C> {
    /// The name of the device's field in [`Action`].
    field: &'static str,
    /// Reads that field.
    default_name: fn(Action) -> &'static str,
    /// The controls that no action may have, each with its key in the settings file.
    reserved: Vec<(&'static str, C)>,
    /// The controls that grab. One action may have each of them.
    grabbing: Vec<C>,
}

impl<C: Named> Device<C> {
    fn check(&self, actions: &[Action]) -> Result<()> {
        for (index, &action) in actions.iter().enumerate() {
            let wanted = (self.default_name)(action);
            if wanted.is_empty() {
                continue;
            }
            if let Some(problem) = self.problem_with(wanted, &actions[..index]) {
                return Err(Failure::Input(format!(
                    "the action `{}` has `{}: {wanted:?}`, but {problem}\n  help: {}",
                    action.name,
                    self.field,
                    self.alternatives(actions),
                )));
            }
        }
        Ok(())
    }

    /// Says why the control called `name` cannot be used along with `others`, if it cannot.
    fn problem_with(&self, name: &str, others: &[Action]) -> Option<String> {
        let Some(control) = control_called(name) else {
            let names = Vec::from_iter(C::NAMED.iter().map(|&(name, _)| name));
            return Some(format!("there is no such control; {}", suggest(name, &names)));
        };
        Some(format!("{} already has that control", self.owner(control, others)?))
    }

    /// Describes the engine's button, or the one of `actions`, that has `control`.
    fn owner(&self, control: C, actions: &[Action]) -> Option<String> {
        if let Some((key, _)) = self.reserved.iter().find(|(_, reserved)| *reserved == control) {
            return Some(format!("the engine's `{key}`"));
        }
        let has_control =
            |action: &&Action| control_called((self.default_name)(**action)) == Some(control);
        actions.iter().find(has_control).map(|action| format!("the action `{}`", action.name))
    }

    /// Lists the controls that neither the engine nor any of `actions` has taken.
    fn alternatives(&self, actions: &[Action]) -> String {
        let mut free = Vec::new();
        let mut grabbing = Vec::new();
        for &(name, control) in C::NAMED {
            if self.owner(control, actions).is_some() {
                continue;
            }
            if self.grabbing.contains(&control) {
                grabbing.push(name);
            } else {
                free.push(name);
            }
        }

        let mut choices = Vec::new();
        if !free.is_empty() {
            choices.push(format!("a free control ({})", free.join(", ")));
        }
        if !grabbing.is_empty() {
            choices.push(format!("a control that grabs ({})", grabbing.join(", ")));
        }
        choices.push("\"\" for no control on this device".to_owned());
        format!("use {}", choices.join(", or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAY: Action = Action { name: "lay", controllers: "other_a", gamepad: "B", keyboard: "Q" };
    const DIG: Action =
        Action { name: "dig", controllers: "other_b", gamepad: "LT", keyboard: "F" };

    fn error(actions: &[Action]) -> String {
        let failure = check_default_controls("punch", actions).unwrap_err();
        assert_eq!(failure.status(), 2);
        failure.to_string()
    }

    #[test]
    fn a_clash_names_both_sides_and_the_free_controls() {
        assert_eq!(
            error(&[Action { gamepad: "X", ..LAY }, DIG]),
            "the action `lay` has `gamepad: \"X\"`, but the engine's `punch` already has that control\n  \
             help: use a free control (B, LS, RS, Back), or a control that grabs (RB), or \"\" for no control on this device"
        );
    }

    #[test]
    fn every_kind_of_taken_or_unknown_control_is_refused() {
        let cases = [
            (Action { keyboard: "R", ..DIG }, "the engine's `recall`"),
            (Action { keyboard: "W", ..DIG }, "the engine's `walk`"),
            (Action { keyboard: "Up", ..DIG }, "the engine's `drive`"),
            (Action { gamepad: "LB", ..DIG }, "the engine's `drive`"),
            (Action { controllers: "main_trigger", ..DIG }, "the engine's `throw`"),
            (Action { controllers: "other_a", ..DIG }, "the action `lay` already"),
            (Action { keyboard: "Spacee", ..DIG }, "no such control; did you mean `Space`?"),
        ];
        for (action, expected) in cases {
            let error = error(&[LAY, action]);
            assert!(error.starts_with("the action `dig`") && error.contains(expected), "{error}");
        }
    }

    #[test]
    fn one_action_may_have_each_control_that_grabs() {
        let lay = Action { controllers: "main_grip", gamepad: "RB", keyboard: "E", ..LAY };
        let dig = Action { controllers: "other_grip", ..DIG };
        check_default_controls("punch", &[lay, dig]).unwrap();
        assert!(error(&[lay, Action { keyboard: "E", ..DIG }]).contains("`lay` already"));
    }

    #[test]
    fn an_action_may_have_no_control_on_a_device() {
        let actions = [Action { gamepad: "", ..LAY }, Action { gamepad: "", ..DIG }];
        check_default_controls("punch", &actions).unwrap();

        let mut bindings = Bindings::new("punch", &actions);
        bindings.restore_defaults();
        assert!(bindings.gamepad.game_actions.is_empty());
        assert_eq!(bindings.keyboard.game_actions.len(), 2);
    }
}
