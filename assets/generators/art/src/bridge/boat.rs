//! A festival boat along Z: a hull, a stage 1.9 m above the water, and a dome of lanterns at the stern.

use crate::emblem::tomoe;
use crate::kit::{Shape, Vec3, around, cos, ellipsoid, loft, panel, rod, sin, slab, steps, vec3};
use crate::model::{Material, Model};
use crate::palette::{DARK_WOOD, GOLD, INK, IVORY, PALE_WOOD, VERMILION};
use crate::scenery::paper_lantern::{CREAM, PAPER, RED};

const STAGE: f32 = 1.9;

pub fn model() -> Model {
    let section = |z: f32| {
        let end = (z / 3.7).powi(2);
        let (half, sheer, keel) =
            (1.3 * (1.0 - 0.88 * end * end), 0.55 + 0.6 * end, 0.5 * end * end);
        [
            vec3(-half * 0.75, keel, z),
            vec3(half * 0.75, keel, z),
            vec3(half, sheer, z),
            vec3(-half, sheer, z),
        ]
    };
    let hull = loft(steps(-3.7, 3.7, 10).map(section)).creased(35.0).coloured(DARK_WOOD);
    let stage = slab([-1.1, STAGE - 0.12, -2.2], [1.1, STAGE - 0.01, 2.2]).coloured(VERMILION)
        + slab([-1.0, STAGE - 0.02, -2.1], [1.0, STAGE, 2.1]).coloured(PALE_WOOD);
    let curtain = |count: usize, out: f32| {
        let stripe = |index: usize| {
            panel(0.4, 1.3).coloured([VERMILION, IVORY][index % 2]).at(
                0.4 * (index as f32 - (count - 1) as f32 / 2.0),
                1.15,
                out,
            )
        };
        (0..count).map(stripe).sum::<Shape>() + tomoe(0.3).coloured(INK).at(0.0, 1.2, out + 0.01)
    };
    let mast = rod(6, vec3(0.0, 0.6, -2.9), vec3(0.0, 6.4, -2.9), 0.06).coloured(GOLD);
    let dome =
        [(0.0, 13), (24.0, 12), (48.0, 9), (72.0, 5)].into_iter().flat_map(|(latitude, count)| {
            steps(0.0, 360.0, count).take(count).map(move |bearing| {
                (around(bearing + latitude) * cos(latitude) + Vec3::Y * sin(latitude)) * 1.25
                    + vec3(0.0, 3.2, -2.9)
            })
        });
    let on_the_mast = steps(4.9, 6.2, 3).map(|y| vec3(0.0, y, -2.9));
    let along_the_sides =
        steps(-2.0, 2.0, 5).flat_map(|z| [-1.25, 1.25].map(|x| vec3(x, STAGE - 0.3, z)));
    let lanterns = dome
        .map(|at| lantern(CREAM, at))
        .chain(on_the_mast.chain(along_the_sides).map(|at| lantern(RED, at)));
    Model::new("boat")
        .with(
            Material::PAINTED_WOOD,
            hull + stage + mast + (curtain(11, 1.02).yawed(90.0) + curtain(5, 2.18)).ringed(2),
        )
        .with(PAPER, lanterns.sum())
}

/// A plain one, for where there are many and far off.
pub(super) fn lantern([bright, dim]: [crate::kit::Colour; 2], at: Vec3) -> Shape {
    ellipsoid(6, 0.16, 0.2, 0.16)
        .coloured(bright)
        .blushed(dim, |point| (point.y.abs() * 5.0).min(1.0))
        .moved(at)
}
