//! The models of `examples/training`, which is a safety course in a plant room.

mod equipment;
mod room;

use crate::kit::Colour;
use crate::model::Model;

const SAFETY_RED: Colour = Colour(0xd02a24);
const SAFETY_YELLOW: Colour = Colour(0xf0b81c);
const SAFETY_GREEN: Colour = Colour(0x1f8a4c);

pub const CATALOGUE: &[fn() -> Model] = &[
    room::model,
    equipment::extinguisher,
    equipment::wrench,
    equipment::padlock,
    equipment::cart,
    equipment::flames,
];
