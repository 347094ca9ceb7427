//! The simulation, and the one list of its systems.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::behaviour::follow::March;
use crate::behaviour::{ball, blows, car, cargo, fall, health, spirit, stomp, wander};
use crate::night::{Night, Rules, Sent, Yard};
use crate::player::{self, Intent, Player, bell, on_foot, panel, ride, teleport, thrower};
use crate::random::Random;
use crate::scene::Blueprint;
use crate::space::{Physics, contact, step_physics};
use crate::spawn::{self, Source};
use crate::{Command, Event, Fresh, Id, Input, Pose, Scene, Tick, World, ticks};

pub struct Sim {
    pub(crate) scene: Arc<Scene>,
    pub(crate) world: World,
    pub(crate) ledger: Ledger,
    pub(crate) events: Vec<Event>,
    pub(crate) march: March,
}

/// The state that belongs to no entity.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ledger {
    tick: u64,
    seed: u64,
    random: Random,
    next_id: u32,
    put_away: bool,
    returning: Vec<Returning>,
    night: Option<Night>,
}

/// An entity that has burst, and will come back.
#[derive(Serialize, Deserialize)]
struct Returning {
    tick: u64,
    id: Id,
    source: Source,
    /// Where it came in, if the night sent it. It then comes back there, and only in that stage.
    entrance: Option<Pose>,
}

impl Sim {
    pub fn new(scene: Arc<Scene>, seed: u64) -> Self {
        Self::fresh(scene, Fresh { seed, ..Fresh::default() })
    }

    fn fresh(scene: Arc<Scene>, Fresh { seed, difficulty, endless }: Fresh) -> Self {
        let night = scene.rules.as_ref().map(|rules| Night::new(rules, difficulty, endless));
        let (mut world, mut random) = (World::new(Physics::new()), Random::new(seed));
        spawn::populate(&mut world, &scene, &mut random);
        let next_id = Id::PLAYER.0 + spawn::roster(&scene).count() as u32;
        let ledger = Ledger {
            tick: 0,
            seed,
            random,
            next_id,
            put_away: false,
            returning: Vec::new(),
            night,
        };
        Self { scene, world, ledger, events: Vec::new(), march: March::default() }
    }

    /// Advances the world by one tick.
    pub fn step(&mut self, input: &Input) {
        self.events.clear();
        self.ledger.tick += 1;
        input.commands.iter().for_each(|command| self.obey(command, input));
        self.world.begin_tick();

        let mut intent = player::track(&mut self.world, input);
        if panel::press(&mut self.world, &mut intent, &mut self.events) {
            self.switch();
        }
        // With the scene put away there may be no floor to stand on.
        if self.ledger.put_away {
            return;
        }

        let Self { world, events, march, ledger: Ledger { random, tick, .. }, .. } = self;
        teleport::step(world, &mut intent, events);
        on_foot::step(world, &intent, events);
        march.step(world, *tick);
        blows::step(world, events);
        stomp::step(world, events);
        spirit::step(world, &intent, random);
        bell::ring(world, &intent, events);
        spirit::hurt_player(world, events);
        car::drive(world, &intent, events);
        step_physics(world);
        wander::advance(world, random);
        contact::detect(world, events);
        wander::correct(world, random);
        ride::carry(world);
        ball::fly(world, events);
        fall::recover(world, events);
        cargo::step(world, events);
        self.throw(&intent);
        self.run_extensions(input);
        self.burst_the_spent();
        self.bring_back_the_due();
        self.keep_the_night(&intent);
    }

