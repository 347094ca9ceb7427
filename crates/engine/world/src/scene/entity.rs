//! Reads one `[[entity]]` table, whose keys override the defaults of its kind.

use glam::{Vec2, Vec3};
use onigokko_document::{Fault, Table, Value};

use super::fit::read_extent;
use super::format::{ENTITY, SCENE};
use super::keys::read_pose;
use super::limits::FARTHEST;
use super::models::Models;
use super::prefab::{Kind, Look, Prefab, SoundUse};
use super::sounds::Sounds;
use super::tune::read_component;
use super::type_registry::ComponentOptions;
use super::{mesh, parts, unused_keys};
use crate::space::{Mask, Motion};
use crate::{Pose, TypeRegistry};

/// The largest fraction of a spawner's area that random placement can fill.
const MAX_SPAWN_DENSITY: f32 = 0.6;

/// The side of a default `spread`, as a multiple of the smallest side that holds its entities.
const DEFAULT_SPREAD_MARGIN: f32 = 1.5;

/// The state that is shared while a scene's entities are read.
pub(crate) struct Reader<'a, 'm, 's> {
    pub models: &'a mut Models<'m>,
    pub sounds: &'a mut Sounds<'s>,
    pub registry: &'a TypeRegistry,
    /// Whether a key that would have no effect is an error.
    pub is_strict: bool,
}

/// Reads an entity. Its positions are relative to `frame`, or to the world if that is `None`.
pub(super) fn read(
    table: &mut Table<'_>,
    frame: Option<Pose>,
    reader: &mut Reader<'_, '_, '_>,
) -> Result<Prefab, Fault> {
    refuse_misplaced_include(table)?;
    let (kind, make_preset) = ENTITY.kind.require(table)?.entry(&reader.registry.kinds)?;
    let preset = make_preset();
    // Whether the table or the kind asks for a model. The prefab may still have none, because a
    // scene can be loaded without its models.
    let names_a_model = match ENTITY.model.get(table) {
        Some(model) => model.as_text().is_some(),
        None => preset.model.is_some(),
    };

    let prefab = read_with_preset(kind, preset, table, frame, reader)?;
    if reader.is_strict {
        let has_a_model = names_a_model || prefab.look.model.is_some();
        unused_keys::refuse(&prefab, has_a_model, table, reader.registry)?;
    }
    Ok(prefab)
}

/// Builds a prefab by applying the keys of an entity's `table` to `preset`, which holds the
/// defaults of `kind`. Positions are relative to `frame`, or to the world if that is `None`.
pub(super) fn read_with_preset(
    kind: &str,
    preset: Kind,
    table: &mut Table<'_>,
    frame: Option<Pose>,
    Reader { models, sounds, registry, .. }: &mut Reader<'_, '_, '_>,
) -> Result<Prefab, Fault> {
    let mut prefab = preset.prefab.clone();
    prefab.kind = kind.to_owned();
    prefab.name = ENTITY.name.read(table)?.unwrap_or_else(|| kind.to_owned());
    prefab.pose = read_pose(table, ENTITY.pos, Vec3::ZERO)?;
    let scale = ENTITY.scale.read(table)?.unwrap_or(1.0);
    ENTITY.stays.update(table, &mut prefab.stays)?;
    ENTITY.hands.update(table, &mut prefab.notices_hands)?;

    read_mover(&mut prefab, scale, table, registry)?;
    read_components(&mut prefab, scale, table, registry)?;
    read_body(&mut prefab, &preset, table, registry)?;
    if let Some(frame) = frame {
        transform_to_world(&mut prefab, frame, table, registry)?;
    }

    read_extent(&mut prefab, &preset, scale, table, models, registry)?;
    parts::read(&mut prefab, scale, table)?;
    mesh::read(&mut prefab, table, models)?;

    read_look(&mut prefab.look, scale, table)?;
    let sound = table
        .optional(ENTITY.sound.name, |value| sounds.read_entity_sound(value, &models.folder))?;
    prefab.look.sound = sound.map(|sound| SoundUse { reach: sound.reach * scale, ..sound });
    read_spawner(&mut prefab, table)?;
    Ok(prefab)
}

