//! A Japanese cedar, 12 m high. Dozens make the forest round the shrine, so it is kept light.

use crate::kit::{Colour, Shape, Vec3, even_steps, from_bearing, random_vec3, sheet, smoothstep};
use crate::model::{Material, Model};
use crate::palette::MOSS;

const HEIGHT: f32 = 12.0;
const BARK: Colour = Colour(0x74482f);
const FISSURE: Colour = Colour(0x3c261e);
const SHADED_NEEDLES: Colour = Colour(0x0f2c28);
const SUNLIT_NEEDLES: Colour = Colour(0x3f7c50);
const TIERS: usize = 9;

/// A cedar: a trunk, and tiers of boughs that get smaller towards the top.
pub fn model() -> Model {
    // `up` runs from 0 for the lowest tier to 1 for the highest.
    let tiers = even_steps(0.0, 1.0, TIERS - 1).enumerate().map(|(seed, up)| {
        let radius = 2.35 * (1.0 - 0.76 * up * (0.45 + 0.55 * up));
        let rise = 2.3 - 0.55 * up;
        let lean = random_vec3(seed + 50).with_y(0.0) * 0.09 * (1.0 - up);
        tier(radius, rise, seed).pointing(Vec3::Y + lean).at(
            0.0,
            3.2 + (HEIGHT - 3.2 - 1.75) * up,
            0.0,
        )
    });
    Model::new("cedar").with(Material::MATT, trunk() + tiers.sum())
}

/// The cedar's trunk: six ridges of bark, which flare into roots at the ground.
fn trunk() -> Shape {
    // Each ring is (radius, height, the depth of the ridges as a fraction of the radius).
    let rings = [(0.62, 0.0, 0.26), (0.45, 0.45, 0.12), (0.38, 1.5, 0.07), (0.28, 4.6, 0.06)];
    let staves = (0..6).map(|stave| {
        sheet(rings.map(|(radius, y, flute)| {
            [(-30.0, -flute), (0.0, flute), (30.0, -flute)]
                .map(|(bearing, out)| (from_bearing(bearing) * radius * (1.0 + out)).with_y(y))
        }))
        .coloured(BARK)
        .blended_to(FISSURE, |point| smoothstep(0.0, 0.15, point.x.abs()))
        .yawed(60.0 * stave as f32)
    });
    staves.sum::<Shape>().blended_to(MOSS, |point| 0.45 * smoothstep(0.6, 0.0, point.y))
}

/// One cone of drooping cedar boughs, `rise` metres high. `seed` is the tier's index from the
/// bottom.
fn tier(radius: f32, rise: f32, seed: usize) -> Shape {
    const POINTS: usize = 18;
    // Each ring is (reach, height, how far the boughs stand out, how far they droop).
    let rings = [
        (0.0, 0.25, 0.0, 0.0),
        (0.86, 0.03, 0.15, 0.13),
        (0.6, 0.3, 0.1, 0.0),
        (0.0, 1.0, 0.0, 0.0),
    ];
    let skirt = sheet(rings.map(|(reach, height, jut, droop)| {
        even_steps(0.0, 360.0, POINTS).enumerate().map(move |(point, bearing)| {
            let jitter = random_vec3(seed * POINTS + point % POINTS);
            // The points alternate between a bough's tip and a notch, which makes a jagged edge.
            let bough = [1.0, -1.0][point % 2] + 0.55 * jitter.x;
            let outward = from_bearing(bearing + 5.0 * jitter.z + 47.0 * seed as f32);
            (outward * radius * (reach + jut * bough)).with_y(rise * (height - droop * bough))
        })
    }));
    skirt.with_crease_angle(75.0).coloured(SHADED_NEEDLES).blended_to(SUNLIT_NEEDLES, |point| {
        // The boughs are pale at their tips, and so is the peak of the top tier.
        let crown = if seed == TIERS - 1 { smoothstep(0.3, 1.0, point.y / rise) } else { 0.0 };
        smoothstep(0.35, 1.05, point.with_y(0.0).length() / radius).max(crown)
    })
}
