//! The hand controllers, true to size, in OpenXR's grip space: the origin is inside the fist, the
//! head is toward -Z, and the trigger is on the -Y side.

use crate::kit::{Colour, Shape, ellipsoid, lathe, rounded_box, spline, tube, vec3, vec4};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, GOLD, INDIGO, INK, IVORY, VERMILION};

pub fn left() -> Model {
    controller("controller_left", -1.0, Colour(0x3f8fe0))
}

pub fn right() -> Model {
    controller("controller_right", 1.0, VERMILION)
}

/// Modelled for the right hand, whose fingertips press the side that faces -X.
fn controller(name: &'static str, side: f32, accent: Colour) -> Model {
    let head = head(accent).pitched(-35.0).at(0.0, 0.008, -0.058);
    Model::new(name)
        .with(Material::LACQUER, (handle(accent) + head + trigger(accent)).scaled(side, 1.0, 1.0))
        .shaded(0.012)
}

fn handle(accent: Colour) -> Shape {
    let band = |profile: &[(f32, f32)], colour| lathe(18, profile).coloured(colour);
    let grip = band(&[(0.0, -0.062), (0.009, -0.06), (0.0142, -0.054), (0.0156, -0.047)], accent)
        + band(&[(0.0156, -0.047), (0.016, -0.044)], GOLD)
        + band(
            &[
                (0.016, -0.044),
                (0.018, -0.02),
                (0.0188, 0.005),
                (0.018, 0.028),
                (0.0185, 0.042),
                (0.017, 0.055),
            ],
            INDIGO,
        );
    let squeeze = ellipsoid(8, 0.005, 0.008, 0.014).coloured(IVORY).at(-0.0155, -0.005, -0.014);
    grip.smoothed().pitched(-90.0).scaled(0.94, 1.08, 1.0) + squeeze
}

/// Lies flat, with its face up.
fn head(accent: Colour) -> Shape {
    let bowl = lathe(28, &[(0.0, -0.021), (0.018, -0.017), (0.028, -0.007), (0.031, 0.003)])
        .coloured(INDIGO);
    let rim = lathe(28, &[(0.031, 0.003), (0.0305, 0.007), (0.028, 0.009)]).coloured(GOLD);
    let face = lathe(28, &[(0.028, 0.009), (0.016, 0.0098), (0.0, 0.01)]).coloured(IVORY);
    let socket = lathe(12, &[(0.0105, 0.009), (0.009, 0.011), (0.0035, 0.013), (0.0035, 0.018)])
        .coloured(INK);
    let cap = lathe(12, &[(0.0035, 0.017), (0.0085, 0.019), (0.008, 0.022), (0.0, 0.021)])
        .coloured(CHARCOAL);
    let button = lathe(10, &[(0.0052, 0.009), (0.0048, 0.0125), (0.0, 0.0135)]);
    (bowl + rim + face).smoothed()
        + (socket + cap).at(0.009, 0.0, -0.007)
        + button.clone().coloured(accent).at(-0.006, 0.0, 0.012)
        + button.coloured(CHARCOAL).at(-0.014, 0.0, -0.002)
        + rounded_box(vec3(0.007, 0.003, 0.0035), 0.001, 1).coloured(GOLD).at(0.01, 0.01, 0.016)
}

fn trigger(accent: Colour) -> Shape {
    let hook = [
        vec4(0.0, -0.006, -0.058, 0.007),
        vec4(0.0, -0.022, -0.052, 0.006),
        vec4(0.0, -0.034, -0.054, 0.0045),
        vec4(0.0, -0.039, -0.058, 0.0),
    ];
    tube(8, &spline(&hook, 5)).scaled(1.5, 1.0, 1.0).coloured(accent)
}
