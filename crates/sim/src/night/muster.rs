//! What the night sends into the world: waves through the gates, and spirits to gather.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::rules::{Gate, Wave};
use super::{Night, Rules, Stage};
use crate::activity::{Activity, State};
use crate::behaviour::blows::Blows;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::stomp::Stomp;
use crate::random::Random;
use crate::spawn::{self, Source};
use crate::{Event, Id, Pose, Scene, World, ticks};

/// A wave appears this far behind its gate.
const BEHIND_THE_GATE: f32 = 1.5;
/// Of one wave. More would make the tick long.
const MOST_A_TICK: usize = 8;
/// The rest of a wave waits while this many of the night's own are about.
const MOST_AT_ONCE: usize = 10_000;

/// The night sent it, and takes it away when the stage ends.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Sent;

/// The parts of the simulation that the night can change.
pub(crate) struct Yard<'a> {
    pub scene: &'a Scene,
    pub world: &'a mut World,
    pub random: &'a mut Random,
    pub next_id: &'a mut u32,
    pub events: &'a mut Vec<Event>,
}

impl Yard<'_> {
    pub(super) fn burst(&mut self, id: Id) {
        spawn::burst(self.world, self.scene, id, self.events);
    }

    /// The defeated are left to finish their fall, and are the night's no longer.
    pub(super) fn dismiss(&mut self) {
        for (id, _) in self.world.all::<Sent>() {
            if self.world.activity(id).state != State::Defeated {
                self.burst(id);
            }
            self.world.remove::<Sent>(id);
        }
    }

    fn send(&mut self, blueprint: usize, gate: Option<Gate>) -> Id {
        let id = Id(*self.next_id);
        *self.next_id += 1;
        match gate {
            Some(Gate { blueprint: gate, width }) => {
                let pos = Vec3::new(self.random.within(width / 2.0), 0.0, BEHIND_THE_GATE);
                let pose = self.scene.blueprints[gate].pose * Pose { pos, ..Pose::IDENTITY };
                spawn::at(self.world, self.scene, id, Source(blueprint), pose, self.random);
            }
            None => spawn::listed(self.world, self.scene, id, Source(blueprint), self.random),
        }
        self.world.set(id, Sent);
        self.events.push(Event::Arrived { id });
        id
    }
}

impl Night {
    /// The oni that stand between the player and the end of this watch, here or yet to come.
    pub fn foes_left(&self, rules: &Rules, world: &World) -> u32 {
        if self.stage != Stage::Watch {
            return 0;
        }
        let waves = rules.watch(self.watch).waves.iter().zip(&self.sent);
        let coming = waves.map(|(wave, sent)| self.size_of(wave, rules).saturating_sub(*sent));
        let mut sent = world.query::<(&Sent, &Health, &Activity)>();
        let standing = sent.iter().filter(|(.., activity)| activity.state != State::Defeated);
        coming.fold(standing.count() as u32, u32::saturating_add)
    }

    pub(super) fn summon_spirits(&self, rules: &Rules, yard: &mut Yard<'_>) {
        let Some(spirit) = rules.spirit else { return };
        let about = yard.world.those::<&Source>(|source| source.0 == spirit).len();
        let missing = (rules.watch(self.watch).spirits as usize).saturating_sub(about);
        let due = match self.age {
            1 => missing,
            age => missing.min(age.is_multiple_of(ticks(rules.tuning.spirit_every).max(1)).into()),
        };
        for _ in 0..due {
            yard.send(spirit, None);
        }
    }

    pub(super) fn send_waves(&mut self, rules: &Rules, yard: &mut Yard<'_>) {
        for (index, wave) in rules.watch(self.watch).waves.iter().enumerate() {
            let size = self.size_of(wave, rules);
            for sent in (self.sent[index]..size).take(MOST_A_TICK) {
                // A larger wave comes thicker, and takes no longer.
                let due = wave.at + wave.every * wave.count as f32 * sent as f32 / size as f32;
                if self.age < ticks(due) || yard.world.query::<&Sent>().iter().len() >= MOST_AT_ONCE
                {
                    break;
                }
                self.sent[index] += 1;
                let id = yard.send(wave.send, wave.gate);
                self.enlist(rules, yard.world, id);
            }
        }
    }

    /// Makes an entity one of the watch's, at this difficulty.
    pub(crate) fn enlist(&self, rules: &Rules, world: &mut World, id: Id) {
        let odds = rules.odds[self.difficulty as usize];
        world.set(id, Sent);
        world.update(id, |follow: &mut Follow| follow.speed *= odds.pace);
        world.update(id, |blows: &mut Blows| blows.wind_up *= odds.warning);
        world.update(id, |stomp: &mut Stomp| stomp.raise *= odds.warning);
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
