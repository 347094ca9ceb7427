//! A run of flagstones that tiles along Z.

use crate::kit::{Colour, Shape, loft, random_vec3, vec3};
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

/// One tile of the path: four rows of flagstones.
pub fn model() -> Model {
    let depth = LENGTH / COURSES.len() as f32;
    let mut stones = Vec::new();
    for (course, joints) in COURSES.iter().enumerate() {
        let z = (course as f32 + 0.5) * depth - LENGTH / 2.0;
        for span in joints.windows(2) {
            let (left, right) = (span[0], span[1]);
            let x = (left + right - 1.0) * WIDTH / 2.0;
            let seed = stones.len();
            stones.push(flagstone((right - left) * WIDTH, depth, seed).at(x, 0.0, z));
        }
    }
    Model::new("path").with(Material::MATT, stones.into_iter().sum())
}

/// A bevelled flagstone, centred on the origin. `seed` varies its chipped corners and its colour.
fn flagstone(width: f32, depth: f32, seed: usize) -> Shape {
    // Each corner of the rectangle is cut off, and so becomes two points.
    let outline = |inset: f32, y: f32| {
        let (x, z) = (width / 2.0 - inset, depth / 2.0 - inset);
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].into_iter().enumerate().flat_map(
            move |(corner, (right, near))| {
                let chip = random_vec3(seed * 4 + corner) * 0.028 + 0.045;
                let ends = [
                    vec3(right * (x - chip.x), y, near * z),
                    vec3(right * x, y, near * (z - chip.z)),
                ];
                // Order the two points so that the outline keeps its direction.
                if right == near { ends } else { [ends[1], ends[0]] }
            },
        )
    };
    let tone = random_vec3(seed + 100);
    loft([outline(JOINT / 2.0, 0.0), outline(JOINT / 2.0 + THICKNESS, THICKNESS)])
        .coloured(STONE)
        .blended_to(WARM_STONE, |_| tone.x.max(0.0))
        .blended_to(SLATE, |point| {
            (0.3 + 0.3 * tone.y
                + 0.5 * (point.x * tone.z + point.z * tone.x)
                + 0.4 * (1.0 - point.y / THICKNESS))
                .clamp(0.0, 1.0)
        })
}
