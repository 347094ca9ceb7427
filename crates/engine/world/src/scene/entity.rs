//! Reads one `[[entity]]` over its kind's preset.

use glam::{Vec2, Vec3};
use onigokko_document::{Fault, Table, Value};

use super::fit::read_extent;
use super::models::Models;
use super::sounds::Sounds;
use super::{mesh, parts, unused_keys};
use crate::limits::{FARTHEST, MAX_ENTITIES};
use crate::prefab::{Color, Kind, Look, Prefab, SoundUse};
use crate::space::{Mask, Motion};
use crate::tune::{Unit, read_component, read_pose};
use crate::{Pose, Registry};

/// The share of a spawner's area that random placing can fill.
const DENSEST: f32 = 0.6;

const BODIES: [(&str, Option<Motion>); 3] =
    [("fixed", Some(Motion::Fixed)), ("dynamic", Some(Motion::Dynamic)), ("none", None)];

pub(super) struct Reader<'a, 'm, 's> {
    pub models: &'a mut Models<'m>,
    pub sounds: &'a mut Sounds<'s>,
    pub registry: &'a Registry,
    /// A key that would do nothing is refused.
    pub is_strict: bool,
}

/// `frame` is what its places are given in, if not the world.
pub(super) fn read(
    table: &mut Table<'_>,
    frame: Option<Pose>,
    reader: &mut Reader<'_, '_, '_>,
) -> Result<Prefab, Fault> {
    refuse_a_late_include(table)?;
    let (kind, make) = table.require("kind")?.entry(&reader.registry.kinds)?;
    let preset = make();
    let names_a_model =
        table.get("model").map_or(preset.model.is_some(), |it| it.as_text().is_some());
    let it = read_over(kind, preset, table, frame, reader)?;
    if reader.is_strict {
        unused_keys::refuse(&it, names_a_model || it.look.model.is_some(), table, reader.registry)?;
    }
    Ok(it)
}

pub(super) fn read_over(
    kind: &str,
    preset: Kind,
    table: &mut Table<'_>,
    frame: Option<Pose>,
    Reader { models, sounds, registry, .. }: &mut Reader<'_, '_, '_>,
) -> Result<Prefab, Fault> {
    let mut it = preset.prefab.clone();
    it.kind = kind.to_owned();
    it.name = table.optional("name", Value::text)?.unwrap_or(kind).to_owned();
    it.pose = read_pose(table, Vec3::ZERO)?;
    let scale = table.optional("scale", |value| value.number(0.01..=100.0))?.unwrap_or(1.0);
    table.update("stays", &mut it.stays, Value::flag)?;

    read_mover(&mut it, scale, table, registry)?;
    for component in registry.components.iter().filter(|it| it.mover.is_none()) {
        component.read.map_or(Ok(()), |read| read(component.name, &mut it, scale, table))?;
    }
    for own in &it.components {
        let Some(known) = registry.components.iter().find(|known| known.id == own.id()) else {
            let fault = table.fault(format!(
                "the kind `{kind}` has a {}, which is not registered",
                own.type_name()
            ));
            return Err(fault.help("add it in `Game::register`"));
        };
        it.has_state |= known.gives_state;
        it.stays |= known.always_stays;
    }
    read_body(&mut it, &preset, table, registry)?;
    frame.map_or(Ok(()), |frame| move_into(&mut it, frame, table, registry))?;
    read_extent(&mut it, &preset, scale, table, models)?;
    parts::read(&mut it, scale, table)?;
    mesh::read(&mut it, table, models)?;
    read_look(&mut it.look, scale, table)?;
    let sound = table.optional("sound", |value| sounds.of_an_entity(value, &models.folder))?;
    it.look.sound = sound.map(|it| SoundUse { reach: it.reach * scale, ..it });
    read_spawner(&mut it, table)?;
    Ok(it)
}

fn move_into(
    it: &mut Prefab,
    frame: Pose,
    table: &Table<'_>,
    registry: &Registry,
) -> Result<(), Fault> {
    let placed = frame * it.pose;
    let stays_upright = it.kind == "zone"
        || it.motion == Some(Motion::Kinematic) && it.mover.is_none_or(|it| !it.takes_any_shape);
    it.pose = if stays_upright { Pose::new(placed.pos, placed.yaw(), 0.0) } else { placed };
    for known in registry.components.iter().filter(|known| table.peek(known.name).is_some()) {
        (known.place)(it, frame);
    }
    match it.pose.pos.abs().max_element() <= FARTHEST {
        true => Ok(()),
        false => Err(table
            .fault(format!("with its parent and its file's place, it is at {:.0}", it.pose.pos))
            .help(format!("a scene reaches {FARTHEST} m each way"))),
    }
}

