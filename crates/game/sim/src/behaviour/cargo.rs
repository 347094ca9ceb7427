//! The toy car's load.
//!
//! The car catches shy spirits, and delivers them to an offering box, which turns them into charged
//! balls. Bumping a tanuki, a crow or a ghost on the way sets the nature of those balls. A jump
//! on the way makes them more.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::car::Car;
use super::nature::Nature;
use super::quiver::Quiver;
use super::spirit::Spirit;
use super::stunt::{Stunt, Trick};
use super::wander::Wander;
use crate::activity::State;
use crate::math::lift;
use crate::physics::Respawned;
use crate::player::guest;
use crate::scene::keys::{Field, Variant};
use crate::scene::{Prefab, Tune, Unit};
use crate::space::{Nearby, Reach, Solid};
use crate::{Events, Id, Registry, Scratch, Start, Tick, World};

/// Bodies count as touching within this many metres, since resting bodies are slightly apart.
const TOUCHING_GAP: f32 = 0.01;
/// The load is lost once the car is this many metres below its starting position.
const SPILLING_DROP: f32 = 0.2;

/// Event: the car `id` caught a spirit during a watch, and gave the player `balls` charged balls.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Refilled {
    pub id: Id,
    pub balls: u32,
}

/// Event: the car `id` caught a spirit at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Caught {
    pub id: Id,
    pub pos: Vec3,
}

/// Event: a car bumped `id`, and its load took this nature.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lent {
    pub id: Id,
    pub nature: Nature,
}

/// Event: the offering box `id` turned a load of spirits into charged balls.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    pub id: Id,
    pub spirits: u32,
    pub balls: u32,
    pub nature: Nature,
}

/// Event: the car `id` lost its load.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spilled {
    pub id: Id,
    pub pos: Vec3,
}

/// Lets a car catch and carry spirits.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Cargo {
    /// The most spirits that the car can carry.
    pub room: f32,
    /// The car catches spirits within this many metres of its body.
    reach: f32,
    /// The number of spirits aboard.
    pub spirits: u32,
    /// The nature of the balls that the load will become.
    pub nature: Nature,
    /// Whether the car has performed each [`Trick`] with this load aboard.
    pub tricks: [bool; Trick::COUNT],
    /// How many of the spirits were aboard during a jump.
    #[serde(default)]
    jumped_spirits: u32,
}

/// A car that bumps this entity has its load changed to this nature.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Lends(pub Nature);

/// Makes an entity an offering box, where a car delivers its load.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Offering {
    /// A car delivers its load within this many metres of the box.
    reach: f32,
    /// The number of charged balls that each spirit becomes.
    pub(crate) balls: f32,
    /// The extra balls that each spirit becomes if it was aboard during a jump. A drift earns none, since a
    /// careless driver drifts by accident.
    per_jump: f32,
}

impl Default for Cargo {
    fn default() -> Self {
        Self {
            room: 3.0,
            reach: 0.07,
            spirits: 0,
            nature: Nature::Plain,
            tricks: [false; Trick::COUNT],
            jumped_spirits: 0,
        }
    }
}

impl Tune for Cargo {
    const HELP: &str = "Lets a car catch and carry shy spirits";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("room", Unit::Plain, &mut self.room).help("The most spirits in a load"),
            Field::new("reach", Unit::Range, &mut self.reach)
                .help("How near the car must come to a spirit"),
        ]
    }
}

impl Default for Offering {
    fn default() -> Self {
        Self { reach: 0.4, balls: 4.0, per_jump: 2.0 }
    }
}

impl Tune for Offering {
    const HELP: &str = "Turns a car's load into charged balls";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("reach", Unit::Range, &mut self.reach)
                .help("How near the car must come to deliver its load"),
            Field::new("balls", Unit::Plain, &mut self.balls)
                .help("The number of charged balls that each spirit becomes"),
            Field::new("per_jump", Unit::Plain, &mut self.per_jump)
                .help("The extra balls for each spirit that was aboard during a jump"),
        ]
    }
}

impl Tune for Lends {
    const HELP: &str = "The type of ball that a car's load becomes when the car bumps this entity";

    fn single_value(&mut self) -> Option<Field<'_>> {
        Some(Field::unnamed(Variant, &mut self.0))
    }
}

