//! A ball of light, 1 m in radius about its middle. It is unlit, so its roundness is painted on.

use crate::kit::{Colour, Vec3, around, ball, cos, ease, sin, steps, tube};
use crate::model::{Finish, Material, Model};

const GLOBE: Material = Material::new("tint_globe", 1.0).finished(Finish::Unlit);
const SWIRL: Material = Material::new("swirl", 1.0).finished(Finish::Unlit);

pub fn model() -> Model {
    let globe = ball(16, 1.0).blushed(Colour(0x38303c), |point| 0.92 * ease(0.8, -0.9, point.y));
    let path = steps(0.0, 1.0, 12).map(|along| {
        let latitude = 80.0 - 130.0 * along;
        (around(260.0 * along) * cos(latitude) + Vec3::Y * sin(latitude))
            .extend(0.015 + 0.075 * sin(180.0 * along))
    });
    Model::new("orb")
        .with(GLOBE, globe)
        .with(SWIRL, tube(4, &Vec::from_iter(path)).coloured(Colour(0xfff8e8)).ringed(3))
}
