//! The chief: the boss of a watch. It changes its attacks as it loses health, and defeating it
//! ends the watch.

use serde::{Deserialize, Serialize};

use super::spawner::Spawner;
use super::watch::{Draw, Phase, Wave};
use crate::activity::Activity;
use crate::behaviour::barrage::Barrage;
use crate::behaviour::blows::Blows;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::Hurl;
use crate::behaviour::shield::Shield;
use crate::behaviour::stomp::Stomp;
use crate::scene::Prefab;
use crate::{Data, Id, Tick, World, state, ticks};

/// The chief cannot be hurt for this long after a phase begins.
const INVULNERABLE_TICKS: u32 = ticks(3.0);

/// The state of the current watch's boss.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Chief {
    pub id: Id,
    /// The index of the wave that spawned the chief.
    pub(super) wave: usize,
    /// How many of that wave's phases have begun.
    pub phases_begun: usize,
    /// Ticks since the chief spawned, or since its latest phase began.
    #[serde(rename = "age")]
    pub ticks_in_phase: u32,
    /// The chief's [`Health::hits`] when unhurt.
    full_hits: f32,
}

/// Event: the chief `id` entered a new phase. It spawns in phase 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Enraged {
    pub id: Id,
    pub phase: u32,
}

impl Chief {
    /// Starts tracking the entity `id` as the round's boss, and multiplies its health by
    /// `health_scale`. `wave` is the index of the wave that spawned it.
    ///
    /// Harder settings give an ordinary wave more foes. There is only ever one boss, so it gets
    /// more health instead.
    pub(super) fn new(world: &mut World, id: Id, wave: usize, health_scale: f32) -> Self {
        world.update(id, |health: &mut Health| health.hits *= health_scale);
        let full_hits = world.get::<Health>(id).map_or(1.0, |health| health.hits);
        Self { id, wave, phases_begun: 0, ticks_in_phase: 0, full_hits }
    }

    /// The fraction of its health that the chief has left, from 1 down to 0.
    pub fn health(&self, world: &World) -> f32 {
        world.get::<Health>(self.id).map_or(0.0, |health| (health.hits / self.full_hits).max(0.0))
    }

    /// The boss's later phases, in each of which it changes its attacks. They are listed on the
    /// wave that spawned it, which is looked up in `waves`, the current round's waves.
    pub(super) fn phases<'a>(&self, waves: &'a [Wave]) -> &'a [Phase] {
        waves.get(self.wave).and_then(|wave| wave.phases.as_deref()).unwrap_or_default()
    }

    /// Begins the boss's next phase if its health has fallen far enough, and keeps it invulnerable
    /// for a moment afterwards. `draw` says which gate its helpers enter by.
    pub(super) fn step(&mut self, draw: Draw, spawner: &Spawner<'_>, tick: &mut Tick<'_>) {
        self.ticks_in_phase = self.ticks_in_phase.saturating_add(1);

        let health_fraction = self.health(tick.world);
        if let Some(next_phase) = self.phases(spawner.waves).get(self.phases_begun)
            && health_fraction > 0.0
            && health_fraction <= next_phase.below
        {
            self.begin_phase(next_phase, draw, spawner, tick);
        }

        let is_invulnerable = self.phases_begun > 0 && self.ticks_in_phase < INVULNERABLE_TICKS;
        tick.world.update(self.id, |health: &mut Health| health.is_invulnerable = is_invulnerable);
    }

    /// Starts the boss's next phase. The boss takes on the attacks of the prefab `phase.becomes`,
    /// and copies of the prefab `phase.calls` spawn to help it. `draw` says which gate those
    /// helpers enter by.
    fn begin_phase(
        &mut self,
        phase: &Phase,
        draw: Draw,
        spawner: &Spawner<'_>,
        tick: &mut Tick<'_>,
    ) {
        self.phases_begun += 1;
        self.ticks_in_phase = 0;

        if let Some(prefab) = phase.becomes {
            adopt_behaviour(&tick.scene.prefabs[prefab.0], tick.world, self.id);
            spawner.apply_difficulty(tick.world, self.id);
        }
        if let Some(prefab) = phase.calls {
            for _ in 0..spawner.scaled_count(phase.count, None) {
                spawner.spawn_foe(prefab, &spawner.waves[self.wave], draw, tick);
            }
        }
        // The boss spawns in phase 1, so the first phase that begins here is number 2.
        tick.events.push(Enraged { id: self.id, phase: self.phases_begun as u32 + 1 });
    }
}

/// Gives the entity `id` the speed, attacks and shield of `prefab`, and makes it stagger.
fn adopt_behaviour(prefab: &Prefab, world: &mut World, id: Id) {
    // A shockwave that is already spreading carries on, and the entity is worth the same points.
    let shockwave = world.get::<Stomp>(id).and_then(|stomp| stomp.wave);
    let worth = world.get::<Blows>(id).map(|blows| blows.worth);

    copy_or_remove::<Blows>(prefab, world, id);
    copy_or_remove::<Stomp>(prefab, world, id);
    copy_or_remove::<Hurl>(prefab, world, id);
    copy_or_remove::<Barrage>(prefab, world, id);
    copy_or_remove::<Shield>(prefab, world, id);

    world.update(id, |stomp: &mut Stomp| stomp.wave = shockwave);
    world.update(id, |blows: &mut Blows| blows.worth = worth.unwrap_or(blows.worth));

    let speed = prefab.get::<Follow>().map_or(0.0, |follow| follow.speed);
    world.update(id, |follow: &mut Follow| follow.speed = speed);
    world.update(id, |activity: &mut Activity| activity.restart(state::STAGGER));
}

/// Copies the prefab's component `C` to the entity, or removes the entity's if the prefab has none.
fn copy_or_remove<C: Data>(prefab: &Prefab, world: &mut World, id: Id) {
    if let Some(component) = prefab.get::<C>() {
        world.set(id, component.clone());
    } else {
        world.remove::<C>(id);
    }
}
