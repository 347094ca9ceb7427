//! Traces: the state of the world as JSON Lines.

use std::io::{self, Write};
use std::num::NonZeroU64;

use glam::{Quat, Vec3};
use onigokko_world::activity::{Activity, State};
use onigokko_world::player::hands::{Side, grip_pose};
use onigokko_world::space::{Material, Motion};
use onigokko_world::{Id, Pose, Registry, Sim, seconds_at};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::to_json;

/// Writes a [`TraceLine`] at a fixed interval of ticks, and another for the last tick of the run.
pub struct Trace<W> {
    out: W,
    every: NonZeroU64,
    extras: Extras,
    unwritten_events: Vec<Box<RawValue>>,
    written_tick: Option<u64>,
}

/// Optional data to include in each [`TraceLine`].
#[derive(Debug, Clone, Default)]
pub struct Extras {
    /// The names of components to include. Every entity that has one of them is included too.
    pub components: Vec<&'static str>,
    /// Whether to include every resource.
    pub resources: bool,
}

impl Extras {
    /// Includes every component and resource that a game has registered.
    pub fn all(registry: &Registry) -> Self {
        Self { components: registry.components().map(|(name, _)| name).collect(), resources: true }
    }
}

impl<W: Write> Trace<W> {
    /// Creates a trace that writes a line to `out` at each tick that is a multiple of `every`.
    pub fn new(out: W, every: NonZeroU64) -> Self {
        Self {
            out,
            every,
            extras: Extras::default(),
            unwritten_events: Vec::new(),
            written_tick: None,
        }
    }

    /// Includes `extras` in each line.
    #[must_use]
    pub fn with(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }

    /// Collects the tick's events, and writes a line if one is due. Call this after each step.
    pub fn tick(&mut self, sim: &Sim) -> io::Result<()> {
        self.unwritten_events.extend(sim.events().iter().map(|event| raw_json(&event)));
        if sim.tick() % self.every == 0 { self.write(sim) } else { Ok(()) }
    }

    /// Flushes the underlying writer.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Writes a line for the last tick, unless it already has one, and flushes.
    pub fn finish(mut self, sim: &Sim) -> io::Result<()> {
        if self.written_tick != Some(sim.tick()) {
            self.write(sim)?;
        }
        self.flush()
    }

    /// Writes a line for the current tick, with all events since the previous line.
    pub fn write(&mut self, sim: &Sim) -> io::Result<()> {
        let line = to_json(&TraceLine {
            events: &self.unwritten_events,
            ..TraceLine::with(sim, &self.extras)
        });
        self.unwritten_events.clear();
        self.written_tick = Some(sim.tick());
        writeln!(self.out, "{line}")
    }
}

