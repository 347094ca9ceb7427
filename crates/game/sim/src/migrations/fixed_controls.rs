//! Reads the state that the engine stored for this game up to release 2822715, when the game's
//! buttons and its put-away switch were part of the engine.

use serde_json::Value;

use crate::Registry;
use crate::controls::RECALL;

pub(crate) fn register(game: &mut Registry) {
    game.reads_spare_flag_as(RECALL).migrates_descriptions(move_put_away);
}

/// Moves `put_away` from the engine's globals to the game's resources.
fn move_put_away(description: &mut Value) {
    let globals = description.get_mut("globals").and_then(Value::as_object_mut);
    if let Some(is_put_away) = globals.and_then(|globals| globals.remove("put_away"))
        && let Some(resources) = description.get_mut("resources").and_then(Value::as_object_mut)
    {
        resources.insert("put_away".into(), is_put_away);
    }
}
