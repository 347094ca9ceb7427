//! The defeated burst when their time is up, and those with `returns_after` come back.

use serde::{Deserialize, Serialize};

use crate::behaviour::burst::burst;
use crate::behaviour::health::{self, Health};
use crate::behaviour::spirit::{self, Spirit};
use crate::night::{self, Began, SpawnedByWave};
use crate::physics::Respawned;
use crate::scene::{Fault, Prefab, Tune, Unit, Value};
use crate::{Id, Pose, PrefabId, Registry, Start, Tick, ticks};

/// Seconds from its bursting until it comes back.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct ReturnsAfter(f32);

impl Tune for ReturnsAfter {
    fn from_value(_: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        Unit::Seconds.read(value).map(|seconds| Some(Self(seconds)))
    }
}

/// An entity that has burst, and will come back.
#[derive(Clone, Serialize, Deserialize)]
struct Returning {
    tick: u64,
    id: Id,
    prefab: PrefabId,
    /// Where it came in, if the night sent it. It then comes back there, and only in that stage.
    entrance: Option<Pose>,
}

type Waiting = Vec<Returning>;

pub(crate) fn register(game: &mut Registry) {
    game.component::<ReturnsAfter>("returns_after")
        .only_on(Prefab::has::<ReturnsAfter>)
        .needs("`health` or `spirit`, so that it can burst", |it, _| {
            it.kind != "player" && (it.has::<Health>() || it.has::<Spirit>())
        });
    game.resource::<Waiting>("returning")
        .on_switch(|tick| tick.world.resource_mut::<Waiting>().clear());
}

pub(crate) fn despawn_defeated(tick: &mut Tick<'_>) {
    for id in health::spent(tick.world).into_iter().chain(spirit::spent(tick.world)) {
        let world = &mut *tick.world;
        let Some(prefab) = world.get::<PrefabId>(id).filter(|_| id != Id::PLAYER) else { continue };
        if let Some(ReturnsAfter(seconds)) = world.get(id) {
            let start = world.get(id).map(|Start(start)| start);
            let entrance = start.filter(|_| world.get::<SpawnedByWave>(id).is_some());
            if entrance.is_some() || tick.scene.listed().any(|(listed, _)| listed == id) {
                let tick = tick.number + u64::from(ticks(seconds));
                world.resource_mut::<Waiting>().push(Returning { tick, id, prefab, entrance });
            }
        }
        health::pass_on(world, id, tick.events);
        spirit::blast(world, id, tick.events);
        burst(tick, id);
    }
}

pub(crate) fn respawn_due(tick: &mut Tick<'_>) {
    let (mut waiting, now) = (std::mem::take(tick.world.resource_mut::<Waiting>()), tick.number);
    for Returning { id, prefab, entrance, .. } in waiting.extract_if(.., |it| it.tick <= now) {
        let pose = entrance.unwrap_or_else(|| tick.starting_pose(prefab));
        tick.spawn_again(id, prefab, pose);
        if entrance.is_some() {
            night::enlist(tick, id);
        }
        tick.events.push(Respawned { id });
    }
    *tick.world.resource_mut() = waiting;
}

pub(crate) fn forget_the_last_stage(tick: &mut Tick<'_>) {
    if tick.events.any::<Began>() {
        tick.world.resource_mut::<Waiting>().retain(|it| it.entrance.is_none());
    }
}
