//! Carries out the actions of a rule that has fired.

use glam::Vec3;

use super::placement::{self, MAX_ON_ONE_SPOT};
use super::progress::{
    Caption, Ended, Ending, Expiring, Looping, Playing, Progress, Removed, Scored, Sounded,
    Spawned, Written,
};
use super::rule::{Action, Rules, Target, sound_name};
use super::zone;
use crate::player::SelectHold;
use crate::player::patrol::Patrol;
use crate::scene::SoundUse;
use crate::space::Body;
use crate::{Id, Outcome, Pose, PrefabId, Scratch, Tick, joint};

/// Rules spawn no more entities of a prefab while this many exist.
const MAX_INSTANCES: usize = 10_000;
/// How many captions can show at once. The oldest gives way.
const MAX_CAPTIONS: usize = 3;

/// Despawns the entity `id`, and takes it out of any zones.
pub(super) fn remove(tick: &mut Tick<'_>, id: Id) {
    tick.world.despawn(id);
    tick.events.push(Removed { id });
    zone::exit_all(tick.world, id, tick.events);
}

/// The context in which one action runs.
pub(super) struct Executor<'a, 't> {
    pub rules: &'a Rules,
    pub tick: &'a mut Tick<'t>,
    /// The entities of the event that fired the rule.
    pub parties: &'a [(Id, PrefabId)],
    /// False if an `end` action must be ignored, as when the run has already ended.
    pub can_end: bool,
}

impl Executor<'_, '_> {
    /// Runs `action`. `indices` is `[index of the rule, index of the action within that rule]`.
    /// Sounds store it, so that their settings can be looked up with [`Rules::sound`].
    pub fn execute(&mut self, action: &Action, indices: [u32; 2]) {
        match action {
            Action::Remove(target) => self.remove(target),
            &Action::Spawn { prefab, count, ref at, pose, velocity, lifetime } => {
                let must_scatter = count as usize > MAX_ON_ONE_SPOT;
                for at in self.locations(at.as_ref()) {
                    for _ in 0..count {
                        let Some(id) = self.spawn(prefab, at, pose, must_scatter) else { continue };
                        if let Some(velocity) = velocity {
                            self.launch(id, at, velocity);
                        }
                        if let Some(ticks_left) = lifetime {
                            self.tick.world.set(id, Expiring { ticks_left });
                        }
                    }
                }
            }
            &Action::Write { words, ref on } => {
                for id in self.entities(on) {
                    self.tick.world.set(id, Written { text: self.rules.words(words).into() });
                }
            }
            Action::Run(target, runs) => {
                for id in self.entities(target) {
                    self.tick.world.update(id, |patrol: &mut Patrol| patrol.running = *runs);
                }
            }
            Action::Lock(target, locks) => {
                for id in self.entities(target) {
                    joint::set_locked(self.tick.world, id, *locks);
                }
            }
            Action::Play { target, clips, loops } => self.play_clip(target, clips, *loops),
            Action::Sound { at, loops: false, sound } => {
                self.play_sound(sound, at.as_ref(), indices)
            }
            Action::Sound { at, loops: true, .. } => self.start_loop(at.as_ref(), indices),
            &Action::Silence(sound_index) => self.silence(sound_index),
            &Action::Say { words, ticks } => self.say(words, ticks),
            &Action::Score(points) => self.score(points),
            &Action::End { outcome, words, title } => self.end(outcome, words, title),
        }
    }

    /// The resource that holds the state of the scene's rules.
    fn progress(&mut self) -> &mut Progress {
        self.tick.world.resource_mut()
    }

    /// The existing entities that `target` selects. A target with `only_event_parties` selects only
    /// among the entities of the event that fired the rule.
    fn entities(&self, target: &Target) -> Scratch<Id> {
        let world = &*self.tick.world;
        if !target.only_event_parties {
            return target.selector.ids(world).collect();
        }
        let selected = self.parties.iter().filter(|&&(id, prefab)| {
            target.selector.has(prefab) && world.get::<PrefabId>(id).is_some()
        });
        selected.map(|&(id, _)| id).collect()
    }

    /// The places at which an action runs, once for each. With an `at` key, they are the entities
    /// that it selects. Without one, there is a single `None`, which means the action's default
    /// place.
    fn locations(&self, at: Option<&Target>) -> Scratch<Option<Id>> {
        match at {
            Some(target) => self.entities(target).into_iter().map(Some).collect(),
            None => Scratch::from_iter([None]),
        }
    }

    fn remove(&mut self, target: &Target) {
        for id in self.entities(target) {
            remove(self.tick, id);
        }
    }

