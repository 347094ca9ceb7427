//! What a car carries: it catches shy spirits, borrows a nature, and trades them for charged balls.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::car::Car;
use super::nature::Nature;
use super::quiver::Quiver;
use super::spirit::Spirit;
use super::wander::Wander;
use crate::activity::State;
use crate::math::lift;
use crate::physics::Respawned;
use crate::scene::{Fault, Knob, Prefab, Tune, Unit, Value};
use crate::space::{Nearby, Reach, Solid};
use crate::{Events, Id, Registry, Scratch, Start, Tick, World};

/// Bodies that rest against each other are still a little apart.
const TOUCHING: f32 = 0.01;
/// The load escapes once the car is this far below its start.
const SPILLING_DROP: f32 = 0.2;

/// The car `id` took a spirit aboard.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Caught {
    pub id: Id,
    pub pos: Vec3,
}

/// `id` lent its nature to a car's load.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lent {
    pub id: Id,
    pub nature: Nature,
}

/// The offering box `id` took a load.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    pub id: Id,
    pub spirits: u32,
    pub balls: u32,
    pub nature: Nature,
}

/// The car `id` lost its load.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spilled {
    pub id: Id,
    pub pos: Vec3,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Cargo {
    pub room: f32,
    reach: f32,
    pub spirits: u32,
    pub nature: Nature,
}

/// It lends this to the load of a car that bumps it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Lends(pub Nature);

/// Where a load is delivered.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Offering {
    reach: f32,
    pub(crate) balls: f32,
}

impl Default for Cargo {
    fn default() -> Self {
        Self { room: 3.0, reach: 0.07, spirits: 0, nature: Nature::Plain }
    }
}

impl Tune for Cargo {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("room", Unit::Plain, &mut self.room), ("reach", Unit::Range, &mut self.reach)]
    }
}

impl Default for Offering {
    fn default() -> Self {
        Self { reach: 0.4, balls: 4.0 }
    }
}

impl Tune for Offering {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("reach", Unit::Range, &mut self.reach), ("balls", Unit::Plain, &mut self.balls)]
    }
}

impl Tune for Lends {
    fn from_value(_: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        (value.as_flag() != Some(false)).then(|| value.variant().map(Self)).transpose()
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Cargo>("cargo").only_on(Prefab::has::<Cargo>).needs_a_body();
    game.component::<Offering>("offering").only_on(Prefab::has::<Offering>).needs_a_body();
    game.component::<Lends>("lends").only_on(Prefab::has::<Lends>).needs_a_body();
    let carries = |it: &Prefab| it.has::<Car>() || it.has::<Cargo>();
    game.event_of::<Caught>("caught", carries).event_of::<Spilled>("spilled", carries);
    game.event_of::<Lent>("lent", |it| it.has::<Lends>() || it.has::<Wander>());
    game.event_of::<Delivered>("delivered", Prefab::has::<Offering>);
}

/// The entities that a car may meet in one way, in id order.
#[derive(Default)]
struct Parties {
    ids: Vec<Id>,
    nearby: Nearby,
}

impl Parties {
    /// `circle` holds all that a car must touch to meet one.
    fn refill(&mut self, ids: &[Id], circle: impl Fn(Id) -> (Vec2, f32)) {
        ids.clone_into(&mut self.ids);
        self.nearby.refill(ids.iter().map(|&id| circle(id)));
    }

