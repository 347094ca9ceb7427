//! What the bot has seen or heard: the world as it was a reaction time ago.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::behaviour::blows::{Blows, IMPACT};
use onigokko_sim::behaviour::cargo::Lends;
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::health::{self, Health};
use onigokko_sim::behaviour::hurl::{Fireball, Hurl};
use onigokko_sim::behaviour::shield::Shield;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::stomp::Stomp;
use onigokko_sim::space::Body;
use onigokko_sim::{DT, Id, Sim, World, state, ticks};

const REACTION_SECONDS: f32 = 0.25;

#[derive(Default)]
pub struct Sight(VecDeque<Seen>);

#[derive(Default)]
pub struct Seen {
    pub foes: Vec<SeenEntity>,
    pub thieves: Vec<SeenEntity>,
    pub wisps: Vec<SeenEntity>,
    pub lenders: Vec<SeenEntity>,
    pub blows: Vec<Blow>,
    /// Where each should be by now, and its velocity.
    pub fireballs: Vec<(Id, Vec3, Vec3)>,
    pub rings: Vec<Ring>,
}

#[derive(Clone, Copy)]
pub struct SeenEntity {
    pub id: Id,
    /// Where it should be by now, if it has kept going as it was.
    pub middle: Vec3,
    pub head: Option<Vec3>,
    pub has_a_shield: bool,
    pub hurls: bool,
    pub is_warded: bool,
    pub radius: f32,
    /// The lantern that it is going for.
    pub chased: Option<Vec2>,
}

pub struct Blow {
    pub by: Id,
    pub mark: Vec2,
    pub radius: f32,
    pub is_a_sweep: bool,
    /// From now until it lands.
    pub seconds: f32,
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

    /// It does its harm without coming near.
    pub fn is_urgent(self) -> bool {
        self.chased.is_some() || self.hurls
    }

    fn of(world: &World, id: Id) -> Option<Self> {
        let (body, pos) = (world.get::<Body>(id)?, world.pose(id).pos);
        let drift = world.velocity(id).with_y(0.0) * REACTION_SECONDS;
        Some(Self {
            id,
            middle: pos + drift + Vec3::Y * body.size.y * 0.5,
            head: health::head_of(world, id).map(|it| it.0 + drift),
            has_a_shield: world.get::<Shield>(id).is_some(),
            hurls: world.get::<Hurl>(id).is_some(),
            is_warded: world.get::<Health>(id).is_some_and(|it| it.is_warded),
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
        let blow = |(by, it): (Id, Blows)| {
            let (mark, activity) = (
                it.mark.filter(|_| it.chased.is_none())?.xz(),
                world.get::<Body>(by).map(|_| world.activity(by))?,
            );
            let to_go = if activity.state == state::WIND_UP { it.wind_up } else { 0.0 } + IMPACT;
            let seconds = to_go - activity.age as f32 * DT - REACTION_SECONDS;
            Some(Blow { by, mark, radius: it.radius, is_a_sweep: it.sweep, seconds })
        };
        let fireball = |(id, it): (Id, Fireball)| {
            Some((id, world.pose(id).pos + it.velocity * REACTION_SECONDS, it.velocity))
        };
        let ring = |(_, stomp): (Id, Stomp)| {
            let (wave, speed) = (stomp.wave?, stomp.speed);
            Some(Ring {
                centre: wave.centre.xz(),
                radius: wave.radius + speed * REACTION_SECONDS,
                speed,
            })
        };
        let Self { foes, thieves, wisps, lenders, blows, fireballs, rings } = self;
        refill(foes, world.all::<Follow>().into_iter().map(|(id, _)| SeenEntity::of(world, id)));
        refill(thieves, spirits(false));
        refill(wisps, spirits(true));
        refill(lenders, world.all::<Lends>().into_iter().map(|(id, _)| SeenEntity::of(world, id)));
        refill(blows, world.all().into_iter().map(blow));
        refill(fireballs, world.all().into_iter().map(fireball));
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
