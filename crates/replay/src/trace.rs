//! Traces: the state of the world as JSON Lines.

use std::io::{self, Write};
use std::num::NonZeroU64;

use glam::Vec3;
use onigokko_sim::activity::{Activity, State};
use onigokko_sim::{Event, Id, Pose, Sim, seconds_at};
use serde::Serialize;

use crate::{Standing, json};

/// Writes a line for every `every`th tick, and one for the last.
pub struct Trace<W> {
    out: W,
    every: NonZeroU64,
    unwritten_events: Vec<Event>,
    written_tick: Option<u64>,
}

impl<W: Write> Trace<W> {
    pub fn new(out: W, every: NonZeroU64) -> Self {
        Self { out, every, unwritten_events: Vec::new(), written_tick: None }
    }

    /// Call it after each step.
    pub fn tick(&mut self, sim: &Sim) -> io::Result<()> {
        self.unwritten_events.extend(sim.events());
        if sim.tick() % self.every == 0 { self.write(sim) } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(mut self, sim: &Sim) -> io::Result<()> {
        if self.written_tick != Some(sim.tick()) {
            self.write(sim)?;
        }
        self.flush()
    }

    fn write(&mut self, sim: &Sim) -> io::Result<()> {
        let line = json(&Line::new(sim, &self.unwritten_events));
        self.unwritten_events.clear();
        self.written_tick = Some(sim.tick());
        writeln!(self.out, "{line}")
    }
}

/// The world at one tick, in the trace's units.
#[derive(Serialize)]
pub struct Line<'a> {
    pub tick: u64,
    pub t: f64,
    pub hash: String,
    head: Head,
    view: View,
    pub entities: Vec<Entity<'a>>,
    events: &'a [Event],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Standing>,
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

#[derive(Serialize)]
pub struct Entity<'a> {
    pub id: Id,
    pub kind: &'a str,
    pub name: &'a str,
    pub pos: Vec3,
    pub yaw: f32,
    pub state: State,
}

impl<'a> Line<'a> {
    pub fn new(sim: &'a Sim, events: &'a [Event]) -> Self {
        let world = sim.world();
        let player = world.player();
        let head = player.world_from_head();
        let entities =
            world.all::<Activity>().into_iter().filter_map(|(id, Activity { state, .. })| {
                let (blueprint, pose) = (sim.blueprint(id)?, world.pose(id));
                Some(Entity {
                    id,
                    kind: &blueprint.kind,
                    name: &blueprint.name,
                    pos: pose.pos,
                    yaw: degrees(pose),
                    state,
                })
            });
        Self {
            tick: sim.tick(),
            t: seconds_at(sim.tick()),
            hash: format!("{:016x}", sim.hash()),
            head: Head { pos: head.pos, yaw: degrees(head), tracked: player.tracked },
            view: View { fade: player.fade, vignette: player.vignette },
            entities: entities.collect(),
            events,
            game: Standing::of(sim),
        }
    }
}

/// Yaw above −180 and up to 180, rounded so that facing +Z does not flip between the two.
fn degrees(pose: Pose) -> f32 {
    let degrees = (pose.yaw().to_degrees() * 1000.0).round() / 1000.0;
    if degrees <= -180.0 { 180.0 } else { degrees + 0.0 }
}
