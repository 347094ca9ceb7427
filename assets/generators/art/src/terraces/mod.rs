//! A mountain temple under snow, as a level: a court, a terrace 2 m above it to −Z, and one 2 m below it to −X.

pub mod pagoda;
pub mod peaks;

use crate::kit::{
    Colour, Shape, Vec3, block, ellipsoid, even_steps, lathe, panel, plank, random_vec3, slab, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, DAMP_STONE, STONE};

pub const SNOW: Colour = Colour(0xe2eaf6);
const STOREY: f32 = 2.0;
const FOOT: f32 = -9.0;
/// A flight's length and width, and its steps.
const FLIGHT: (f32, f32, usize) = (4.0, 3.8, 11);
/// Each terrace's two ends along X, those along Z, and its height.
const TERRACES: [([f32; 2], [f32; 2], f32); 3] = [
    ([-9.0, 10.0], [-10.0, 9.0], 0.0),
    ([-11.0, 12.0], [-24.0, -10.0], STOREY),
    ([-21.0, -9.0], [-8.0, 4.0], -STOREY),
];
/// The outer edge, as runs of X and Z from one end to the other, each with its height.
const EDGE: [([f32; 4], f32); 12] = [
    ([10.0, -10.0, 10.0, 9.0], 0.0),
    ([10.0, 9.0, -9.0, 9.0], 0.0),
    ([-9.0, 9.0, -9.0, 4.0], 0.0),
    ([-9.0, -8.0, -9.0, -10.0], 0.0),
    ([-9.0, 4.0, -21.0, 4.0], -STOREY),
    ([-21.0, 4.0, -21.0, -8.0], -STOREY),
    ([-21.0, -8.0, -9.0, -8.0], -STOREY),
    ([-9.0, -10.0, -11.0, -10.0], STOREY),
    ([-11.0, -10.0, -11.0, -24.0], STOREY),
    ([-11.0, -24.0, 12.0, -24.0], STOREY),
    ([12.0, -24.0, 12.0, -10.0], STOREY),
    ([12.0, -10.0, 10.0, -10.0], STOREY),
];

/// The terraces level. Each flight of stairs collides as an invisible ramp (`-colonly`), and the
/// stonework is drawn but does not collide (`-nocol`).
pub fn model() -> Model {
    let ground = TERRACES.map(|([min_x, max_x], [min_z, max_z], y)| {
        slab([min_x, FOOT, min_z], [max_x, y - 0.12, max_z]).coloured(CHARCOAL)
            + slab([min_x, y - 0.12, min_z], [max_x, y, max_z]).coloured(SNOW)
    });
    let (length, width, _) = FLIGHT;
    let ramp = plank(&[(0.0, 0.0), (length, 0.0), (length, STOREY)], width).yawed(90.0);
    let faces = masonry(23.0, 0).at(0.5, 0.0, -10.0)
        + masonry(12.0, 400).yawed(-90.0).at(-9.0, -STOREY, -2.0);
    Model::new("terraces")
        .with(Material::MATT, ground.into_iter().sum())
        .part("stairs-colonly", Vec3::ZERO)
        .with(Material::MATT, each_flight(&ramp))
        .part("stonework-nocol", Vec3::ZERO)
        .with(
            Material::MATT,
            each_flight(&flight()) + faces + paving() + EDGE.into_iter().map(balustrade).sum(),
        )
}

/// Copies `shape` to the place of each of the three flights of stairs. The shape must start at the
/// origin and climb towards −Z.
fn each_flight(shape: &Shape) -> Shape {
    let (length, _, _) = FLIGHT;
    let foot = -10.0 + length;
    shape.clone().at(-6.0, 0.0, foot)
        + shape.clone().at(6.5, 0.0, foot)
        + shape.clone().yawed(-90.0).at(-9.0 - length, -STOREY, -2.0)
}

/// One flight of stone steps between two low walls. The middle is swept, and snow lies at the
/// sides.
fn flight() -> Shape {
    let (length, width, count) = FLIGHT;
    let (run, rise, half) = (length / count as f32, STOREY / count as f32, width / 2.0);
    let step = |index: usize| {
        let (front, top) = (-run * (index as f32 + 0.5), rise * (index as f32 + 1.0));
        let stone = slab([-half, 0.0, front - run], [half, top - 0.004, front])
            .coloured(STONE)
            .blended_to(DAMP_STONE, |point| {
                if point.y > 0.1 { 0.35 + 0.2 * random_vec3(index).x } else { 1.0 }
            });
        let drift = 0.45 + 0.2 * random_vec3(index).y;
        stone
            + slab([half - drift, top - 0.02, front - run], [half, top + 0.015, front + 0.02])
                .coloured(SNOW)
                .plus_mirror_x()
    };
    // A layer of the two side walls, between two heights above the slope of the stairs. The
    // lowest layer reaches down to the ground.
    let side_walls = |[bottom, top]: [f32; 2]| {
        let far_bottom = if bottom > 0.0 { STOREY + bottom } else { 0.0 };
        plank(&[(0.0, bottom), (length, far_bottom), (length, STOREY + top), (0.0, top)], 0.22)
            .yawed(90.0)
            .at(half, 0.0, 0.0)
            .plus_mirror_x()
    };
    (0..count).map(step).sum::<Shape>()
        + side_walls([0.0, 0.25]).coloured(DAMP_STONE)
        + side_walls([0.25, 0.33]).coloured(SNOW)
}

