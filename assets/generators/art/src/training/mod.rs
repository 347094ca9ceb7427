//! The models of `examples/training`, which is a safety course in a plant room.

mod equipment;
mod room;

use crate::model::Model;

pub const CATALOGUE: &[fn() -> Model] = &[
    room::model,
    equipment::extinguisher,
    equipment::wrench,
    equipment::padlock,
    equipment::cart,
    equipment::flames,
];
