//! What the bot has seen or heard: the world as it was a reaction time ago.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::behaviour::blows::Blows;
use onigokko_sim::behaviour::cargo::Lends;
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::stomp::Stomp;
use onigokko_sim::space::Body;
use onigokko_sim::{Id, Sim, World, ticks};

const REACTION_SECONDS: f32 = 0.25;

#[derive(Default)]
pub struct Sight(VecDeque<Seen>);

#[derive(Default)]
pub struct Seen {
    pub foes: Vec<SeenEntity>,
    pub thieves: Vec<SeenEntity>,
    pub wisps: Vec<SeenEntity>,
    pub lenders: Vec<SeenEntity>,
    /// Where clubs will land, and how widely.
    pub marks: Vec<(Vec2, f32)>,
    pub rings: Vec<Ring>,
}

#[derive(Clone, Copy)]
pub struct SeenEntity {
    /// Where it should be by now, if it has kept going as it was.
    pub middle: Vec3,
    pub radius: f32,
    /// The lantern that it is going for.
    pub chased: Option<Vec2>,
}

pub struct Ring {
    pub centre: Vec2,
    pub radius: f32,
    pub speed: f32,
}

impl SeenEntity {
    pub fn spot(self) -> Vec2 {
        self.middle.xz()
    }

    fn of(world: &World, id: Id) -> Option<Self> {
        let (body, pos) = (world.get::<Body>(id)?, world.pose(id).pos);
        let velocity = world.velocity(id);
        Some(Self {
            middle: pos + velocity.with_y(0.0) * REACTION_SECONDS + Vec3::Y * body.size.y * 0.6,
            radius: body.size.x / 2.0,
            chased: world.get::<Blows>(id).and_then(|it| it.chased).map(|id| world.pose(id).spot()),
        })
    }
}

impl Sight {
    pub fn look(&mut self, sim: &Sim) -> &Seen {
        // The oldest is written over, so that a tick does not allocate.
        let is_full = self.0.len() > ticks(REACTION_SECONDS) as usize;
        let mut seen = self.0.pop_front_if(|_| is_full).unwrap_or_default();
        seen.look_at(sim.world());
        self.0.push_back(seen);
        &self.0[0]
    }
}

impl Seen {
    fn look_at(&mut self, world: &World) {
        let spirits = |shy| {
            let of_that_sort =
                world.all::<Spirit>().into_iter().filter(move |(_, it)| it.shy == shy);
            of_that_sort.map(|(id, _)| SeenEntity::of(world, id))
        };
        let mark = |(_, blows): (Id, Blows)| Some((blows.mark?.xz(), blows.radius));
        let ring = |(_, stomp): (Id, Stomp)| {
            let (wave, speed) = (stomp.wave?, stomp.speed);
            Some(Ring {
                centre: wave.centre.xz(),
                radius: wave.radius + speed * REACTION_SECONDS,
                speed,
            })
        };
        let Self { foes, thieves, wisps, lenders, marks, rings } = self;
        refill(foes, world.all::<Follow>().into_iter().map(|(id, _)| SeenEntity::of(world, id)));
        refill(thieves, spirits(false));
        refill(wisps, spirits(true));
        refill(lenders, world.all::<Lends>().into_iter().map(|(id, _)| SeenEntity::of(world, id)));
        refill(marks, world.all().into_iter().map(mark));
        refill(rings, world.all().into_iter().map(ring));
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = Option<T>>) {
    list.clear();
    list.extend(items.flatten());
}

pub fn nearest(things: &[SeenEntity], to: Vec2) -> Option<SeenEntity> {
    things.iter().copied().min_by(|a, b| a.spot().distance(to).total_cmp(&b.spot().distance(to)))
}