/// The stones of a wall that faces +Z and is one storey high. They are laid in four staggered rows.
fn masonry(length: f32, seed: usize) -> Shape {
    const COURSES: usize = 4;
    let (columns, height) = (length as usize, (STOREY - 0.12) / COURSES as f32);
    let stone = |index: usize| {
        let (course, jitter) = (index % COURSES, random_vec3(seed + index));
        let column = (index / COURSES) as f32;
        let stagger = 0.5 * (course % 2) as f32;
        let x = column + 0.25 + stagger - length / 2.0;
        let face = block(0.95, height - 0.04, 0.14 + 0.08 * jitter.z)
            .coloured(STONE)
            .blended_to(DAMP_STONE, |_| 0.5 + 0.4 * jitter.x);
        face.at(x.clamp(0.5 - length / 2.0, length / 2.0 - 0.5), height * course as f32, 0.0)
    };
    (0..columns * COURSES).map(stone).sum()
}

/// The flagstones that are swept clear of snow: a round court, and four straight paths from its
/// centre.
fn paving() -> Shape {
    let flag = |seed: usize, at: Vec3| {
        let jitter = random_vec3(seed + 900);
        let stone = panel(0.74, 0.74).pitched(-90.0).yawed(4.0 * jitter.y).coloured(STONE);
        stone
            .blended_to(DAMP_STONE, |_| 0.55 + 0.3 * jitter.x)
            .blended_to(SNOW, |_| (jitter.z * 0.25).max(0.0))
            .moved(at + Vec3::Y * 0.012)
    };
    let is_swept = |at: Vec3| {
        let path_ends = [
            vec3(-6.0, 0.0, -5.6),
            vec3(6.5, 0.0, -5.6),
            vec3(-8.0, 0.0, -2.0),
            vec3(-4.0, 0.0, 6.5),
        ];
        let is_on_path_to = |end: Vec3| {
            let nearest = end * (at.dot(end) / end.length_squared()).clamp(0.0, 1.0);
            at.distance(nearest) < 1.0
        };
        let is_in_court = at.length() < 3.4;
        is_in_court || path_ends.into_iter().any(is_on_path_to)
    };
    let grid = even_steps(-8.4, 9.2, 22)
        .flat_map(|x| even_steps(-9.2, 8.4, 22).map(move |z| vec3(x, 0.0, z)));
    grid.filter(|&at| is_swept(at)).enumerate().map(|(seed, at)| flag(seed, at)).sum()
}

/// A snowy stone railing from `(x0, z0)` to `(x1, z1)` at height `y`, with snowdrifts at its foot.
fn balustrade(([x0, z0, x1, z1], y): ([f32; 4], f32)) -> Shape {
    let (from, to) = (vec3(x0, y, z0), vec3(x1, y, z1));
    let post = block(0.26, 1.1, 0.26).coloured(STONE)
        + lathe(6, &[(0.2, 1.1), (0.16, 1.2), (0.0, 1.27)]).coloured(SNOW);
    let bays = (from.distance(to) / 2.0).ceil() as usize;
    let bar = |low: f32, high: f32, half: f32| {
        let (least, most) = (from.min(to) - half, from.max(to) + half);
        slab([least.x, y + low, least.z], [most.x, y + high, most.z])
    };
    let drift = |(index, along): (usize, f32)| {
        ellipsoid(6, 0.8, 0.16 + 0.06 * random_vec3(index).x, 0.8)
            .coloured(SNOW)
            .moved(from.lerp(to, along))
    };
    even_steps(0.0, 1.0, bays).map(|along| post.clone().moved(from.lerp(to, along))).sum::<Shape>()
        + even_steps(0.1, 0.9, bays).enumerate().map(drift).sum()
        + (bar(0.35, 0.47, 0.06) + bar(0.8, 0.93, 0.08)).coloured(STONE)
        + bar(0.93, 0.99, 0.09).coloured(SNOW)
}
