//! Fires the rules whose conditions have come to hold, and does what they say.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use super::placement::{self, MOST_ON_ONE_SPOT};
use super::progress::{
    Caption, Ended, Ending, Fired, Listening, Looping, Playing, Progress, Removed, Scored, Spawned,
};
use super::rule::{Action, Clause, LONGEST_NAME, Rule, Rules, Target, sound_name};
use crate::condition::When;
use crate::player::patrol::Patrol;
use crate::{Id, Pose, PrefabId, Scratch, Tick, zone};

/// A circle of rules is refused as it is read. This holds one that only a game's own events close.
const MOST_FIRINGS_A_TICK: usize = 100_000;
/// A rule spawns no more of an entity while there are this many.
const MOST_SPAWNED: usize = 10_000;
const MOST_CAPTIONS: usize = 3;

/// The event of a rule playing a sound once.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sounded {
    /// The entity that it is at. With none, it is in the head.
    pub id: Option<Id>,
    /// Where that is.
    pub pos: Option<glam::Vec3>,
    /// Its built-in name, or that of its file without the folders.
    pub sound: ArrayString<LONGEST_NAME>,
    /// For [`Rules::sound`].
    #[serde(skip)]
    pub action: [u32; 2],
}

struct Runner<'a, 't> {
    rules: &'a Rules,
    tick: &'a mut Tick<'t>,
    firings: usize,
}

pub(crate) fn step(tick: &mut Tick<'_>) {
    let Some(rules) = tick.scene.section::<Rules>() else { return };
    tick.world
        .query_mut::<&mut Playing>()
        .0
        .into_iter()
        .for_each(|it| it.age = it.age.saturating_add(1));
    let mut progress = std::mem::take(tick.world.resource_mut::<Progress>());
    progress.captions.retain_mut(|it| {
        it.age += 1;
        it.age < it.length
    });
    progress.loops.retain(|it| it.at.is_none_or(|id| tick.world.get::<PrefabId>(id).is_some()));
    if let Some(ending) = &mut progress.ending {
        ending.step(
            tick.intent.throw_pressed,
            tick.input.controls.buttons.throw || tick.intent.controls.buttons.throw,
        );
    }
    let is_sound = progress.rules.len() == rules.all.len();
    *tick.world.resource_mut() = progress;
    if is_sound {
        Runner { rules, tick, firings: 0 }.run();
    }
}

impl Runner<'_, '_> {
    /// What one rule does can fire another in the same tick, whatever their order.
    fn run(&mut self) {
        let mut next_event = 0;
        loop {
            let before = self.firings;
            while let Some(event) = self.tick.events.get(next_event).filter(|_| self.goes_on()) {
                for rule in self.rules.listeners.candidates(event, self.tick.world, &|_| None) {
                    self.hear(rule, next_event);
                }
                next_event += 1;
            }
            (0..self.rules.all.len()).for_each(|rule| self.watch(rule));
            if self.firings == before || !self.goes_on() {
                return;
            }
        }
    }

    fn progress(&mut self) -> &mut Progress {
        self.tick.world.resource_mut()
    }

    fn goes_on(&self) -> bool {
        self.firings < MOST_FIRINGS_A_TICK
            && self.tick.world.resource::<Progress>().ending.is_none()
    }

    fn state(&self, index: usize) -> &Listening {
        &self.tick.world.resource::<Progress>().rules[index]
    }

    fn elapsed(&self, index: usize) -> Option<u64> {
        Some(self.tick.number.saturating_sub(self.state(index).since?))
    }

