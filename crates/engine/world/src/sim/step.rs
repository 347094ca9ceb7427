//! The simulation, and what it does in a tick around the game's own systems.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::player::{self, Intent, Player, panel};
use crate::scene::Prefab;
use crate::space::{Material, Physics};
use crate::{
    Command, Events, Id, Input, NewGame, Pose, PrefabId, Random, Scene, Tick, World, fall, rules,
    spawn, zone,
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
    /// How many ticks had run before the present game.
    earlier_ticks: u64,
    new_game: NewGame,
    random: Random,
    next_id: u32,
    put_away: bool,
}

impl Sim {
    /// The scene at tick 0.
    pub fn new(scene: Arc<Scene>, seed: u64) -> Self {
        Self::start(scene, NewGame { seed, ..NewGame::default() }, 0)
    }

    fn start(scene: Arc<Scene>, new_game: NewGame, tick: u64) -> Self {
        let mut world = scene.registry.new_world(Physics::new());
        let mut random = Random::new(new_game.seed);
        spawn::populate(&mut world, &scene, &mut random);
        let next_id = Id::PLAYER.0 + scene.listed().count() as u32;
        let globals =
            Globals { tick, earlier_ticks: tick, new_game, random, next_id, put_away: false };
        let mut sim = Self { events: scene.registry.new_events(), scene, world, globals };
        sim.run(&Input::default(), Intent::default(), |tick| {
            tick.scene.registry.systems().on_start.iter().for_each(|system| system(tick));
        });
        sim
    }

    /// Advances the world by one tick.
    pub fn step(&mut self, input: &Input) {
        self.events.clear();
        if self.world.resource::<rules::Progress>().wants_a_retry() {
            self.apply_command(&Command::Begin(self.globals.new_game), input);
        }
        input.commands.iter().for_each(|command| self.apply_command(command, input));
        self.globals.tick += 1;
        self.world.begin_tick();

        let mut intent = player::track(&mut self.world, input);
        if panel::press(&mut self.world, &mut intent, &mut self.events) {
            self.switch();
            self.run(input, intent, |tick| {
                tick.scene.registry.systems().on_switch.iter().for_each(|system| system(tick));
            });
        }
        // With the scene put away there may be no floor to stand on.
        if !self.globals.put_away {
            self.run(input, intent, |tick| {
                (tick.scene.registry.systems().step)(tick);
                zone::step(tick);
                rules::step(tick);
            });
        }
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.globals.tick
    }

    /// The number of ticks of the present game, as [`Tick::number`] counts them.
    pub fn age(&self) -> u64 {
        self.globals.tick.saturating_sub(self.globals.earlier_ticks)
    }

    /// Of the present game.
    pub fn seed(&self) -> u64 {
        self.globals.new_game.seed
    }

    /// What it is playing now.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// As the last tick left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Whether a game was won or lost in the last tick.
    pub fn has_just_ended(&self) -> bool {
        self.events.any::<rules::Ended>() || (self.scene.registry.systems().has_ended)(&self.events)
    }

    /// How the game stands: each field of a trace's `game` that this scene has.
    pub fn status(&self) -> impl Iterator<Item = (&'static str, serde_json::Value)> {
        let Self { world, scene, .. } = self;
        let read = |name| Some((name, scene.registry.read_status(name, world, scene)?));
        scene.registry.statuses().filter_map(move |it| read(it.name))
    }

    /// Whether a panel's switch has put the scene away.
    pub fn is_put_away(&self) -> bool {
        self.globals.put_away
    }

    /// Every entity and what it was made from, in id order.
    pub fn entities(&self) -> impl Iterator<Item = (Id, &Prefab)> {
        self.world.ids().filter_map(|id| Some((id, self.prefab(id)?)))
    }

    /// What an entity was made from.
    pub fn prefab(&self, id: Id) -> Option<&Prefab> {
        self.scene.prefabs.get(self.world.get::<PrefabId>(id)?.0)
    }

    /// What an entity's body is made of, with its mass if it is dynamic.
    pub fn material(&self, id: Id) -> Option<Material> {
        self.world.material(id, self.prefab(id)?.material)
    }

    /// An entity's height in metres; zero for one that is gone.
    pub fn height(&self, id: Id) -> f32 {
        self.prefab(id).map_or(0.0, |prefab| prefab.size.y)
    }

    fn run(&mut self, input: &Input, mut intent: Intent, system: fn(&mut Tick<'_>)) {
        let Self { scene, world, events, globals } = self;
        let &mut Globals {
            tick,
            earlier_ticks,
            new_game,
            ref mut random,
            ref mut next_id,
            put_away,
        } = globals;
        let (intent, number, is_put_away) =
            (&mut intent, tick.saturating_sub(earlier_ticks), put_away);
        system(&mut Tick {
            world,
            scene,
            input,
            intent,
            random,
            events,
            number,
            new_game,
            is_put_away,
            next_id,
        });
    }

    fn apply_command(&mut self, command: &Command, input: &Input) {
        // The head may have moved far since the last tick, in a menu.
        if input.tracked {
            self.world.update(Id::PLAYER, |player: &mut Player| player.play_from_head = input.head);
        }
        let to_the_start = |tick: &mut Tick<'_>| fall::respawn(tick, Id::PLAYER);
        match command {
            Command::Comfort(comfort) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.comfort = *comfort)
            }
            Command::Recentre => self.run(input, Intent::default(), to_the_start),
            Command::RuntimeRecentre => {
                let standing = Pose { pos: self.world.pose(Id::PLAYER).pos, ..self.scene.start() };
                player::carry_to(&mut self.world, standing);
            }
            Command::AimHelp(on) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.aim_help = *on)
            }
            Command::Begin(new_game) => {
                self.restart(Arc::clone(&self.scene), *new_game);
                self.run(input, Intent::default(), to_the_start);
            }
            &Command::Reset(seed) => {
                let new_game = NewGame { seed, ..self.globals.new_game };
                *self = Self::start(Arc::clone(&self.scene), new_game, self.tick());
            }
            Command::Load(scene) => {
                let standing = self.world.pose(Id::PLAYER);
                let same_start = scene.start() == self.scene.start()
                    || scene.has_found_its_start && self.scene.has_found_its_start;
                self.restart(
                    Arc::clone(scene),
                    NewGame { endless: false, ..self.globals.new_game },
                );
                if same_start {
                    self.world.place(Id::PLAYER, standing);
                } else {
                    player::carry_to(&mut self.world, scene.start());
                }
            }
        }
    }

    /// Only the count of ticks, the play space and the player's settings carry over.
    fn restart(&mut self, scene: Arc<Scene>, new_game: NewGame) {
        let player = self.world.player();
        *self = Self::start(scene, new_game, self.tick());
        self.world.set(Id::PLAYER, player);
    }

    fn switch(&mut self) {
        self.globals.put_away = !self.globals.put_away;
        if self.globals.put_away {
            let leaving = self.entities().filter(|(_, prefab)| !prefab.stays).map(|(id, _)| id);
            leaving.collect::<Vec<_>>().into_iter().for_each(|id| self.world.despawn(id));
        } else {
            spawn::populate(&mut self.world, &self.scene, &mut self.globals.random);
        }
    }
}
