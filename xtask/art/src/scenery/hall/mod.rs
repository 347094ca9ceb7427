//! The worship hall, 7 m by 5 m across its eaves.

mod fittings;
mod roof;
mod veranda;
mod walls;

use crate::model::{Material, Model};

const FLOOR_Y: f32 = 0.72;
const CEILING_Y: f32 = 3.2;
/// The front wall stands here, and the back wall as far behind the centre.
const WALL_Z: f32 = 1.1;
const WALL_X: f32 = 2.25;

pub fn model() -> Model {
    Model::new("hall")
        .with(Material::MATT, veranda::deck() + walls::infill() + fittings::offerings())
        .with(
            Material::LACQUER,
            roof::roof() + veranda::railings() + walls::frame() + fittings::lantern_caps(),
        )
        .with(Material::LIT_PAPER, walls::paper())
        .with(super::paper_lantern::PAPER, fittings::lanterns())
}