/// Registers the components and events of the car's load: `cargo`, `offering` and `lends`.
pub(crate) fn register(game: &mut Registry) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.component::<Cargo>("cargo").only_on(Prefab::has::<Cargo>).needs_a_body();
    game.component::<Offering>("offering").only_on(Prefab::has::<Offering>).needs_a_body();
    game.component::<Lends>("lends").only_on(Prefab::has::<Lends>).needs_a_body();
    // Each predicate says which entities a test script may name in that event.
    let carries = |prefab: &Prefab| prefab.has::<Car>() || prefab.has::<Cargo>();
    game.event_of::<Caught>("caught", carries).event_of::<Spilled>("spilled", carries);
    game.event_of::<Lent>("lent", |prefab| prefab.has::<Lends>() || prefab.has::<Wander>());
    game.event_of::<Delivered>("delivered", Prefab::has::<Offering>);
}

/// Whether a guest has a car that catches spirits. They then gather all night.
pub fn has_a_driving_guest(world: &World) -> bool {
    world.guest().is_some()
        && guest::avatar(world).is_some_and(|id| world.read::<Cargo>(id).is_some())
}

/// A spatial index of one type of entity that a car can interact with.
#[derive(Default)]
struct EntityIndex {
    /// Sorted by id.
    ids: Vec<Id>,
    nearby: Nearby,
}

impl EntityIndex {
    /// Rebuilds the index from `ids`. `circle` gives the centre and radius of the area in which a
    /// car can interact with an entity.
    fn refill(&mut self, ids: &[Id], circle: impl Fn(Id) -> (Vec2, f32)) {
        ids.clone_into(&mut self.ids);
        self.nearby.refill(ids.iter().map(|&id| circle(id)));
    }

    /// The entities whose circles may be within `reach` metres of the car.
    fn near(&self, car: &Solid, reach: f32) -> Scratch<Id> {
        let indices = self.nearby.find(car.outline.centre, car.outline.bounding_radius() + reach);
        indices.into_iter().map(|index| self.ids[index]).collect()
    }
}

/// The indices are rebuilt in every tick, and are kept only to reuse their memory.
#[derive(Default)]
struct CargoCaches {
    spirits: EntityIndex,
    lenders: EntityIndex,
    offering_boxes: EntityIndex,
}

impl CargoCaches {
    /// Rebuilds the spatial indices of the three types of entity that a car interacts with.
    fn refresh(&mut self, world: &World) {
        // This is a circle that covers every point within `reach` of the entity. The gap between
        // boxes is measured at right angles to their sides, so at a corner it reaches up to √2
        // times as far. The factor of 1.5 allows for that.
        let circle_around = |id, reach: f32| match world.solid(id) {
            Some(Solid { outline, .. }) => {
                (outline.centre, 1.5 * (outline.bounding_radius() + reach))
            }
            None => (Vec2::ZERO, 0.0),
        };

        // Only shy spirits can be caught. Each is indexed as a circle of zero radius.
        self.spirits.refill(&world.ids_where::<&Spirit>(|spirit| spirit.shy), |id| {
            (world.pose(id).spot(), 0.0)
        });
        self.lenders
            .refill(&world.ids_where::<&Lends>(|_| true), |id| circle_around(id, TOUCHING_GAP));
        self.offering_boxes.refill(&world.ids_where::<&Offering>(|_| true), |id| {
            let reach = world.get::<Offering>(id).map_or(0.0, |offering| offering.reach);
            circle_around(id, reach)
        });
    }
}

