//! An altar turns a car's full load into points, where an offering box would turn it into balls.
//!
//! The driver must therefore choose, for each load, between ammunition and score.

use serde::{Deserialize, Serialize};

use super::cargo::{Cargo, touches};
use crate::scene::keys::Field;
use crate::scene::{Prefab, Tune, Unit};
use crate::{Id, Registry, Tick};

/// Event: the altar `id` took a load of spirits, which was worth these points.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dedicated {
    pub id: Id,
    pub spirits: u32,
    pub points: u32,
}

/// Makes an entity an altar.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Altar {
    /// A car gives up its load within this many metres of the altar.
    reach: f32,
    /// The points for each spirit. They are paid again for each trick that the load has been through.
    points: f32,
}

impl Default for Altar {
    fn default() -> Self {
        Self { reach: 0.4, points: 600.0 }
    }
}

impl Tune for Altar {
    const HELP: &str = "Turns a car's full load into points instead of balls";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("reach", Unit::Range, &mut self.reach)
                .help("How near the car must come to give up its load"),
            Field::new("points", Unit::Plain, &mut self.points).help(
                "The points for each spirit, paid again after a jump and again after a drift",
            ),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Altar>("altar").only_on(Prefab::has::<Altar>).needs_a_body();
    game.event_of::<Dedicated>("dedicated", Prefab::has::<Altar>);
}

/// Takes the load of each full car that is at an altar.
///
/// A car with room left keeps its load, so that a driver who chases a spirit past the altar does not
/// lose ammunition by accident.
pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, altar) in world.all::<Altar>() {
        for car_id in world.ids_where::<&Cargo>(|cargo| cargo.spirits > 0 && cargo.is_full()) {
            let is_at_altar =
                world.solid(car_id).is_some_and(|car| touches(world, id, &car, altar.reach));
            if is_at_altar {
                world.update(car_id, |cargo: &mut Cargo| {
                    let payments = cargo.spirits.saturating_mul(1 + cargo.trick_count());
                    let points = (payments as f32 * altar.points) as u32;
                    events.push(Dedicated { id, spirits: cargo.spirits, points });
                    cargo.clear();
                });
            }
        }
    }
}
