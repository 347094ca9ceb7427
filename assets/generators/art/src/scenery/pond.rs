//! A toy pond, 0.5 m across and 0.04 m high, with koi and a lotus inside a ring of stones.

use super::rock::boulder;
use crate::kit::{
    Colour, Shape, Vec3, ball, brush, decal, disc, from_bearing, lathe, random_vec3, smoothstep,
    vec3,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{DAMP_STONE, GOLD, MOSS, PINK, STONE, VERMILION, WHITE};

const DEEP: Colour = Colour(0x16407c);
const SHALLOW: Colour = Colour(0x48a4bc);
const LEAF: Colour = Colour(0x4c9c4c);
/// A faint glow keeps it reading as water at night, when there is little to reflect.
const WATER: Material = Material::new("water", 0.15).finished(Finish::Glowing(DEEP, 0.3));
const LEVEL: f32 = 0.008;
const SHORE: f32 = 0.222;
const STONES: usize = 19;

/// The toy pond: water inside a ring of stones, with two koi, lily pads and a lotus.
pub fn model() -> Model {
    let water = lathe(STONES, &[(SHORE, LEVEL), (0.15, LEVEL), (0.0, LEVEL)])
        .coloured(DEEP)
        .blended_to(SHALLOW, |point| smoothstep(0.06, 0.26, point.length()));
    let bank = lathe(STONES, &[(0.25, 0.0), (0.235, 0.012), (0.21, LEVEL - 0.002)]).coloured(MOSS);
    // Lays a flat drawing, which faces +Z, on the water.
    let afloat = |shape: Shape, lift: f32| shape.pitched(-90.0).at(0.0, LEVEL + lift, 0.0);
    let fish = koi(WHITE, VERMILION).at(0.075, 0.0, 0.0)
        + koi(GOLD, WHITE).at(0.05, 0.03, 0.0).rolled(170.0);
    // Each pad's angle comes from its x, only so that the pads face different ways.
    let pads =
        [(-0.09, 0.11, 0.036), (-0.02, 0.15, 0.024), (0.05, -0.14, 0.03), (0.11, -0.11, 0.02)]
            .map(|(x, y, radius)| lily_pad(radius).rolled(x * 4000.0).at(x, y, 0.0));
    let life = afloat(fish, 0.001)
        + afloat(pads.into_iter().sum(), 0.003)
        + lotus().at(-0.09, LEVEL + 0.003, -0.11);
    Model::new("pond").with(Material::MATT, bank + stones() + life).with(WATER, water)
}

/// The ring of stones around the pond. Every seventh stone is taller.
fn stones() -> Shape {
    let stone = |index: usize| {
        let jitter = random_vec3(index + 20);
        let height = if index.is_multiple_of(7) { 0.045 } else { 0.025 + 0.007 * jitter.y };
        boulder(6, index * 9)
            .scaled(0.04 + 0.008 * jitter.x, height, 0.027)
            .with_crease_angle(35.0)
            .coloured(STONE)
            .blended_to(DAMP_STONE, |point| {
                0.25 + 0.25 * jitter.z + 0.5 * smoothstep(0.02, 0.0, point.y)
            })
            .at(0.0, 0.0, SHORE + 0.002)
            .yawed(360.0 * index as f32 / STONES as f32)
    };
    (0..STONES).map(stone).sum()
}

/// A flat drawing of a koi carp, facing +Z, with its head towards +Y.
fn koi(body: Colour, patches: Colour) -> Shape {
    let trunk = brush(&[
        vec3(-0.006, 0.04, 0.009),
        vec3(0.006, 0.012, 0.0125),
        vec3(0.005, -0.018, 0.008),
        vec3(-0.006, -0.042, 0.002),
    ]);
    let fin = |(root_x, root_y): (f32, f32), (tip_x, tip_y): (f32, f32)| {
        brush(&[vec3(tip_x, tip_y, 0.005), vec3(root_x, root_y, 0.001)])
    };
    let fins = fin((-0.005, -0.04), (-0.02, -0.052))
        + fin((-0.005, -0.04), (-0.006, -0.059))
        + fin((0.008, 0.028), (0.024, 0.022))
        + fin((-0.005, 0.022), (-0.016, 0.01));
    let marks = disc(7, 0.006).at(-0.004, 0.037, 0.0)
        + brush(&[vec3(0.006, 0.012, 0.008), vec3(0.007, -0.016, 0.003)]);
    (trunk + fins).coloured(body) + marks.coloured(patches).at(0.0, 0.0, 0.001)
}

/// A flat lily pad that faces +Z: a disc with one wedge left out.
fn lily_pad(radius: f32) -> Shape {
    let rim = (1..12).map(|step| from_bearing(30.0 * step as f32) * radius);
    decal(rim.map(|point| [Vec3::ZERO, vec3(point.x, point.z, 0.0)]))
        .coloured(LEAF)
        .blended_to(MOSS, |point| smoothstep(radius, 0.0, point.length()))
}

/// A lotus flower: two rings of petals around a gold centre.
fn lotus() -> Shape {
    let petal = lathe(4, &[(0.0, 0.0), (0.008, 0.014), (0.0, 0.027)])
        .scaled(1.0, 1.0, 0.4)
        .coloured(WHITE)
        .blended_to(PINK, |point| smoothstep(0.0, 0.02, point.y));
    petal.clone().pitched(65.0).repeated_around_y(7)
        + petal.pitched(32.0).repeated_around_y(5)
        + ball(5, 0.005).coloured(GOLD).at(0.0, 0.012, 0.0)
}
