//! Spawns the waves of foes during a watch, and the spirits during a gathering.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::chief::Chief;
use super::progress::Night;
use super::rules::Rules;
use super::stage::Stage;
use super::watch::{Draw, Wave};
use crate::activity::Activity;
use crate::behaviour::blows::Blows;
use crate::behaviour::burst::burst;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::Hurl;
use crate::behaviour::stomp::Stomp;
use crate::{Id, Pose, PrefabId, Random, Tick, World, state, ticks};

/// Foes spawn this many metres behind their gate.
const DISTANCE_BEHIND_GATE: f32 = 1.5;
/// The most foes that one wave spawns in one tick. More would make the tick slow.
const MAX_SPAWNS_PER_TICK: usize = 8;
/// Waves pause while this many spawned entities exist.
const MAX_SPAWNED: usize = 10_000;

/// Event: the night spawned `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Arrived {
    pub id: Id,
}

/// Marks an entity that the night spawned, and will remove when the stage ends.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SpawnedByWave;

/// Removes the entities that the night spawned. Defeated ones only lose their marker, so that they
/// can finish falling.
pub(super) fn dismiss_spawned(tick: &mut Tick<'_>) {
    for (id, _) in tick.world.all::<SpawnedByWave>() {
        if tick.world.activity(id).state != state::DEFEATED {
            burst(tick, id);
        }
        tick.world.remove::<SpawnedByWave>(id);
    }
}

/// A random index below `count`. It draws no random number unless there is a choice.
fn random_index(count: usize, random: &mut Random) -> usize {
    if count > 1 { random.range(0.0..count as f32) as usize } else { 0 }
}

/// Spawns `prefab` at `pose`, or at its own starting pose if that is `None`.
fn spawn(tick: &mut Tick<'_>, prefab: PrefabId, pose: Option<Pose>) -> Id {
    let pose = pose.unwrap_or_else(|| tick.starting_pose(prefab));
    let id = tick.spawn(prefab, pose);
    tick.world.set(id, SpawnedByWave);
    tick.events.push(Arrived { id });
    id
}

/// A random spawn point for a foe of `wave`, either behind `gate` or on top of it.
fn pose_at_gate(wave: &Wave, gate: PrefabId, tick: &mut Tick<'_>) -> Pose {
    let gate_prefab = &tick.scene.prefabs[gate.0];
    let along_line = tick.random.within(wave.width / 2.0);

    let carrier = tick.world.instances(gate).first().copied().filter(|_| wave.is_aboard);
    let (gate_pose, offset) = match carrier {
        Some(id) => (tick.world.pose(id), Vec3::new(0.0, gate_prefab.size.y, along_line)),
        None => (gate_prefab.pose, Vec3::new(along_line, 0.0, DISTANCE_BEHIND_GATE)),
    };
    gate_pose * Pose { pos: offset, ..Pose::IDENTITY }
}

impl Night {
    /// Resets the count of foes spawned by each wave, and draws each wave's delay and gate.
    pub(super) fn draw_waves(&mut self, rules: &Rules, random: &mut Random) {
        let waves = &rules.watch(self.watch).waves;
        let jitter = rules.tuning.jitter;
        let draw = |wave: &Wave| Draw {
            // A wave that opens the watch always comes on time.
            delay: if jitter > 0.0 && wave.at > 0.0 { random.within(jitter) } else { 0.0 },
            gate: random_index(wave.gates.len(), random),
        };
        self.spawned_per_wave = vec![0; waves.len()];
        self.draws = waves.iter().map(draw).collect();
    }

    /// Spawns each foe whose time has come.
    pub(super) fn spawn_due_foes(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        for (wave_index, wave) in rules.watch(self.watch).waves.iter().enumerate() {
            let size = self.wave_size(wave, rules);
            let delay = self.draws.get(wave_index).map_or(0.0, |draw| draw.delay);
            let start_seconds = (wave.at + delay).max(0.0);
            // Scaling a wave up makes its foes come more often, so that it lasts no longer.
            let duration_seconds = wave.every * wave.count as f32;

            for foe_index in (self.spawned_per_wave[wave_index]..size).take(MAX_SPAWNS_PER_TICK) {
                let due_seconds = start_seconds + duration_seconds * foe_index as f32 / size as f32;
                if self.ticks_in_stage < ticks(due_seconds)
                    || tick.world.query::<&SpawnedByWave>().iter().len() >= MAX_SPAWNED
                {
                    break;
                }

                self.spawned_per_wave[wave_index] += 1;
                let prefab = wave.send[random_index(wave.send.len(), tick.random)];
                let id = self.spawn_foe(prefab, wave_index, rules, tick);
                if wave.phases.is_some() {
                    let health_scale = self.wave_scale(wave.growth, rules);
                    self.chief = Some(Chief::new(tick.world, id, wave_index, health_scale));
                }
            }
        }
    }

