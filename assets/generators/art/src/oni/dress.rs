//! What the oni of the other nights wear.

use super::skeleton::CHEST;
use super::{dressed, on_neck};
use crate::kit::{
    Colour, Shape, ball, even_steps, from_bearing, hoop, lathe, plank, random_vec3, smoothstep,
    tube, vec3,
};
use crate::model::Model;
use crate::palette::{DARK_WOOD, INDIGO, IVORY, STRAW, VERMILION, WHITE};

/// The oni of the mountain level, in a snowy straw hat and a straw cape.
pub fn mountain() -> Model {
    let hat = lathe(
        16,
        &[(0.0, 0.19), (0.42, 0.15), (0.43, 0.165), (0.3, 0.235), (0.14, 0.32), (0.0, 0.385)],
    )
    .with_crease_angle(40.0)
    .coloured(STRAW)
    .blended_to(DARK_WOOD, |point| 0.6 * smoothstep(0.2, 0.15, point.y))
    .painted(Colour(0xf4f8ff), |point| point.y > 0.26 + 0.08 * point.z);
    let straw = |(index, bearing): (usize, f32)| {
        let hem = 0.5 + 0.05 * random_vec3(index).x;
        let path = [(0.17, 0.97, 0.04), (0.3, 0.84, 0.06), (0.36, hem, 0.015)];
        let path = path.map(|(out, y, girth)| {
            (from_bearing(bearing) * vec3(out, 0.0, out * 0.85)).with_y(y).extend(girth)
        });
        tube(4, &path).coloured(STRAW).blended_to(DARK_WOOD, |_| 0.3 + 0.25 * random_vec3(index).y)
    };
    let cape: Shape = even_steps(115.0, 245.0, 9).enumerate().map(straw).sum();
    dressed("mountain_oni", on_neck(hat) + cape.skinned_to(&CHEST))
}

/// The oni of the festival level, with a twisted headband and a fan behind each shoulder.
pub fn festival() -> Model {
    let band = hoop(20, 0.225, 0.035)
        .coloured(WHITE)
        .painted(VERMILION, |point| (point.x * 14.0 + point.y * 25.0).rem_euclid(1.0) < 0.5);
    let tail = |roll| {
        plank(&[(-0.015, 0.0), (0.015, 0.0), (0.04, 0.14), (-0.03, 0.13)], 0.02).rolled(roll)
    };
    let knot = (ball(6, 0.045) + tail(-35.0) + tail(30.0)).coloured(WHITE).at(0.0, 0.0, 0.235);
    let fan = lathe(14, &[(0.0, -0.008), (0.09, -0.008), (0.19, 0.0), (0.09, 0.008), (0.0, 0.008)])
        .coloured(IVORY)
        .painted(VERMILION, |point| point.length() < 0.11)
        .pitched(90.0)
        .at(0.0, 0.52, 0.0)
        + plank(&[(-0.012, 0.0), (0.012, 0.0), (0.012, 0.4), (-0.012, 0.4)], 0.02).coloured(INDIGO);
    let fans = fan.rolled(-38.0).at(0.08, 0.72, -0.27).plus_mirror_x();
    dressed(
        "festival_oni",
        on_neck((band + knot).pitched(-14.0).at(0.0, 0.13, 0.0)) + fans.skinned_to(&CHEST),
    )
}
