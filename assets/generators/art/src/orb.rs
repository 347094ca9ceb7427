//! A ball of light, 1 m in radius about its middle. It is unlit, so its roundness is painted on.

use crate::kit::{Colour, Vec3, ball, cos, even_steps, from_bearing, sin, smoothstep, tube};
use crate::model::{Finish, Material, Model};

const GLOBE: Material = Material::new("tint_globe", 1.0).finished(Finish::Unlit);
const SWIRL: Material = Material::new("swirl", 1.0).finished(Finish::Unlit);

/// A ball of light: a sphere that darkens towards its base, with three pale spirals on it.
pub fn model() -> Model {
    let globe =
        ball(16, 1.0).blended_to(Colour(0x38303c), |point| 0.92 * smoothstep(0.8, -0.9, point.y));
    let path = even_steps(0.0, 1.0, 12).map(|along| {
        let latitude = 80.0 - 130.0 * along;
        (from_bearing(260.0 * along) * cos(latitude) + Vec3::Y * sin(latitude))
            .extend(0.015 + 0.075 * sin(180.0 * along))
    });
    Model::new("orb")
        .with(GLOBE, globe)
        .with(SWIRL, tube(4, &Vec::from_iter(path)).coloured(Colour(0xfff8e8)).repeated_around_y(3))
}