    fn hear(&mut self, index: usize, event: usize) {
        let rule = &self.rules.all[index];
        let Some(elapsed) = self.elapsed(index) else { return };
        let (mut parties, mut is_triggered) = (Scratch::default(), false);
        for (number, clause) in rule.when.iter().enumerate() {
            let is_in_time = matches!(clause.when, When::End | When::At(_))
                || clause.when.ticks(0..=u64::MAX).contains(&elapsed);
            let (Tick { world, scene, events, .. }, known) = (&*self.tick, parties.len());
            let counts =
                (clause.condition.events.as_ref().zip(events.get(event)).filter(|_| is_in_time))
                    .is_some_and(|(it, event)| {
                        it.filter.matches(event, (world, scene), &|_| None, &mut |id, prefab| {
                            parties.push((id, prefab))
                        })
                    });
            if counts {
                let count = &mut self.progress().rules[index].counts[number];
                *count = count.saturating_add(1);
                is_triggered |= clause.is_a_trigger();
            } else {
                parties.truncate(known);
            }
        }
        if is_triggered && self.is_met(index, elapsed) {
            self.fire(index, &parties);
        }
    }

    fn watch(&mut self, index: usize) {
        let (rule, Some(elapsed)) = (&self.rules.all[index], self.elapsed(index)) else { return };
        let Tick { world, scene, .. } = &*self.tick;
        let lapses = |it: &Clause| {
            matches!(&it.when, When::Throughout(Some(span)) if span.contains(&elapsed))
                && !it.condition.holds(world, scene)
        };
        if rule.when.iter().any(lapses) {
            // One that waits for nothing has nothing else to start it again.
            let (now, state) = (self.tick.number, &mut self.progress().rules[index]);
            if rule.repeats && rule.waits_for.is_empty() {
                state.start(now)
            } else {
                state.has_lapsed = true
            }
        } else if !rule.has_a_trigger() {
            let is_met = self.is_met(index, elapsed);
            let was_met = std::mem::replace(&mut self.progress().rules[index].is_still_met, is_met);
            if is_met && !was_met {
                self.fire(index, &[]);
            }
        }
    }

    fn is_met(&self, index: usize, elapsed: u64) -> bool {
        let (state, Tick { world, scene, .. }) = (self.state(index), &*self.tick);
        let is_met = |(clause, &count): (&Clause, &u32)| {
            let is_decided = matches!(clause.when, When::Throughout(_));
            (clause.delay()..=clause.deadline()).contains(&elapsed)
                && clause.condition.events.as_ref().is_none_or(|it| it.count.hold(count as f32))
                && (is_decided || clause.condition.holds(world, scene))
        };
        !state.has_lapsed
            && self.goes_on()
            && self.rules.all[index].when.iter().zip(&state.counts).all(is_met)
    }

    /// `parties` are the entities of the event that fires it.
    fn fire(&mut self, index: usize, parties: &[(Id, PrefabId)]) {
        let (rules, now) = (self.rules, self.tick.number);
        let rule: &Rule = &rules.all[index];
        self.firings += 1;
        let states = &mut self.progress().rules;
        let own = &mut states[index];
        (own.since, own.is_spent) = (None, !rule.repeats);
        own.has_seen.fill(false);
        own.is_still_met &= rule.waits_for.is_empty() && !rule.has_a_delay();
        if rule.repeats && rule.waits_for.is_empty() {
            own.start(now);
        }
        for &[other, place] in &rule.awaited_by {
            let other = &mut states[other];
            other.has_seen[place] = true;
            if !other.is_spent && other.has_seen.iter().all(|&it| it) {
                other.start(now);
            }
        }
        self.tick.events.push(Fired { rule: rule.name.as_str().try_into().unwrap_or_default() });
        for (number, action) in rule.then.iter().enumerate() {
            self.act(action, [index as u32, number as u32], parties);
        }
    }