    /// The number of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.ledger.tick
    }

    pub fn seed(&self) -> u64 {
        self.ledger.seed
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The game's state and its rules, in a scene that has watches.
    pub fn night(&self) -> Option<(&Night, &Rules)> {
        self.ledger.night.as_ref().zip(self.scene.rules.as_ref())
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Whether a panel's switch has put the scene away.
    pub fn is_put_away(&self) -> bool {
        self.ledger.put_away
    }

    /// Every entity and the blueprint that it was made from, in id order.
    pub fn entities(&self) -> impl Iterator<Item = (Id, &Blueprint)> {
        self.world.ids().filter_map(|id| Some((id, self.blueprint(id)?)))
    }

    pub fn blueprint(&self, id: Id) -> Option<&Blueprint> {
        self.scene.blueprints.get(self.blueprint_index(id)?)
    }

    /// Zero for an entity that is gone.
    pub fn height(&self, id: Id) -> f32 {
        self.blueprint(id).map_or(0.0, |blueprint| blueprint.size.y)
    }

    pub fn blueprint_index(&self, id: Id) -> Option<usize> {
        self.world.get(id).map(|Source(index)| index)
    }

    fn obey(&mut self, command: &Command, input: &Input) {
        // The head may have moved far since the last tick, in a menu.
        if input.tracked {
            self.world.update(Id::PLAYER, |player: &mut Player| player.play_from_head = input.head);
        }
        match command {
            Command::Comfort(comfort) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.comfort = *comfort)
            }
            Command::Recentre => fall::respawn(&mut self.world, Id::PLAYER, &mut self.events),
            Command::RuntimeRecentre => {
                let standing = Pose { pos: self.world.pose(Id::PLAYER).pos, ..self.scene.start() };
                player::carry_to(&mut self.world, standing);
            }
            Command::AimHelp(on) => {
                self.world.update(Id::PLAYER, |player: &mut Player| player.aim_help = *on)
            }
            Command::Begin(fresh) => {
                self.restart(Arc::clone(&self.scene), *fresh);
                fall::respawn(&mut self.world, Id::PLAYER, &mut self.events);
            }
            Command::Load(scene) => {
                let standing = self.world.pose(Id::PLAYER);
                let same_start = scene.start() == self.scene.start();
                let difficulty =
                    self.night().map(|(night, _)| night.difficulty).unwrap_or_default();
                self.restart(
                    Arc::clone(scene),
                    Fresh { seed: self.seed(), difficulty, endless: false },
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
    fn restart(&mut self, scene: Arc<Scene>, fresh: Fresh) {
        let (player, tick) = (self.world.player(), self.tick());
        *self = Self::fresh(scene, fresh);
        self.ledger.tick = tick;
        self.world.set(Id::PLAYER, player);
    }

    fn switch(&mut self) {
        self.ledger.put_away = !self.ledger.put_away;
        self.ledger.returning.clear();
        if self.ledger.put_away {
            let leaving = self.entities().filter(|&(id, blueprint)| {
                id != Id::PLAYER && (!blueprint.stays || self.world.get::<Sent>(id).is_some())
            });
            for id in leaving.map(|(id, _)| id).collect::<Vec<_>>() {
                self.world.despawn(id);
            }
        } else {
            spawn::populate(&mut self.world, &self.scene, &mut self.ledger.random);
            self.restart_the_night();
        }
    }

    /// A night that went on without the oni that were put away would count them as defeated.
    fn restart_the_night(&mut self) {
        let Some((night, rules)) = self.night() else { return };
        self.ledger.night = Some(Night::new(rules, night.difficulty, night.is_endless(rules)));
        for (id, Source(index)) in self.world.all::<Source>() {
            let Blueprint { flame, quiver, .. } = self.scene.blueprints[index].clone();
            flame.into_iter().for_each(|flame| self.world.set(id, flame));
            quiver.into_iter().for_each(|quiver| self.world.set(id, quiver));
        }
    }

    fn throw(&mut self, intent: &Intent) {
        for (by, centre, ball) in thrower::release(&mut self.world, intent, &mut self.events) {
            let id = Id(self.ledger.next_id);
            self.ledger.next_id += 1;
            let pose = Pose { pos: centre - Vec3::Y * ball::RADIUS, ..Pose::IDENTITY };
            spawn::ball(&mut self.world, &self.scene, id, pose, ball);
            self.events.push(Event::Thrown { id, by });
        }
    }

    fn run_extensions(&mut self, input: &Input) {
        let Self { scene, world, events, ledger: Ledger { random, .. }, .. } = self;
        for behaviour in &scene.behaviours.0 {
            (behaviour.step)(Tick { world, input, random, events });
            world.reindex_throng();
        }
    }

    fn burst_the_spent(&mut self) {
        for id in health::spent(&self.world).into_iter().chain(spirit::spent(&self.world)) {
            let Some(source) = self.world.get::<Source>(id).filter(|_| id != Id::PLAYER) else {
                continue;
            };
            if let Some(seconds) = self.scene.blueprints[source.0].returns_after {
                let tick = self.ledger.tick + u64::from(ticks(seconds));
                let start = self.world.get(id).map(|fall::Start(start)| start);
                let entrance = start.filter(|_| self.world.get::<Sent>(id).is_some());
                if entrance.is_some() || self.scene.listed(id).is_some() {
                    self.ledger.returning.push(Returning { tick, id, source, entrance });
                }
            }
            health::pass_on(&mut self.world, id, &mut self.events);
            spirit::blast(&mut self.world, id, &mut self.events);
            spawn::burst(&mut self.world, &self.scene, id, &mut self.events);
        }
    }

    fn keep_the_night(&mut self, intent: &Intent) {
        let Self { scene, world, events, ledger: Ledger { random, next_id, night, .. }, .. } = self;
        if let Some((night, rules)) = night.as_mut().zip(scene.rules.as_ref()) {
            night.step(
                rules,
                &mut Yard { scene, world, random, next_id, events },
                intent.throw_pressed,
            );
        }
        if events.iter().any(|event| matches!(event, Event::Began { .. })) {
            self.ledger.returning.retain(|it| it.entrance.is_none());
        }
    }

    fn bring_back_the_due(&mut self) {
        let Self { scene, world, events, ledger, .. } = self;
        let Ledger { tick, random, returning, night, .. } = ledger;
        for Returning { id, source, entrance, .. } in
            returning.extract_if(.., |it| it.tick <= *tick)
        {
            match entrance.zip(night.as_ref().zip(scene.rules.as_ref())) {
                Some((pose, (night, rules))) => {
                    spawn::at(world, scene, id, source, pose, random);
                    night.enlist(rules, world, id);
                }
                None => spawn::listed(world, scene, id, source, random),
            }
            events.push(Event::Respawned { id });
        }
    }
}