/// Reads the entity's components from `table`, except those that move it, which `read_mover` reads.
/// Then it sets the prefab's flags that follow from its components.
///
/// Fails if the entity's kind has a component that the game has not registered.
fn read_components(
    prefab: &mut Prefab,
    scale: f32,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    for options in registry.components.iter().filter(|options| options.mover.is_none()) {
        if let Some(read) = options.read {
            read(options.name, prefab, scale, table)?;
        }
    }

    for component in &prefab.components {
        let registered = registry.components.iter().find(|options| options.id == component.id());
        let Some(options) = registered else {
            let fault = table.fault(format!(
                "the kind `{}` has a {}, which is not registered",
                prefab.kind,
                component.type_name()
            ));
            return Err(fault.help("add it in `Game::register`"));
        };
        prefab.has_state |= options.gives_state;
        prefab.stays |= options.always_stays;
    }
    Ok(())
}

/// Transforms the prefab's pose, and the positions in its components, into world space. `frame` is
/// the pose that they are relative to: that of the entity's parent or of its included file. Fails
/// if the entity ends up beyond the scene's limits.
fn transform_to_world(
    prefab: &mut Prefab,
    frame: Pose,
    table: &Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    let placed = frame * prefab.pose;
    // A tilted frame would tilt the entity too. A zone must stay upright, and so must a kinematic
    // body whose mover treats it as an upright shape. Those take only the position and the heading.
    let mover_allows_tilt = prefab.mover.is_some_and(|mover| mover.takes_any_shape);
    let is_kinematic = prefab.motion == Some(Motion::Kinematic);
    let stays_upright = prefab.kind == "zone" || (is_kinematic && !mover_allows_tilt);
    prefab.pose = if stays_upright { Pose::new(placed.pos, placed.yaw(), 0.0) } else { placed };

    // Only the components that appear in this `[[entity]]` table have positions relative to `frame`.
    for options in registry.components.iter().filter(|options| table.peek(options.name).is_some()) {
        (options.move_into)(prefab, frame);
    }

    if prefab.pose.pos.abs().max_element() <= FARTHEST {
        return Ok(());
    }
    Err(table
        .fault(format!("with its parent and its file's place, it is at {:.0}", prefab.pose.pos))
        .help(format!("a scene reaches {FARTHEST} m each way")))
}

/// Chooses the entity's mover, which is the one component that moves it, and applies `speed` to it.
///
/// A mover that the table writes replaces the one from the entity's kind. Writing two movers is an
/// error.
fn read_mover(
    prefab: &mut Prefab,
    scale: f32,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    // Each registered mover, as its key, the function that reads that key, and its properties.
    let movers = || {
        let components = registry.components.iter();
        components.filter_map(|options| Some((options.name, options.read?, options.mover?)))
    };

    // Read every mover's key. A mover that the table names is chosen over one from the kind.
    let mut chosen = None;
    let mut written_key = None;
    for (key, read, mover) in movers() {
        read(key, prefab, scale, table)?;
        let written = table.get(key);
        // Skip a mover that neither the kind nor the table gives, or that is set to `false`.
        if !prefab.has_type(mover.id) {
            continue;
        }
        let Some(value) = written else {
            // This mover comes from the kind, so it must not displace one that the table wrote.
            chosen = chosen.or(Some(mover));
            continue;
        };
        if prefab.kind == "player" && key != "on_foot" {
            let fault = value.fault(format!("the player cannot have `{key}`"));
            return Err(fault.help("put it on another entity"));
        }
        if let Some(other) = written_key.replace(key) {
            let message = format!("`{other}` and `{key}` would both move this entity");
            return Err(value.fault(message).help("keep one of them"));
        }
        chosen = Some(mover);
    }

    prefab.mover = chosen;
    // Remove the components of the movers that were not chosen.
    for (_, _, mover) in movers() {
        if chosen.is_none_or(|chosen| chosen.id != mover.id) {
            prefab.remove_type(mover.id);
        }
    }

    read_speed(prefab, table, registry)
}

