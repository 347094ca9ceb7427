//! A cherry tree in blossom, 4 m high.

use crate::kit::{
    Colour, Shape, Vec3, around, ball, ease, scatter, spline, steps, tube, vec3, vec4,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{MOSS, WHITE};

const BARK: Colour = Colour(0x54382f);
const DEEP_PINK: Colour = Colour(0xcf5c8a);
const PINK: Colour = Colour(0xf7a6c2);
const PALE_PINK: Colour = Colour(0xffd3e0);
/// A faint glow keeps the blossom pink under blue moonlight.
const BLOSSOM: Material = Material::new("blossom", 0.95).finished(Finish::Glowing(DEEP_PINK, 0.1));
const FORK: Vec3 = vec3(0.14, 1.25, 0.0);
const FLOWERS_PER_CLOUD: usize = 16;

pub fn model() -> Model {
    let trunk = [
        vec4(0.0, 0.0, 0.0, 0.33),
        vec4(0.0, 0.3, 0.0, 0.21),
        vec4(-0.08, 0.75, 0.04, 0.18),
        FORK.extend(0.19),
        vec4(-0.08, 2.1, -0.06, 0.1),
        vec4(0.05, 3.2, 0.0, 0.05),
    ];
    let mut wood = tube(7, &spline(&trunk, 5))
        .each_vertex(|vertex| vertex.position.y *= ease(0.1, 0.2, vertex.position.y));
    let mut blossom = cloud(0.8, 0).at(0.0, 3.42, 0.0);
    for (limb, bearing) in steps(20.0, 308.0, 4).enumerate() {
        let jitter = scatter(limb + 40);
        let tip = around(bearing) * (1.5 + 0.15 * jitter.x) + Vec3::Y * (2.35 + 0.25 * jitter.y);
        let elbow = (around(bearing - 18.0) * 0.85).with_y(1.65);
        wood = wood
            + tube(
                5,
                &[(FORK - Vec3::Y * 0.15).extend(0.12), elbow.extend(0.085), tip.extend(0.04)],
            );
        let inner = (around(bearing + 36.0) * 0.88).with_y(2.9 + 0.18 * jitter.z);
        blossom = blossom + cloud(0.62, 1 + limb).moved(tip) + cloud(0.72, 6 + limb).moved(inner);
    }
    Model::new("sakura")
        .with(
            Material::MATT,
            wood.coloured(BARK).blushed(MOSS, |point| 0.5 * ease(0.5, 0.0, point.y)),
        )
        .with(BLOSSOM, blossom)
}

/// A dark heart under pale flowers, which break up its outline.
fn cloud(radius: f32, seed: usize) -> Shape {
    let heart = ball(6, 1.0).coloured(DEEP_PINK).blushed(PINK, |point| ease(-1.5, 0.3, point.y));
    let flowers = steps(-0.9, 0.75, FLOWERS_PER_CLOUD - 1).enumerate().map(|(index, height)| {
        let outward =
            (around(index as f32 * 137.5) * (1.0 - height * height).sqrt()).with_y(height);
        let jitter = scatter(seed * FLOWERS_PER_CLOUD + index);
        let size = 0.25 + 0.08 * jitter.z;
        flower([PALE_PINK, WHITE][index % 2])
            .scaled(size, size, size)
            .yawed(jitter.y * 180.0)
            .pointing(outward + jitter * 0.35)
            .moved(outward * 0.95)
            // Lit as part of the cloud, so that the tree looks soft and not faceted.
            .each_vertex(|vertex| vertex.normal = vertex.position.normalize())
    });
    (heart + flowers.sum()).yawed(seed as f32 * 50.0).scaled(radius, radius * 0.74, radius)
}

/// Five petals that face up, one triangle each.
fn flower(colour: Colour) -> Shape {
    Shape::from_corners([[Vec3::NEG_Y * 0.15, around(-27.0), around(27.0)]])
        .coloured(colour)
        .blushed(DEEP_PINK, |point| 0.6 * ease(0.0, -0.15, point.y))
        .ringed(5)
}
