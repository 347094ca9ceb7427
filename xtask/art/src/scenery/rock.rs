//! A mossy boulder, 0.8 m across.

use crate::kit::{Colour, Shape, Vec3, around, ease, lathe, scatter, vec3};
use crate::model::{Material, Model};
use crate::palette::{MOSS, STONE};

const DAMP_STONE: Colour = Colour(0x585a60);

pub fn model() -> Model {
    let rock = boulder(10, 3).scaled(0.43, 0.56, 0.36).at(-0.03, 0.0, 0.0);
    let pebble = boulder(6, 17).scaled(0.17, 0.17, 0.15).at(0.27, 0.0, 0.23);
    let rocks = (rock + pebble)
        .creased(24.0)
        .coloured(STONE)
        .blushed(DAMP_STONE, |point| ease(0.35, 0.0, point.y))
        .each_vertex(|vertex| {
            let cover = ease(0.3, 0.46, vertex.position.dot(vec3(-0.4, 1.0, 0.1)))
                * ease(0.2, 0.8, vertex.normal.y);
            vertex.colour = vertex.colour.lerp(MOSS.linear(), cover);
        });
    Model::new("rock").with(Material::MATT, rocks)
}

/// A unit dome, with flakes struck off all round.
fn boulder(sides: usize, seed: usize) -> Shape {
    let dome = lathe(
        sides,
        &[(0.9, 0.0), (1.0, 0.25), (0.92, 0.55), (0.76, 0.76), (0.42, 0.87), (0.0, 0.9)],
    );
    (0..8).fold(dome, |dome, flake| {
        let jitter = scatter(seed + flake);
        let facing = (around(flake as f32 * 137.0) + Vec3::Y * (0.75 + 0.7 * jitter.y)).normalize();
        dome.each_vertex(|vertex| {
            vertex.position *=
                (0.85 + 0.06 * jitter.x) / vertex.position.dot(facing).max(0.85 + 0.06 * jitter.x);
        })
    })
}
