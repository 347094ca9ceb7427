//! A stone lion-dog in a red bib, seated on its pedestal, 1.7 m high.

use crate::emblem::tomoe;
use crate::kit::{
    Colour, Shape, Vec3, ball, blob, block, cos, ellipsoid, even_steps, from_bearing, lathe, sheet,
    sin, smoothstep, spline, tube, vec3, vec4,
};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, DAMP_STONE, GOLD, INK, IVORY, MOSS, STONE, VERMILION};

const GRANITE: Colour = Colour(0xb8b6ac);
const CURLS: Colour = Colour(0x7c8c88);
const PEDESTAL_Y: f32 = 0.72;
const HEAD_CENTRE: Vec3 = vec3(0.0, 0.72, 0.15);

/// A komainu (a guardian lion-dog) on its pedestal. Only the animal gets baked occlusion.
pub fn model() -> Model {
    let beast = body() + tail() + bib() + (head() + mane()).pitched(4.0).moved(HEAD_CENTRE);
    Model::new("komainu")
        .with(Material::MATT, beast.at(0.0, PEDESTAL_Y, 0.0))
        .with_baked_occlusion(0.14)
        .with(Material::MATT, pedestal())
}

/// The lion-dog's mossy stone pedestal, with the shrine's crest on its front.
fn pedestal() -> Shape {
    let profile = [
        (0.6, 0.0),
        (0.6, 0.14),
        (0.57, 0.17),
        (0.47, 0.17),
        (0.44, 0.58),
        (0.53, 0.63),
        (0.53, 0.7),
        (0.51, PEDESTAL_Y),
        (0.0, PEDESTAL_Y),
    ];
    let stone = lathe(4, &profile)
        .yawed(45.0)
        .scaled(0.85, 1.0, 1.15)
        .with_crease_angle(15.0)
        .coloured(STONE)
        .blended_to(DAMP_STONE, |point| 0.6 * smoothstep(0.12, 0.0, (point.y - 0.58).abs()))
        .blended_to(MOSS, |point| 0.6 * smoothstep(0.3, 0.0, point.y));
    stone + tomoe(0.14).coloured(GOLD).pitched(-3.4).at(0.0, 0.38, 0.374)
}

/// The seated lion-dog's trunk and four legs.
fn body() -> Shape {
    let belly = (vec3(0.0, 0.32, -0.02), vec3(0.16, 0.2, 0.17));
    let chest = (vec3(0.0, 0.47, 0.09), vec3(0.18, 0.18, 0.16));
    let rump = (vec3(0.0, 0.16, -0.14), vec3(0.17, 0.15, 0.17));
    let foreleg = tube(
        7,
        &[
            vec4(0.11, 0.5, 0.12, 0.085),
            vec4(0.135, 0.32, 0.19, 0.07),
            vec4(0.13, 0.16, 0.22, 0.052),
            vec4(0.13, 0.03, 0.235, 0.058),
        ],
    );
    let haunch = ellipsoid(9, 0.095, 0.14, 0.16).at(0.16, 0.14, -0.08);
    let limbs =
        foreleg + paw().at(0.13, 0.0, 0.26) + haunch + paw().yawed(25.0).at(0.215, 0.0, 0.06);
    (blob(13, 0.02, &[belly, chest, rump]) + limbs.plus_mirror_x()).coloured(GRANITE)
}

/// One paw of the lion-dog, with three toes that point along +Z.
fn paw() -> Shape {
    let toe = lathe(5, &[(0.026, 0.0), (0.03, 0.03), (0.0, 0.062)]).scaled(1.0, 1.0, 1.5);
    lathe(7, &[(0.07, 0.0), (0.068, 0.045), (0.0, 0.085)])
        + even_steps(-0.045, 0.045, 2).map(|x| toe.clone().at(x, 0.0, 0.055 - 0.3 * x.abs())).sum()
}

/// The lion-dog's tail, which is shaped like three flames.
fn tail() -> Shape {
    let flame = |lean: f32, height: f32| {
        let path = [
            vec4(0.0, 0.0, 0.05, 0.04),
            vec4(0.0, 0.35 * height, -0.05, 0.085),
            vec4(0.0, 0.7 * height, -0.01, 0.055),
            vec4(0.0, height, -0.06, 0.0),
        ];
        tube(6, &spline(&path, 5)).rolled(lean)
    };
    (flame(0.0, 0.6) + flame(27.0, 0.42).plus_mirror_x()).coloured(CURLS).at(0.0, 0.12, -0.31)
}

