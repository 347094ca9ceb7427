//! Reads the state of the put-away switch from descriptions up to release 2822715, in which it was
//! one of the engine's globals.

use serde_json::Value;

/// Upgrades a saved state in JSON, by moving its `put_away` flag from the `globals` object to the
/// `resources` object. The flag says whether a panel's switch has removed the scene's entities.
pub(crate) fn move_to_resources(description: &mut Value) {
    let globals = description.get_mut("globals").and_then(Value::as_object_mut);
    if let Some(is_put_away) = globals.and_then(|globals| globals.remove("put_away"))
        && let Some(resources) = description.get_mut("resources").and_then(Value::as_object_mut)
    {
        resources.insert("put_away".into(), is_put_away);
    }
}
