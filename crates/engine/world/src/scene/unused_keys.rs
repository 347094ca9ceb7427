//! Refuses keys that would have no effect on their entity, such as `mass` on a fixed body.

use onigokko_document::{Fault, Table, Value};

use super::format::ENTITY;
use super::keys::ANGLE_KEYS;
use super::prefab::Prefab;
use crate::TypeRegistry;
use crate::space::{Motion, Parts, Shape};

/// A condition that an entity must meet for one of its keys to have an effect.
struct Requirement {
    key: &'static str,
    is_met: bool,
    /// Completes the help text "it needs …".
    need: &'static str,
}

/// Fails on the first key of an entity's `table` that would have no effect on the finished
/// `prefab`, such as `mass` on a fixed body.
///
/// `has_a_model` says whether the entity asks for a model. The prefab alone cannot tell, because a
/// scene can be loaded without its models.
pub(super) fn refuse(
    prefab: &Prefab,
    has_a_model: bool,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    if prefab.kind == "zone" {
        validate_zone(prefab, table)?;
    }

    let components = || registry.components.iter().filter(|options| prefab.has_type(options.id));
    // Gather the requirements of the built-in keys, and of each component that the table writes.
    let mut requirements = built_in_requirements(prefab, has_a_model, table, registry);
    for options in components().filter(|options| !options.needs.is_empty()) {
        let Some(value) = table.get(options.name) else { continue };
        for &(check, need) in &options.needs {
            requirements.push(Requirement {
                key: options.name,
                is_met: check(prefab, value),
                need,
            });
        }
    }
    // An unmet requirement is an error only if the table actually turns that key on.
    for Requirement { key, is_met, need } in requirements {
        if let Some(value) = table.get(key).filter(|&value| !is_met && is_enabled(value)) {
            let fault = value.fault(format!("`{key}` would do nothing on this {}", prefab.kind));
            return Err(fault.help(format!("remove it; it needs {need}")));
        }
    }

    // `stays = false` has no effect on an entity that always survives the clearing of the scene.
    let always_stays = prefab.kind == "player" || components().any(|options| options.always_stays);
    match ENTITY.stays.get(table).filter(|&stays| !is_enabled(stays) && always_stays) {
        Some(value) => Err(value.fault("the player and panels always stay").help("remove `stays`")),
        None => Ok(()),
    }
}

/// Lists what each built-in key of an entity needs in order to have an effect, and whether `prefab`
/// meets that need. For example, `mass` needs a dynamic body. The keys of components are not
/// included.
///
/// A *mover* is a component that moves the entity, such as `patrol`.
fn built_in_requirements(
    prefab: &Prefab,
    has_a_model: bool,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Vec<Requirement> {
    const MOVER: &str = "something that moves it";
    const BODY: &str = "a body; give it `body = \"fixed\"`";
    const NO_UPRIGHT_MOVER: &str = "no mover that keeps it upright";
    const MODEL: &str = "a `model`";

    let has_a_body = prefab.motion.is_some();
    let has_a_mover = prefab.mover.is_some();
    let is_dynamic = prefab.motion == Some(Motion::Dynamic);
    let can_tilt = prefab.motion != Some(Motion::Kinematic)
        || prefab.mover.is_some_and(|mover| mover.takes_any_shape);
    let has_wheels = ENTITY.wheels.get(table).is_some_and(is_enabled);
    // Whether `clips` sets no role but `idle`, which is the only one that scenery can play.
    let only_idles = ENTITY.clips.get(table).is_some_and(|clips| {
        registry
            .clip_roles()
            .all(|role| role == "idle" || !clips.field(role).is_some_and(is_enabled))
    });
    let uses_size = has_a_model || !prefab.has::<Parts>();
    let can_play_clips = has_a_mover || prefab.has_state || only_idles;

    let requires = |key, is_met, need| Requirement { key, is_met, need };
    vec![
        requires(
            ENTITY.blocked_by.name,
            has_a_mover || is_dynamic,
            "a mover, or `body = \"dynamic\"`",
        ),
        requires(ENTITY.hands.name, prefab.kind == "zone", "`kind = \"zone\"`"),
        requires(ENTITY.mass.name, is_dynamic, "`body = \"dynamic\"`"),
        requires(ENTITY.friction.name, has_a_body, BODY),
        requires(ENTITY.bounce.name, has_a_body, BODY),
        requires(ANGLE_KEYS.pitch.name, can_tilt, NO_UPRIGHT_MOVER),
        requires(ANGLE_KEYS.roll.name, can_tilt, NO_UPRIGHT_MOVER),
        requires(ENTITY.parts.name, can_tilt, NO_UPRIGHT_MOVER),
        requires(
            ENTITY.size.name,
            uses_size,
            "a `model` to fit, since its `parts` have their own sizes",
        ),
        requires(ENTITY.told_of.name, has_a_body, BODY),
        requires(
            ENTITY.surface.name,
            !has_a_model,
            "`model = false`, since only a plain shape has one",
        ),
        requires(ENTITY.fit.name, has_a_model, MODEL),
        requires(ENTITY.model_yaw.name, has_a_model, MODEL),
        requires(ENTITY.model_offset.name, has_a_model, MODEL),
        requires(ENTITY.root_motion.name, has_a_model, MODEL),
        requires(ENTITY.stride.name, has_a_model, MODEL),
        requires(ENTITY.stride.name, has_a_mover, MOVER),
        requires(ENTITY.wheels.name, has_a_model, MODEL),
        requires(ENTITY.wheels.name, has_a_mover, MOVER),
        requires(ENTITY.clips.name, has_a_model, MODEL),
        requires(ENTITY.clips.name, !has_wheels, "a model with no `wheels`"),
        requires(ENTITY.clips.name, can_play_clips, "a mover for any role but `idle`"),
    ]
}

/// Checks that a zone is one upright box, cylinder or ball with no body.
fn validate_zone(zone: &Prefab, table: &Table<'_>) -> Result<(), Fault> {
    if zone.motion.is_some() {
        let fault = table.fault("a zone has no body, and does not move");
        return Err(fault.help("make the solid an entity of its own"));
    }
    if zone.is_tilted() {
        return Err(table.fault("a zone stands upright").help("remove `pitch` and `roll`"));
    }
    if !matches!(zone.shape, Shape::Box | Shape::Cylinder | Shape::Ball) || zone.has::<Parts>() {
        let fault = table.fault("a zone is one box, cylinder or ball");
        return Err(fault.help("use several zones of one name"));
    }
    Ok(())
}

/// Whether a value turns its key on. Every value does, except `false` and an empty list.
fn is_enabled(value: Value<'_>) -> bool {
    // `items` treats a value that is not a list as a list of one.
    value.as_flag() != Some(false) && value.items().len() > 0
}
