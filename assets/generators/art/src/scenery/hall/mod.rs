//! The worship hall, 7 m by 5 m across its eaves.

mod fittings;
mod roof;
mod size;
mod veranda;
mod walls;

use crate::model::{Material, Model};

/// The shrine's worship hall, with its parts grouped by material.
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