fn read_mover(
    it: &mut Prefab,
    scale: f32,
    table: &mut Table<'_>,
    registry: &Registry,
) -> Result<(), Fault> {
    let movers =
        || registry.components.iter().filter_map(|it| Some((it.name, it.read?, it.mover?)));
    let (mut chosen, mut named) = (None, None);
    for (key, read, mover) in movers() {
        read(key, it, scale, table)?;
        match table.get(key) {
            _ if !it.has_type(mover.id) => {}
            Some(value) if it.kind == "player" && key != "on_foot" => {
                let fault = value.fault(format!("the player cannot have `{key}`"));
                return Err(fault.help("put it on another entity"));
            }
            Some(value) => {
                if let Some(other) = named.replace(key) {
                    let message = format!("`{other}` and `{key}` would both move this entity");
                    return Err(value.fault(message).help("keep one of them"));
                }
                chosen = Some(mover);
            }
            None => chosen = chosen.or(Some(mover)),
        }
    }
    it.mover = chosen;
    for (_, _, other) in movers().filter(|(.., other)| chosen.is_none_or(|it| it.id != other.id)) {
        it.remove_type(other.id);
    }

    if let Some(value) = table.get("speed") {
        let Some(mover) = it.mover else {
            let fault =
                value.fault(format!("this {} does not move, so it has no `speed`", it.kind));
            let keys: Vec<_> = movers().map(|(key, ..)| format!("`{key}`")).collect();
            return Err(fault.help(format!("remove `speed`, or add one of {}", keys.join(", "))));
        };
        (mover.set_speed)(it, Unit::Speed.read(value)?);
    }
    Ok(())
}

fn read_body(
    it: &mut Prefab,
    preset: &Kind,
    table: &mut Table<'_>,
    registry: &Registry,
) -> Result<(), Fault> {
    table.update("shape", &mut it.shape, Value::variant)?;
    table.update("category", &mut it.category, |value| value.choice(&registry.categories))?;
    match (table.get("body"), it.mover) {
        (Some(value), mover) if mover.is_some() || it.kind == "player" => {
            return Err(value
                .fault("what moves this entity also decides its `body`")
                .help("remove `body`"));
        }
        (Some(value), _) => it.motion = value.choice(&BODIES)?,
        (None, Some(mover)) => it.motion = Some(mover.motion),
        (None, None) => {}
    }
    for known in registry.components.iter().filter(|known| known.makes_dynamic) {
        let is_free = it.mover.is_none() && it.kind != "player" && table.get("body").is_none();
        match table.get(known.name).filter(|_| it.has_type(known.id)) {
            _ if it.motion == Some(Motion::Dynamic) => {}
            Some(_) if is_free => it.motion = Some(Motion::Dynamic),
            Some(value) => {
                let fault = value.fault(format!("`{}` needs a dynamic body", known.name));
                return Err(
                    fault.help(format!("remove it, or what moves or fixes this {}", it.kind))
                );
            }
            None => it.remove_type(known.id),
        }
    }
    table.update("mass", &mut it.material.mass, |value| value.number(0.001..=1e6).map(Some))?;
    table.update("friction", &mut it.material.friction, |value| value.number(0.0..=10.0))?;
    table.update("bounce", &mut it.material.bounce, |value| value.number(0.0..=1.0))?;

    let default = match it.mover {
        Some(mover) => (mover.blocked_by)(it.category, registry.masks),
        None if it.motion == Some(Motion::Dynamic) => registry.masks.dynamic,
        None => Mask::NONE,
    };
    let mask = |value: Value<'_>| {
        let add =
            |mask: Mask, item: Value<'_>| Ok(mask.with(&[item.choice(&registry.categories)?]));
        value.items().try_fold(Mask::NONE, add)
    };
    let own = registry.components.iter().filter(|known| it.has_type(known.id));
    let default = own.fold(default, |mask, known| mask.union(known.also_blocked_by));
    it.blocked_by = default.union(it.blocked_by).without(preset.passes);
    table.update("blocked_by", &mut it.blocked_by, mask)?;
    if it.mover.is_some_and(|mover| mover.listens) {
        it.told_of = it.blocked_by;
    }
    table.update("told_of", &mut it.told_of, mask)
}

fn read_look(look: &mut Look, scale: f32, table: &mut Table<'_>) -> Result<(), Fault> {
    for spelling in ["color", "colour"] {
        table.update(spelling, &mut look.color, |value| Color::read(value).map(Some))?;
        look.is_color_written |= table.get(spelling).is_some();
    }
    table.update("surface", &mut look.surface, Value::variant)?;
    table.update("visible", &mut look.visible, Value::flag)?;
    table.update("shadow", &mut look.shadow, Value::flag)?;
    look.text = table.optional("text", Value::text)?.map(str::to_owned);
    read_component("light", &mut look.light, scale, table)
}

fn read_spawner(it: &mut Prefab, table: &mut Table<'_>) -> Result<(), Fault> {
    let (count, spread) = (table.get("count"), table.get("spread"));
    if let Some(value) = count.or(spread).filter(|_| it.kind == "player") {
        return Err(value
            .fault("there is one player, at its `pos`")
            .help("remove `count` and `spread`"));
    }
    if let Some(value) = count {
        it.count = value.whole(0..=MAX_ENTITIES as u64)? as u32;
    }
    let footprint = it.size.x.max(it.size.z);
    let side = footprint * (it.count as f32 / DENSEST).sqrt();
    it.spread = match spread {
        None => (it.count > 1).then(|| Vec2::splat(side * 1.5)),
        Some(value) => {
            let spread = value.vec2(0.0..=FARTHEST)?;
            if it.count > 1 && (spread + footprint).element_product() < side * side {
                let fault =
                    value.fault(format!("{} of these do not fit in this `spread`", it.count));
                return Err(fault.help(format!("use at least [{0}, {0}]", side.ceil())));
            }
            Some(spread)
        }
    };
    Ok(())
}

/// In TOML a key at the end of a file belongs to the last table.
pub(crate) fn refuse_a_late_include(table: &Table<'_>) -> Result<(), Fault> {
    table.peek("include").map_or(Ok(()), |it| {
        Err(it.fault("`include` is inside this table").help("move it above the file's first table"))
    })
}
