//! A festival boat along Z: a hull, a stage 1.9 m above the water, and a dome of lanterns at the stern.

use crate::emblem::tomoe;
use crate::kit::{
    Shape, Vec3, cos, ellipsoid, even_steps, from_bearing, loft, panel, rod, sin, slab, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{DARK_WOOD, GOLD, INK, IVORY, PALE_WOOD, VERMILION};
use crate::scenery::paper_lantern::{CREAM, PAPER, RED};

const STAGE: f32 = 1.9;

/// The festival boat: a hull, a curtained stage, a mast and paper lanterns.
pub fn model() -> Model {
    let stage = slab([-1.1, STAGE - 0.12, -2.2], [1.1, STAGE - 0.01, 2.2]).coloured(VERMILION)
        + slab([-1.0, STAGE - 0.02, -2.1], [1.0, STAGE, 2.1]).coloured(PALE_WOOD);
    let mast = rod(6, vec3(0.0, 0.6, -2.9), vec3(0.0, 6.4, -2.9), 0.06).coloured(GOLD);
    let curtains = (curtain(11, 1.02).yawed(90.0) + curtain(5, 2.18)).repeated_around_y(2);
    Model::new("boat")
        .with(Material::PAINTED_WOOD, hull() + stage + mast + curtains)
        .with(PAPER, lanterns())
}

/// The boat's hull, which narrows and rises towards both ends.
fn hull() -> Shape {
    let cross_section = |z: f32| {
        // This runs from 0 amidships to 1 at the bow and the stern.
        let end = (z / 3.7).powi(2);
        let half_width = 1.3 * (1.0 - 0.88 * end * end);
        let top = 0.55 + 0.6 * end;
        let bottom = 0.5 * end * end;
        [
            vec3(-half_width * 0.75, bottom, z),
            vec3(half_width * 0.75, bottom, z),
            vec3(half_width, top, z),
            vec3(-half_width, top, z),
        ]
    };
    loft(even_steps(-3.7, 3.7, 10).map(cross_section)).with_crease_angle(35.0).coloured(DARK_WOOD)
}

/// A red and white curtain with the shrine's crest, which hangs at `z` and faces +Z.
fn curtain(stripes: usize, z: f32) -> Shape {
    let stripe = |index: usize| {
        let x = 0.4 * (index as f32 - (stripes - 1) as f32 / 2.0);
        panel(0.4, 1.3).coloured([VERMILION, IVORY][index % 2]).at(x, 1.15, z)
    };
    (0..stripes).map(stripe).sum::<Shape>() + tomoe(0.3).coloured(INK).at(0.0, 1.2, z + 0.01)
}

/// A dome of cream lanterns around the mast, and red lanterns above it and along both sides.
fn lanterns() -> Shape {
    let mut lanterns = Shape::default();
    for (latitude, count) in [(0.0, 13), (24.0, 12), (48.0, 9), (72.0, 5)] {
        for bearing in even_steps(0.0, 360.0, count).take(count) {
            // Adding the latitude to the bearing staggers the rings.
            let outward =
                from_bearing(bearing + latitude) * cos(latitude) + Vec3::Y * sin(latitude);
            lanterns = lanterns + lantern(CREAM, outward * 1.25 + vec3(0.0, 3.2, -2.9));
        }
    }

    let on_the_mast = even_steps(4.9, 6.2, 3).map(|y| vec3(0.0, y, -2.9));
    let along_the_sides =
        even_steps(-2.0, 2.0, 5).flat_map(|z| [-1.25, 1.25].map(|x| vec3(x, STAGE - 0.3, z)));
    lanterns + on_the_mast.chain(along_the_sides).map(|position| lantern(RED, position)).sum()
}

/// A low-polygon paper lantern, for distant use. It fades from `bright` at its middle to `dim` at
/// its top and bottom.
pub(super) fn lantern([bright, dim]: [crate::kit::Colour; 2], at: Vec3) -> Shape {
    ellipsoid(6, 0.16, 0.2, 0.16)
        .coloured(bright)
        .blended_to(dim, |point| (point.y.abs() * 5.0).min(1.0))
        .moved(at)
}
