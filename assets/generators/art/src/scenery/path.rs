//! A run of flagstones that tiles along Z.

use crate::kit::{Colour, Shape, loft, scatter, vec3};
use crate::model::{Material, Model};
use crate::palette::STONE;

const WIDTH: f32 = 1.6;
const LENGTH: f32 = 2.0;
const THICKNESS: f32 = 0.015;
const JOINT: f32 = 0.025;
const WARM_STONE: Colour = Colour(0xaaa08e);
const SLATE: Colour = Colour(0x6e7480);

/// Where the joints fall across each course, as fractions of the width.
const COURSES: [&[f32]; 4] = [
    &[0.0, 0.36, 0.66, 1.0],
    &[0.0, 0.2, 0.5, 0.79, 1.0],
    &[0.0, 0.3, 0.69, 1.0],
    &[0.0, 0.22, 0.47, 0.8, 1.0],
];

pub fn model() -> Model {
    let depth = LENGTH / COURSES.len() as f32;
    let stones = COURSES
        .iter()
        .enumerate()
        .flat_map(|(course, joints)| joints.windows(2).map(move |span| (course, span[0], span[1])))
        .enumerate()
        .map(|(seed, (course, left, right))| {
            flagstone((right - left) * WIDTH, depth, seed).at(
                (left + right - 1.0) * WIDTH / 2.0,
                0.0,
                (course as f32 + 0.5) * depth - LENGTH / 2.0,
            )
        });
    Model::new("path").with(Material::MATT, stones.sum())
}

fn flagstone(width: f32, depth: f32, seed: usize) -> Shape {
    let outline = |inset: f32, y: f32| {
        let (x, z) = (width / 2.0 - inset, depth / 2.0 - inset);
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].into_iter().enumerate().flat_map(
            move |(corner, (right, near))| {
                let chip = scatter(seed * 4 + corner) * 0.028 + 0.045;
                let ends = [
                    vec3(right * (x - chip.x), y, near * z),
                    vec3(right * x, y, near * (z - chip.z)),
                ];
                if right == near { ends } else { [ends[1], ends[0]] }
            },
        )
    };
    let tone = scatter(seed + 100);
    loft([outline(JOINT / 2.0, 0.0), outline(JOINT / 2.0 + THICKNESS, THICKNESS)])
        .coloured(STONE)
        .blushed(WARM_STONE, |_| tone.x.max(0.0))
        .blushed(SLATE, |point| {
            (0.3 + 0.3 * tone.y
                + 0.5 * (point.x * tone.z + point.z * tone.x)
                + 0.4 * (1.0 - point.y / THICKNESS))
                .clamp(0.0, 1.0)
        })
}
