//! What the trainee handles, and the fire.

use crate::kit::{
    Colour, Shape, Vec3, block, even_steps, from_bearing, hoop, lathe, rod, rounded_box, slab,
    smoothstep, vec3,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{CHARCOAL, GOLD, INK, SAFETY_RED, SAFETY_YELLOW, STEEL, WHITE};

/// An extinguisher, 0.44 m high, whose horn points along +Z.
pub fn extinguisher() -> Model {
    let profile =
        [(0.0, 0.0), (0.06, 0.0), (0.065, 0.01), (0.065, 0.3), (0.05, 0.34), (0.018, 0.36)];
    let label = lathe(20, &[(0.066, 0.13), (0.066, 0.22)]).coloured(WHITE);
    let horn = lathe(12, &[(0.01, 0.0), (0.012, 0.06), (0.03, 0.14), (0.0, 0.12)])
        .pointing(Vec3::Z)
        .at(0.0, 0.39, 0.0);
    let levers = slab([-0.012, 0.385, -0.1], [0.012, 0.395, 0.0])
        + block(0.024, 0.008, 0.12).pitched(12.0).at(0.0, 0.42, -0.045);
    let valve = rod(10, Vec3::Y * 0.35, Vec3::Y * 0.415, 0.016).coloured(GOLD);
    Model::new("extinguisher")
        .with(Material::LACQUER, lathe(20, &profile).coloured(SAFETY_RED) + label)
        .with(Material::MATT, (horn + levers).coloured(INK))
        .with(Material::METAL, valve)
}

/// A wrench, 0.26 m along X, with a ring at one end and jaws at the other.
pub fn wrench() -> Model {
    let shank = slab([-0.09, 0.005, -0.012], [0.085, 0.015, 0.012]);
    let ring = hoop(12, 0.02, 0.009).at(-0.105, 0.01, 0.0);
    let jaw = |z: f32| block(0.035, 0.02, 0.013).at(0.112, 0.0, z);
    let jaws = block(0.025, 0.02, 0.05).at(0.088, 0.0, 0.0) + jaw(0.0185) + jaw(-0.0185);
    Model::new("wrench").with(Material::METAL, (shank + ring + jaws).coloured(STEEL))
}

/// A lockout padlock, 0.08 m high.
pub fn padlock() -> Model {
    let body = rounded_box(vec3(0.05, 0.05, 0.03), 0.008, 2).at(0.0, 0.025, 0.0);
    let shackle = hoop(14, 0.017, 0.005).pitched(90.0).at(0.0, 0.057, 0.0);
    Model::new("padlock")
        .with(Material::LACQUER, body.coloured(SAFETY_RED))
        .with(Material::METAL, shackle.coloured(STEEL))
}

/// A tool cart, 0.6 m by 0.8 m by 0.5 m, with a dark mat where the wrench belongs.
pub fn cart() -> Model {
    let shelf = |y: f32| slab([-0.3, y - 0.04, -0.25], [0.3, y, 0.25]);
    let at_each_corner =
        |shape: Shape| shape.at(0.26, 0.0, 0.21).plus_mirror_x().repeated_around_y(2);
    let posts = at_each_corner(block(0.04, 0.66, 0.04).at(0.0, 0.12, 0.0));
    let wheels = at_each_corner(rod(12, vec3(-0.02, 0.06, 0.0), vec3(0.02, 0.06, 0.0), 0.06));
    let motor = slab([-0.2, 0.18, -0.17], [0.2, 0.4, 0.17]);
    let mat = slab([-0.17, 0.8, -0.06], [0.17, 0.802, 0.06]);
    Model::new("cart")
        .with(Material::LACQUER, (shelf(0.18) + shelf(0.8) + posts).coloured(SAFETY_YELLOW))
        .with(Material::MATT, (wheels + motor + mat).coloured(CHARCOAL))
}

/// Tongues of flame, 0.7 m high, which fit in the waste bin.
pub fn flames() -> Model {
    const EMBER: Colour = Colour(0xe8400c);
    let tongue = |height: f32| {
        lathe(7, &[(0.04, 0.0), (0.09, 0.2), (0.07, 0.45), (0.025, 0.75), (0.0, 1.0)])
            .coloured(GOLD)
            .blended_to(EMBER, |point| smoothstep(0.1, 0.8, point.y))
            .scaled(1.0, height, 1.0)
    };
    let outer = even_steps(0.0, 300.0, 5).enumerate().map(|(index, bearing)| {
        tongue([0.4, 0.55, 0.47][index % 3]).moved(from_bearing(bearing) * 0.11)
    });
    let fire = Material::new("fire", 1.0).finished(Finish::Unlit);
    Model::new("flames").with(fire, tongue(0.7) + outer.sum::<Shape>())
}
