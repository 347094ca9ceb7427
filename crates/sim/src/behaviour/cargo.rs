//! What a car carries: it catches shy spirits, borrows a nature, and trades them for charged balls.

use serde::{Deserialize, Serialize};

use super::ball::Nature;
use super::fall::Start;
use super::spirit::Spirit;
use crate::math::lift;
use crate::player::quiver::Quiver;
use crate::scene::{Knob, Tune, Unit};
use crate::space::{Reach, Solid};
use crate::{Event, Id, World};

/// Bodies that rest against each other are still a little apart.
const TOUCHING: f32 = 0.01;
/// The load escapes once the car is this far below its start.
const SPILLING_DROP: f32 = 0.2;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Cargo {
    pub room: f32,
    reach: f32,
    pub spirits: u32,
    pub nature: Nature,
}

/// It lends this to the load of a car that bumps it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Lends(pub Nature);

/// Where a load is delivered.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Offering {
    reach: f32,
    balls: f32,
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

pub(crate) fn step(world: &mut World, events: &mut Vec<Event>) {
    for (id, mut cargo) in world.all::<Cargo>() {
        let Some(car) = world.solid(id) else { continue };
        let pos = world.pose(id).pos;
        let has_fallen =
            world.get(id).is_some_and(|Start(start)| pos.y < start.pos.y - SPILLING_DROP);
        if has_fallen || events.contains(&Event::Respawned { id }) {
            events.extend((cargo.spirits > 0).then_some(Event::Spilled { id, pos }));
            cargo.empty();
        } else {
            cargo.catch(world, &car, events);
            cargo.borrow(world, &car, events);
            cargo.deliver(world, &car, events);
        }
        world.set(id, cargo);
    }
}

impl Cargo {
    pub fn is_full(&self) -> bool {
        self.spirits as f32 + 1.0 > self.room
    }

    fn empty(&mut self) {
        (self.spirits, self.nature) = (0, Nature::Plain);
    }

    fn catch(&mut self, world: &mut World, car: &Solid, events: &mut Vec<Event>) {
        for (id, spirit) in world.all::<Spirit>() {
            let pose = world.pose(id);
            let is_near = car.outline.distance_to(pose.spot()) <= self.reach
                && (car.bottom - self.reach..car.top + self.reach).contains(&pose.pos.y);
            if spirit.shy
                && spirit.is_alive()
                && is_near
                && !self.is_full()
                && is_in_sight(world, id, car)
            {
                self.spirits += 1;
                world.despawn(id);
                events.push(Event::Caught { id: car.id, pos: pose.pos });
            }
        }
    }

    fn borrow(&mut self, world: &World, car: &Solid, events: &mut Vec<Event>) {
        let bumped =
            world.all::<Lends>().into_iter().find(|&(id, _)| touches(world, id, car, TOUCHING));
        if let Some((id, Lends(nature))) = bumped.filter(|&(_, Lends(lent))| lent != self.nature) {
            self.nature = nature;
            events.push(Event::Lent { id, nature });
        }
    }

    fn deliver(&mut self, world: &mut World, car: &Solid, events: &mut Vec<Event>) {
        let reached = |&(id, offering): &(Id, Offering)| touches(world, id, car, offering.reach);
        let Some((id, offering)) =
            world.all().into_iter().find(reached).filter(|_| self.spirits > 0)
        else {
            return;
        };
        let (balls, nature) = (self.spirits * offering.balls as u32, self.nature);
        world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.fill(nature, balls));
        events.push(Event::Delivered { id, spirits: self.spirits, balls, nature });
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
