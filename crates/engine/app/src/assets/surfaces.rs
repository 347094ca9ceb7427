//! Procedural, tiling textures for plain shapes. A textured ground lets the two eyes judge
//! distance.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3, vec2};
use onigokko_model::{Image, Map, Material, Pixels};
use onigokko_world::scene::{Color, Surface};

/// The width and height of each texture.
const TEXELS: u32 = 256;

/// A brightness from 0 to 1 at each point of the unit square, whose opposite edges match.
type Pattern = fn(Vec2) -> f32;

/// The material of a surface, and its texture if it has one.
pub fn material(surface: Surface) -> (Material, Vec<Image>) {
    // Each surface has an sRGB colour, a roughness and an optional pattern. A pattern comes with
    // the size of one tile, in metres.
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
        // A pattern is the only image that is returned, so its index is 0.
        color_map: pattern.map(|_| Map::new(0)),
        world_tile: pattern.map(|(_, metres)| metres),
        ..Material::default()
    };
    (material, pattern.into_iter().map(|(pattern, _)| render_pattern(pattern)).collect())
}

/// Evaluates `pattern` at each texel, giving an opaque grey texture.
fn render_pattern(pattern: Pattern) -> Image {
    let texel = |index: u32| {
        let uv = vec2((index % TEXELS) as f32, (index / TEXELS) as f32) / TEXELS as f32;
        let grey = (pattern(uv) * 255.0) as u8;
        [grey, grey, grey, u8::MAX]
    };
    let pixels = Pixels::Rgba((0..TEXELS * TEXELS).flat_map(texel).collect());
    Image { size: [TEXELS; 2], pixels, srgb: true }
}

/// The brightness of gravel at `uv`: pebbles as Voronoi cells, with raked furrows across them.
fn gravel(uv: Vec2) -> f32 {
    const PEBBLES: i32 = 44;
    let position = uv * PEBBLES as f32;
    let neighbours = (-1..=1)
        .flat_map(|x| (-1..=1).map(move |y| position.floor().as_ivec2() + IVec2::new(x, y)));
    // Each grid cell holds one pebble. Its random x and y place the pebble, and z is its shade.
    let pebbles = neighbours.map(|cell| {
        let random = cell_random(cell, IVec2::splat(PEBBLES));
        (position.distance(cell.as_vec2() + random.truncate()), random.z)
    });
    let (distance, shade) = pebbles.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let edge_darkening = 0.2 * distance * distance;
    let furrows = 0.03 * (uv.y * TAU * 9.0).sin();
    0.84 + 0.12 * shade - edge_darkening + furrows
}

/// The brightness of grass at `uv`: three layers of noise, from broad patches to fine grain.
fn grass(uv: Vec2) -> f32 {
    0.68 + 0.08 * value_noise(uv, IVec2::splat(5))
        + 0.08 * value_noise(uv, IVec2::splat(23))
        + 0.16 * value_noise(uv, IVec2::splat(110))
}

/// The brightness of paving at `uv`: five rows of three slabs, mottled by coarse and fine noise.
fn stone(uv: Vec2) -> f32 {
    slabs(uv, IVec2::new(3, 5))
        * (0.88
            + 0.06 * value_noise(uv, IVec2::splat(14))
            + 0.06 * value_noise(uv, IVec2::splat(90)))
}

/// The brightness of a wooden floor at `uv`: ten boards, with noise stretched along them as grain.
fn planks(uv: Vec2) -> f32 {
    slabs(uv, IVec2::new(1, 10)) * (0.84 + 0.16 * value_noise(uv, IVec2::new(5, 120)))
}

/// The brightness of water at `uv`: seven thin, bright crests, which noise bends.
fn ripples(uv: Vec2) -> f32 {
    let wave_phase = uv.y * 7.0 + 1.5 * value_noise(uv, IVec2::splat(5));
    // The high power narrows each wave to a thin line.
    let crest = (TAU * wave_phase).sin().max(0.0).powi(6);
    0.84 + 0.16 * crest
}

/// The brightness at `uv` of staggered rows of slabs, each its own shade, with dark joints. `count`
/// is the number of slabs in a row, and the number of rows.
fn slabs(uv: Vec2, count: IVec2) -> f32 {
    let row = (uv.y * count.y as f32).floor();
    // Each row is shifted sideways by a random fraction of a slab. The 7 is an arbitrary seed.
    let stagger = cell_random(IVec2::new(7, row as i32), IVec2::MAX).x;
    let position = uv * count.as_vec2() + vec2(stagger, 0.0);

    let slab_shade = 0.86 + 0.14 * cell_random(position.as_ivec2(), count).z;
    let slabs_to_nearest_edge = 0.5 - (position.fract() - 0.5).abs();
    let distance_to_joint = (slabs_to_nearest_edge / count.as_vec2()).min_element();
    // The brightness rises from 0.55 at the centre of a joint to 1 at 0.007 of a tile away from it.
    let joint_shade = 0.55 + 0.45 * (distance_to_joint / 0.007).min(1.0);
    slab_shade * joint_shade
}

/// Smooth noise from 0 to 1, on a repeating grid of `cells`.
fn value_noise(uv: Vec2, cells: IVec2) -> f32 {
    let position = uv * cells.as_vec2();
    // Blend the random values at the cell's four corners, with smoothstep weights.
    let ease = position.fract() * position.fract() * (3.0 - 2.0 * position.fract());
    let corner = |x, y| cell_random(position.as_ivec2() + IVec2::new(x, y), cells).x;
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}

/// Hashes a grid cell to three pseudo-random numbers from 0 to 1. The grid repeats every `period`
/// cells.
pub fn cell_random(cell: IVec2, period: IVec2) -> Vec3 {
    let cell = cell.rem_euclid(period).as_uvec2();
    // This is an ordinary xorshift-multiply hash. Its constants only need to mix the bits well.
    let mix = |bits: u32| (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    let seed = cell.x.wrapping_mul(0x9e37_79b1) ^ cell.y.wrapping_add(1).wrapping_mul(0x85eb_ca77);
    let bits = mix(mix(seed));
    // Each number takes ten bits of the hash.
    Vec3::from([2, 12, 22].map(|shift| ((bits >> shift) & 1023) as f32 / 1023.0))
}
