//! The oni's face, about the centre of its head.

use super::eyes;
use crate::kit::{
    Colour, Shape, Vec3, blob, cos, even_steps, hoop, lathe, sheet, sin, smoothstep, spline, tube,
    vec3, vec4,
};
use crate::palette::{GOLD, IVORY, PINK};

const THROAT: Colour = Colour(0x3c0c18);
const MOUTH_HALF_WIDTH: f32 = 0.168;

/// The oni's bare head: a skull, a jaw and two cheeks, blended together.
pub fn head() -> Shape {
    let skull = (vec3(0.0, 0.02, 0.0), vec3(0.225, 0.205, 0.205));
    let jaw = (vec3(0.0, -0.1, 0.035), vec3(0.235, 0.125, 0.19));
    let cheek = |x| (vec3(x, -0.02, 0.125), vec3(0.07, 0.055, 0.065));
    blob(24, 0.012, &[skull, jaw, cheek(0.155), cheek(-0.155)])
}

/// The oni's nose, placed on `head`.
pub fn nose(head: &Shape) -> Shape {
    let wing = |x| (vec3(x, -0.012, -0.008), Vec3::splat(0.028));
    let tip = (Vec3::ZERO, vec3(0.042, 0.038, 0.046));
    blob(12, 0.004, &[tip, wing(0.046), wing(-0.046)]).moved(head.surface_point(0.0, -0.012, 0.012))
}

/// The oni's lips and ears, which share the material of its skin.
pub fn flesh(head: &Shape) -> Shape {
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
    lips + ear.plus_mirror_x()
}

/// The oni's mouth, earring and the rims of its eyes, placed on `head`.
pub fn features(head: &Shape) -> Shape {
    let earring =
        hoop(8, 0.028, 0.008).pitched(90.0).yawed(25.0).at(0.272, -0.05, 0.03).coloured(GOLD);
    eyes::rims() + mouth(head) + earring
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

/// The two fangs that rise from the oni's lower jaw.
pub fn fangs(head: &Shape) -> Shape {
    let gum = in_mouth(head, 0.6, 0.98, 0.002);
    let path = [
        gum.extend(0.021),
        (gum + vec3(0.008, 0.04, 0.03)).extend(0.021),
        (gum + vec3(0.03, 0.108, 0.036)).extend(0.0),
    ];
    tube(7, &spline(&path, 4)).coloured(IVORY).plus_mirror_x()
}
