//! What the night sends into the world: waves through the gates, and spirits to gather.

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

/// An index below `count`. With no choice it spends no chance.
fn any(count: usize, random: &mut Random) -> usize {
    if count > 1 { random.range(0.0..count as f32) as usize } else { 0 }
}

fn arrive(tick: &mut Tick<'_>, prefab: PrefabId, pose: Option<Pose>) -> Id {
    let pose = pose.unwrap_or_else(|| tick.starting_pose(prefab));
    let id = tick.spawn(prefab, pose);
    tick.world.set(id, SpawnedByWave);
    tick.events.push(Arrived { id });
    id
}

impl Night {
    pub(super) fn draw_waves(&mut self, rules: &Rules, random: &mut Random) {
        let (waves, jitter) = (&rules.watch(self.watch).waves, rules.tuning.jitter);
        let draw = |wave: &Wave| Draw {
            delay: if jitter > 0.0 && wave.at > 0.0 { random.within(jitter) } else { 0.0 },
            gate: any(wave.gates.len(), random),
        };
        (self.sent, self.draws) = (vec![0; waves.len()], waves.iter().map(draw).collect());
    }

    /// Sends one in by the way of the wave at `index`.
    pub(super) fn send(
        &self,
        prefab: PrefabId,
        index: usize,
        rules: &Rules,
        tick: &mut Tick<'_>,
    ) -> Id {
        let (wave, draw) = (
            &rules.watch(self.watch).waves[index],
            self.draws.get(index).copied().unwrap_or_default(),
        );
        let pose = wave.gates.get(draw.gate).map(|&gate| {
            let (own, aside) = (&tick.scene.prefabs[gate.0], tick.random.within(wave.width / 2.0));
            let (pose, pos) = match tick.world.instances(gate).first().filter(|_| wave.is_aboard) {
                Some(&id) => (tick.world.pose(id), Vec3::new(0.0, own.size.y, aside)),
                None => (own.pose, Vec3::new(aside, 0.0, BEHIND_THE_GATE)),
            };
            pose * Pose { pos, ..Pose::IDENTITY }
        });
        let id = arrive(tick, prefab, pose);
        self.enlist(rules, tick.world, id);
        id
    }

    /// Makes an entity one of the watch's.
    pub(super) fn enlist(&self, rules: &Rules, world: &mut World, id: Id) {
        world.set(id, SpawnedByWave);
        world.update(id, |health: &mut Health| health.head_size *= self.charmed_foes()[1]);
        self.apply_odds(rules, world, id);
    }

    pub(super) fn apply_odds(&self, rules: &Rules, world: &mut World, id: Id) {
        let odds = rules.odds[self.difficulty as usize];
        world.update(id, |follow: &mut Follow| follow.speed *= odds.pace * self.charmed_foes()[0]);
        world.update(id, |blows: &mut Blows| blows.wind_up *= odds.warning);
        world.update(id, |stomp: &mut Stomp| stomp.raise *= odds.warning);
        world.update(id, |hurl: &mut Hurl| hurl.wind_up *= odds.warning);
    }

    /// Whether the chief has fallen and burst, and no wave is still to come.
    pub(super) fn has_beaten_the_chief(&self, rules: &Rules, world: &World) -> bool {
        let mut waves = rules.watch(self.watch).waves.iter().zip(&self.sent);
        self.chief.is_some_and(|it| world.get::<Health>(it.id).is_none())
            && waves.all(|(wave, &sent)| sent >= self.size_of(wave, rules))
    }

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
            arrive(tick, spirit, None);
        }
    }

    pub(super) fn send_waves(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        for (index, wave) in rules.watch(self.watch).waves.iter().enumerate() {
            let size = self.size_of(wave, rules);
            for sent in (self.sent[index]..size).take(MOST_A_TICK) {
                // A larger wave comes thicker, and takes no longer.
                let delay = self.draws.get(index).map_or(0.0, |it| it.delay);
                let due = (wave.at + delay).max(0.0)
                    + wave.every * wave.count as f32 * sent as f32 / size as f32;
                if self.age < ticks(due)
                    || tick.world.query::<&SpawnedByWave>().iter().len() >= MOST_AT_ONCE
                {
                    break;
                }
                self.sent[index] += 1;
                let id =
                    self.send(wave.send[any(wave.send.len(), tick.random)], index, rules, tick);
                if wave.phases.is_some() {
                    self.chief =
                        Some(Chief::new(tick.world, id, index, self.crowd(wave.growth, rules)));
                }
            }
        }
    }

    fn size_of(&self, wave: &Wave, rules: &Rules) -> u32 {
        match wave.phases {
            _ if wave.only_when_endless && !self.is_endless(rules) => 0,
            Some(_) => 1,
            None => self.crowd_of(wave.count, wave.growth, rules),
        }
    }

    pub(super) fn crowd_of(&self, count: u32, growth: Option<f32>, rules: &Rules) -> u32 {
        ((count as f32 * self.crowd(growth, rules)).round() as u32).max(1)
    }

    fn crowd(&self, growth: Option<f32>, rules: &Rules) -> f32 {
        let rounds = self.watch.saturating_sub(rules.watches.len()) as f32;
        rules.odds[self.difficulty as usize].crowd
            * libm::powf(1.0 + growth.unwrap_or(rules.tuning.growth), rounds)
    }
}
