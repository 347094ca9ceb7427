//! A hipped and gabled roof of green copper, swept up at its corners.

use crate::kit::{Shape, Vec3, block, even_steps, lathe, plank, sheet, smoothstep, tube, vec3};
use crate::palette::{DARK_VERDIGRIS, DARK_WOOD, GOLD, INK, IVORY, VERDIGRIS, VERMILION};

const HALF_WIDTH: f32 = 3.45;
const HALF_DEPTH: f32 = 2.45;
const EAVE_Y: f32 = 3.05;
/// How far in from the eaves the hips give way to the gables.
const HIP_RUN: f32 = 1.2;
const GABLE_X: f32 = HALF_WIDTH - HIP_RUN;

/// The hall's whole roof. The front and one side are modelled, and then copied for the other two.
pub fn roof() -> Shape {
    let front = slope(HALF_WIDTH, HALF_DEPTH, HALF_DEPTH);
    let side = (slope(HALF_DEPTH, HALF_WIDTH, HIP_RUN)
        + gable(HALF_DEPTH - HIP_RUN, HIP_RUN).at(0.0, 0.0, GABLE_X))
    .yawed(90.0);
    ((front + side + hip().plus_mirror_x()).repeated_around_y(2) + dormer()).warped(sweep_corners)
        + ridge()
}

/// The roof's height at `inset` metres in from the eaves. All four sides share this curve.
fn height(inset: f32) -> f32 {
    EAVE_Y + 0.3 * inset + 0.21 * inset * inset
}

/// Raises a point of the roof by more the nearer it is to a corner, so that the corners curve up.
fn sweep_corners(point: Vec3) -> Vec3 {
    let corner = (point.x / HALF_WIDTH) * (point.z / HALF_DEPTH);
    point + Vec3::Y * 0.42 * (corner * corner * corner).abs()
}

/// One slope of the roof, facing +Z, with its seams and rafters. Its eave is at z = `eave`, and it
/// climbs inwards for `run` metres, measured horizontally.
fn slope(half_width: f32, eave: f32, run: f32) -> Shape {
    // The slope narrows between the diagonal hips, and keeps its width above them.
    let row = |inset: f32, y: f32| {
        let half = half_width - inset.min(HIP_RUN);
        even_steps(-half, half, 8).map(move |x| vec3(x, y, eave - inset))
    };
    let sheets =
        sheet(even_steps(0.0, run, (run / 0.4) as usize).map(|inset| row(inset, height(inset))))
            .coloured(VERDIGRIS)
            .blended_to(DARK_VERDIGRIS, |point| 0.7 * smoothstep(3.2, 5.2, point.y));
    let strip = |(low_inset, low): (f32, f32), (high_inset, high): (f32, f32), colour| {
        sheet([row(low_inset, EAVE_Y + low), row(high_inset, EAVE_Y + high)]).coloured(colour)
    };
    let fascia = strip((0.03, -0.11), (0.0, 0.0), DARK_VERDIGRIS)
        + strip((0.1, -0.19), (0.03, -0.11), IVORY);
    let soffit = strip((1.4, 0.1), (0.1, -0.19), DARK_WOOD);

    // A raised seam lies on top of the slope, and a rafter under it, at each of these x values.
    let stations = even_steps(0.3 - half_width, half_width - 0.3, (half_width * 3.6) as usize);
    let seams = stations.clone().map(|x| {
        let length = if x.abs() < half_width - HIP_RUN { run } else { half_width - x.abs() };
        sheet(even_steps(0.0, length, (length / 0.5).ceil() as usize).map(|inset| {
            [(-0.06, -0.02), (0.0, 0.07), (0.06, -0.02)]
                .map(|(aside, up)| vec3(x + aside, height(inset) + up, eave - inset))
        }))
    });
    let rafters = stations.map(|x| {
        let length = (half_width - x.abs()).min(1.4);
        sheet([(length, 0.1 - 0.223 * (1.4 - length)), (0.13, -0.18)].map(|(inset, y)| {
            [(-0.06, 0.02), (0.0, -0.09), (0.06, 0.02)]
                .map(|(aside, up)| vec3(x + aside, EAVE_Y + y + up, eave - inset))
        }))
    });
    sheets
        + fascia
        + soffit
        + seams.sum::<Shape>().coloured(DARK_VERDIGRIS)
        + rafters.sum::<Shape>().coloured(VERMILION)
}

