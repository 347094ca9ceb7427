//! A Japanese black pine, 5 m high, with a leaning trunk and its needles pruned into pads.

use crate::kit::{
    Colour, Shape, Vec3, even_steps, from_bearing, random_vec3, sheet, smoothstep, spline, tube,
    vec3, vec4,
};
use crate::model::{Material, Model};
use crate::palette::{DARK_WOOD, MOSS};

const SHADED_NEEDLES: Colour = Colour(0x173d32);
const SUNLIT_NEEDLES: Colour = Colour(0x4c9254);

/// A pine: a winding trunk, and seven boughs that each end in a pad of needles.
pub fn model() -> Model {
    let bends = [
        vec4(0.0, 0.0, 0.0, 0.36),
        vec4(0.03, 0.45, 0.0, 0.24),
        vec4(0.36, 1.4, 0.1, 0.21),
        vec4(-0.22, 2.4, -0.1, 0.17),
        vec4(0.2, 3.5, 0.08, 0.12),
        vec4(0.0, 4.55, 0.0, 0.06),
    ];
    let trunk = spline(&bends, 11);
    // Each bough is (the ring of the trunk that it leaves, bearing, length, radius of its pad).
    let boughs = [
        (5, 80.0, 1.35, 0.85),
        (6, 265.0, 1.2, 0.9),
        (6, 170.0, 1.15, 0.75),
        (7, 350.0, 1.1, 0.8),
        (8, 110.0, 1.0, 0.78),
        (9, 255.0, 0.95, 0.68),
        (9, 15.0, 0.6, 0.55),
    ];
    let limbs = boughs.into_iter().enumerate().map(|(seed, (ring, bearing, length, radius))| {
        let start = trunk[ring].truncate();
        let tip = start + from_bearing(bearing) * length + Vec3::Y * 0.22;
        let elbow = start + from_bearing(bearing + 14.0) * length * 0.62 - Vec3::Y * 0.1;
        let bough = tube(4, &[start.extend(0.1), elbow.extend(0.075), tip.extend(0.045)])
            .coloured(DARK_WOOD);
        bough + pad(radius, seed).moved(tip)
    });
    let crown = pad(0.85, 8).at(0.0, 4.3, 0.0) + pad(0.5, 9).at(0.08, 4.72, 0.0);
    // The lowest ring of the trunk is flattened onto the ground.
    let bole = tube(8, &trunk)
        .each_vertex(|vertex| vertex.position.y *= smoothstep(0.1, 0.2, vertex.position.y))
        .coloured(DARK_WOOD)
        .blended_to(MOSS, |point| 0.5 * smoothstep(0.6, 0.0, point.y));
    Model::new("pine").with(Material::MATT, bole + limbs.sum() + crown).with_baked_occlusion(0.7)
}

/// A flat dome of pine needles. `seed` varies its scalloped edge.
fn pad(radius: f32, seed: usize) -> Shape {
    const SIDES: usize = 14;
    // Each ring is (radius, height, depth of its scallops).
    let rings = [
        (0.0, -0.04, 0.0),
        (0.95, -0.06, 0.13),
        (0.9, 0.2, 0.12),
        (0.55, 0.46, 0.08),
        (0.0, 0.56, 0.0),
    ];
    sheet(rings.map(|(reach, height, scallop)| {
        even_steps(0.0, 360.0, SIDES).enumerate().map(move |(side, bearing)| {
            // The points alternate between a lobe and a notch.
            let lobe = scallop
                * ([1.0, -1.0][side % 2] + 0.6 * random_vec3(seed * SIDES + side % SIDES).x);
            from_bearing(bearing) * (reach + lobe) + vec3(0.0, height * (1.0 + lobe), 0.0)
        })
    }))
    .coloured(SHADED_NEEDLES)
    .blended_to(SUNLIT_NEEDLES, |point| smoothstep(-0.15, 0.5, point.y))
    .scaled(radius, radius, radius)
}
