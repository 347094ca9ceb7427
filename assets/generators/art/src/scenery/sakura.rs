//! A cherry tree in blossom, 4 m high: a wide, low crown on dark limbs that show through it.

use crate::kit::{
    Colour, Shape, Vec3, ball, even_steps, from_bearing, random_vec3, smoothstep, spline, tube,
    vec3, vec4,
};
use crate::model::{Finish, Material, Model};
use crate::palette::MOSS;

const BARK: Colour = Colour(0x4a3030);
const DEEP_PINK: Colour = Colour(0xd8709c);
const PINK: Colour = Colour(0xf8b0c8);
const PALE_PINK: Colour = Colour(0xffdce6);
/// A faint glow keeps the blossom pink under blue moonlight.
const BLOSSOM: Material = Material::new("blossom", 0.95).finished(Finish::Glowing(DEEP_PINK, 0.14));
const FORK: Vec3 = vec3(0.14, 1.2, 0.0);
const CROWN_CENTRE: Vec3 = vec3(0.0, 2.2, 0.0);
/// For a cloud of that radius; smaller ones have fewer, by their area.
const PETALS_AT_ONE_METRE: f32 = 135.0;

/// A cherry tree: a trunk and five forked limbs, which carry clouds of blossom.
pub fn model() -> Model {
    let trunk = [
        vec4(0.0, 0.0, 0.0, 0.34),
        vec4(0.0, 0.28, 0.0, 0.22),
        vec4(-0.09, 0.72, 0.04, 0.18),
        FORK.extend(0.19),
        vec4(-0.12, 2.1, -0.08, 0.1),
        vec4(0.08, 3.4, 0.0, 0.04),
    ];
    // The lowest ring of the trunk is flattened onto the ground.
    let mut wood = tube(7, &spline(&trunk, 7))
        .each_vertex(|vertex| vertex.position.y *= smoothstep(0.1, 0.2, vertex.position.y));
    // Each cloud of blossom is a `(centre, radius)`.
    let mut clouds = vec![(vec3(0.05, 3.6, 0.0), 0.66)];
    for (limb, bearing) in even_steps(20.0, 308.0, 4).enumerate() {
        let jitter = random_vec3(limb + 40);
        let toward = |turn: f32, reach: f32, y: f32| {
            (from_bearing(bearing + turn) * reach).with_y(y + 0.2 * jitter.y)
        };
        let (elbow, tip) = (toward(-16.0, 0.8, 1.8), toward(0.0, 1.75 + 0.15 * jitter.x, 2.4));
        let upper = toward(-28.0, 0.95, 3.2);
        let limb = [(FORK - Vec3::Y * 0.15).extend(0.12), elbow.extend(0.08), tip.extend(0.03)];
        wood =
            wood + tube(4, &spline(&limb, 3)) + tube(3, &[elbow.extend(0.06), upper.extend(0.025)]);
        clouds.extend([
            (tip, 0.56),
            (upper, 0.62),
            (toward(24.0, 1.4, 2.8), 0.54),
            (toward(-21.0, 1.95, 2.15), 0.34),
        ]);
    }
    let crown =
        clouds.into_iter().enumerate().map(|(seed, (centre, radius))| cloud(centre, radius, seed));
    Model::new("sakura")
        .with(
            Material::MATT,
            wood.coloured(BARK).blended_to(MOSS, |point| 0.5 * smoothstep(0.5, 0.0, point.y)),
        )
        .with(BLOSSOM, crown.sum())
}

/// One cloud of cherry blossom: a spiral of loose petals, around a dark core that hides the sky.
fn cloud(centre: Vec3, radius: f32, seed: usize) -> Shape {
    let radii = vec3(radius, radius * 0.66, radius);
    let heart = ball(5, 0.74)
        .yawed(seed as f32 * 50.0)
        .scaled(radii.x, radii.y, radii.z)
        .coloured(DEEP_PINK)
        .blended_to(PINK, |point| smoothstep(-0.6, 0.4, point.y));
    let count = (PETALS_AT_ONE_METRE * radius * radius) as usize;
    let petals = even_steps(-0.95, 0.95, count).enumerate().map(|(index, height)| {
        let outward =
            (from_bearing(index as f32 * 137.5) * (1.0 - height * height).sqrt()).with_y(height);
        let jitter = random_vec3(seed * 100 + index);
        petal(0.17 + 0.04 * jitter.z)
            .coloured(PINK)
            .blended_to(DEEP_PINK, |_| 0.6 * smoothstep(0.0, -1.4, height + 0.5 * jitter.x))
            .blended_to(PALE_PINK, |_| smoothstep(-0.5, 1.0, height + jitter.x))
            .yawed(jitter.y * 180.0)
            .pointing(outward + jitter * 0.6)
            .moved(outward * radii * (0.92 + 0.16 * jitter.y))
    });
    let from_crown = (centre - CROWN_CENTRE).normalize();
    (heart + petals.sum())
        // Bending the normals outwards lights the cloud as one mass, instead of petal by petal.
        .each_vertex(|vertex| {
            vertex.normal =
                (vertex.position.normalize() + 0.4 * (from_crown + vertex.normal)).normalize()
        })
        .moved(centre)
}

/// One cherry petal of two triangles, facing +Y.
fn petal(length: f32) -> Shape {
    let [stalk, left, tip, right] =
        [vec3(0.0, 0.0, -1.0), vec3(-0.68, 0.0, 0.2), vec3(0.0, -0.2, 0.9), vec3(0.68, 0.0, 0.2)];
    Shape::from_corners([[stalk, left, right], [left, tip, right]]).scaled_uniformly(length)
}
