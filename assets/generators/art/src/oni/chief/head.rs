//! The chief's horns, crown and white mane, about the centre of its head.

use crate::kit::{
    Colour, Shape, Vec3, ball, even_steps, from_bearing, hoop, lathe, plank, random_vec3,
    smoothstep, spline, tube, vec3, vec4,
};
use crate::oni::mane;
use crate::palette::{CRIMSON, GOLD, IVORY, WHITE};

const SILVER: Colour = Colour(0xb4b4d4);

/// The chief's two banded horns. They grow outwards instead of up, because the game scales the
/// model by its height, and tall horns would shrink the body.
pub fn horns() -> Shape {
    let curve = [
        vec4(0.12, 0.14, 0.07, 0.075),
        vec4(0.25, 0.19, 0.075, 0.066),
        vec4(0.36, 0.225, 0.08, 0.052),
        vec4(0.41, 0.3, 0.095, 0.032),
        vec4(0.375, 0.39, 0.12, 0.0),
    ];
    let path = spline(&curve, 12);
    let bands = [2, 4].map(|ring| {
        let along = (path[ring + 1] - path[ring - 1]).truncate();
        hoop(10, path[ring].w, 0.013).pointing(along).moved(path[ring].truncate())
    });
    let horn = tube(10, &path)
        .coloured(IVORY)
        .blended_to(GOLD, |point| smoothstep(0.2, 0.34, point.y) * smoothstep(0.3, 0.38, point.x));
    (horn + bands.into_iter().sum::<Shape>().coloured(GOLD)).plus_mirror_x()
}

/// The chief's crown, on the brow of `head`: five gold rays around a red jewel.
pub fn crown(head: &Shape) -> Shape {
    let ray = |(lean, length): (f32, f32)| {
        plank(&[(0.0, 0.0), (0.03, 0.55 * length), (0.0, length), (-0.03, 0.55 * length)], 0.016)
            .rolled(lean)
    };
    let rays = [(-56.0, 0.11), (-28.0, 0.15), (0.0, 0.21), (28.0, 0.15), (56.0, 0.11)].map(ray);
    let setting = lathe(12, &[(0.052, -0.02), (0.052, 0.018), (0.036, 0.024)])
        .with_crease_angle(40.0)
        .pitched(90.0);
    let jewel = ball(10, 0.036).coloured(CRIMSON).at(0.0, 0.0, 0.014);
    ((rays.into_iter().sum::<Shape>() + setting).coloured(GOLD) + jewel)
        .pitched(-6.0)
        .moved(head.surface_point(0.0, 0.17, 0.045))
}

/// The chief's white hair: an ordinary oni's hair, plus three rows of long locks down the back.
pub fn mane() -> Shape {
    // Each row is (the height of its roots, its first bearing, its number of locks, their length).
    let rows = [(0.04, 112.0, 6, 0.3), (-0.07, 128.0, 5, 0.36), (-0.12, 155.0, 3, 0.47)];
    let mut hair = mane::hair();
    let mut seed = 60;
    for (y, first_bearing, locks, length) in rows {
        for bearing in even_steps(first_bearing, 360.0 - first_bearing, locks - 1) {
            let stray = random_vec3(seed) * 0.025;
            seed += 1;
            let point = |reach: f32, drop: f32| {
                from_bearing(bearing) * reach + vec3(0.0, y - drop * length, -0.05)
            };
            let path = [
                point(0.17, 0.0).extend(0.07),
                point(0.29, 0.25).extend(0.075),
                (point(0.33, 0.65) + stray).extend(0.052),
                (point(0.41, 1.0) + stray * 2.0).extend(0.0),
            ];
            hair = hair + tube(5, &spline(&path, 5));
        }
    }
    hair.coloured(SILVER).blended_to(WHITE, |point| smoothstep(0.2, 0.33, point.length()))
}

/// The chief's white moustache and beard.
pub fn whiskers(head: &Shape) -> Shape {
    let on_face = |x, y, lift, radius| head.surface_point(x, y, lift).extend(radius);
    let moustache = [
        on_face(0.02, -0.05, 0.02, 0.012),
        on_face(0.09, -0.04, 0.03, 0.022),
        on_face(0.175, -0.025, 0.035, 0.024),
        vec4(0.25, -0.06, 0.17, 0.017),
        vec4(0.31, -0.03, 0.16, 0.0),
    ];
    let beard = even_steps(-84.0, 84.0, 8).map(|bearing| {
        let aside = bearing.abs() / 84.0;
        let root = from_bearing(bearing) * vec3(0.2, 0.0, 0.13)
            + vec3(0.0, -0.2 + 0.08 * aside * aside, 0.04);
        let growth = from_bearing(bearing) * 0.075 + Vec3::NEG_Y * (0.075 - 0.04 * aside);
        mane::lock(root, growth, from_bearing(bearing) * 0.015, 0.045)
    });
    (tube(5, &spline(&moustache, 7)).plus_mirror_x() + beard.sum()).coloured(WHITE)
}
