//! Checks that a game's default controls exist, and that no two jobs have the same one.

use gilrs::Button;
use onigokko_document::suggest;
use onigokko_world::ControlScheme;

use super::bindings::control_called;
use super::controls::{Control, HandControl, Named, Role};
use super::jobs::{Binding, BoundDevice, Job, default_bindings};
use crate::failure::{Failure, Result};

/// Checks the default controls that a game gives to its actions and its stick. Fails if one does
/// not exist on its device, or is already bound to something else.
///
/// An action may share a control with grabbing, since a game may have nothing to pick up. An empty
/// name means that the action has no control on that device.
pub fn check_default_controls(scheme: &ControlScheme) -> Result<()> {
    if let Some(stick) = scheme.stick.filter(|stick| stick.keyboard.contains(&"")) {
        return Err(Failure::Input(format!("the stick `{}` needs four keys", stick.name)));
    }

    let grips = [(Role::Main, HandControl::Grip), (Role::Other, HandControl::Grip)];
    Defaults::new(scheme, BoundDevice::Controllers, &grips).check()?;
    Defaults::<Button>::new(scheme, BoundDevice::Gamepad, &[]).check()?;
    Defaults::<Control>::new(scheme, BoundDevice::Keyboard, &[]).check()
}

/// The default bindings of one device. `C` is the device's control type.
struct Defaults<C> {
    device: BoundDevice,
    /// The jobs that must not share a control, starting with the engine's.
    claims: Vec<Binding<&'static str>>,
    /// The controls that grab. One action may have each of them.
    grabbing: Vec<C>,
}

impl<C: Named> Defaults<C> {
    /// Sorts the default bindings of `device` into two lists. Each binding in `claims` needs a
    /// control to itself. `grabbing` holds the controls that pick things up, which an action may
    /// share.
    ///
    /// `grips` are the controls that always grab and so have no binding: a VR controller's grips.
    fn new(scheme: &ControlScheme, device: BoundDevice, grips: &[C]) -> Self {
        let mut claims = Vec::new();
        let mut grabbing = grips.to_vec();
        for binding in default_bindings(scheme, device) {
            let control = control_called::<C>(binding.control);
            // `BorrowStick` is the button that, while held, turns the walk stick into the game's
            // own stick. On a grip it makes no claim, so an action may still share that grip.
            let is_on_a_grip = control.is_some_and(|control| grips.contains(&control));
            match binding.job {
                Job::Grab => grabbing.extend(control),
                Job::BorrowStick if is_on_a_grip => {}
                _ => claims.push(binding),
            }
        }

        // An error names the later of two clashing claims. So the engine's bindings go first, then
        // the game's stick, and then the game's actions.
        claims.sort_by_key(|claim| match claim.job {
            Job::Action(_) => 2,
            Job::BorrowStick | Job::PushStick(_) => 1,
            _ => 0,
        });
        Self { device, claims, grabbing }
    }

    /// Fails on the first default binding whose control does not exist, or belongs to an earlier
    /// one.
    fn check(&self) -> Result<()> {
        for (index, claim) in self.claims.iter().enumerate() {
            if let Some(problem) = Self::problem_with(claim.control, &self.claims[..index]) {
                return Err(Failure::Input(format!(
                    "{} has `{}: {:?}`, but {problem}\n  help: {}",
                    describe(claim),
                    self.device.key(),
                    claim.control,
                    self.alternatives(),
                )));
            }
        }
        Ok(())
    }

    /// Says why the control called `name` cannot be used: either it does not exist, or one of the
    /// bindings in `others` already has it. Returns `None` if the control is free.
    fn problem_with(name: &str, others: &[Binding<&str>]) -> Option<String> {
        let Some(control) = control_called::<C>(name) else {
            let names = Vec::from_iter(C::NAMED.iter().map(|&(name, _)| name));
            return Some(format!("there is no such control; {}", suggest(name, &names)));
        };
        let owner = others.iter().find(|other| control_called(other.control) == Some(control))?;
        Some(format!("{} already has that control", describe(owner)))
    }