/// The diagonal ridge at one corner of the roof, with a gold tip.
fn hip() -> Shape {
    let path = even_steps(-0.02, HIP_RUN, 4).map(|inset| {
        vec3(HALF_WIDTH - inset, height(inset) + 0.03, HALF_DEPTH - inset).extend(0.085)
    });
    let tip = lathe(5, &[(0.0, -0.05), (0.11, 0.0), (0.0, 0.2)])
        .pointing(vec3(1.0, 0.5, 1.0))
        .coloured(GOLD);
    tube(5, &path.collect::<Vec<_>>()).coloured(DARK_VERDIGRIS)
        + tip.at(HALF_WIDTH - 0.03, EAVE_Y + 0.03, HALF_DEPTH - 0.03)
}

/// The triangular wall under the end of a ridge, facing +Z. Its edges follow the roof's curve,
/// starting `inset` metres in from the eaves.
fn gable(half_width: f32, inset: f32) -> Shape {
    // The points of the gable's left edge, raised by `lift`, from its foot to its apex.
    let verge = |lift: f32, z: f32| {
        even_steps(0.0, half_width, 4)
            .map(move |climb| vec3(climb - half_width, height(inset + climb) + lift, z))
    };
    let foot = height(inset) - 0.25;
    let wall = sheet([
        verge(0.0, -0.1).map(|point| point.with_y(foot)).collect(),
        Vec::from_iter(verge(0.0, -0.1)),
    ]);
    let bargeboard =
        sheet([verge(-0.26, -0.1), verge(-0.26, 0.0), verge(0.0, 0.0)]).with_crease_angle(40.0);
    let capping: Vec<_> = verge(0.03, -0.02).map(|point| point.extend(0.085)).collect();
    let crest = lathe(8, &[(0.17, 0.0), (0.13, 0.04), (0.0, 0.06)]).pitched(90.0).coloured(GOLD);
    let apex = height(inset + half_width);
    (wall.coloured(IVORY)
        + bargeboard.coloured(VERMILION)
        + tube(5, &capping).coloured(DARK_VERDIGRIS))
    .plus_mirror_x()
        + block(0.12, apex - foot - 0.2, 0.06).coloured(VERMILION).at(0.0, foot, -0.1)
        + crest.at(0.0, apex - 0.36, 0.0)
}

/// A small gable over the entrance.
fn dormer() -> Shape {
    const HALF: f32 = 1.45;
    const INSET: f32 = 0.45;
    const FACE_Z: f32 = HALF_DEPTH - INSET + 0.1;
    let rake = |z: f32| {
        even_steps(0.0, HALF, 4).map(move |climb| vec3(climb - HALF, height(INSET + climb), z))
    };
    let apex = height(INSET + HALF);
    let ridge = tube(5, &[0.4, FACE_Z + 0.1].map(|z| vec3(0.0, apex + 0.05, z).extend(0.1)));
    sheet([rake(FACE_Z), rake(0.4)]).coloured(VERDIGRIS).plus_mirror_x()
        + ridge.coloured(DARK_VERDIGRIS)
        + gable(HALF, INSET).at(0.0, 0.0, FACE_Z)
}

/// The roof's ridge beam. It carries three crosswise logs and two forked finials, which distinguish
/// a shrine from a temple.
fn ridge() -> Shape {
    let beam = block(2.0 * GABLE_X + 0.3, 0.3, 0.26).coloured(INK).at(0.0, -0.14, 0.0);
    let half_billet = lathe(6, &[(0.11, 0.0), (0.095, 0.3)]).coloured(INK)
        + lathe(6, &[(0.1, 0.3), (0.095, 0.38), (0.0, 0.38)])
            .with_crease_angle(60.0)
            .coloured(GOLD);
    let billet = half_billet.pitched(90.0).repeated_around_y(2);
    let blade = plank(&[(-0.07, -0.3), (0.07, -0.3), (0.07, 0.75), (-0.07, 0.75)], 0.06)
        .coloured(INK)
        + plank(&[(-0.07, 0.75), (0.07, 0.75), (0.07, 1.02), (-0.07, 0.88)], 0.06).coloured(GOLD);
    let fork = blade.rolled(35.0).at(0.0, 0.0, 0.03).repeated_around_y(2).yawed(90.0).at(
        GABLE_X - 0.05,
        0.1,
        0.0,
    );
    (beam
        + even_steps(-1.2, 1.2, 2).map(|x| billet.clone().at(x, 0.25, 0.0)).sum()
        + fork.plus_mirror_x())
    .at(0.0, height(HALF_DEPTH), 0.0)
}