    /// Spawns one foe at the gate of the wave at `wave_index`.
    pub(super) fn spawn_foe(
        &self,
        prefab: PrefabId,
        wave_index: usize,
        rules: &Rules,
        tick: &mut Tick<'_>,
    ) -> Id {
        let wave = &rules.watch(self.watch).waves[wave_index];
        let draw = self.draws.get(wave_index).copied().unwrap_or_default();
        let pose = wave.gates.get(draw.gate).map(|&gate| pose_at_gate(wave, gate, tick));

        let id = spawn(tick, prefab, pose);
        self.add_to_watch(rules, tick.world, id);
        id
    }

    /// Marks an entity as one of this watch's foes, and applies the difficulty and the charms to
    /// it.
    pub(super) fn add_to_watch(&self, rules: &Rules, world: &mut World, id: Id) {
        world.set(id, SpawnedByWave);
        world.update(id, |health: &mut Health| health.head_size *= self.foe_head_size_factor());
        self.apply_difficulty(rules, world, id);
    }

    /// Scales a foe's speed and wind-up times by the difficulty, and its speed by the charms too.
    pub(super) fn apply_difficulty(&self, rules: &Rules, world: &mut World, id: Id) {
        let scale = rules.difficulty_scales[self.difficulty as usize];
        world
            .update(id, |follow: &mut Follow| follow.speed *= scale.pace * self.foe_speed_factor());
        world.update(id, |blows: &mut Blows| blows.wind_up *= scale.warning);
        world.update(id, |stomp: &mut Stomp| stomp.raise *= scale.warning);
        world.update(id, |hurl: &mut Hurl| hurl.wind_up *= scale.warning);
    }

    /// Whether the chief has been defeated and despawned, and every wave has finished spawning.
    pub(super) fn has_beaten_the_chief(&self, rules: &Rules, world: &World) -> bool {
        let is_chief_gone = self.chief.is_some_and(|chief| world.get::<Health>(chief.id).is_none());
        let mut waves = rules.watch(self.watch).waves.iter().zip(&self.spawned_per_wave);
        is_chief_gone
            && waves.all(|(wave, &spawned_count)| spawned_count >= self.wave_size(wave, rules))
    }

    /// The number of foes still to be defeated in this watch, including those yet to spawn.
    pub fn foes_left(&self, rules: &Rules, world: &World) -> u32 {
        if self.stage != Stage::Watch {
            return 0;
        }

        let mut spawned = world.query::<(&SpawnedByWave, &Health, &Activity)>();
        let standing = spawned.iter().filter(|(.., activity)| activity.state != state::DEFEATED);

        let waves = rules.watch(self.watch).waves.iter().zip(&self.spawned_per_wave);
        let yet_to_spawn = waves.map(|(wave, &spawned_count)| {
            self.wave_size(wave, rules).saturating_sub(spawned_count)
        });
        yet_to_spawn.fold(standing.count() as u32, u32::saturating_add)
    }

    /// Spawns all of the spirits in a gathering's first tick, and then replaces them one at a time.
    pub(super) fn spawn_spirits(&self, rules: &Rules, tick: &mut Tick<'_>) {
        let Some(spirit) = rules.spirit else { return };
        let present = tick.world.ids_where::<&PrefabId>(|&prefab| prefab == spirit).len();
        let missing = (rules.watch(self.watch).spirits as usize).saturating_sub(present);

        let ticks_between_spirits = ticks(rules.tuning.spirit_every).max(1);
        let count = if self.ticks_in_stage == 1 {
            missing
        } else if self.ticks_in_stage.is_multiple_of(ticks_between_spirits) {
            missing.min(1)
        } else {
            0
        };
        for _ in 0..count {
            spawn(tick, spirit, None);
        }
    }

    /// The number of foes that `wave` spawns in this watch.
    fn wave_size(&self, wave: &Wave, rules: &Rules) -> u32 {
        if wave.only_when_endless && !self.is_endless(rules) {
            0
        } else if wave.phases.is_some() {
            1
        } else {
            self.scaled_count(wave.count, wave.growth, rules)
        }
    }

    /// `count` multiplied by [`Self::wave_scale`], rounded, and at least 1.
    pub(super) fn scaled_count(&self, count: u32, growth: Option<f32>, rules: &Rules) -> u32 {
        ((count as f32 * self.wave_scale(growth, rules)).round() as u32).max(1)
    }

    /// The multiplier on a wave's size, from the difficulty and the growth of an endless night.
    fn wave_scale(&self, growth: Option<f32>, rules: &Rules) -> f32 {
        let endless_watches_cleared = self.watch.saturating_sub(rules.watches.len()) as f32;
        let growth = growth.unwrap_or(rules.tuning.growth);
        rules.difficulty_scales[self.difficulty as usize].crowd
            * libm::powf(1.0 + growth, endless_watches_cleared)
    }
}