/// One line of a trace: the state of the world at one tick, in metres, seconds and degrees.
#[derive(Serialize)]
pub struct TraceLine<'a> {
    /// The number of ticks that have run.
    pub tick: u64,
    /// The simulated time in seconds.
    pub t: f64,
    /// [`Sim::hash`], in hex.
    pub hash: String,
    head: Head,
    #[serde(skip_serializing_if = "Grips::is_empty")]
    grips: Grips,
    view: View,
    /// Every entity that has an activity state or an included component, in id order.
    pub entities: Vec<Entity<'a>>,
    events: &'a [Box<RawValue>],
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "serialize_as_map")]
    game: Vec<(&'static str, serde_json::Value)>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "serialize_as_map")]
    resources: Vec<(&'static str, Box<RawValue>)>,
}

#[derive(Serialize)]
struct Head {
    pos: Vec3,
    yaw: f32,
    tracked: bool,
}

/// The grip pose of each tracked hand whose input has one.
#[derive(Serialize)]
struct Grips {
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<Grip>,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<Grip>,
}

/// A grip pose, in the world.
#[derive(Serialize)]
struct Grip {
    pos: Vec3,
    quat: Quat,
}

impl Grips {
    fn new(sim: &Sim) -> Self {
        let grip =
            |side| grip_pose(sim.world(), side).map(|pose| Grip { pos: pose.pos, quat: pose.rot });
        Self { left: grip(Side::Left), right: grip(Side::Right) }
    }

    fn is_empty(&self) -> bool {
        self.left.is_none() && self.right.is_none()
    }
}

#[derive(Serialize)]
struct View {
    fade: f32,
    vignette: f32,
}

/// One entity of a [`TraceLine`].
#[derive(Serialize)]
#[expect(missing_docs, reason = "docs/scripts.md describes the format")]
pub struct Entity<'a> {
    pub id: Id,
    pub kind: &'a str,
    pub name: &'a str,
    pub pos: Vec3,
    pub yaw: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quat: Option<Quat>,
    pub state: State,
    #[serde(flatten)]
    material: Option<Material>,
    #[serde(flatten, serialize_with = "serialize_as_map")]
    components: Vec<(&'static str, Box<RawValue>)>,
}

impl<'a> TraceLine<'a> {
    /// Describes the current tick of `sim`, without its events.
    pub fn new(sim: &'a Sim) -> Self {
        Self::with(sim, &Extras::default())
    }

    /// Like [`Self::new`], but includes `extras`.
    pub fn with(sim: &'a Sim, extras: &Extras) -> Self {
        let player = sim.world().player();
        let head = player.world_from_head();

        // This is empty unless `extras` asks for the resources.
        let resources = extras.resources.then(|| sim.resources()).into_iter().flatten();
        Self {
            tick: sim.tick(),
            t: seconds_at(sim.tick()),
            hash: format!("{:016x}", sim.hash()),
            head: Head { pos: head.pos, yaw: yaw_degrees(head), tracked: player.tracked },
            grips: Grips::new(sim),
            view: View { fade: player.fade, vignette: player.vignette },
            entities: traced_entities(sim, extras),
            events: &[],
            game: sim.status().collect(),
            resources: resources
                .filter_map(|(name, text)| Some((name, RawValue::from_string(text).ok()?)))
                .collect(),
        }
    }
}

/// Describes the entities that a trace line lists.
///
/// Every entity with an [`Activity`] is listed, which means every one that can move or change. If
/// `extras` names any components, the other entities are considered too. Such an entity is listed
/// if it has one of those components, or one that the game always traces.
fn traced_entities<'a>(sim: &'a Sim, extras: &Extras) -> Vec<Entity<'a>> {
    let mut component_names = Vec::from_iter(sim.scene().registry.traced_components());
    // Add the extra components after the game's usual ones, without repeating any.
    component_names.retain(|name| !extras.components.contains(name));
    component_names.extend(&extras.components);

    let world = sim.world();
    let ids = if extras.components.is_empty() {
        world.ids_where::<&Activity>(|_| true)
    } else {
        world.ids().collect()
    };
    ids.into_iter().filter_map(|id| Entity::new(sim, id, &component_names)).collect()
}

impl<'a> Entity<'a> {
    /// Describes the entity `id`, with whichever of the named components it has. Returns `None` if
    /// it has neither an activity nor any of those components.
    fn new(sim: &'a Sim, id: Id, component_names: &[&'static str]) -> Option<Self> {
        let world = sim.world();
        let registry = &sim.scene().registry;
        let prefab = sim.prefab(id)?;
        let pose = world.pose(id);
        let activity = world.get::<Activity>(id);

        let components = Vec::from_iter(component_names.iter().filter_map(|&name| {
            let value = registry.read_component(world, id, name, |value| raw_json(&value))?;
            Some((name, value))
        }));
        if activity.is_none() && components.is_empty() {
            return None;
        }

        // The yaw is enough for an upright entity. The full rotation is written only for one that
        // can tumble or that starts tilted.
        let is_dynamic = prefab.motion == Some(Motion::Dynamic);
        Some(Self {
            id,
            kind: &prefab.kind,
            name: &prefab.name,
            pos: pose.pos,
            yaw: yaw_degrees(pose),
            quat: (is_dynamic || prefab.is_tilted()).then_some(pose.rot),
            state: activity.unwrap_or_default().state,
            material: sim.material(id).filter(|_| is_dynamic),
            components,
        })
    }
}

/// Serializes `value` now, as JSON text that can be embedded in a line later.
fn raw_json(value: &impl Serialize) -> Box<RawValue> {
    RawValue::from_string(to_json(value)).expect("it is JSON")
}

/// Serializes key-value pairs as a map, keeping their order.
fn serialize_as_map<S: Serializer>(
    fields: &[(&str, impl Serialize)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(fields.iter().map(|(key, value)| (key, value)))
}

/// The yaw in degrees, in the range (−180, 180]. It is rounded to three decimals so that an entity
/// facing +Z does not flip between the two ends of the range.
fn yaw_degrees(pose: Pose) -> f32 {
    let degrees = (pose.yaw().to_degrees() * 1000.0).round() / 1000.0;
    // Adding zero turns −0 into 0.
    if degrees <= -180.0 { 180.0 } else { degrees + 0.0 }
}
