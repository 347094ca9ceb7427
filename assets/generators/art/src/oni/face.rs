//! The oni's face, about the centre of its head.

use crate::kit::{
    Colour, Shape, Vec3, ball, blob, cos, even_steps, hoop, lathe, sheet, sin, smoothstep, spline,
    tube, vec3, vec4,
};
use crate::palette::{GOLD, INK, IVORY, PINK, WHITE};

const THROAT: Colour = Colour(0x3c0c18);
const MOUTH_HALF_WIDTH: f32 = 0.168;

/// The oni's bare head: a skull, a jaw and two cheeks, blended together.
pub fn head() -> Shape {
    let skull = (vec3(0.0, 0.02, 0.0), vec3(0.225, 0.205, 0.205));
    let jaw = (vec3(0.0, -0.1, 0.035), vec3(0.235, 0.125, 0.19));
    let cheek = |x| (vec3(x, -0.02, 0.125), vec3(0.07, 0.055, 0.065));
    blob(24, 0.012, &[skull, jaw, cheek(0.155), cheek(-0.155)])
}

/// The oni's nose, lips and ears, which share the material of its skin.
pub fn flesh(head: &Shape) -> Shape {
    let wing = |x| (vec3(x, -0.012, -0.008), Vec3::splat(0.028));
    let tip = (Vec3::ZERO, vec3(0.042, 0.038, 0.046));
    let nose = blob(12, 0.004, &[tip, wing(0.046), wing(-0.046)])
        .moved(head.surface_point(0.0, -0.012, 0.012));

    // The first half of the loop follows the upper lip, and the second the thicker lower lip.
    let outline = even_steps(0.0, 360.0, 22).map(|angle| {
        let down = if sin(angle) > 0.0 { 0.0 } else { 1.0 };
        in_mouth(head, cos(angle), down, 0.002).extend(0.012 + 0.007 * (-sin(angle)).max(0.0))
    });
    let lips = tube(5, &outline.collect::<Vec<_>>()).coloured(Colour(0xd8d8d8));

    let ear = lathe(7, &[(0.03, -0.04), (0.056, 0.01), (0.04, 0.06), (0.0, 0.125)])
        .blended_to(Colour(0x808080), |point| smoothstep(0.045, 0.056, point.z))
        .scaled(1.0, 1.0, 0.45)
        .rolled(-58.0)
        .yawed(18.0)
        .at(0.235, 0.0, 0.035);
    nose + lips + ear.plus_mirror_x()
}

/// The oni's eyes, mouth, fangs and earring, placed on `head`.
pub fn features(head: &Shape) -> Shape {
    let earring =
        hoop(8, 0.028, 0.008).pitched(90.0).yawed(25.0).at(0.272, -0.05, 0.03).coloured(GOLD);
    eyes(head) + mouth(head) + fangs(head).plus_mirror_x() + earring
}

/// The oni's two eyebrows, placed on `head`.
pub fn brows(head: &Shape) -> Shape {
    let on_face = |x, y, lift, radius| head.surface_point(x, y, lift).extend(radius);
    let arch = [
        on_face(0.014, 0.066, 0.012, 0.012),
        on_face(0.05, 0.094, 0.028, 0.027),
        on_face(0.115, 0.132, 0.04, 0.031),
        vec4(0.175, 0.152, 0.152, 0.023),
        vec4(0.215, 0.2, 0.135, 0.0),
    ];
    tube(6, &spline(&arch, 7)).plus_mirror_x()
}

/// The oni's two eyes. Each is a low dome with concentric bands for the white, iris and pupil.
fn eyes(head: &Shape) -> Shape {
    const RADIUS: f32 = 0.06;
    let band = |latitudes: &[f32], colour| {
        let profile: Vec<_> = latitudes
            .iter()
            .map(|&angle| (RADIUS * cos(angle), RADIUS * 0.6 * sin(angle)))
            .collect();
        lathe(16, &profile).coloured(colour)
    };
    let liner = lathe(
        16,
        &[
            (RADIUS * 1.1, -0.02),
            (RADIUS * 1.1, 0.004),
            (RADIUS * cos(15.0), RADIUS * 0.6 * sin(15.0)),
        ],
    )
    .coloured(INK);
    let eyeball = liner
        + band(&[15.0, 36.0, 53.0], WHITE)
        + band(&[53.0, 67.0], GOLD)
        + band(&[67.0, 90.0], INK);
    let centre = head.surface_point(0.092, 0.058, -0.002);
    // Both glints sit on the same side, as they would under one light.
    let glint = |x: f32| ball(5, 0.008).moved(centre.with_x(x) + vec3(-0.008, 0.011, 0.033));
    // The eye is sheared to fit the curve of the head. Rotating it would make it look sideways.
    eyeball
        .pitched(86.0)
        .warped(|point| point - Vec3::Z * point.x * 0.3)
        .moved(centre)
        .plus_mirror_x()
        + glint(centre.x)
        + glint(-centre.x)
}

/// A point in the oni's grin, `lift` metres in front of the face. `across` runs from −1 to 1
/// between the corners. `down` runs from 0 at the upper lip to 1 at the lower lip.
fn in_mouth(head: &Shape, across: f32, down: f32, lift: f32) -> Vec3 {
    let middle = -0.105 + 0.052 * across * across;
    let opening = (1.0 - across * across).max(0.0).sqrt();
    head.surface_point(across * MOUTH_HALF_WIDTH, middle + opening * (0.03 - 0.098 * down), lift)
}

/// The inside of the oni's grin: a dark throat, eight upper teeth and a tongue.
fn mouth(head: &Shape) -> Shape {
    let throat = {
        sheet(even_steps(1.0, 0.0, 4).map(|down| {
            even_steps(-1.0, 1.0, 12).map(move |across| in_mouth(head, across, down, 0.005))
        }))
    };
    let tooth = |left: f32| {
        let row = |down, inset: f32, lift| {
            even_steps(left + inset, left + 0.21 - inset, 1)
                .map(move |across| in_mouth(head, across, down, lift))
        };
        sheet([row(0.46, 0.04, 0.008), row(0.38, 0.007, 0.011), row(0.0, 0.007, 0.009)])
    };
    let tongue = sheet([1.0, 0.5, 0.0].map(|depth: f32| {
        even_steps(0.0, 180.0, 6).map(move |angle| {
            in_mouth(head, -0.42 * cos(angle), 1.0 - 0.38 * sin(angle) * (1.0 - depth), 0.008)
        })
    }));
    throat.coloured(THROAT)
        + even_steps(-0.84, 0.63, 7).map(tooth).sum::<Shape>().coloured(IVORY)
        + tongue.coloured(PINK)
}

/// The fang that rises from the left side of the oni's lower jaw.
fn fangs(head: &Shape) -> Shape {
    let gum = in_mouth(head, 0.6, 0.98, 0.002);
    let path = [
        gum.extend(0.021),
        (gum + vec3(0.008, 0.04, 0.03)).extend(0.021),
        (gum + vec3(0.03, 0.108, 0.036)).extend(0.0),
    ];
    tube(7, &spline(&path, 4)).coloured(IVORY)
}
