//! A barrel drum on its stand, 1.5 m high, with a skin to the front and one to the back.

use crate::emblem::tomoe;
use crate::kit::{Colour, Shape, Vec3, block, hoop, lathe, plank, rod, smoothstep, vec3};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, DARK_WOOD, GOLD, INK, IRON, IVORY, PALE_WOOD, STRAW, VERMILION};

const ZELKOVA: Colour = Colour(0xa4502a);
const CENTRE_Y: f32 = 1.04;
const BELLY: f32 = 0.46;
const SKIN_Z: f32 = 0.42;
const SIDES: usize = 24;

/// A taiko drum on its stand. Half of the drum is modelled upright, and then laid down and copied.
pub fn model() -> Model {
    let on_stand = |half: Shape| half.pitched(90.0).repeated_around_y(2).at(0.0, CENTRE_Y, 0.0);
    let barrel = lathe(SIDES, &[(BELLY, 0.0), (0.452, 0.1), (0.428, 0.21), (0.395, 0.31)])
        .coloured(ZELKOVA)
        .blended_to(DARK_WOOD, |point| 0.7 * smoothstep(0.05, 0.35, point.y));
    let crest =
        tomoe(0.24).coloured(CRIMSON).at(0.0, CENTRE_Y, SKIN_Z + 0.004).repeated_around_y(2);
    Model::new("taiko")
        .with(Material::LACQUER, on_stand(barrel).smoothed() + stand())
        .with(Material::MATT, on_stand(skin()) + crest + sticks())
        .with(Material::METAL, on_stand(tacks()) + handle().plus_mirror_x())
}

/// One drumhead of the taiko, facing +Y.
fn skin() -> Shape {
    lathe(SIDES, &[(0.395, 0.29), (0.408, 0.295), (0.378, 0.4), (0.355, SKIN_Z)]).coloured(STRAW)
        + lathe(SIDES, &[(0.355, SKIN_Z), (0.3, SKIN_Z), (0.0, SKIN_Z)])
            .coloured(IVORY)
            .blended_to(STRAW, |point| smoothstep(0.28, 0.37, point.with_y(0.0).length()))
}

/// The two staggered rings of tacks that hold one drumhead on.
fn tacks() -> Shape {
    let tack = lathe(5, &[(0.017, 0.0), (0.0, 0.016)]).pitched(75.0).coloured(INK);
    (tack.clone().at(0.0, 0.32, 0.399) + tack.at(0.0, 0.362, 0.385).yawed(7.5))
        .repeated_around_y(SIDES)
}

/// The ring handle on the +X side of the taiko.
fn handle() -> Shape {
    let plate = lathe(8, &[(0.085, -0.008), (0.07, 0.01), (0.025, 0.014), (0.0, 0.045)])
        .with_crease_angle(35.0)
        .coloured(GOLD);
    (plate + hoop(10, 0.07, 0.012).coloured(IRON).at(0.065, 0.028, 0.0))
        .rolled(-90.0)
        .at(BELLY, CENTRE_Y, 0.0)
}

/// The taiko's stand: two X-shaped trestles on runners.
fn stand() -> Shape {
    let leg = plank(&[(-0.46, 0.07), (-0.34, 0.07), (0.47, 0.79), (0.41, 0.85)], 0.06)
        .coloured(INK)
        + plank(&[(0.47, 0.785), (0.52, 0.83), (0.455, 0.9), (0.405, 0.85)], 0.07).coloured(GOLD);
    let trestle = leg.at(0.0, 0.0, 0.03).repeated_around_y(2)
        + rod(6, vec3(0.0, 0.425, -0.07), vec3(0.0, 0.425, 0.07), 0.028).coloured(GOLD);
    let runner = block(0.14, 0.08, 0.72).coloured(VERMILION)
        + block(0.15, 0.09, 0.05).coloured(GOLD).at(0.0, 0.0, 0.36).repeated_around_y(2);
    let axle = rod(6, vec3(0.0, 0.425, -0.2), vec3(0.0, 0.425, 0.2), 0.025).coloured(VERMILION);
    trestle.at(0.0, 0.0, 0.2).repeated_around_y(2) + runner.at(0.4, 0.0, 0.0).plus_mirror_x() + axle
}

/// Two drumsticks that lean against the taiko's stand.
fn sticks() -> Shape {
    let stick = |foot: Vec3, top: Vec3| {
        rod(6, foot, top, 0.018).coloured(PALE_WOOD)
            + rod(6, foot.lerp(top, 0.05), foot.lerp(top, 0.3), 0.021).coloured(VERMILION)
    };
    stick(vec3(0.1, 0.01, 0.46), vec3(0.03, 0.5, 0.27))
        + stick(vec3(0.22, 0.01, 0.44), vec3(0.1, 0.52, 0.27))
}
