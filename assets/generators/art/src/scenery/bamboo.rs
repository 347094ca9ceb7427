//! A clump of bamboo, 6 m high.

use crate::kit::{
    Colour, Shape, Vec3, even_steps, from_bearing, lathe, random_vec3, smoothstep, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{DARK_WOOD, MOSS, STRAW};

const CULM: Colour = Colour(0x5c9c48);
const OLD_CULM: Colour = Colour(0x9cac50);
const NODE: Colour = Colour(0xd8dca4);
const SHADED_LEAF: Colour = Colour(0x28603c);
const SUNLIT_LEAF: Colour = Colour(0x84bc58);
const JOINTS: usize = 8;

/// A clump of seven bamboo stems that bow outwards from a mossy mound, and two shoots.
pub fn model() -> Model {
    let heights = [5.9, 5.0, 5.5, 4.3, 5.2, 3.7, 4.7];
    let culms = heights.into_iter().enumerate().map(|(seed, height)| {
        let out = 0.15 + 0.1 * seed as f32;
        let bow = 0.012 + 0.005 * seed as f32;
        (culm(height, seed) + foliage(height, seed))
            .warped(|point| point + Vec3::Z * (out + bow * point.y * point.y))
            .yawed(137.5 * seed as f32)
    });
    let mound = lathe(10, &[(1.0, 0.0), (0.7, 0.08), (0.0, 0.13)])
        .coloured(MOSS)
        .blended_to(DARK_WOOD, |point| 0.6 * smoothstep(0.1, 0.0, point.y));
    let shoot = lathe(5, &[(0.075, 0.0), (0.06, 0.2), (0.0, 0.45)])
        .coloured(DARK_WOOD)
        .blended_to(STRAW, |point| smoothstep(0.1, 0.45, point.y));
    Model::new("bamboo").with(
        Material::MATT,
        culms.sum::<Shape>()
            + mound
            + shoot.clone().at(0.5, 0.0, 0.62)
            + shoot.scaled_uniformly(0.7).at(-0.7, 0.0, 0.3),
    )
}

/// One upright bamboo stem. It tapers towards the top, and has a pale ring at each joint.
fn culm(height: f32, seed: usize) -> Shape {
    let length = height / JOINTS as f32;
    let radius = |y: f32| 0.013 * height * (1.0 - 0.8 * (y / height) * (y / height));
    let joints = (0..JOINTS).map(|joint| {
        let (foot, top) = (joint as f32 * length, (joint + 1) as f32 * length);
        let stem = lathe(5, &[(radius(foot), foot), (radius(top) * 0.95, top - 0.035)])
            .coloured(CULM)
            .blended_to(OLD_CULM, |_| 0.4 + 0.4 * random_vec3(seed).x)
            .blended_to(SHADED_LEAF, |point| 0.5 * smoothstep(top, foot, point.y));
        let node = lathe(5, &[(radius(top) * 0.95, top - 0.035), (radius(top) * 1.2, top + 0.005)]);
        stem + node.coloured(NODE)
    });
    joints.sum()
}

/// The leafy twigs that spiral up the top half of a bamboo stem of this `height`.
fn foliage(height: f32, seed: usize) -> Shape {
    const SPRAYS: usize = 12;
    let sprays = even_steps(0.45, 1.0, SPRAYS - 1).enumerate().map(|(index, up)| {
        let jitter = random_vec3(seed * SPRAYS + index);
        spray(0.75 - 0.5 * up + 0.1 * jitter.x, seed + index)
            .rolled(35.0 * jitter.z)
            .pitched(-12.0 + 18.0 * jitter.y)
            .yawed(137.5 * index as f32)
            .at(0.0, up * height, 0.0)
    });
    sprays.sum()
}

/// A bamboo twig along +Z, with a fan of five drooping leaves.
fn spray(length: f32, seed: usize) -> Shape {
    let twig = Shape::from_corners([[Vec3::NEG_Y * 0.012, Vec3::Z * length, Vec3::Y * 0.012]])
        .coloured(SHADED_LEAF);
    let leaves = even_steps(-70.0, 70.0, 4).enumerate().map(|(index, bearing)| {
        let jitter = random_vec3(seed * 5 + index + 500);
        let root = Vec3::Z * length * (1.0 - bearing.abs() / 160.0);
        let tip = from_bearing(bearing) * 0.5 + Vec3::NEG_Y * (0.22 + 0.14 * jitter.y);
        let across = (from_bearing(bearing + 90.0) + vec3(0.0, 0.8 * jitter.x, 0.0)) * 0.052;
        Shape::from_corners([[tip * 0.08 - across, tip, tip * 0.2 + across]])
            .coloured(SHADED_LEAF)
            .blended_to(SUNLIT_LEAF, |point| 0.25 + 0.2 * jitter.z + point.length())
            .moved(root)
    });
    (twig + leaves.sum()).two_sided()
}
