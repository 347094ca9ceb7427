//! What the chiefs of the other nights wear. Nothing rises above the horns, which set their height.

use crate::kit::{Colour, Shape, Vec3, ball, cos, even_steps, hoop, lathe, sin, smoothstep, vec3};
use crate::oni::on_neck;
use crate::oni::skeleton::CHEST;
use crate::palette::{GOLD, INK, IVORY, VERMILION, WHITE};

pub const ICE: Colour = Colour(0x8fd4ff);

/// A crown of icicles, and a mantle of longer ones that fans out behind the shoulders.
pub fn icicles() -> Shape {
    let icicle = |root: Vec3, direction: Vec3, length: f32| {
        lathe(5, &[(length * 0.13, 0.0), (length * 0.16, length * 0.25), (0.0, length)])
            .with_crease_angle(30.0)
            .coloured(ICE)
            .blended_to(WHITE, |point| smoothstep(0.3 * length, length, point.y))
            .pointing(direction)
            .moved(root)
    };
    let crown = even_steps(-40.0, 40.0, 4).map(|angle| {
        let outward = vec3(sin(angle), cos(angle), 0.25);
        icicle(vec3(0.16 * sin(angle), 0.17, 0.15), outward, 0.22 - 0.0015 * angle.abs())
    });
    let mantle = even_steps(42.0, 108.0, 3).map(|angle| {
        let outward = vec3(sin(angle), cos(angle), -0.3);
        icicle(vec3(0.2, 0.88, -0.16), outward, 0.74 - 0.003 * angle)
    });
    on_neck(crown.sum()) + mantle.sum::<Shape>().plus_mirror_x().skinned_to(&CHEST)
}

/// A gold ring behind the shoulders, which carries six small drums.
pub fn drums() -> Shape {
    const RING_RADIUS: f32 = 0.7;
    let shell = lathe(10, &[(0.085, -0.045), (0.1, 0.0), (0.085, 0.045)]).coloured(VERMILION);
    let skin = lathe(10, &[(0.088, 0.045), (0.04, 0.047)]).coloured(IVORY)
        + lathe(10, &[(0.04, 0.047), (0.0, 0.048)]).coloured(INK);
    let drum = (shell + skin.clone() + skin.pitched(180.0)).pitched(90.0).scaled_uniformly(1.35);

    let drums = [48.0, 74.0, 100.0]
        .map(|angle| drum.clone().at(RING_RADIUS * sin(angle), RING_RADIUS * cos(angle), 0.0));
    let ring = hoop(28, RING_RADIUS, 0.016).pitched(90.0).coloured(GOLD);
    (ring + drums.into_iter().sum::<Shape>().plus_mirror_x())
        .at(0.0, 0.78, -0.36)
        .skinned_to(&CHEST)
}

/// A club that is one faceted crystal of ice. Each weapon is as long as the shrine chief's club.
pub fn ice_club() -> Shape {
    let grip = lathe(8, &[(0.0, -0.14), (0.026, -0.12), (0.026, 0.13)]).coloured(INK);
    let crystal = lathe(5, &[(0.026, 0.11), (0.075, 0.2), (0.13, 0.58), (0.0, 0.78)])
        .with_crease_angle(20.0)
        .coloured(ICE)
        .blended_to(WHITE, |point| smoothstep(0.3, 0.75, point.y));
    grip + crystal
}

/// A drum beater with a great padded head.
pub fn drumstick() -> Shape {
    let shaft = lathe(8, &[(0.0, -0.14), (0.026, -0.12), (0.032, 0.55)]).coloured(VERMILION);
    let head = ball(12, 0.13).coloured(IVORY) + hoop(12, 0.128, 0.014).coloured(GOLD);
    shaft + head.at(0.0, 0.63, 0.0)
}
