//! What the night sends into the world: waves through the gates, and spirits to gather.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::progress::Night;
use super::rules::{DifficultyFactors, Gate, Rules, Wave};
use super::stage::Stage;
use crate::activity::Activity;
use crate::behaviour::blows::Blows;
use crate::behaviour::burst::burst;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::stomp::Stomp;
use crate::{Id, Pose, PrefabId, Tick, World, state, ticks};

/// A wave appears this far behind its gate.
const BEHIND_THE_GATE: f32 = 1.5;
/// Of one wave. More would make the tick long.
const MOST_A_TICK: usize = 8;
/// The rest of a wave waits while this many of the night's own are about.
const MOST_AT_ONCE: usize = 10_000;

/// The night sent `id` in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Arrived {
    pub id: Id,
}

/// The night sent it, and takes it away when the stage ends.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SpawnedByWave;

/// The defeated are left to finish their fall, and are the night's no longer.
pub(super) fn dismiss(tick: &mut Tick<'_>) {
    for (id, _) in tick.world.all::<SpawnedByWave>() {
        if tick.world.activity(id).state != state::DEFEATED {
            burst(tick, id);
        }
        tick.world.remove::<SpawnedByWave>(id);
    }
}

fn send(tick: &mut Tick<'_>, prefab: PrefabId, gate: Option<Gate>) -> Id {
    let pose = match gate {
        Some(Gate { prefab: gate, width }) => {
            let pos = Vec3::new(tick.random.within(width / 2.0), 0.0, BEHIND_THE_GATE);
            tick.scene.prefabs[gate].pose * Pose { pos, ..Pose::IDENTITY }
        }
        None => tick.starting_pose(prefab),
    };
    let id = tick.spawn(prefab, pose);
    tick.world.set(id, SpawnedByWave);
    tick.events.push(Arrived { id });
    id
}

/// Makes an entity one of the watch's, at a difficulty's odds.
pub(super) fn enlist(odds: DifficultyFactors, world: &mut World, id: Id) {
    world.set(id, SpawnedByWave);
    world.update(id, |follow: &mut Follow| follow.speed *= odds.pace);
    world.update(id, |blows: &mut Blows| blows.wind_up *= odds.warning);
    world.update(id, |stomp: &mut Stomp| stomp.raise *= odds.warning);
}

impl Night {
    /// The oni that stand between the player and the end of this watch, here or yet to come.
    pub fn foes_left(&self, rules: &Rules, world: &World) -> u32 {
        if self.stage != Stage::Watch {
            return 0;
        }
        let waves = rules.watch(self.watch).waves.iter().zip(&self.sent);
        let coming = waves.map(|(wave, sent)| self.size_of(wave, rules).saturating_sub(*sent));
        let mut sent = world.query::<(&SpawnedByWave, &Health, &Activity)>();
        let standing = sent.iter().filter(|(.., activity)| activity.state != state::DEFEATED);
        coming.fold(standing.count() as u32, u32::saturating_add)
    }

    pub(super) fn summon_spirits(&self, rules: &Rules, tick: &mut Tick<'_>) {
        let Some(spirit) = rules.spirit else { return };
        let about = tick.world.those::<&PrefabId>(|&prefab| prefab == spirit).len();
        let missing = (rules.watch(self.watch).spirits as usize).saturating_sub(about);
        let due = match self.age {
            1 => missing,
            age => missing.min(age.is_multiple_of(ticks(rules.tuning.spirit_every).max(1)).into()),
        };
        for _ in 0..due {
            send(tick, spirit, None);
        }
    }

    pub(super) fn send_waves(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        for (index, wave) in rules.watch(self.watch).waves.iter().enumerate() {
            let size = self.size_of(wave, rules);
            for sent in (self.sent[index]..size).take(MOST_A_TICK) {
                // A larger wave comes thicker, and takes no longer.
                let due = wave.at + wave.every * wave.count as f32 * sent as f32 / size as f32;
                if self.age < ticks(due)
                    || tick.world.query::<&SpawnedByWave>().iter().len() >= MOST_AT_ONCE
                {
                    break;
                }
                self.sent[index] += 1;
                let id = send(tick, wave.send, wave.gate);
                enlist(rules.odds[self.difficulty as usize], tick.world, id);
            }
        }
    }

    fn size_of(&self, wave: &Wave, rules: &Rules) -> u32 {
        if wave.only_when_endless && !self.is_endless(rules) {
            return 0;
        }
        let rounds = self.watch.saturating_sub(rules.watches.len()) as f32;
        let crowd = rules.odds[self.difficulty as usize].crowd
            * libm::powf(1.0 + wave.growth.unwrap_or(rules.tuning.growth), rounds);
        ((wave.count as f32 * crowd).round() as u32).max(1)
    }
}
