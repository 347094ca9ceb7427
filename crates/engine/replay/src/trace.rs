//! Traces: the state of the world as JSON Lines.

use std::io::{self, Write};
use std::num::NonZeroU64;

use glam::{Quat, Vec3};
use onigokko_world::activity::{Activity, State};
use onigokko_world::space::{Material, Motion};
use onigokko_world::{Id, Pose, Registry, Sim, seconds_at};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::json;

/// Writes a line for every `every`th tick, and one for the last.
pub struct Trace<W> {
    out: W,
    every: NonZeroU64,
    extras: Extras,
    unwritten_events: Vec<Box<RawValue>>,
    written_tick: Option<u64>,
}

/// What a line has on request.
#[derive(Debug, Clone, Default)]
pub struct Extras {
    /// These components, and every entity that has one.
    pub components: Vec<&'static str>,
    /// Every resource.
    pub resources: bool,
}

impl Extras {
    /// Every component and resource of a game.
    pub fn all(registry: &Registry) -> Self {
        Self { components: registry.components().map(|it| it.0).collect(), resources: true }
    }
}

impl<W: Write> Trace<W> {
    /// Writes to `out`.
    pub fn new(out: W, every: NonZeroU64) -> Self {
        Self {
            out,
            every,
            extras: Extras::default(),
            unwritten_events: Vec::new(),
            written_tick: None,
        }
    }

    /// With more in each line.
    #[must_use]
    pub fn with(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }

    /// Call it after each step.
    pub fn tick(&mut self, sim: &Sim) -> io::Result<()> {
        self.unwritten_events.extend(sim.events().iter().map(|event| raw(&event)));
        if sim.tick() % self.every == 0 { self.write(sim) } else { Ok(()) }
    }

    /// Flushes what it writes to.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Writes the last tick, unless that is written.
    pub fn finish(mut self, sim: &Sim) -> io::Result<()> {
        if self.written_tick != Some(sim.tick()) {
            self.write(sim)?;
        }
        self.flush()
    }

    /// Writes a line now, with the events since the last.
    pub fn write(&mut self, sim: &Sim) -> io::Result<()> {
        let line = json(&Line { events: &self.unwritten_events, ..Line::with(sim, &self.extras) });
        self.unwritten_events.clear();
        self.written_tick = Some(sim.tick());
        writeln!(self.out, "{line}")
    }
}

/// The world at one tick, in the trace's units.
#[derive(Serialize)]
pub struct Line<'a> {
    /// The number of ticks that have run.
    pub tick: u64,
    /// The same in seconds.
    pub t: f64,
    /// [`Sim::hash`], in hex.
    pub hash: String,
    head: Head,
    view: View,
    /// All that have a state, in id order.
    pub entities: Vec<Entity<'a>>,
    events: &'a [Box<RawValue>],
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "in_order")]
    game: Vec<(&'static str, serde_json::Value)>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "in_order")]
    resources: Vec<(&'static str, Box<RawValue>)>,
}

#[derive(Serialize)]
struct Head {
    pos: Vec3,
    yaw: f32,
    tracked: bool,
}

#[derive(Serialize)]
struct View {
    fade: f32,
    vignette: f32,
}

/// One entity of a [`Line`].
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
    #[serde(flatten, serialize_with = "in_order")]
    components: Vec<(&'static str, Box<RawValue>)>,
}

impl<'a> Line<'a> {
    /// With no events.
    pub fn new(sim: &'a Sim) -> Self {
        Self::with(sim, &Extras::default())
    }

    /// As [`Self::new`], with more in it.
    pub fn with(sim: &'a Sim, extras: &Extras) -> Self {
        let (world, registry) = (sim.world(), &sim.scene().registry);
        let mut names = Vec::from_iter(registry.traced_components());
        names.retain(|it| !extras.components.contains(it));
        names.extend(&extras.components);
        let player = world.player();
        let head = player.world_from_head();
        let ids = if extras.components.is_empty() {
            world.those::<&Activity>(|_| true)
        } else {
            world.ids().collect()
        };
        let entities = ids.into_iter().filter_map(|id| {
            let (prefab, pose, activity) =
                (sim.prefab(id)?, world.pose(id), world.get::<Activity>(id));
            let component =
                |&name| Some((name, registry.read_component(world, id, name, |it| raw(&it))?));
            let (components, is_dynamic) = (
                Vec::from_iter(names.iter().filter_map(component)),
                prefab.motion == Some(Motion::Dynamic),
            );
            (activity.is_some() || !components.is_empty()).then(|| Entity {
                id,
                kind: &prefab.kind,
                name: &prefab.name,
                pos: pose.pos,
                yaw: degrees(pose),
                quat: (is_dynamic || prefab.is_tilted()).then_some(pose.rot),
                state: activity.unwrap_or_default().state,
                material: sim.material(id).filter(|_| is_dynamic),
                components,
            })
        });
        let resources = extras.resources.then(|| sim.resources()).into_iter().flatten();
        Self {
            tick: sim.tick(),
            t: seconds_at(sim.tick()),
            hash: format!("{:016x}", sim.hash()),
            head: Head { pos: head.pos, yaw: degrees(head), tracked: player.tracked },
            view: View { fade: player.fade, vignette: player.vignette },
            entities: entities.collect(),
            events: &[],
            game: sim.status().collect(),
            resources: resources
                .filter_map(|(name, it)| Some((name, RawValue::from_string(it).ok()?)))
                .collect(),
        }
    }
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    RawValue::from_string(json(value)).expect("it is JSON")
}

fn in_order<S: Serializer>(fields: &[(&str, impl Serialize)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(fields.iter().map(|(key, value)| (key, value)))
}

/// Yaw above −180 and up to 180, rounded so that facing +Z does not flip between the two.
fn degrees(pose: Pose) -> f32 {
    let degrees = (pose.yaw().to_degrees() * 1000.0).round() / 1000.0;
    if degrees <= -180.0 { 180.0 } else { degrees + 0.0 }
}
