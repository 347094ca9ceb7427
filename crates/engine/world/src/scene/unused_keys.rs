//! Refuses a key that the rest of its entity leaves with nothing to do.

use onigokko_document::{Fault, Table, Value};

use super::models::ROLES;
use crate::Registry;
use crate::prefab::Prefab;
use crate::space::{Motion, Parts, Shape};

/// `has_a_model` is also true of a model that was named and not measured.
pub(super) fn refuse(
    it: &Prefab,
    has_a_model: bool,
    table: &mut Table<'_>,
    registry: &Registry,
) -> Result<(), Fault> {
    let own = || registry.components.iter().filter(|known| it.has_type(known.id));
    if it.kind == "zone" {
        refuse_for_a_zone(it, table)?;
    }
    let moves = it.mover.is_some() || it.motion == Some(Motion::Dynamic);
    let can_tilt =
        it.motion != Some(Motion::Kinematic) || it.mover.is_some_and(|it| it.takes_any_shape);
    let has_wheels = table.get("wheels").is_some_and(is_on);
    let only_idles = table.get("clips").is_some_and(|clips| {
        ROLES.into_iter().all(|role| role == "idle" || !clips.field(role).is_some_and(is_on))
    });

    const MOVER: &str = "something that moves it";
    const BODY: &str = "a body; give it `body = \"fixed\"`";
    const UNDRIVEN: &str = "no mover that keeps it upright";
    const MODEL: &str = "a `model`";
    let mut needs = vec![
        ("blocked_by", moves, "a mover, or `body = \"dynamic\"`"),
        ("mass", it.motion == Some(Motion::Dynamic), "`body = \"dynamic\"`"),
        ("friction", it.motion.is_some(), BODY),
        ("bounce", it.motion.is_some(), BODY),
        ("pitch", can_tilt, UNDRIVEN),
        ("roll", can_tilt, UNDRIVEN),
        ("parts", can_tilt, UNDRIVEN),
        (
            "size",
            has_a_model || !it.has::<Parts>(),
            "a `model` to fit, since its `parts` have their own sizes",
        ),
        ("told_of", it.motion.is_some(), BODY),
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
        (
            "clips",
            it.mover.is_some() || it.has_state || only_idles,
            "a mover for any role but `idle`",
        ),
    ];
    for known in own().filter(|known| !known.needs.is_empty()) {
        if let Some(value) = table.get(known.name) {
            needs.extend(
                known.needs.iter().map(|&(is_met, need)| (known.name, is_met(it, value), need)),
            );
        }
    }
    for (key, is_met, need) in needs {
        if let Some(value) = table.get(key).filter(|&value| !is_met && is_on(value)) {
            let fault = value.fault(format!("`{key}` would do nothing on this {}", it.kind));
            return Err(fault.help(format!("remove it; it needs {need}")));
        }
    }
    let always_stays = it.kind == "player" || own().any(|known| known.always_stays);
    match table.get("stays").filter(|&stays| !is_on(stays) && always_stays) {
        Some(value) => Err(value.fault("the player and panels always stay").help("remove `stays`")),
        None => Ok(()),
    }
}

fn refuse_for_a_zone(it: &Prefab, table: &Table<'_>) -> Result<(), Fault> {
    let (message, help) = match it.shape {
        _ if it.motion.is_some() => {
            ("a zone has no body, and does not move", "make the solid an entity of its own")
        }
        _ if it.is_tilted() => ("a zone stands upright", "remove `pitch` and `roll`"),
        Shape::Box | Shape::Cylinder | Shape::Ball if !it.has::<Parts>() => return Ok(()),
        _ => ("a zone is one box, cylinder or ball", "use several zones of one name"),
    };
    Err(table.fault(message).help(help))
}

/// False for `false` and for an empty list, which ask for nothing.
fn is_on(value: Value<'_>) -> bool {
    value.as_flag() != Some(false) && value.items().len() > 0
}
