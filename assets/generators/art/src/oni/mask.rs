//! The oni's face as a Setsubun mask, 0.25 m from chin to horns, about its centre and facing +Z.

use super::{SKIN, eyes, face, mane};
use crate::kit::{Shape, ball, cos, even_steps, lathe, sin, spline, tube, vec3, vec4};
use crate::model::{Material, Model};
use crate::palette::{GOLD, INK, IVORY, PALE_WOOD};

/// The chin and the tips of the horns, on the head that the mask is cast from.
const CHIN_Y: f32 = -0.228;
const HORN_Y: f32 = 0.39;
const HEIGHT: f32 = 0.25;

/// A festival mask, made from the front half of the oni's head.
pub fn model() -> Model {
    let head = face::head();
    let (front, back) = head.clone().split(|point| point.z > 0.0);
    // Pushing the back of the head through to the front hollows the mask.
    let hollow =
        back.each_vertex(|vertex| vertex.position.z *= -0.25).smoothed().coloured(PALE_WOOD);
    // Centres a part of the head, flattens it a little, and shrinks it to the mask's size.
    let carved = |shape: Shape| {
        shape
            .at(0.0, -(CHIN_Y + HORN_Y) / 2.0, -0.1)
            .scaled(1.0, 1.0, 0.8)
            .scaled_uniformly(HEIGHT / (HORN_Y - CHIN_Y))
    };
    let hair = curls() + face::brows(&head).coloured(INK);
    Model::new("mask")
        .with(SKIN, carved(front + face::flesh(&head) + face::nose(&head)))
        .with(Material::LACQUER, carved(face::features(&head) + face::fangs(&head) + mane::horns()))
        .with(Material::MATT, carved(hollow + hair + cord().plus_mirror_x()))
        .with_baked_occlusion(0.05)
        .with(Material::LACQUER, carved(eyes::eyeballs()))
        .with(SKIN, carved(eyes::eyelids()))
}

/// The hair around the top of the mask.
fn curls() -> Shape {
    let locks = even_steps(-74.0, 74.0, 7).map(|angle| {
        let outward = vec3(sin(angle), cos(angle), 0.0);
        let flick = vec3(0.025 * sin(angle), 0.025, 0.0);
        mane::lock(vec3(0.0, 0.03, 0.035) + outward * 0.185, outward * 0.1, flick, 0.06)
    });
    mane::dyed(locks.sum::<Shape>() + mane::forelocks())
}

/// The cord and tassel on the mask's left side.
fn cord() -> Shape {
    let path = [
        vec4(0.21, -0.02, -0.005, 0.009),
        vec4(0.29, -0.05, -0.015, 0.009),
        vec4(0.315, -0.12, -0.01, 0.009),
    ];
    let tassel = lathe(6, &[(0.0, -0.1), (0.028, -0.1), (0.012, -0.01)])
        .with_crease_angle(60.0)
        .coloured(IVORY)
        + ball(5, 0.02).coloured(GOLD);
    tube(4, &spline(&path, 4)).coloured(IVORY) + tassel.at(0.315, -0.125, -0.01)
}
