//! Mossy boulders, 0.8 m across.

use crate::kit::{Shape, Vec3, from_bearing, lathe, random_vec3, smoothstep, vec3};
use crate::model::{Material, Model};
use crate::palette::{DAMP_STONE, MOSS, STONE, STRAW};

/// Three boulders with moss on their upward faces, and four tufts of grass.
pub fn model() -> Model {
    let rock = boulder(9, 3).scaled(0.3, 0.56, 0.33).at(-0.13, 0.0, -0.02)
        + boulder(7, 31).scaled(0.27, 0.37, 0.28).at(0.17, 0.0, -0.05);
    let pebble = boulder(6, 17).scaled(0.17, 0.17, 0.15).at(0.27, 0.0, 0.23);
    let rocks = (rock + pebble)
        .with_crease_angle(24.0)
        .coloured(STONE)
        .blended_to(DAMP_STONE, |point| smoothstep(0.35, 0.0, point.y))
        .each_vertex(|vertex| {
            let cover = smoothstep(0.3, 0.46, vertex.position.dot(vec3(-0.4, 1.0, 0.1)))
                * smoothstep(0.2, 0.8, vertex.normal.y);
            vertex.colour = vertex.colour.lerp(MOSS.linear(), cover);
        });
    let grass = [(-0.3, 0.27), (0.4, -0.1), (0.07, 0.35), (-0.2, -0.3)]
        .into_iter()
        .enumerate()
        .map(|(seed, (x, z))| tuft(seed).at(x, 0.0, z));
    Model::new("rock").with(Material::MATT, rocks + grass.sum())
}

/// A tuft of seven blades of grass.
fn tuft(seed: usize) -> Shape {
    let blade = |index: usize| {
        let jitter = random_vec3(seed * 7 + index + 80);
        let tip = vec3(0.0, 0.19 + 0.07 * jitter.y, 0.08 + 0.04 * jitter.z);
        Shape::from_corners([[vec3(-0.016, 0.0, 0.015), vec3(0.016, 0.0, 0.015), tip]])
            .two_sided()
            .yawed(137.5 * index as f32)
    };
    (0..7)
        .map(blade)
        .sum::<Shape>()
        .coloured(MOSS)
        .blended_to(STRAW, |point| 0.35 * smoothstep(0.0, 0.25, point.y))
}

/// A rough dome of about unit size, which is flattened by eight random cutting planes.
pub fn boulder(sides: usize, seed: usize) -> Shape {
    let mut dome =
        lathe(sides, &[(0.9, 0.0), (1.0, 0.25), (1.0, 0.58), (0.86, 0.8), (0.5, 0.88), (0.0, 0.9)]);
    for cut in 0..8 {
        let jitter = random_vec3(seed + cut);
        let normal =
            (from_bearing(cut as f32 * 137.0) + Vec3::Y * (0.75 + 0.7 * jitter.y)).normalize();
        let plane_distance = 0.85 + 0.06 * jitter.x;
        // A vertex beyond the plane is pulled towards the origin until it lies on the plane.
        dome = dome.each_vertex(|vertex| {
            vertex.position *= plane_distance / vertex.position.dot(normal).max(plane_distance);
        });
    }
    dome
}