    fn near(&self, car: &Solid, reach: f32) -> Scratch<Id> {
        let places = self.nearby.find(car.outline.centre, car.outline.reach() + reach);
        places.into_iter().map(|it| self.ids[it]).collect()
    }
}

pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    let cars = world.all::<Cargo>();
    if cars.is_empty() {
        return;
    }
    let mut parties = std::mem::take(world.cache::<[Parties; 3]>());
    let [spirits, lenders, boxes] = &mut parties;
    // The gap between two boxes is measured square to their sides, so it reaches farther at a corner.
    let around = |id, reach: f32| {
        let outline = world.solid(id).map(|it| it.outline);
        outline.map_or((Vec2::ZERO, 0.0), |it| (it.centre, 1.5 * (it.reach() + reach)))
    };
    spirits.refill(&world.those::<&Spirit>(|it| it.shy), |id| (world.pose(id).spot(), 0.0));
    lenders.refill(&world.those::<&Lends>(|_| true), |id| around(id, TOUCHING));
    boxes.refill(&world.those::<&Offering>(|_| true), |id| {
        around(id, world.get::<Offering>(id).map_or(0.0, |it| it.reach))
    });
    for (id, mut cargo) in cars {
        let Some(car) = world.solid(id) else { continue };
        let pos = world.pose(id).pos;
        let has_fallen =
            world.get(id).is_some_and(|Start(start)| pos.y < start.pos.y - SPILLING_DROP);
        let is_held = world.activity(id).state == State::HELD;
        if has_fallen || is_held || events.contains(&Respawned { id }) {
            events.extend((cargo.spirits > 0).then_some(Spilled { id, pos }));
            cargo.empty();
        } else {
            let corner = car.outline.reach() / 2.0;
            cargo.catch(world, &car, &spirits.near(&car, cargo.reach), events);
            cargo.borrow(world, &car, &lenders.near(&car, corner), events);
            cargo.deliver(world, &car, &boxes.near(&car, corner), events);
        }
        world.set(id, cargo);
    }
    *world.cache() = parties;
}

impl Cargo {
    pub fn is_full(&self) -> bool {
        self.spirits as f32 + 1.0 > self.room
    }

    fn empty(&mut self) {
        (self.spirits, self.nature) = (0, Nature::Plain);
    }

    fn catch(&mut self, world: &mut World, car: &Solid, near: &[Id], events: &mut Events) {
        for &id in near {
            let Some(spirit) = world.get::<Spirit>(id) else { continue };
            let pose = world.pose(id);
            let is_near = car.outline.distance_to(pose.spot()) <= self.reach
                && (car.bottom - self.reach..car.top + self.reach).contains(&pose.pos.y);
            if spirit.is_alive() && is_near && !self.is_full() && is_in_sight(world, id, car) {
                self.spirits += 1;
                world.despawn(id);
                events.push(Caught { id: car.id, pos: pose.pos });
            }
        }
    }

    fn borrow(&mut self, world: &World, car: &Solid, near: &[Id], events: &mut Events) {
        let bumped = near.iter().find(|&&id| touches(world, id, car, TOUCHING));
        let bumped = bumped.and_then(|&id| Some((id, world.get(id)?)));
        if let Some((id, Lends(nature))) = bumped.filter(|&(_, Lends(lent))| lent != self.nature) {
            self.nature = nature;
            events.push(Lent { id, nature });
        }
    }

    fn deliver(&mut self, world: &mut World, car: &Solid, near: &[Id], events: &mut Events) {
        let reached = |&(id, offering): &(Id, Offering)| touches(world, id, car, offering.reach);
        let mut boxes =
            near.iter().filter(|_| self.spirits > 0).filter_map(|&id| Some((id, world.get(id)?)));
        let Some((id, offering)) = boxes.find(reached) else {
            return;
        };
        let (balls, nature) = (self.spirits * offering.balls as u32, self.nature);
        world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.fill(nature, balls));
        events.push(Delivered { id, spirits: self.spirits, balls, nature });
        self.empty();
    }
}

fn touches(world: &World, id: Id, car: &Solid, reach: f32) -> bool {
    world.solid(id).is_some_and(|other| {
        other.bottom < car.top
            && car.bottom < other.top
            && other.outline.gap_to(&car.outline).distance <= reach
            && is_in_sight(world, id, car)
    })
}

fn is_in_sight(world: &World, id: Id, car: &Solid) -> bool {
    let middle = lift(car.outline.centre, car.bottom.midpoint(car.top));
    let reach = Reach::around(car.id, middle, f32::INFINITY);
    world.solid(id).is_some_and(|other| world.space.reaches(reach, &other))
}
