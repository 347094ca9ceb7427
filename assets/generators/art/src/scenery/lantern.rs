//! A six-sided stone toro, 1.5 m high.

use crate::kit::{
    Colour, Shape, Vec3, block, brush, cos, even_steps, from_bearing, lathe, panel, sheet,
    smoothstep, tube, vec3, vec4,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{DARK_WOOD, INK, MOSS, STONE};

const LIGHT_Y: f32 = 1.05;
const BOX_RADIUS: f32 = 0.165;
/// The game puts a lantern out by dimming what it emits, so nothing else may make these bright.
const PAPER: Material = Material::new("fire_paper", 1.0)
    .coloured(INK)
    .finished(Finish::Glowing(Colour(0xff7c1c), 0.95));
const FLAME: Material =
    Material::new("fire", 1.0).coloured(INK).finished(Finish::Glowing(Colour(0xffdc96), 3.0));

/// A stone lantern. Its six paper windows, and the flame drawn on each, are emissive.
pub fn model() -> Model {
    let base = hexagonal(&[
        (0.3, 0.0),
        (0.3, 0.08),
        (0.28, 0.1),
        (0.225, 0.1),
        (0.225, 0.16),
        (0.13, 0.22),
        (0.0, 0.22),
    ]);
    let post = lathe(
        10,
        &[
            (0.125, 0.21),
            (0.092, 0.27),
            (0.086, 0.45),
            (0.108, 0.47),
            (0.108, 0.5),
            (0.086, 0.52),
            (0.09, 0.72),
            (0.115, 0.77),
        ],
    );
    let tray = hexagonal(&[
        (0.11, 0.76),
        (0.2, 0.8),
        (0.255, 0.86),
        (0.255, 0.91),
        (0.24, 0.925),
        (0.0, 0.925),
    ]);
    let jewel = lathe(
        10,
        &[
            (0.06, 1.33),
            (0.08, 1.365),
            (0.04, 1.38),
            (0.068, 1.415),
            (0.056, 1.452),
            (0.018, 1.478),
            (0.0, 1.5),
        ],
    );
    let stone =
        (base + post + tray + frame() + roof() + jewel).coloured(STONE).blended_to(MOSS, |point| {
            // Moss grows on the base and on the roof, and more thickly on one side.
            let damp = smoothstep(0.25, 0.0, point.y)
                + smoothstep(1.21, 1.27, point.y) * smoothstep(1.37, 1.3, point.y);
            damp * (0.25 + 0.55 * smoothstep(0.15, -0.15, point.x + point.z))
        });

    let lattice = panel(0.006, 0.22).at(0.048, 0.0, 0.0).plus_mirror_x()
        + panel(0.16, 0.006).at(0.0, 0.075, 0.0)
        + panel(0.16, 0.006).at(0.0, -0.075, 0.0);
    let flame =
        brush(&[vec3(0.0, -0.032, 0.029), vec3(0.005, 0.008, 0.02), vec3(-0.005, 0.062, 0.0)]);
    Model::new("lantern")
        .with(Material::MATT, stone + on_each_side(lattice.coloured(DARK_WOOD), 0.004))
        .with(PAPER, on_each_side(panel(BOX_RADIUS, 0.24), 0.0))
        .with(FLAME, on_each_side(flame, 0.003))
        .with_baked_occlusion(0.15)
}

/// Revolves a `(radius, height)` profile into a six-sided solid, with a flat side facing +Z.
fn hexagonal(profile: &[(f32, f32)]) -> Shape {
    lathe(6, profile).with_crease_angle(35.0).yawed(30.0)
}

/// Copies `shape` onto the six sides of the lantern's light box, `lift` metres off the paper.
fn on_each_side(shape: Shape, lift: f32) -> Shape {
    shape.at(0.0, LIGHT_Y, BOX_RADIUS * cos(30.0) + lift).repeated_around_y(6)
}

/// The stone frame of the lantern's light box: a sill, a top and six corner posts.
fn frame() -> Shape {
    let sill = hexagonal(&[(0.19, 0.0), (0.19, 0.035), (0.15, 0.035)]).at(0.0, 0.92, 0.0);
    let header = hexagonal(&[(0.15, 0.0), (0.19, 0.0), (0.19, 0.045)]).at(0.0, 1.145, 0.0);
    sill + header
        + block(0.04, 0.24, 0.035).at(0.0, 0.93, BOX_RADIUS).repeated_around_y(6).yawed(30.0)
}

/// The lantern's six-sided roof, which turns up into a scroll at each corner.
fn roof() -> Shape {
    const EAVE: f32 = 0.35;
    let profile =
        [(0.0, 1.18), (EAVE - 0.015, 1.17), (EAVE, 1.21), (0.24, 1.24), (0.14, 1.29), (0.05, 1.35)];
    let slope = sheet(profile.map(|(radius, height)| {
        even_steps(-1.0, 1.0, 3).map(move |across| {
            let corner_lift = 0.04 * across * across * smoothstep(0.15, EAVE, radius);
            from_bearing(-30.0).lerp(from_bearing(30.0), 0.5 + across / 2.0) * radius
                + Vec3::Y * (height + corner_lift)
        })
    }));
    let scroll = [
        vec4(0.0, 1.345, 0.06, 0.012),
        vec4(0.0, 1.265, 0.21, 0.016),
        vec4(0.0, 1.25, 0.34, 0.024),
        vec4(0.0, 1.295, 0.365, 0.022),
        vec4(0.0, 1.315, 0.335, 0.0),
    ];
    (slope.with_crease_angle(40.0) + tube(4, &scroll).yawed(30.0)).repeated_around_y(6)
}
