//! A time trial: the car passes numbered checkpoints in order, and each lap is timed.
//!
//! The car's path through the best lap is kept, so that it can be replayed as a ghost.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::StatusValues::{Count, Number};
use crate::activity::State;
use crate::behaviour::car::Car;
use crate::physics::Respawned;
use crate::scene::keys::{Field, Whole};
use crate::scene::{Prefab, Tune};
use crate::{DT, Id, Pose, Registry, Scene, Tick, Track, World, ticks};

/// A lap that takes longer than this is abandoned, so that its track stays small.
const LONGEST_LAP_TICKS: u32 = ticks(120.0);
const HIGHEST_NUMBER: u32 = 1000;

/// Makes an entity's box a checkpoint with this number. The lowest number is the finish line.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Checkpoint(pub u32);

impl Tune for Checkpoint {
    const HELP: &str = "A numbered gate of a time trial. The lowest number is the finish line";

    fn single_value(&mut self) -> Option<Field<'_>> {
        Some(Field::unnamed(Whole(0..=HIGHEST_NUMBER), &mut self.0))
    }
}

/// Event: the car passed the checkpoint `id` in its turn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Passed {
    pub id: Id,
}

/// Event: the car `id` finished a lap.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lap {
    pub id: Id,
    pub seconds: f32,
    /// No earlier lap of this run was as fast.
    pub best: bool,
}

/// The state of the time trial.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Race {
    /// The car's path in the lap so far, or `None` until it crosses the line.
    pub lap: Option<Track>,
    /// The number of the last checkpoint that the car passed in this lap.
    last_passed: u32,
    pub laps_finished: u32,
    /// The length of the latest finished lap, in ticks.
    pub last_lap_ticks: Option<u32>,
    pub best: Option<Track>,
}

/// Registers the `checkpoint` component, and the race's state, events and status values.
pub(crate) fn register(game: &mut Registry) {
    game.component::<Checkpoint>("checkpoint").only_on(Prefab::has::<Checkpoint>);
    game.resource::<Race>("race");
    game.event_of::<Passed>("passed", Prefab::has::<Checkpoint>);
    game.event_of::<Lap>("lap", Prefab::has::<Car>);
    game.status("laps", Count, |world, scene| Some(Race::of(world, scene)?.laps_finished.into()));
    game.status("best_lap", Number, |world, scene| {
        let best = Race::of(world, scene)?.best.as_ref()?;
        Some((f64::from(best.ticks) / f64::from(crate::TICKS_PER_SECOND)).into())
    });
}

/// The car that is timed, which is the scene's first.
pub fn racer(world: &World) -> Option<Id> {
    world.ids_where::<&Car>(|_| true).first().copied()
}

/// Advances the time trial by one tick.
pub fn step(tick: &mut Tick<'_>) {
    let Some(next) = tick.world.resource::<Race>().next_number(tick.world) else { return };
    let Some(car) = racer(tick.world) else { return };
    let pose = tick.world.pose(car);
    let mut race: Race = std::mem::take(tick.world.resource_mut());

    // A car that is carried, or is put back at its start, has not driven the whole lap.
    let is_held = tick.world.activity(car).state == State::HELD;
    let is_too_slow = race.lap.as_ref().is_some_and(|lap| lap.ticks >= LONGEST_LAP_TICKS);
    if is_held || is_too_slow || tick.events.contains(&Respawned { id: car }) {
        race.lap = None;
    } else if let Some(id) = checkpoint_at(tick, next, pose) {
        tick.events.push(Passed { id });
        let is_finish_line = numbers(tick.world).min() == Some(next);
        if is_finish_line {
            race.cross_the_line(car, tick);
        }
        race.last_passed = next;
    }

    if let Some(lap) = &mut race.lap {
        lap.record(pose);
    }
    *tick.world.resource_mut() = race;
}

/// The number of each checkpoint.
fn numbers(world: &World) -> impl Iterator<Item = u32> + use<> {
    world.all::<Checkpoint>().into_iter().map(|(_, Checkpoint(number))| number)
}

/// A checkpoint with this `number` whose box contains `car`. Several may share a number, to give
/// a choice of routes.
fn checkpoint_at(tick: &Tick<'_>, number: u32, car: Pose) -> Option<Id> {
    let contains_car = |id| {
        let size = tick.prefab(id).map_or(Vec3::ZERO, |prefab| prefab.size);
        // An entity's origin is the centre of its base.
        let local = tick.world.pose(id).inverse().transform(car.pos);
        let from_centre = local - Vec3::Y * size.y / 2.0;
        from_centre.abs().cmple(size / 2.0).all()
    };
    let numbered = tick.world.ids_where::<&Checkpoint>(|checkpoint| checkpoint.0 == number);
    numbered.into_iter().find(|&id| contains_car(id))
}

impl Race {
    /// The time trial, or `None` in a scene with no checkpoints.
    pub fn of<'a>(world: &'a World, scene: &Scene) -> Option<&'a Self> {
        let has_checkpoints = world.query::<&Checkpoint>().iter().len() > 0;
        (has_checkpoints && scene.has::<Car>()).then(|| world.resource())
    }

    /// The number of the checkpoint that the car must pass next. Returns `None` unless the scene has
    /// at least two numbers, which a lap needs.
    pub fn next_number(&self, world: &World) -> Option<u32> {
        let finish_line = numbers(world).min()?;
        let after = |passed| numbers(world).filter(|&number| number > passed).min();
        after(finish_line)?;
        if self.lap.is_none() {
            return Some(finish_line);
        }
        Some(after(self.last_passed).unwrap_or(finish_line))
    }

    /// Finishes the lap that `car` is on, if any, and starts another.
    fn cross_the_line(&mut self, car: Id, tick: &mut Tick<'_>) {
        let Some(lap) = self.lap.replace(Track::default()) else { return };
        let is_best = self.best.as_ref().is_none_or(|best| lap.ticks < best.ticks);
        tick.events.push(Lap { id: car, seconds: lap.ticks as f32 * DT, best: is_best });
        self.laps_finished += 1;
        self.last_lap_ticks = Some(lap.ticks);
        if is_best {
            self.best = Some(lap);
        }
    }
}
