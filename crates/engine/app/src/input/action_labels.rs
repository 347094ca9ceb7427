//! Describes a game's default controls for an OpenXR runtime's binding screen.

use onigokko_world::ControlScheme;
use onigokko_xr::ActionLabels;

use crate::settings::{Bindings, HandControl, Role};
use crate::words::label_text;

/// The names that an OpenXR runtime shows for the stick, the trigger, the grip and the two buttons.
/// Each name lists what that control does in each hand, with a right-handed player's default
/// bindings.
pub fn action_labels(scheme: &ControlScheme) -> ActionLabels {
    let bindings = Bindings::new(scheme).controllers;
    // The labels of what `control` does in the left hand and in the right. For a right-handed
    // player, those are `Role::Other` and `Role::Main`.
    let jobs_on = |control: HandControl| {
        [Role::Other, Role::Main].map(|role| {
            let mut jobs = Vec::new();
            // Two controls have a built-in job while no game button is bound to them: a grip grabs,
            // and the left secondary button pauses.
            if bindings.button_on((role, control)).is_none() {
                match (role, control) {
                    (_, HandControl::Grip) => jobs.push("grab"),
                    (Role::Other, HandControl::Secondary) => jobs.push("pause"),
                    _ => {}
                }
            }
            let bound = bindings.iter().filter(|binding| binding.control == (role, control));
            jobs.extend(bound.map(|binding| binding.label));
            jobs
        })
    };

    let mut walk_stick = vec!["walk"];
    walk_stick.extend(scheme.stick.map(|stick| stick.label));
    ActionLabels {
        stick: describe([walk_stick, vec!["turn"]]),
        trigger: describe(jobs_on(HandControl::Trigger)),
        squeeze: describe(jobs_on(HandControl::Grip)),
        primary: describe(jobs_on(HandControl::Primary)),
        secondary: describe(jobs_on(HandControl::Secondary)),
    }
}

/// Formats the jobs of the left and the right hand, as in "Walk or Fly (left), Turn (right)".
fn describe(jobs_of_each_hand: [Vec<&str>; 2]) -> String {
    let mut hands = Vec::new();
    for (jobs, side) in jobs_of_each_hand.into_iter().zip(["left", "right"]) {
        if !jobs.is_empty() {
            let labels = Vec::from_iter(jobs.into_iter().map(label_text));
            hands.push(format!("{} ({side})", labels.join(" or ")));
        }
    }
    hands.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::test_game;

    fn labels(scheme: &ControlScheme) -> String {
        let ActionLabels { stick, trigger, squeeze, primary, secondary } = action_labels(scheme);
        [stick, trigger, squeeze, primary, secondary].join("; ")
    }

    #[test]
    fn a_runtime_is_told_of_only_the_controls_that_the_game_has() {
        assert_eq!(
            labels(&ControlScheme::default()),
            "Walk (left), Turn (right); Off-hand select (left), Select (right); \
             Grab (left), Grab (right); Jump (right); Pause (left)"
        );
        assert_eq!(
            labels(&test_game::settings().bindings.scheme),
            "Walk or Fly (left), Turn (right); Punch (left), Fire (right); \
             Grab or Fly (left), Grab (right); Jump (right); Pause (left), Dig (right)"
        );
    }
}
