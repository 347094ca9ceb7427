//! The simulation, and the engine's work in each tick around the game's own systems.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::{fall, spawn};
use crate::player::{self, Intent, Player, panel};
use crate::rules::zone;
use crate::scene::Prefab;
use crate::space::{Material, Physics};
use crate::{
    Command, Events, Id, Input, NewGame, Pose, PrefabId, Random, Scene, Tick, World, rules,
};

/// A scene being played.
pub struct Sim {
    pub(super) scene: Arc<Scene>,
    pub(super) world: World,
    pub(super) globals: Globals,
    pub(super) events: Events,
}

/// The engine's state that belongs to no entity.
#[derive(Serialize, Deserialize)]
pub(super) struct Globals {
    tick: u64,
    /// How many ticks had run before the current game began.
    earlier_ticks: u64,
    new_game: NewGame,
    random: Random,
    /// The id that the next spawned entity gets.
    next_id: u32,
}

/// New games that were set up in advance, for [`Sim::step_prepared`].
///
/// Setting a game up spawns every entity, which can take longer than a frame. A frame loop can do
/// that on another thread, before it sends the command that starts the game.
#[derive(Default)]
pub struct PreparedGames {
    ready: Vec<Sim>,
    /// The games that the prepared ones have replaced. Dropping a game is slow too, so they are
    /// kept until this value is dropped, which its owner can do on another thread.
    replaced: Vec<Sim>,
}

impl PreparedGames {
    /// Sets up the game that [`Command::Load`] starts in `scene`. `current` is the running game's
    /// [`Sim::new_game`].
    pub fn prepare_load(&mut self, scene: &Arc<Scene>, current: NewGame) {
        self.prepare_begin(scene, game_after_load(current));
    }

    /// Sets up the game that [`Command::Begin`] starts in `scene`.
    pub fn prepare_begin(&mut self, scene: &Arc<Scene>, new_game: NewGame) {
        self.ready.push(Sim::start(Arc::clone(scene), new_game, 0));
    }

    /// Whether [`Sim::step_prepared`] has switched to any of these games.
    pub fn are_used(&self) -> bool {
        !self.replaced.is_empty()
    }

    /// Removes the game that was prepared for `scene` and `new_game`, if there is one, and makes it
    /// start at `tick`.
    fn take(&mut self, scene: &Arc<Scene>, new_game: NewGame, tick: u64) -> Option<Sim> {
        let matches = |sim: &Sim| Arc::ptr_eq(&sim.scene, scene) && sim.new_game() == new_game;
        let mut sim = self.ready.remove(self.ready.iter().position(matches)?);
        // Systems see only the age of their own game, so the set-up did not depend on the tick.
        sim.globals.tick = tick;
        sim.globals.earlier_ticks = tick;
        Some(sim)
    }
}

/// The game that follows `current` when another scene is loaded.
fn game_after_load(current: NewGame) -> NewGame {
    NewGame { endless: false, ..current }
}

impl Sim {
    /// Starts `scene` at tick 0.
    pub fn new(scene: Arc<Scene>, seed: u64) -> Self {
        Self::start(scene, NewGame { seed, ..NewGame::default() }, 0)
    }

    /// Begins a new game of `scene`, after `tick` ticks of earlier games.
    fn start(scene: Arc<Scene>, new_game: NewGame, tick: u64) -> Self {
        let mut world = scene.registry.new_world(Physics::new());
        let mut random = Random::new(new_game.seed);
        spawn::populate(&mut world, &scene, &mut random);

        // The entities that the scene starts with take consecutive ids, beginning with the
        // player's.
        let next_id = Id::PLAYER.0 + scene.listed().count() as u32;
        let globals = Globals { tick, earlier_ticks: tick, new_game, random, next_id };
        let mut sim = Self { events: scene.registry.new_events(), scene, world, globals };
        // Run the game's start-up systems once, with no input.
        sim.run(&Input::default(), Intent::default(), |tick| {
            for system in &tick.scene.registry.on_start {
                system(tick);
            }
        });
        sim
    }

    /// Advances the world by one tick.
    pub fn step(&mut self, input: &Input) {
        self.step_prepared(input, &mut PreparedGames::default());
    }

