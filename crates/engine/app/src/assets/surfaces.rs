//! Tiling patterns for plain shapes. A texture on the ground is what lets two eyes judge distance.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3, vec2};
use onigokko_model::{Image, Map, Material};
use onigokko_world::scene::{Color, Surface};

const TEXELS: u32 = 256;

/// A brightness from 0 to 1 at each point of the unit square, whose opposite edges match.
type Pattern = fn(Vec2) -> f32;

pub fn material(surface: Surface) -> (Material, Vec<Image>) {
    let (color, roughness, pattern): (_, _, Option<(Pattern, f32)>) = match surface {
        Surface::Matt | Surface::Glow => ([186, 180, 170], 1.0, None),
        Surface::Gravel => ([196, 188, 174], 1.0, Some((gravel, 1.6))),
        Surface::Grass => ([122, 166, 84], 1.0, Some((grass, 3.0))),
        Surface::Stone => ([176, 174, 170], 0.9, Some((stone, 2.0))),
        Surface::Planks => ([190, 140, 90], 0.8, Some((planks, 2.0))),
        Surface::Water => ([44, 116, 150], 0.15, Some((ripples, 2.5))),
    };
    let material = Material {
        color: crate::assets::color::linear(Color(color)).extend(1.0),
        roughness,
        unlit: surface == Surface::Glow,
        takes_tint: true,
        color_map: pattern.map(|_| Map::new(0)),
        world_tile: pattern.map(|(_, metres)| metres),
        ..Material::default()
    };
    (material, pattern.into_iter().map(|(pattern, _)| paint(pattern)).collect())
}

fn paint(pattern: Pattern) -> Image {
    let texel = |index: u32| {
        let grey = (pattern(vec2((index % TEXELS) as f32, (index / TEXELS) as f32) / TEXELS as f32)
            * 255.0) as u8;
        [grey, grey, grey, u8::MAX]
    };
    Image { size: [TEXELS; 2], pixels: (0..TEXELS * TEXELS).flat_map(texel).collect(), srgb: true }
}

/// Pebbles, raked into furrows.
fn gravel(at: Vec2) -> f32 {
    const PEBBLES: i32 = 44;
    let place = at * PEBBLES as f32;
    let around =
        (-1..=1).flat_map(|x| (-1..=1).map(move |y| place.floor().as_ivec2() + IVec2::new(x, y)));
    let pebbles = around.map(|cell| {
        let chance = chance(cell, IVec2::splat(PEBBLES));
        (place.distance(cell.as_vec2() + chance.truncate()), chance.z)
    });
    let (distance, shade) = pebbles.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    0.84 + 0.12 * shade - 0.2 * distance * distance + 0.03 * (at.y * TAU * 9.0).sin()
}

fn grass(at: Vec2) -> f32 {
    0.68 + 0.08 * noise(at, IVec2::splat(5))
        + 0.08 * noise(at, IVec2::splat(23))
        + 0.16 * noise(at, IVec2::splat(110))
}

fn stone(at: Vec2) -> f32 {
    courses(at, IVec2::new(3, 5))
        * (0.88 + 0.06 * noise(at, IVec2::splat(14)) + 0.06 * noise(at, IVec2::splat(90)))
}

fn planks(at: Vec2) -> f32 {
    courses(at, IVec2::new(1, 10)) * (0.84 + 0.16 * noise(at, IVec2::new(5, 120)))
}

fn ripples(at: Vec2) -> f32 {
    0.84 + 0.16 * (TAU * (at.y * 7.0 + 1.5 * noise(at, IVec2::splat(5)))).sin().max(0.0).powi(6)
}

/// Staggered rows of slabs, each its own shade, with dark joints.
fn courses(at: Vec2, count: IVec2) -> f32 {
    let row = (at.y * count.y as f32).floor();
    let place = at * count.as_vec2() + vec2(chance(IVec2::new(7, row as i32), IVec2::MAX).x, 0.0);
    let to_joint = ((0.5 - (place.fract() - 0.5).abs()) / count.as_vec2()).min_element();
    (0.86 + 0.14 * chance(place.as_ivec2(), count).z) * (0.55 + 0.45 * (to_joint / 0.007).min(1.0))
}

fn noise(at: Vec2, cells: IVec2) -> f32 {
    let place = at * cells.as_vec2();
    let ease = place.fract() * place.fract() * (3.0 - 2.0 * place.fract());
    let corner = |x, y| chance(place.as_ivec2() + IVec2::new(x, y), cells).x;
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}

/// Three numbers from 0 to 1 for each cell of a grid that repeats.
pub fn chance(cell: IVec2, period: IVec2) -> Vec3 {
    let cell = cell.rem_euclid(period).as_uvec2();
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    let bits = mix(mix(
        cell.x.wrapping_mul(0x9e37_79b1) ^ cell.y.wrapping_add(1).wrapping_mul(0x85eb_ca77)
    ));
    Vec3::from([2, 12, 22].map(|shift| (bits >> shift & 1023) as f32 / 1023.0))
}
