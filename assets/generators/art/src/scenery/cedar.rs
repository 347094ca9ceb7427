//! A Japanese cedar, 12 m high. Dozens make the forest round the shrine, so it is kept light.

use crate::kit::{Colour, Shape, Vec3, around, ease, scatter, sheet, steps};
use crate::model::{Material, Model};
use crate::palette::MOSS;

const HEIGHT: f32 = 12.0;
const BARK: Colour = Colour(0x74482f);
const FISSURE: Colour = Colour(0x3c261e);
const SHADED_NEEDLES: Colour = Colour(0x0f2c28);
const SUNLIT_NEEDLES: Colour = Colour(0x3f7c50);
const TIERS: usize = 9;

pub fn model() -> Model {
    let tiers = steps(0.0, 1.0, TIERS - 1).enumerate().map(|(seed, up)| {
        let radius = 2.35 * (1.0 - 0.76 * up * (0.45 + 0.55 * up));
        let rise = 2.3 - 0.55 * up;
        let lean = scatter(seed + 50).with_y(0.0) * 0.09 * (1.0 - up);
        tier(radius, rise, seed).pointing(Vec3::Y + lean).at(
            0.0,
            3.2 + (HEIGHT - 3.2 - 1.75) * up,
            0.0,
        )
    });
    Model::new("cedar").with(Material::MATT, trunk() + tiers.sum())
}

/// Fluted, and spreading into roots.
fn trunk() -> Shape {
    let rings = [(0.62, 0.0, 0.26), (0.45, 0.45, 0.12), (0.38, 1.5, 0.07), (0.28, 4.6, 0.06)];
    let staves = (0..6).map(|stave| {
        sheet(rings.map(|(radius, y, flute)| {
            [(-30.0, -flute), (0.0, flute), (30.0, -flute)]
                .map(|(bearing, out)| (around(bearing) * radius * (1.0 + out)).with_y(y))
        }))
        .coloured(BARK)
        .blushed(FISSURE, |point| ease(0.0, 0.15, point.x.abs()))
        .yawed(60.0 * stave as f32)
    });
    staves.sum::<Shape>().blushed(MOSS, |point| 0.45 * ease(0.6, 0.0, point.y))
}

/// A skirt of drooping boughs, pale at their tips and dark between and beneath.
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
        steps(0.0, 360.0, POINTS).enumerate().map(move |(point, bearing)| {
            let jitter = scatter(seed * POINTS + point % POINTS);
            let bough = [1.0, -1.0][point % 2] + 0.55 * jitter.x;
            let outward = around(bearing + 5.0 * jitter.z + 47.0 * seed as f32);
            (outward * radius * (reach + jut * bough)).with_y(rise * (height - droop * bough))
        })
    }));
    skirt.creased(75.0).coloured(SHADED_NEEDLES).blushed(SUNLIT_NEEDLES, |point| {
        let crown = if seed == TIERS - 1 { ease(0.3, 1.0, point.y / rise) } else { 0.0 };
        ease(0.35, 1.05, point.with_y(0.0).length() / radius).max(crown)
    })
}
