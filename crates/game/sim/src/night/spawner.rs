//! Spawns a night's entities, and scales its foes by the difficulty, the charms and the growth of
//! an endless night.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::choosing::Charms;
use super::rules::{DifficultyScale, Rules};
use super::watch::{Draw, Wave};
use crate::behaviour::barrage::Barrage;
use crate::behaviour::blows::Blows;
use crate::behaviour::burst::burst;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::Hurl;
use crate::behaviour::stomp::Stomp;
use crate::{Difficulty, Id, Pose, PrefabId, Tick, World, state};

/// Foes spawn this many metres behind their gate.
const DISTANCE_BEHIND_GATE: f32 = 1.5;

/// Event: the night spawned `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Arrived {
    pub id: Id,
}

/// Marks an entity that the night spawned, and will remove when the stage ends.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SpawnedByWave;

/// Removes every entity that the level spawned during the stage that is ending.
///
/// A defeated entity is left to finish its death animation, after which it despawns as usual. It
/// only loses its `SpawnedByWave` marker.
pub(super) fn dismiss_spawned(tick: &mut Tick<'_>) {
    for (id, _) in tick.world.all::<SpawnedByWave>() {
        if tick.world.activity(id).state != state::DEFEATED {
            burst(tick, id);
        }
        tick.world.remove::<SpawnedByWave>(id);
    }
}

/// Spawns `prefab` at `pose`, or at its own starting pose if that is `None`.
pub(super) fn spawn(tick: &mut Tick<'_>, prefab: PrefabId, pose: Option<Pose>) -> Id {
    let pose = pose.unwrap_or_else(|| tick.starting_pose(prefab));
    let id = tick.spawn(prefab, pose);
    tick.world.set(id, SpawnedByWave);
    tick.events.push(Arrived { id });
    id
}

/// A random spawn point for a foe of `wave`. `gate` is the prefab that marks where the wave enters.
///
/// The point is on a line `wave.width` metres long. Usually that line runs from side to side behind
/// the gate. If the wave arrives aboard the gate, as on a boat, the line runs from front to back
/// along its top.
fn pose_at_gate(wave: &Wave, gate: PrefabId, tick: &mut Tick<'_>) -> Pose {
    let gate_prefab = &tick.scene.prefabs[gate.0];
    let along_line = tick.random.within(wave.width / 2.0);

    // Foes that come aboard a moving gate, such as a boat, spawn wherever it is now.
    let carrier = tick.world.instances(gate).first().copied().filter(|_| wave.is_aboard);
    let (gate_pose, offset) = match carrier {
        Some(id) => (tick.world.pose(id), Vec3::new(0.0, gate_prefab.size.y, along_line)),
        None => (gate_prefab.pose, Vec3::new(along_line, 0.0, DISTANCE_BEHIND_GATE)),
    };
    gate_pose * Pose { pos: offset, ..Pose::IDENTITY }
}

/// Decides how many foes one watch has, and how strong they are, and spawns them.
pub(super) struct Spawner<'a> {
    /// The waves of the watch.
    pub waves: &'a [Wave],
    scale: DifficultyScale,
    /// The growth of a wave that does not set its own.
    default_growth: f32,
    /// The number of watches cleared in an endless night, or `None` in an ordinary night.
    endless_watches_cleared: Option<usize>,
    /// The multiplier that charms apply to the speed of foes.
    speed_factor: f32,
    /// The multiplier that charms apply to the size of foes' heads.
    head_size_factor: f32,
}

impl<'a> Spawner<'a> {
    /// The spawner for the watch at index `watch`, which is past the last in an endless night.
    pub fn new(rules: &'a Rules, watch: usize, difficulty: Difficulty, charms: &Charms) -> Self {
        Self {
            waves: &rules.watch(watch).waves,
            scale: rules.difficulty_scales[difficulty as usize],
            default_growth: rules.tuning.growth,
            endless_watches_cleared: watch.checked_sub(rules.watches.len()),
            speed_factor: charms.foe_speed_factor(),
            head_size_factor: charms.foe_head_size_factor(),
        }
    }

    /// This spawner, with every wave `factor` times as large.
    pub fn with_crowd_scaled(mut self, factor: f32) -> Self {
        self.scale.crowd *= factor;
        self
    }

    /// Spawns one foe of `wave`, scaled for the difficulty. It enters by the gate that `draw`, the
    /// wave's random choices, selects. If the wave has no gates, it appears at the prefab's own
    /// position.
    pub fn spawn_foe(&self, prefab: PrefabId, wave: &Wave, draw: Draw, tick: &mut Tick<'_>) -> Id {
        let pose = wave.gates.get(draw.gate).map(|&gate| pose_at_gate(wave, gate, tick));
        let id = spawn(tick, prefab, pose);
        self.add_to_watch(tick.world, id);
        id
    }

    /// Marks an entity as one of this watch's foes, and applies the difficulty and the charms to
    /// it.
    pub fn add_to_watch(&self, world: &mut World, id: Id) {
        world.set(id, SpawnedByWave);
        world.update(id, |health: &mut Health| health.head_size *= self.head_size_factor);
        self.apply_difficulty(world, id);
    }

    /// Scales a foe's speed and wind-up times by the difficulty, and its speed by the charms too.
    pub fn apply_difficulty(&self, world: &mut World, id: Id) {
        let DifficultyScale { pace, warning, .. } = self.scale;
        world.update(id, |follow: &mut Follow| follow.speed *= pace * self.speed_factor);
        world.update(id, |blows: &mut Blows| blows.wind_up *= warning);
        world.update(id, |stomp: &mut Stomp| stomp.raise *= warning);
        world.update(id, |hurl: &mut Hurl| hurl.wind_up *= warning);
        world.update(id, |barrage: &mut Barrage| barrage.wind_up *= warning);
    }

    /// The number of foes that `wave` spawns in this round. A wave with `phases` is a boss, and is
    /// always a single foe.
    pub fn wave_size(&self, wave: &Wave) -> u32 {
        let is_endless = self.endless_watches_cleared.is_some();
        let is_the_chief = wave.phases.is_some();
        if wave.only_when_endless && !is_endless {
            0
        } else if is_the_chief {
            1
        } else {
            self.scaled_count(wave.count, wave.growth)
        }
    }

    /// The number of foes to spawn for a scene's `count`, after the difficulty and the endless
    /// mode's `growth` have scaled it (see [`Self::wave_scale`]). It is at least 1.
    pub fn scaled_count(&self, count: u32, growth: Option<f32>) -> u32 {
        ((count as f32 * self.wave_scale(growth)).round() as u32).max(1)
    }

    /// The multiplier on a wave's size. It is the difficulty's multiplier, compounded by `growth`
    /// for each round cleared in the endless mode. A `growth` of `None` uses the level's default.
    pub fn wave_scale(&self, growth: Option<f32>) -> f32 {
        let watches_cleared = self.endless_watches_cleared.unwrap_or(0) as f32;
        let growth = growth.unwrap_or(self.default_growth);
        self.scale.crowd * libm::powf(1.0 + growth, watches_cleared)
    }
}
