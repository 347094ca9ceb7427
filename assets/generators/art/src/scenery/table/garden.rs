//! Raked sand, islands of moss and stepping stones, all within millimetres of the table's top.

use crate::kit::{
    Colour, Shape, Vec3, disc, even_steps, from_bearing, lathe, random_vec3, sheet, sin,
    smoothstep, spline, vec3,
};
use crate::palette::{DAMP_STONE, MOSS, PINK, STONE};

pub const TOP_Y: f32 = 0.9;
pub const HALF_WIDTH: f32 = 1.5;
pub const HALF_DEPTH: f32 = 1.0;
/// The width of the frame round the garden, which is flush with it.
pub const FRAME: f32 = 0.04;

/// Darker than real sand, so that pale spirits and the ghost stand out against it.
const CREST: Colour = Colour(0xc4b99e);
const FURROW: Colour = Colour(0x968c78);
const DEEP_MOSS: Colour = Colour(0x2c4a2c);
const BRIGHT_MOSS: Colour = Colour(0x7c9c44);
/// For an island of that radius; smaller ones have fewer, by their area.
const CUSHIONS_AT_ONE_METRE: f32 = 115.0;
const RAKE: f32 = 0.048;
const BED: Vec3 = vec3(HALF_WIDTH - FRAME, 0.0, HALF_DEPTH - FRAME);

/// The miniature garden on the table's top: raked sand, three moss islands, stones and petals.
pub fn garden() -> Shape {
    let islands = island(vec3(-0.92, 0.0, -0.58), (0.76, 0.58), 20.0)
        + island(vec3(1.2, 0.0, -0.76), (0.55, 0.4), 140.0)
        + island(vec3(0.72, 0.0, 0.62), (0.27, 0.17), 260.0);
    (sand() + islands + stepping_stones() + petals()).at(0.0, TOP_Y, 0.0)
}

/// Colours raked sand by height, from dark at the height `furrow` to pale at the height `crest`.
fn raked(sand: Shape, furrow: f32, crest: f32) -> Shape {
    sand.coloured(FURROW).blended_to(CREST, |point| smoothstep(furrow, crest, point.y))
}

/// The garden's bed of sand. Its rows are alternately low and high, which makes straight furrows.
fn sand() -> Shape {
    let heights = [-0.008, -0.004];
    let lines = even_steps(BED.z, -BED.z, 2 * (2.0 * BED.z / RAKE) as usize).enumerate();
    let bed = sheet(lines.map(|(line, z)| [-BED.x, BED.x].map(|x| vec3(x, heights[line % 2], z))));
    raked(bed, heights[0], heights[1])
}

/// An oval island of moss, with three ripples raked around it. `phase`, in degrees, varies its wavy
/// shore. Any part beyond the table's frame is clamped to the frame.
fn island(centre: Vec3, (half_width, half_depth): (f32, f32), phase: f32) -> Shape {
    const SIDES: usize = 26;
    // The shoreline, scaled by `share` and then widened by `beyond` metres.
    let ring = move |share: f32, beyond: f32, y: f32| {
        even_steps(0.0, 360.0, SIDES).map(move |bearing| {
            let shore = 1.0 + 0.1 * sin(3.0 * bearing + phase) + 0.04 * sin(5.0 * bearing - phase);
            let reach = vec3(half_width, 0.0, half_depth) * shore * share + beyond;
            (centre + from_bearing(bearing) * reach).clamp(-BED, BED).with_y(y)
        })
    };
    let heights = [-0.0035, -0.001];
    let ripples = sheet(
        even_steps(3.0 * RAKE, 0.0, 6)
            .enumerate()
            .map(|(line, beyond)| ring(1.0, beyond, heights[line % 2])),
    );
    let moss = sheet([ring(1.0, 0.004, -0.003), ring(1.0, -0.03, 0.0), ring(0.0, 0.0, 0.0)])
        .coloured(MOSS)
        .blended_to(DEEP_MOSS, |point| smoothstep(0.0, -0.003, point.y));
    // A sunflower spiral spreads the cushions evenly, so that none overlaps another.
    let count = (CUSHIONS_AT_ONE_METRE * half_width * half_depth) as usize;
    let cushions = (0..count).filter_map(|index| {
        let reach = 0.8 * ((index as f32 + 0.5) / count as f32).sqrt();
        let spot =
            centre + from_bearing(137.5 * index as f32) * vec3(half_width, 0.0, half_depth) * reach;
        let is_clear_of_frame = spot.abs().cmple(BED.with_y(0.06) - 0.06).all();
        is_clear_of_frame.then(|| cushion(index).moved(spot))
    });
    raked(ripples, heights[0], heights[1]) + moss + cushions.sum()
}

/// A low mound of lighter or darker moss, whose edge fades into the island's colour.
fn cushion(seed: usize) -> Shape {
    let jitter = random_vec3(seed + 200);
    lathe(6, &[(0.062 + 0.015 * jitter.x, -0.0002), (0.0, 0.0025)])
        .coloured(MOSS)
        .blended_to([BRIGHT_MOSS, BRIGHT_MOSS, DEEP_MOSS][seed % 3], |point| {
            smoothstep(0.0, 0.0025, point.y) * (0.75 + 0.25 * jitter.z)
        })
        .yawed(180.0 * jitter.y)
}

/// Twelve flat stones that zigzag along a curved path across the garden.
fn stepping_stones() -> Shape {
    let way = [
        vec3(-0.98, 0.0, 0.72),
        vec3(-0.5, 0.0, 0.48),
        vec3(0.0, 0.0, 0.3),
        vec3(0.35, 0.0, -0.05),
        vec3(0.8, 0.0, -0.14),
    ];
    let stones = spline(&way, 11).into_iter().enumerate().map(|(seed, centre)| {
        let jitter = random_vec3(seed + 7);
        lathe(7, &[(0.066, -0.007), (0.056, 0.001), (0.0, 0.001)])
            .coloured(STONE)
            .blended_to(DAMP_STONE, |point| {
                0.55 + 0.25 * jitter.y + 0.2 * smoothstep(0.0, -0.006, point.y)
            })
            .scaled(1.0 + 0.2 * jitter.x, 1.0, 0.85)
            .yawed(180.0 * jitter.z)
            .moved(centre + Vec3::Z * [0.022, -0.022][seed % 2])
    });
    stones.sum()
}

/// Fallen cherry petals, scattered over the garden's largest island.
fn petals() -> Shape {
    let petal = |seed: usize| {
        let jitter = random_vec3(seed + 300);
        disc(4, 0.011).scaled(0.6, 1.0, 1.0).pitched(-90.0).yawed(180.0 * jitter.y).at(
            -1.15 + 0.28 * jitter.x,
            0.0028,
            -0.68 + 0.25 * jitter.z,
        )
    };
    (0..14).map(petal).sum::<Shape>().coloured(PINK)
}