    /// Gives exactly the same result as [`Self::step`], but is quicker if the tick starts a game
    /// that is among the `prepared` ones.
    pub fn step_prepared(&mut self, input: &Input, prepared: &mut PreparedGames) {
        self.events.clear();
        // The player has asked to try again from the result screen, so restart the same game.
        if self.world.resource::<rules::Progress>().wants_a_retry() {
            self.apply_command(&Command::Begin(self.globals.new_game), input, prepared);
        }
        for command in &input.commands {
            self.apply_command(command, input, prepared);
        }

        self.globals.tick += 1;
        self.world.begin_tick();

        // Turn the raw input into the player's *intent*: poses in world space, and buttons that
        // include presses of in-world keypads.
        let mut intent = player::track(&mut self.world, input);
        player::guest::track(&mut self.world, input.guest, &mut self.events);
        panel::press(&mut self.world, &self.scene.registry, &mut intent, &mut self.events);
        self.run(input, intent, |tick| {
            for system in &tick.scene.registry.before_step {
                system(tick);
            }
            if !(tick.scene.registry.is_halted)(tick.world) {
                (tick.scene.registry.step)(tick);
                zone::step(tick);
                rules::step(tick);
            }
        });
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.globals.tick
    }

    /// The number of ticks of the current game, as [`Tick::number`] counts them.
    pub fn age(&self) -> u64 {
        self.globals.tick.saturating_sub(self.globals.earlier_ticks)
    }

    /// The current game's random seed.
    pub fn seed(&self) -> u64 {
        self.globals.new_game.seed
    }

    /// The seed and the options that the current game began with.
    pub fn new_game(&self) -> NewGame {
        self.globals.new_game
    }

    /// The scene that is being played.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The world as the last tick left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The events of the last tick.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Whether a game was won or lost in the last tick.
    pub fn has_just_ended(&self) -> bool {
        self.events.any::<rules::Ended>() || (self.scene.registry.has_ended)(&self.events)
    }

    /// The name and value of each of the game's status fields that this scene has, as in a trace's
    /// `game`.
    pub fn status(&self) -> impl Iterator<Item = (&'static str, serde_json::Value)> {
        let Self { world, scene, .. } = self;
        let read = |name| Some((name, scene.registry.read_status(name, world, scene)?));
        scene.registry.statuses().filter_map(move |status| read(status.name))
    }

    /// The value of `game.phase`, such as `won`, in a scene that has one.
    pub fn phase(&self) -> Option<String> {
        let phase = self.scene.registry.read_status("phase", &self.world, &self.scene)?;
        phase.as_str().map(str::to_owned)
    }

    /// Every entity with its prefab, in id order.
    pub fn entities(&self) -> impl Iterator<Item = (Id, &Prefab)> {
        self.world.ids().filter_map(|id| Some((id, self.prefab(id)?)))
    }

    /// The prefab that an entity was spawned from.
    pub fn prefab(&self, id: Id) -> Option<&Prefab> {
        self.scene.prefabs.get(self.world.get::<PrefabId>(id)?.0)
    }

    /// The prefab of an entity that exists, or that the last tick removed. An event may name either.
    pub fn prefab_even_if_removed(&self, id: Id) -> Option<&Prefab> {
        self.scene.prefabs.get(self.world.prefab_even_if_removed(id)?.0)
    }

    /// The material of an entity's body, including its mass if it is dynamic.
    pub fn material(&self, id: Id) -> Option<Material> {
        self.world.material(id, self.prefab(id)?.material)
    }

    /// An entity's height in metres, or zero if it does not exist.
    pub fn height(&self, id: Id) -> f32 {
        self.prefab(id).map_or(0.0, |prefab| prefab.size.y)
    }