    /// Help text that lists the controls which an action could still use.
    fn alternatives(&self) -> String {
        let mut free = Vec::new();
        let mut grabbing = Vec::new();
        for &(name, control) in C::NAMED {
            if self.claims.iter().any(|claim| control_called(claim.control) == Some(control)) {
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

/// Names a binding's job for an error message.
fn describe(binding: &Binding<&str>) -> String {
    match binding.job {
        Job::Action(action) => format!("the action `{}`", action.name),
        Job::BorrowStick | Job::PushStick(_) => format!("the stick `{}`", binding.key),
        _ => format!("the engine's `{}`", binding.key),
    }
}

#[cfg(test)]
mod tests {
    use onigokko_world::{Action, ActionOptions, Stick};

    use super::*;
    use crate::settings::{Bindings, test_game};

    const LAY: Action = Action { name: "lay", controllers: "other_a", gamepad: "B", keyboard: "Q" };
    const HOP: Action =
        Action { name: "hop", controllers: "other_b", gamepad: "LT", keyboard: "F" };

    /// The test game's scheme, with more actions.
    fn with(actions: &[Action]) -> ControlScheme {
        let mut scheme = test_game::settings().bindings.scheme;
        scheme.actions.extend(actions.iter().copied().map(ActionOptions::new));
        scheme
    }

    fn error(actions: &[Action]) -> String {
        let failure = check_default_controls(&with(actions)).unwrap_err();
        assert_eq!(failure.status(), 2);
        failure.to_string()
    }

    #[test]
    fn a_game_may_use_every_control_that_the_engine_does_not() {
        let actions = vec![Action { keyboard: "Up", gamepad: "X", ..test_game::DIG }.into()];
        check_default_controls(&ControlScheme { actions, ..ControlScheme::default() }).unwrap();
    }

    #[test]
    fn a_sticks_keys_are_checked() {
        for (last_key, expected) in [("W", "the engine's `walk` already"), ("", "needs four keys")]
        {
            let mut scheme = with(&[]);
            scheme.stick =
                scheme.stick.map(|stick| Stick { keyboard: ["J", "L", "K", last_key], ..stick });
            let error = check_default_controls(&scheme).unwrap_err().to_string();
            assert!(error.starts_with("the stick `fly`") && error.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_clash_names_both_sides_and_the_free_controls() {
        assert_eq!(
            error(&[Action { gamepad: "X", ..LAY }, HOP]),
            "the action `lay` has `gamepad: \"X\"`, but the action `punch` already has that control\n  \
             help: use a free control (B, LS, RS, Back), or a control that grabs (RB), or \"\" for no control on this device"
        );
    }

    #[test]
    fn every_kind_of_taken_or_unknown_control_is_refused() {
        let cases = [
            (Action { keyboard: "R", ..HOP }, "the action `dig`"),
            (Action { keyboard: "W", ..HOP }, "the engine's `walk`"),
            (Action { keyboard: "Up", ..HOP }, "the stick `fly`"),
            (Action { gamepad: "LB", ..HOP }, "the stick `fly`"),
            (Action { controllers: "main_trigger", ..HOP }, "the engine's `fire`"),
            (Action { controllers: "other_a", ..HOP }, "the action `lay` already"),
            (Action { keyboard: "Spacee", ..HOP }, "no such control; did you mean `Space`?"),
        ];
        for (action, expected) in cases {
            let error = error(&[LAY, action]);
            assert!(error.starts_with("the action `hop`") && error.contains(expected), "{error}");
        }
    }

    #[test]
    fn one_action_may_have_each_control_that_grabs() {
        let lay = Action { controllers: "main_grip", gamepad: "RB", keyboard: "E", ..LAY };
        let hop = Action { controllers: "other_grip", ..HOP };
        check_default_controls(&with(&[lay, hop])).unwrap();
        assert!(error(&[lay, Action { keyboard: "E", ..HOP }]).contains("`lay` already"));
    }

    #[test]
    fn an_action_may_have_no_control_on_a_device() {
        let actions = [Action { gamepad: "", ..LAY }, Action { gamepad: "", ..HOP }];
        check_default_controls(&with(&actions)).unwrap();

        let mut bindings = Bindings::new(&with(&actions));
        bindings.restore_defaults();
        assert_eq!(bindings.gamepad.control(Job::Action(actions[0])), None);
        assert!(bindings.keyboard.control(Job::Action(actions[0])).is_some());
    }
}
