//! Reads one `[[entity]]` over its kind's preset.

use glam::Vec2;
use onigokko_document::{Fault, Table, Value};

use super::fit::read_extent;
use super::kinds::{KINDS, Preset};
use super::models::Models;
use super::tune::read_component;
use super::{
    Blueprint, Color, FARTHEST, Look, MAX_ENTITIES, Mover, Surface, Unit, Written, unused_keys,
};
use crate::behaviour::ball::Nature;
use crate::behaviour::cargo::Lends;
use crate::space::{Category, Mask, Motion, Shape};
use crate::{Behaviours, Pose};

/// The share of a spawner's area that random placing can fill.
const DENSEST: f32 = 0.6;

const SHAPES: [(&str, Shape); 5] = [
    ("box", Shape::Box),
    ("ramp", Shape::Ramp),
    ("cylinder", Shape::Cylinder),
    ("capsule", Shape::Capsule),
    ("ball", Shape::Ball),
];
const BODIES: [(&str, Option<Motion>); 3] =
    [("fixed", Some(Motion::Fixed)), ("dynamic", Some(Motion::Dynamic)), ("none", None)];

pub(super) fn read(
    table: &mut Table<'_>,
    models: &mut Models<'_>,
    behaviours: &Behaviours,
    source: Written,
) -> Result<Blueprint, Fault> {
    let (kind, make) = table.require("kind")?.choice(&KINDS.map(|kind| (kind.0, kind)))?;
    let preset = make();
    let names_a_model =
        table.get("model").map_or(preset.model.is_some(), |it| it.as_text().is_some());
    let mut it = read_over(kind, preset, table, models, behaviours)?;
    if source == Written::InAFile {
        unused_keys::refuse(&it, names_a_model || it.look.model.is_some(), table)?;
    }
    it.stomp = it.stomp.filter(|_| unused_keys::can_stomp(&it));
    Ok(it)
}

pub(super) fn read_over(
    kind: &str,
    preset: Preset,
    table: &mut Table<'_>,
    models: &mut Models<'_>,
    behaviours: &Behaviours,
) -> Result<Blueprint, Fault> {
    let mut it = preset.blueprint.clone();
    it.kind = kind.to_owned();
    it.name = table.optional("name", Value::text)?.unwrap_or(kind).to_owned();
    let pos = table.optional("pos", |value| value.vec3(-FARTHEST..=FARTHEST))?;
    let yaw = table.optional("yaw", |value| value.number(-3600.0..=3600.0))?;
    it.pose = Pose::new(pos.unwrap_or_default(), yaw.unwrap_or(0.0).to_radians(), 0.0);
    let scale = table.optional("scale", |value| value.number(0.01..=100.0))?.unwrap_or(1.0);
    table.update("stays", &mut it.stays, Value::flag)?;
    it.returns_after = table.optional("returns_after", |value| Unit::Seconds.read(value))?;

    read_mover(&mut it, scale, table)?;
    read_component("health", &mut it.health, scale, table)?;
    read_component("thrower", &mut it.thrower, scale, table)?;
    read_component("bell", &mut it.bell, scale, table)?;
    read_component("panel", &mut it.panel, scale, table)?;
    read_component("quiver", &mut it.quiver, scale, table)?;
    read_component("blows", &mut it.blows, scale, table)?;
    read_component("stomp", &mut it.stomp, scale, table)?;
    read_component("shield", &mut it.shield, scale, table)?;
    read_component("flame", &mut it.flame, scale, table)?;
    read_component("cargo", &mut it.cargo, scale, table)?;
    read_component("offering", &mut it.offering, scale, table)?;
    table.update("lends", &mut it.lends, |value| match value.as_flag() {
        Some(false) => Ok(None),
        _ => Ok(Some(Lends(value.choice(&Nature::NAMED)?))),
    })?;
    let extensions = behaviours.0.iter().map(|behaviour| (behaviour.read)(scale, table));
    it.extensions = extensions.collect::<Result<_, _>>()?;
    // A panel that put itself away could never bring anything back.
    it.stays |= it.panel.is_some();
    read_body(&mut it, &preset, table)?;
    read_extent(&mut it, &preset, scale, table, models)?;
    read_look(&mut it.look, scale, table)?;
    read_spawner(&mut it, table)?;
    Ok(it)
}