/// Applies the `speed` key to the prefab's mover. The key is an error if there is no mover.
fn read_speed(
    prefab: &mut Prefab,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    let Some(value) = ENTITY.speed.get(table) else { return Ok(()) };
    let Some(mover) = prefab.mover else {
        let fault =
            value.fault(format!("this {} does not move, so it has no `speed`", prefab.kind));
        let movers = registry.components.iter().filter(|options| options.mover.is_some());
        let keys: Vec<_> = movers.map(|options| format!("`{}`", options.name)).collect();
        return Err(fault.help(format!("remove `speed`, or add one of {}", keys.join(", "))));
    };
    (mover.set_speed)(prefab, ENTITY.speed.convert(value)?);
    Ok(())
}

/// Reads the body's shape, motion, material and collision masks.
fn read_body(
    prefab: &mut Prefab,
    preset: &Kind,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    ENTITY.shape.update(table, &mut prefab.shape)?;
    table.update(ENTITY.category.name, &mut prefab.category, |value| {
        value.choice(&registry.categories)
    })?;
    // A mover (the component that moves the entity) decides the type of body, and so does being the
    // player. Only other entities may have a `body` key.
    match (ENTITY.body.get(table), prefab.mover) {
        (Some(value), mover) if mover.is_some() || prefab.kind == "player" => {
            return Err(value
                .fault("what moves this entity also decides its `body`")
                .help("remove `body`"));
        }
        (Some(value), _) => prefab.motion = ENTITY.body.convert(value)?,
        (None, Some(mover)) => prefab.motion = Some(mover.motion),
        (None, None) => {}
    }
    for options in registry.components.iter().filter(|options| options.makes_dynamic) {
        require_dynamic_body(prefab, options, table)?;
    }

    ENTITY.mass.update(table, &mut prefab.material.mass)?;
    ENTITY.friction.update(table, &mut prefab.material.friction)?;
    ENTITY.bounce.update(table, &mut prefab.material.bounce)?;

    read_masks(prefab, preset, table, registry)
}

/// Reconciles the prefab's body with `component`, which works only on a dynamic body. Nothing
/// changes if the body is already dynamic.
///
/// If the entity's table writes the component, the body becomes dynamic. That is an error if a
/// mover, the `body` key or being the player has already decided the type of body.
///
/// If the component comes only from the entity's kind, it is removed instead.
fn require_dynamic_body(
    prefab: &mut Prefab,
    component: &ComponentOptions,
    table: &mut Table<'_>,
) -> Result<(), Fault> {
    let can_change_motion =
        prefab.mover.is_none() && prefab.kind != "player" && ENTITY.body.get(table).is_none();
    let written = table.get(component.name).filter(|_| prefab.has_type(component.id));
    if prefab.motion == Some(Motion::Dynamic) {
        return Ok(());
    }

    match written {
        Some(_) if can_change_motion => prefab.motion = Some(Motion::Dynamic),
        Some(value) => {
            let fault = value.fault(format!("`{}` needs a dynamic body", component.name));
            let help = format!("remove it, or what moves or fixes this {}", prefab.kind);
            return Err(fault.help(help));
        }
        None => prefab.remove_type(component.id),
    }
    Ok(())
}