    fn act(&mut self, action: &Action, place: [u32; 2], parties: &[(Id, PrefabId)]) {
        let Tick { world, scene, .. } = &*self.tick;
        let ids = |Target { selector, is_of_the_event }: &Target| -> Scratch<Id> {
            let is_there =
                |it: &&(Id, PrefabId)| selector.has(it.1) && world.get::<PrefabId>(it.0).is_some();
            match is_of_the_event {
                true => parties.iter().filter(is_there).map(|it| it.0).collect(),
                false => selector.ids(world).collect(),
            }
        };
        let places = |at: &Option<Target>| match at {
            Some(target) => ids(target).into_iter().map(Some).collect(),
            None => Scratch::from_iter([None]),
        };
        let referee = scene.registry.systems().referee;
        match action {
            Action::Remove(target) => {
                for id in ids(target) {
                    self.tick.world.despawn(id);
                    self.tick.events.push(Removed { id });
                    zone::forget(self.tick.world, id, self.tick.events);
                }
            }
            &Action::Spawn { prefab, count, ref at, pose } => {
                let is_a_crowd = count as usize > MOST_ON_ONE_SPOT;
                for at in places(at) {
                    for _ in 0..count {
                        self.spawn(prefab, at, pose, is_a_crowd);
                    }
                }
            }
            &Action::Run(ref target, runs) => {
                ids(target)
                    .into_iter()
                    .for_each(|id| self.tick.world.update(id, |it: &mut Patrol| it.running = runs));
            }
            &Action::Lock(ref target, locks) => {
                ids(target).into_iter().for_each(|id| self.tick.world.set_locked(id, locks));
            }
            &Action::Play { ref target, ref clips, loops } => {
                for id in ids(target) {
                    let own = clips.iter().find(|it| Some(it.0) == self.tick.world.get(id));
                    own.into_iter().for_each(|&(_, clip)| {
                        self.tick.world.set(id, Playing { clip, age: 0, loops })
                    });
                }
            }
            Action::Sound { at, loops: false, sound } => {
                let path = &scene.sounds[usize::from(sound.index)];
                let sound = sound_name(path).try_into().unwrap_or_default();
                for id in places(at) {
                    let pos = id.map(|id| self.tick.world.pose(id).pos);
                    self.tick.events.push(Sounded { id, pos, sound, action: place });
                }
            }
            Action::Sound { at, .. } => {
                for looping in places(at).into_iter().map(|at| Looping { action: place, at }) {
                    let loops = &mut self.progress().loops;
                    loops.extend((!loops.contains(&looping)).then_some(looping));
                }
            }
            &Action::Silence(sound) => {
                let rules = self.rules;
                self.progress()
                    .loops
                    .retain(|it| rules.sound(it.action).is_some_and(|it| it.index != sound));
            }
            &Action::Say { words, ticks } => {
                let captions = &mut self.progress().captions;
                captions.retain(|it| it.words != words);
                captions.push(Caption { words, age: 0, length: ticks });
                captions.drain(..captions.len().saturating_sub(MOST_CAPTIONS));
            }
            &Action::Score(points) => {
                if !(referee.score)(self.tick, points) {
                    self.progress().score = self.progress().score.saturating_add_signed(points);
                }
                self.tick.events.push(Scored { points });
            }
            &Action::End { outcome, words } => {
                if self.goes_on() && !(referee.end)(self.tick, outcome) {
                    let length = self.tick.number;
                    self.progress().ending =
                        Some(Ending { outcome, words, length, age: 0, held: 0 });
                    self.tick.events.push(Ended { phase: outcome });
                }
            }
        }
    }

    /// With `is_a_crowd`, too many come at once to share one spot.
    fn spawn(&mut self, prefab: PrefabId, at: Option<Id>, pose: Option<Pose>, is_a_crowd: bool) {
        let tick = &mut *self.tick;
        if tick.world.instances(prefab).len() >= MOST_SPAWNED {
            return;
        }
        let own = &tick.scene.prefabs[prefab.0];
        let given = at.map(|id| Pose { pos: tick.world.pose(id).pos, ..own.pose }).or(pose);
        let mut pose = given.unwrap_or_else(|| tick.starting_pose(prefab));

        let is_scattered = given.is_none() && own.spread.is_some();
        let can_pile_up = own.motion.is_some() && !is_scattered;
        if can_pile_up && (is_a_crowd || placement::is_crowded(tick.world, own, pose)) {
            match placement::free_place_near(tick.world, (prefab, own), pose, tick.random) {
                Some(free) => pose = free,
                None => return,
            }
        }
        let id = tick.spawn(prefab, pose);
        tick.events.push(Spawned { id });
    }
}