fn read_mover(it: &mut Blueprint, scale: f32, table: &mut Table<'_>) -> Result<(), Fault> {
    let (preset, mut named) = (it.mover.take(), None);
    macro_rules! movers {
        ($($key:literal => $variant:ident),*) => {$(
            let mut slot = if let Some(Mover::$variant(own)) = preset { Some(own) } else { None };
            read_component($key, &mut slot, scale, table)?;
            match (slot.map(Mover::$variant), table.get($key)) {
                (None, _) => {}
                (Some(_), Some(value)) if it.kind == "player" && $key != "on_foot" => {
                    return Err(value.fault(concat!("the player cannot have `", $key, "`")).help("put it on another entity"));
                }
                (mover, Some(value)) => {
                    if let Some(other) = named.replace($key) {
                        let message = format!("`{other}` and `{}` would both move this entity", $key);
                        return Err(value.fault(message).help("keep one of them"));
                    }
                    it.mover = mover;
                }
                (mover, None) => it.mover = it.mover.or(mover),
            }
        )*};
    }
    movers!("on_foot" => OnFoot, "drive" => Drive, "follow" => Follow, "spirit" => Spirit, "wander" => Wander);

    if let Some(value) = table.get("speed") {
        let Some(mover) = &mut it.mover else {
            let fault =
                value.fault(format!("this {} does not move, so it has no `speed`", it.kind));
            return Err(fault.help("add `follow = true` or `wander = true`, or remove `speed`"));
        };
        mover.set_speed(Unit::Speed.read(value)?);
    }
    Ok(())
}

fn read_body(it: &mut Blueprint, preset: &Preset, table: &mut Table<'_>) -> Result<(), Fault> {
    table.update("shape", &mut it.shape, |value| value.choice(&SHAPES))?;
    table.update("category", &mut it.category, |value| value.choice(&Category::NAMED))?;
    match (table.get("body"), it.mover) {
        (Some(value), mover) if mover.is_some() || it.kind == "player" => {
            return Err(value
                .fault("what moves this entity also decides its `body`")
                .help("remove `body`"));
        }
        (Some(value), _) => it.motion = value.choice(&BODIES)?,
        (None, Some(mover)) => it.motion = Some(mover.motion()),
        (None, None) => {}
    }

    let loose = Mover::Drive(Default::default());
    let default = it.mover.or((it.motion == Some(Motion::Dynamic)).then_some(loose));
    it.blocked_by =
        default.map_or(Mask::NONE, |mover| mover.blocked_by(it.category)).without(preset.passes);
    table.update("blocked_by", &mut it.blocked_by, mask)?;
    if matches!(it.mover, Some(Mover::Wander(_))) {
        it.told_of = it.blocked_by;
    }
    table.update("told_of", &mut it.told_of, mask)
}

fn mask(value: Value<'_>) -> Result<Mask, Fault> {
    value
        .items()
        .try_fold(Mask::NONE, |mask, item| Ok(mask.with(&[item.choice(&Category::NAMED)?])))
}

fn read_look(look: &mut Look, scale: f32, table: &mut Table<'_>) -> Result<(), Fault> {
    for spelling in ["color", "colour"] {
        table.update(spelling, &mut look.color, |value| Color::read(value).map(Some))?;
        look.is_color_written |= table.get(spelling).is_some();
    }
    table.update("surface", &mut look.surface, |value| value.choice(&Surface::NAMED))?;
    table.update("visible", &mut look.visible, Value::flag)?;
    table.update("shadow", &mut look.shadow, Value::flag)?;
    look.text = table.optional("text", Value::text)?.map(str::to_owned);
    read_component("light", &mut look.light, scale, table)
}

fn read_spawner(it: &mut Blueprint, table: &mut Table<'_>) -> Result<(), Fault> {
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
