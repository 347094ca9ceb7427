//! Follows the waves of a watch: which foes are due, and how many are left.

use super::chief::Chief;
use super::spawner::{SpawnedByWave, Spawner};
use super::watch::{Draw, Wave};
use crate::activity::Activity;
use crate::behaviour::burst::burst;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::{Fireball, FireballBurst};
use crate::behaviour::stomp::Stomp;
use crate::{Random, Tick, World, state, ticks};

/// The most foes that one wave spawns in one tick. More would make the tick slow.
const MAX_SPAWNS_PER_TICK: usize = 8;
/// Waves pause while this many spawned entities exist.
const MAX_SPAWNED: usize = 10_000;

/// The progress of a watch's waves.
#[derive(Debug, Clone, Default)]
pub(super) struct Waves {
    /// The number of foes that each wave has spawned so far.
    pub spawned_per_wave: Vec<u32>,
    /// The random choices for each wave.
    pub draws: Vec<Draw>,
    /// The boss of the watch, once it has spawned.
    pub chief: Option<Chief>,
    /// The ticks of the watch for which the waves' clock has stood still.
    pub ticks_paused: u32,
}

impl Waves {
    /// Makes the random choices for a new round: the gate that each wave enters by, and a change of
    /// up to `jitter_seconds` to its start time.
    pub fn draw(waves: &[Wave], jitter_seconds: f32, random: &mut Random) -> Self {
        let draw = |wave: &Wave| {
            // A wave that opens the watch always comes on time.
            let has_jitter = jitter_seconds > 0.0 && wave.at > 0.0;
            Draw {
                delay: if has_jitter { random.within(jitter_seconds) } else { 0.0 },
                gate: random_index(wave.gates.len(), random),
            }
        };
        Self {
            spawned_per_wave: vec![0; waves.len()],
            draws: waves.iter().map(draw).collect(),
            chief: None,
            ticks_paused: 0,
        }
    }

    /// Holds the waves back for one tick, if a foe is waiting to be struck. A newcomer then has
    /// time to find the controls.
    pub fn pause_for_waiting_foe(&mut self, world: &World) {
        let waiting = world.ids_where::<(&SpawnedByWave, &Follow)>(|(_, follow)| follow.waits);
        if !waiting.is_empty() {
            self.ticks_paused += 1;
        }
    }

    /// Spawns the foes that are due, and advances the chief.
    pub fn step(&mut self, ticks_in_watch: u32, spawner: &Spawner<'_>, tick: &mut Tick<'_>) {
        self.spawn_due_foes(ticks_in_watch.saturating_sub(self.ticks_paused), spawner, tick);
        if let Some(mut chief) = self.chief {
            chief.step(self.draw_of(chief.wave), spawner, tick);
            self.chief = Some(chief);
        }
        if self.is_chief_falling(spawner, tick.world) {
            stop_the_fight(tick);
        }
    }

    /// Whether the chief lies defeated, and the watch will be won as soon as it bursts.
    pub fn is_chief_falling(&self, spawner: &Spawner<'_>, world: &World) -> bool {
        self.chief.is_some_and(|chief| chief.health(world) == 0.0)
            && self.yet_to_spawn(spawner) == 0
    }

    /// Whether the player has won the round.
    ///
    /// Normally, that is when no foe is left. If the round has a boss, it is when the boss has
    /// despawned and every wave has finished spawning, even if other foes are still standing.
    pub fn are_cleared(&self, spawner: &Spawner<'_>, world: &World) -> bool {
        match self.chief {
            Some(chief) => {
                world.get::<Health>(chief.id).is_none() && self.yet_to_spawn(spawner) == 0
            }
            None => self.foes_left(spawner, world) == 0,
        }
    }

    /// The number of foes still to be defeated, including those yet to spawn.
    pub fn foes_left(&self, spawner: &Spawner<'_>, world: &World) -> u32 {
        let mut spawned = world.query::<(&SpawnedByWave, &Health, &Activity)>();
        let standing = spawned.iter().filter(|(.., activity)| activity.state != state::DEFEATED);
        self.yet_to_spawn(spawner).saturating_add(standing.count() as u32)
    }

    /// The number of foes that the waves have still to spawn.
    fn yet_to_spawn(&self, spawner: &Spawner<'_>) -> u32 {
        let waves = spawner.waves.iter().zip(&self.spawned_per_wave);
        waves
            .map(|(wave, &spawned_count)| spawner.wave_size(wave).saturating_sub(spawned_count))
            .fold(0, u32::saturating_add)
    }

    /// Spawns each foe whose time has come.
    fn spawn_due_foes(&mut self, ticks_in_watch: u32, spawner: &Spawner<'_>, tick: &mut Tick<'_>) {
        for (wave_index, wave) in spawner.waves.iter().enumerate() {
            let size = spawner.wave_size(wave);
            let draw = self.draw_of(wave_index);
            let start_seconds = (wave.at + draw.delay).max(0.0);
            // A wave's duration comes from its unscaled count. Its foes are spread evenly over that
            // time, so a wave that is scaled up spawns them faster instead of lasting longer.
            let duration_seconds = wave.every * wave.count as f32;

            for foe_index in (self.spawned_per_wave[wave_index]..size).take(MAX_SPAWNS_PER_TICK) {
                let due_seconds = start_seconds + duration_seconds * foe_index as f32 / size as f32;
                if ticks_in_watch < ticks(due_seconds)
                    || tick.world.query::<&SpawnedByWave>().iter().len() >= MAX_SPAWNED
                {
                    break;
                }

                self.spawned_per_wave[wave_index] += 1;
                let prefab = wave.send[random_index(wave.send.len(), tick.random)];
                let id = spawner.spawn_foe(prefab, wave, draw, tick);
                // A wave with phases is the round's boss.
                if wave.phases.is_some() {
                    let health_scale = spawner.wave_scale(wave.growth);
                    self.chief = Some(Chief::new(tick.world, id, wave_index, health_scale));
                }
            }
        }
    }

    /// The random choices (start delay and gate) for the wave at `wave_index`. A snapshot may have
    /// been stored without them, in which case the wave has no delay and uses its first gate.
    fn draw_of(&self, wave_index: usize) -> Draw {
        self.draws.get(wave_index).copied().unwrap_or_default()
    }
}

/// Removes every foe that is still standing, and every attack that is under way, so that nothing
/// hides the chief's fall or hurts the player during it.
fn stop_the_fight(tick: &mut Tick<'_>) {
    for (id, _) in tick.world.all::<SpawnedByWave>() {
        tick.world.update(id, |stomp: &mut Stomp| stomp.wave = None);
        if tick.world.activity(id).state != state::DEFEATED {
            burst(tick, id);
        }
    }
    for (id, _) in tick.world.all::<Fireball>() {
        tick.events.push(FireballBurst { pos: tick.world.pose(id).pos });
        tick.world.despawn(id);
    }
}

/// A random index below `count`. It draws no random number unless there is a choice.
fn random_index(count: usize, random: &mut Random) -> usize {
    if count > 1 { random.range(0.0..count as f32) as usize } else { 0 }
}