/// Reads an entity's two collision masks: `blocked_by`, the categories that stop it, and `told_of`,
/// the categories whose contacts it reports as events.
///
/// Each gets a default from the entity's mover, components and kind. A key in the table replaces
/// that default completely.
fn read_masks(
    prefab: &mut Prefab,
    preset: &Kind,
    table: &mut Table<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    let read_mask = |value: Value<'_>| {
        let mut mask = Mask::NONE;
        for item in value.items() {
            mask = mask.with(&[item.choice(&registry.categories)?]);
        }
        Ok(mask)
    };

    // The default blockers come from the mover, or from being a dynamic body. Each component can
    // add more.
    let mut blockers = match prefab.mover {
        Some(mover) => (mover.blocked_by)(prefab.category, registry.masks),
        None if prefab.motion == Some(Motion::Dynamic) => registry.masks.dynamic,
        None => Mask::NONE,
    };
    for options in registry.components.iter().filter(|options| prefab.has_type(options.id)) {
        blockers = blockers.union(options.also_blocked_by);
    }
    // `preset.passes` lists the categories that this kind passes through.
    prefab.blocked_by = blockers.union(prefab.blocked_by).without(preset.passes);
    table.update(ENTITY.blocked_by.name, &mut prefab.blocked_by, read_mask)?;

    // A mover that "listens" reports contacts with everything that blocks it.
    if prefab.mover.is_some_and(|mover| mover.listens) {
        prefab.told_of = prefab.blocked_by;
    }
    table.update(ENTITY.told_of.name, &mut prefab.told_of, read_mask)
}

/// Reads the keys that say how the entity is drawn, apart from those of its model.
fn read_look(look: &mut Look, scale: f32, table: &mut Table<'_>) -> Result<(), Fault> {
    for spelling in [ENTITY.color, ENTITY.colour] {
        if let Some(color) = spelling.read(table)? {
            look.color = Some(color);
            look.is_color_written = true;
        }
    }
    ENTITY.surface.update(table, &mut look.surface)?;
    ENTITY.visible.update(table, &mut look.visible)?;
    ENTITY.shadow.update(table, &mut look.shadow)?;
    look.text = ENTITY.text.read(table)?;
    read_component(ENTITY.light.name, &mut look.light, scale, table)
}

/// Reads `count` and `spread`, which scatter copies of the entity over a rectangle.
fn read_spawner(prefab: &mut Prefab, table: &mut Table<'_>) -> Result<(), Fault> {
    let count = ENTITY.count.get(table);
    let spread = ENTITY.spread.get(table);
    if let Some(value) = count.or(spread).filter(|_| prefab.kind == "player") {
        return Err(value
            .fault("there is one player, at its `pos`")
            .help("remove `count` and `spread`"));
    }
    ENTITY.count.update(table, &mut prefab.count)?;

    let footprint = prefab.size.x.max(prefab.size.z);
    // This is the side of the smallest square that random placement can fit all the copies into.
    let min_side = footprint * (prefab.count as f32 / MAX_SPAWN_DENSITY).sqrt();
    prefab.spread = match spread {
        None => (prefab.count > 1).then(|| Vec2::splat(min_side * DEFAULT_SPREAD_MARGIN)),
        Some(value) => {
            let spread = ENTITY.spread.convert(value)?;
            // `spread` bounds the copies' centres, so their bodies can overhang its edges.
            let usable_area = (spread + footprint).element_product();
            if prefab.count > 1 && usable_area < min_side * min_side {
                let fault =
                    value.fault(format!("{} of these do not fit in this `spread`", prefab.count));
                return Err(fault.help(format!("use at least [{0}, {0}]", min_side.ceil())));
            }
            Some(spread)
        }
    };
    Ok(())
}

/// Refuses an `include` key inside a table. The mistake is easy to make, because in TOML a key at
/// the end of a file belongs to the last table.
pub(crate) fn refuse_misplaced_include(table: &Table<'_>) -> Result<(), Fault> {
    match SCENE.include.peek(table) {
        Some(include) => Err(include
            .fault("`include` is inside this table")
            .help("move it above the file's first table")),
        None => Ok(()),
    }
}