    /// Calls `system` with a [`Tick`] for the current state.
    fn run(&mut self, input: &Input, mut intent: Intent, system: fn(&mut Tick<'_>)) {
        let number = self.age();
        system(&mut Tick {
            world: &mut self.world,
            scene: &self.scene,
            input: input.devices(),
            intent: &mut intent,
            random: &mut self.globals.random,
            events: &mut self.events,
            number,
            new_game: self.globals.new_game,
            next_id: &mut self.globals.next_id,
        });
    }

    /// Carries out a one-off command, such as a restart or a change of setting, before the tick's
    /// systems run.
    fn apply_command(&mut self, command: &Command, input: &Input, prepared: &mut PreparedGames) {
        // Some commands position the player by the head, so update its pose first. It may have
        // moved far since the last tick, since no ticks run while a menu is open.
        if input.tracked {
            self.world.update(Id::PLAYER, |player: &mut Player| player.play_from_head = input.head);
        }

        let respawn_player = |tick: &mut Tick<'_>| fall::respawn(tick, Id::PLAYER);
        match command {
            Command::Comfort(comfort) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.comfort = *comfort)
            }
            // The player asked to recentre, which puts them back at their start.
            Command::Recentre => self.run(input, Intent::default(), respawn_player),
            // The XR runtime has recentred the play space. The player keeps their position, and
            // takes the heading of the scene's start.
            Command::RuntimeRecentre => {
                let standing = Pose { pos: self.world.pose(Id::PLAYER).pos, ..self.scene.start() };
                player::teleport_player(&mut self.world, standing);
            }
            Command::AimHelp(on) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.aim_help = *on)
            }
            &Command::SnapAngle(degrees) => {
                let radians = (degrees > 0.0).then(|| degrees.to_radians());
                self.world.update(Id::PLAYER, |player: &mut Player| player.snap_turn = radians)
            }
            Command::ShowLessons(on) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.wants_lessons = *on)
            }
            Command::KnownLessons(known) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.known_lessons = *known)
            }
            // `Begin` keeps the play space and the player's settings, whereas `Reset` discards
            // them.
            Command::Begin(new_game) => {
                self.restart(Arc::clone(&self.scene), *new_game, prepared);
                self.run(input, Intent::default(), respawn_player);
            }
            &Command::Reset(seed) => {
                let new_game = NewGame { seed, ..self.globals.new_game };
                *self = Self::start(Arc::clone(&self.scene), new_game, self.tick());
            }
            Command::Load(scene) => self.load(scene, prepared),
        }
    }

    /// Switches to another scene. The player stays in place if the scene's start has not moved, as
    /// when a scene is edited while it is played.
    fn load(&mut self, scene: &Arc<Scene>, prepared: &mut PreparedGames) {
        let standing = self.world.pose(Id::PLAYER);
        // A start that the loader found by itself can shift when a level is edited, so any two such
        // starts count as the same.
        let has_same_start = scene.start() == self.scene.start()
            || (scene.has_automatic_start && self.scene.has_automatic_start);

        self.restart(Arc::clone(scene), game_after_load(self.new_game()), prepared);
        if has_same_start {
            self.world.place(Id::PLAYER, standing);
        } else {
            player::teleport_player(&mut self.world, scene.start());
        }
    }

    /// Begins a new game. Only the tick count, the play space and the player's settings carry over.
    fn restart(&mut self, scene: Arc<Scene>, new_game: NewGame, prepared: &mut PreparedGames) {
        let player = self.world.player();
        match prepared.take(&scene, new_game, self.tick()) {
            Some(game) => prepared.replaced.push(std::mem::replace(self, game)),
            None => *self = Self::start(scene, new_game, self.tick()),
        }
        self.world.set(Id::PLAYER, player);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::{Registry, Sandbox};

    const POSE: Pose = Pose { pos: Vec3::new(3.0, 0.0, 0.0), ..Pose::IDENTITY };

    fn yard() -> Sim {
        let text = b"entity = [
            { kind = 'block', pos = [0, -1, 0], size = [20, 1, 20] },
            { kind = 'block', name = 'crate', count = 0 },
        ]";
        let scene = Scene::parse_with("yard", text, &mut |_| Ok(None), &Registry::of::<Sandbox>());
        Sim::new(Arc::new(scene.unwrap()), 0)
    }

    #[test]
    fn a_run_with_a_billion_spawns_behind_it_is_saved_and_restored() {
        let mut sim = yard();
        sim.globals.next_id = 1 << 30;
        sim.run(&Input::default(), Intent::default(), |tick| {
            tick.spawn(tick.scene.find("crate").unwrap(), POSE);
        });

        let restored = Sim::restore(Arc::clone(&sim.scene), &sim.save()).unwrap();
        assert_eq!(restored.hash(), sim.hash());
        assert_eq!(restored.world.pose(Id(1 << 30)).pos, POSE.pos);
        assert!(restored.world.solid(Id(1 << 30)).is_some());
    }

    #[test]
    fn prepared_games_give_the_same_state_as_games_that_start_in_the_tick() {
        let scene = Arc::clone(yard().scene());
        let new_game = NewGame { seed: 7, ..NewGame::default() };
        let commands = vec![Command::Load(Arc::clone(&scene)), Command::Begin(new_game)];
        let input = Input { commands, ..Input::default() };
        let [mut plain, mut ahead] = [yard(), yard()];
        let mut prepared = PreparedGames::default();
        prepared.prepare_load(&scene, ahead.new_game());
        prepared.prepare_begin(&scene, new_game);

        for input in [Input::default(), input, Input::default()] {
            plain.step(&input);
            ahead.step_prepared(&input, &mut prepared);
        }
        assert!(prepared.ready.is_empty());
        assert_eq!(ahead.save(), plain.save());
    }

    #[test]
    fn spawning_the_player_again_only_moves_the_player() {
        let mut sim = yard();
        sim.run(&Input::default(), Intent::default(), |tick| {
            tick.spawn_again(Id::PLAYER, PrefabId(0), POSE);
        });
        sim.step(&Input::default());

        assert_eq!(sim.world.all::<Player>().len(), 1);
        assert!(sim.world.pose(Id::PLAYER).pos.distance(POSE.pos) < 0.01);
    }
}