    /// Spawns one entity of a prefab, unless `MAX_INSTANCES` of them exist already.
    ///
    /// The entity is placed at the position of the entity `at`. Without `at` it is placed at
    /// `pose`, and without either it is placed where the scene would start it.
    ///
    /// `must_scatter` means that too many are being spawned at once to share one spot.
    fn spawn(
        &mut self,
        prefab_id: PrefabId,
        at: Option<Id>,
        pose: Option<Pose>,
        must_scatter: bool,
    ) -> Option<Id> {
        let tick = &mut *self.tick;
        if tick.world.instances(prefab_id).len() >= MAX_INSTANCES {
            return None;
        }
        let prefab = &tick.scene.prefabs[prefab_id.0];
        let given_pose = at.map(|id| Pose { pos: tick.world.pose(id).pos, ..prefab.pose }).or(pose);
        let mut pose = given_pose.unwrap_or_else(|| tick.starting_pose(prefab_id));

        // A solid body that would join a pile is moved to a free place nearby, or is not spawned if
        // there is none. A place that was picked within the prefab's `spread` is already free.
        let is_scattered = given_pose.is_none() && prefab.spread.is_some();
        let can_pile_up = prefab.motion.is_some() && !is_scattered;
        if can_pile_up && (must_scatter || placement::is_crowded(tick.world, prefab, pose)) {
            pose = placement::free_place_near(tick.world, prefab_id, prefab, pose, tick.random)?;
        }

        let id = tick.spawn(prefab_id, pose);
        tick.events.push(Spawned { id });
        Some(id)
    }

    /// Gives the new entity `id` a `velocity` that is in the frame of the entity `at`, or of the world.
    fn launch(&mut self, id: Id, at: Option<Id>, velocity: Vec3) {
        let world = &mut *self.tick.world;
        let velocity = at.map_or(velocity, |at| world.pose(at).rot * velocity);
        if let Some(body) = world.get::<Body>(id) {
            world.space.physics.set_velocity(body, [velocity, Vec3::ZERO]);
        }
    }

    /// Starts an animation on the target's entities. `clips` gives the clip's index for each
    /// prefab.
    fn play_clip(&mut self, target: &Target, clips: &[(PrefabId, u16)], loops: bool) {
        for id in self.entities(target) {
            let own_prefab = self.tick.world.get::<PrefabId>(id);
            if let Some(&(_, clip)) = clips.iter().find(|&&(prefab, _)| Some(prefab) == own_prefab)
            {
                self.tick.world.set(id, Playing { clip, age: 0, loops });
            }
        }
    }

    /// Sends a [`Sounded`] event for each place at which the sound plays. `action` holds the
    /// indices of the rule and of its action.
    fn play_sound(&mut self, sound: &SoundUse, at: Option<&Target>, action: [u32; 2]) {
        let path = &self.tick.scene.sounds[usize::from(sound.index)];
        // `sound_name` truncates the name to fit the event's fixed-size string.
        let name = sound_name(path).try_into().unwrap_or_default();
        for id in self.locations(at) {
            let pos = id.map(|id| self.tick.world.pose(id).pos);
            self.tick.events.push(Sounded { id, pos, sound: name, action });
        }
    }

    /// Starts an action's sound looping at each place where it is not looping already. `action`
    /// holds the indices of the rule and of its action.
    fn start_loop(&mut self, at: Option<&Target>, action: [u32; 2]) {
        for at in self.locations(at) {
            let looping = Looping { action, at };
            let loops = &mut self.progress().loops;
            if !loops.contains(&looping) {
                loops.push(looping);
            }
        }
    }

    /// Stops every loop of the scene's sound at `sound_index`.
    fn silence(&mut self, sound_index: u16) {
        let rules = self.rules;
        self.progress().loops.retain(|looping| {
            rules.sound(looping.action).is_some_and(|sound| sound.index != sound_index)
        });
    }

    /// Shows a caption for `ticks` ticks. `words` is the index of its text in `Rules::words`. If
    /// the same caption is already showing, its time starts again.
    fn say(&mut self, words: u32, ticks: u32) {
        let captions = &mut self.progress().captions;
        captions.retain(|caption| caption.words != words);
        captions.push(Caption { words, age: 0, length: ticks });
        // Drop the oldest captions if there are now too many.
        captions.drain(..captions.len().saturating_sub(MAX_CAPTIONS));
    }

    /// Adds `points` to the game's own score, or to the rules' score if the game has none.
    fn score(&mut self, points: i32) {
        // The referee is the game's hook for scoring. It returns false if the game keeps no score.
        let referee = self.tick.scene.registry.referee;
        let is_handled_by_game = (referee.score)(self.tick, points);
        if !is_handled_by_game {
            let progress = self.progress();
            progress.score = progress.score.saturating_add_signed(points);
        }
        self.tick.events.push(Scored { points });
    }

    /// Ends the run with `outcome`. `words` and `title` are the indices of its texts in `Rules::words`.
    ///
    /// The game's *referee*, a hook that the game registers, is asked to handle the ending first.
    /// If it does not, the engine shows its own result screen.
    fn end(&mut self, outcome: Outcome, words: Option<u32>, title: Option<u32>) {
        if !self.can_end {
            return;
        }
        let referee = self.tick.scene.registry.referee;
        let is_handled_by_game = (referee.end)(self.tick, outcome);
        if !is_handled_by_game {
            let length = self.tick.number;
            self.progress().ending = Some(Ending {
                outcome,
                words,
                title,
                length,
                age: 0,
                retry_hold: SelectHold::default(),
            });
            self.tick.events.push(Ended { phase: outcome });
        }
    }
}
