//! Updates descriptions that earlier releases stored.

use serde_json::{Value, json};

use crate::{Actions, Registry};

/// Converts the player's held buttons in an older description, where every game had the fixed
/// buttons `throw`, `attack` and `recall`. Without this, a button that is held when a recording
/// starts would count as a new press.
pub(super) fn rename_held_buttons(description: &mut Value, game: &Registry) {
    // The player's component is in the first row of its column, after the id.
    let held = description.pointer_mut("/components/player/0/1/held");
    let Some(held) = held.and_then(Value::as_object_mut) else { return };
    // `throw` is now `select`. A description without `throw` is already in the new form.
    let Some(select) = held.remove("throw") else { return };
    held.insert("select".into(), select);

    // `attack` and `recall` are now actions that the game registers. `attack` is its off-hand
    // select button, and `recall` is the action that it gave to `Registry::record_as_flag`.
    let stored_actions = held.remove("actions").map(serde_json::from_value::<Actions>);
    let mut actions = stored_actions.and_then(Result::ok).unwrap_or_default();
    let off_hand_select = game.controls().off_hand_select.action;
    for (name, action) in [("attack", Some(off_hand_select)), ("recall", game.flagged_action())] {
        if let Some(action) = action
            && held.remove(name) == Some(Value::Bool(true))
        {
            actions.set(action, true);
        }
    }
    held.insert("actions".into(), json!(actions));
}
