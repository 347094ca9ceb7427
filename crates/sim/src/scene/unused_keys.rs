//! Refuses a key that the rest of its entity leaves with nothing to do.

use onigokko_document::{Fault, Table, Value};

use super::{Blueprint, Mover, ROLES};
use crate::behaviour::ball::STRIKES;
use crate::space::Motion;

/// `has_a_model` is also true of a model that was named and not measured.
pub(super) fn refuse(
    it: &Blueprint,
    has_a_model: bool,
    table: &mut Table<'_>,
) -> Result<(), Fault> {
    // A behaviour from outside can move, wound or animate its entity.
    if it.extensions.iter().any(Option::is_some) {
        return Ok(());
    }
    let (is_player, has_a_body) = (it.kind == "player", it.motion.is_some());
    let follows = matches!(it.mover, Some(Mover::Follow(_)));
    let is_spirit = matches!(it.mover, Some(Mover::Spirit(_)));
    let moves = it.mover.is_some() || it.motion == Some(Motion::Dynamic);
    let can_burst = !is_player && (it.health.is_some() || is_spirit);
    let is_struck = has_a_body && (can_burst || STRIKES.has(it.category));
    let has_wheels = table.get("wheels").is_some_and(is_on);
    // Anything can be worth points.
    let only_scores = table.get("blows").is_some_and(|blows| {
        blows.is_table()
            && ["wind_up", "radius", "patience"].iter().all(|key| blows.field(key).is_none())
    });
    let acts = it.mover.is_some() || it.health.is_some() || it.stomp.is_some();
    let only_idles = table.get("clips").is_some_and(|clips| {
        ROLES.into_iter().all(|role| role == "idle" || !clips.field(role).is_some_and(is_on))
    });

    const BODY: &str = "a body; give it `body = \"fixed\"`";
    const MOVER: &str = "something that moves it, such as `follow = true`";
    const MODEL: &str = "a `model`";
    let needs = [
        ("blocked_by", moves, "a mover, or `body = \"dynamic\"`"),
        ("told_of", has_a_body, BODY),
        ("bell", has_a_body, BODY),
        ("cargo", has_a_body, BODY),
        ("lends", has_a_body, BODY),
        ("offering", has_a_body, BODY),
        ("health", has_a_body, BODY),
        ("health", !is_player && !is_spirit, "an entity that is neither the player nor a spirit"),
        ("returns_after", can_burst, "`health` or `spirit`, so that it can burst"),
        ("shield", is_struck, "`health`, so that balls strike it"),
        ("quiver", it.thrower.is_some(), "`thrower = true`"),
        ("blows", follows || only_scores, "`follow = true`"),
        ("stomp", can_stomp(it), "`follow = true`, or a body that nothing moves"),
        ("surface", !has_a_model, "`model = false`, since only a plain shape has one"),
        ("fit", has_a_model, MODEL),
        ("model_yaw", has_a_model, MODEL),
        ("model_offset", has_a_model, MODEL),
        ("root_motion", has_a_model, MODEL),
        ("stride", has_a_model, MODEL),
        ("stride", it.mover.is_some(), MOVER),
        ("wheels", has_a_model, MODEL),
        ("wheels", it.mover.is_some(), MOVER),
        ("clips", has_a_model, MODEL),
        ("clips", !has_wheels, "a model with no `wheels`"),
        ("clips", acts || only_idles, "a mover for any role but `idle`"),
    ];
    for (key, is_met, need) in needs {
        if let Some(value) = table.get(key).filter(|&value| !is_met && is_on(value)) {
            let fault = value.fault(format!("`{key}` would do nothing on this {}", it.kind));
            return Err(fault.help(format!("remove it; it needs {need}")));
        }
    }
    match table.get("stays").filter(|&stays| !is_on(stays) && (is_player || it.panel.is_some())) {
        Some(value) => Err(value.fault("the player and panels always stay").help("remove `stays`")),
        None => Ok(()),
    }
}

/// The other movers set the entity's state in every tick, and so would never let it raise a foot.
pub(super) fn can_stomp(it: &Blueprint) -> bool {
    it.kind != "player" && it.motion.is_some() && matches!(it.mover, None | Some(Mover::Follow(_)))
}

/// False for `false` and for an empty list, which ask for nothing.
fn is_on(value: Value<'_>) -> bool {
    value.as_flag() != Some(false) && value.items().len() > 0
}