/// Updates each car's load. A car that falls, is picked up or respawns loses its load. Any other
/// car catches spirits, takes the ball type of a creature that it bumps, and delivers to a box.
pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    let cars = world.all::<Cargo>();
    if cars.is_empty() {
        return;
    }
    // The caches are taken out of the world until the end, so that both can be borrowed at once.
    let mut caches = std::mem::take(world.cache::<CargoCaches>());
    caches.refresh(world);

    for (id, mut cargo) in cars {
        let Some(car) = world.solid(id) else { continue };
        let pos = world.pose(id).pos;
        let has_fallen =
            world.get(id).is_some_and(|Start(start)| pos.y < start.pos.y - SPILLING_DROP);
        let is_held = world.activity(id).state == State::HELD;

        if has_fallen || is_held || events.contains(&Respawned { id }) {
            if cargo.spirits > 0 {
                events.push(Spilled { id, pos });
            }
            cargo.clear();
        } else {
            // Widen the search, because a gap between boxes reaches farther at their corners.
            let corner_margin = car.outline.bounding_radius() / 2.0;
            cargo.note_stunts(id, events);
            cargo.catch_spirits(world, &car, &caches.spirits.near(&car, cargo.reach), events);
            cargo.take_nature(world, &car, &caches.lenders.near(&car, corner_margin), events);
            cargo.deliver(world, &car, &caches.offering_boxes.near(&car, corner_margin), events);
        }
        world.set(id, cargo);
    }
    *world.cache() = caches;
}

impl Cargo {
    /// Whether one more spirit would exceed the capacity, `room`. The capacity is a float, like
    /// other scene numbers, so it may not be whole.
    pub fn is_full(&self) -> bool {
        self.spirits as f32 + 1.0 > self.room
    }

    /// Empties the load, and resets its ball type to the plain one.
    pub(crate) fn clear(&mut self) {
        self.spirits = 0;
        self.nature = Nature::Plain;
        self.tricks = [false; Trick::COUNT];
        self.jumped_spirits = 0;
    }

    /// The number of different tricks that the car has performed with this load aboard.
    pub fn trick_count(&self) -> u32 {
        self.tricks.iter().filter(|&&is_done| is_done).count() as u32
    }

    /// Credits the load with this tick's stunts of the car `id`.
    fn note_stunts(&mut self, id: Id, events: &Events) {
        for stunt in events.of::<Stunt>() {
            if stunt.id == id && self.spirits > 0 {
                self.tricks[stunt.trick as usize] = true;
                if stunt.trick == Trick::Jump {
                    self.jumped_spirits = self.spirits;
                }
            }
        }
    }

    /// Takes aboard each of `spirits` that is alive and in reach, while there is room.
    fn catch_spirits(
        &mut self,
        world: &mut World,
        car: &Solid,
        spirits: &[Id],
        events: &mut Events,
    ) {
        for &id in spirits {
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

    /// Changes the type of ball that the load will become, if the car is touching one of `lenders`.
    /// A lender is a creature with the [`Lends`] component. The first one that the car touches
    /// counts.
    fn take_nature(&mut self, world: &World, car: &Solid, lenders: &[Id], events: &mut Events) {
        let bumped = lenders.iter().find(|&&id| touches(world, id, car, TOUCHING_GAP));
        if let Some(&id) = bumped
            && let Some(Lends(nature)) = world.get(id)
            && nature != self.nature
        {
            self.nature = nature;
            events.push(Lent { id, nature });
        }
    }

    /// Turns the load into charged balls for the player, at the first of `boxes` that is in reach.
    fn deliver(&mut self, world: &mut World, car: &Solid, boxes: &[Id], events: &mut Events) {
        if self.spirits == 0 {
            return;
        }
        let reached = boxes.iter().find_map(|&id| {
            let offering = world.get::<Offering>(id)?;
            touches(world, id, car, offering.reach).then_some((id, offering))
        });
        let Some((id, offering)) = reached else { return };

        let balls =
            self.spirits * offering.balls as u32 + self.jumped_spirits * offering.per_jump as u32;
        world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.fill(self.nature, balls));
        events.push(Delivered { id, spirits: self.spirits, balls, nature: self.nature });
        self.clear();
    }
}

/// Whether `id` is level with the car, within `reach` metres of it, and in sight of it.
pub(super) fn touches(world: &World, id: Id, car: &Solid, reach: f32) -> bool {
    world.solid(id).is_some_and(|other| {
        other.bottom < car.top
            && car.bottom < other.top
            && other.outline.gap_to(&car.outline).distance <= reach
            && is_in_sight(world, id, car)
    })
}

/// Whether no scenery lies between the middle of the car and `id`.
fn is_in_sight(world: &World, id: Id, car: &Solid) -> bool {
    let middle = lift(car.outline.centre, car.bottom.midpoint(car.top));
    let reach = Reach::around(car.id, middle, f32::INFINITY);
    world.solid(id).is_some_and(|other| world.space.reaches(reach, &other))
}