/// The lion-dog's red bib, with a gold bell.
fn bib() -> Shape {
    let cloth = sheet([(0.235, 1.0), (0.225, 0.55), (0.17, 0.0)].map(|(radius, drop)| {
        even_steps(-80.0, 80.0, 8).map(move |bearing| {
            (from_bearing(bearing) * radius * vec3(0.92, 0.0, 0.92))
                .with_y(0.6 - drop * (0.26 - 0.0021 * bearing.abs()))
        })
    }));
    cloth.two_sided().coloured(VERMILION).at(0.0, 0.0, 0.08)
        + ball(7, 0.035).coloured(GOLD).at(0.0, 0.45, 0.305)
}

/// The lion-dog's head, centred on the origin, with an open mouth and one horn.
fn head() -> Shape {
    let skull = (Vec3::ZERO, vec3(0.16, 0.14, 0.15));
    let jowl = |x| (vec3(x, -0.03, 0.135), vec3(0.068, 0.045, 0.068));
    let skull = blob(16, 0.01, &[skull, jowl(0.055), jowl(-0.055)]);
    let jaw = ellipsoid(8, 0.105, 0.036, 0.11).pitched(14.0).at(0.0, -0.128, 0.095);
    let throat = ellipsoid(8, 0.095, 0.045, 0.085).coloured(CRIMSON).at(0.0, -0.088, 0.1);
    let fang = lathe(4, &[(0.0, -0.05), (0.017, 0.0)]).at(0.065, -0.062, 0.178).plus_mirror_x();
    let teeth = block(0.09, 0.024, 0.015).at(0.0, -0.088, 0.186);
    let nose = ellipsoid(7, 0.046, 0.028, 0.03)
        .coloured(DAMP_STONE)
        .moved(skull.surface_point(0.0, 0.008, -0.002));
    let socket = skull.surface_point(0.068, 0.052, -0.008);
    let eye = ball(8, 0.033).coloured(GOLD).moved(socket)
        + ball(6, 0.016).coloured(INK).moved(socket + vec3(-0.002, 0.0, 0.023));
    let brow = [
        socket + vec3(-0.05, 0.012, 0.028),
        socket + vec3(-0.005, 0.038, 0.012),
        socket + vec3(0.06, 0.055, -0.035),
    ];
    let brow = tube(5, &[brow[0].extend(0.012), brow[1].extend(0.024), brow[2].extend(0.015)])
        .coloured(CURLS);
    let ear = lathe(5, &[(0.035, 0.0), (0.05, 0.05), (0.0, 0.14)])
        .scaled(1.0, 1.0, 0.5)
        .rolled(-52.0)
        .at(0.11, 0.09, 0.01);
    let horn = lathe(6, &[(0.04, 0.0), (0.028, 0.07), (0.0, 0.14)]).at(0.0, 0.12, 0.02);
    (skull + jaw + ear.plus_mirror_x() + horn).coloured(GRANITE)
        + throat
        + (fang + teeth).coloured(IVORY)
        + nose
        + (eye + brow).plus_mirror_x()
}

/// The lion-dog's mane: three rings of curls behind its face.
fn mane() -> Shape {
    let curl = lathe(6, &[(0.045, -0.03), (0.062, 0.012), (0.036, 0.045), (0.0, 0.058)])
        .coloured(CURLS)
        .blended_to(GRANITE, |point| smoothstep(0.03, 0.06, point.y));
    // Each ring is (radius, depth, last angle from the top, curls).
    let rings = [(0.155, -0.01, 140.0, 10), (0.14, -0.1, 150.0, 9), (0.06, -0.165, 120.0, 3)];
    let curls = rings.into_iter().flat_map(|(radius, z, last, count)| {
        even_steps(-last, last, count - 1)
            .map(move |angle| vec3(sin(angle) * radius, cos(angle) * radius - 0.025, z))
    });
    curls.map(|centre| curl.clone().pointing(centre + Vec3::Z * 0.03).moved(centre)).sum()
}
