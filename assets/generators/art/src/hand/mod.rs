//! The keeper's sleeved hands and the engine's plain ones, true to size, in OpenXR's grip space: the
//! origin is inside the fist, the thumb is toward -Z, and the open fingers point along -Y.
//!
//! Everything is measured on the right hand, whose palm faces -X, and mirrored for the left.

pub mod bell;

mod digits;
mod sleeve;

use digits::{Digit, ROOT};

use crate::kit::{Clip, Colour, Pose, Shape, Vec3, blob, density, lathe, smoothstep, tube, vec3};
use crate::model::{Material, Model};

const SKIN: Colour = Colour(0xf0c29c);
const FLUSH: Colour = Colour(0xe8967c);
const WRISTBAND: Colour = Colour(0x8c9098);
const WRIST: Vec3 = vec3(0.028, 0.066, 0.02);
/// A held controller leans forward, so the forearm is not square to the grip.
const TO_ELBOW: Vec3 = vec3(0.05, 0.88, 0.47);

/// Its middle, the knuckles, the pad of the thumb and the heel.
const PALM: [(Vec3, Vec3); 4] = [
    (vec3(0.03, 0.018, 0.004), vec3(0.014, 0.04, 0.038)),
    (vec3(0.03, -0.008, 0.002), vec3(0.012, 0.017, 0.042)),
    (vec3(0.019, 0.034, -0.01), vec3(0.015, 0.023, 0.02)),
    (vec3(0.027, 0.046, 0.016), vec3(0.015, 0.028, 0.022)),
];
const BLEND: f32 = 0.004;
/// The middle of the palm's face.
const HOLLOW: Vec3 = vec3(0.004, 0.015, 0.006);

pub fn left() -> Model {
    hand("hand_left", -1.0, sleeve::sleeve())
}

pub fn right() -> Model {
    hand("hand_right", 1.0, sleeve::sleeve())
}

pub fn plain_left() -> Model {
    hand("plain_hand_left", -1.0, wristband())
}

pub fn plain_right() -> Model {
    hand("plain_hand_right", 1.0, wristband())
}

/// A grey band that closes the end of the forearm.
fn wristband() -> Shape {
    let profile =
        [(0.016, 0.02), (0.026, 0.012), (0.029, 0.016), (0.029, 0.036), (0.026, 0.04), (0.0, 0.04)];
    lathe(20, &profile).scaled(0.84, 1.0, 1.0).coloured(WRISTBAND)
}

/// A rigged hand, with a `grip` clip that closes it into a fist.
///
/// `side` is 1 for the right hand, and −1 for the left. `cuff` covers the end of the forearm, and
/// is modelled along +Y with the wrist at its origin.
fn hand(name: &'static str, side: f32, cuff: Shape) -> Model {
    let digits = digits::all(side);
    let skeleton =
        Vec::from_iter([&ROOT].into_iter().chain(digits.iter().flat_map(|digit| digit.joints)));
    let grip = Clip::once("grip", 1.0, |closed| {
        digits.iter().fold(Pose::default(), |pose, digit| digit.curl(pose, closed))
    });
    let flesh = fused(palm().skinned_to(&ROOT) + digits.iter().map(Digit::shape).sum(), &digits)
        .coloured(SKIN)
        .blended_to(FLUSH, |point| {
            // The skin is redder at the fingertips and in the hollow of the palm.
            let tips =
                digits.iter().map(|digit| smoothstep(0.035, 0.005, point.distance(digit.tip())));
            0.6 * tips.fold(0.4 * smoothstep(0.045, 0.01, point.distance(HOLLOW)), f32::max)
        });
    let cuff = cuff.pointing(TO_ELBOW).moved(WRIST).skinned_to(&ROOT);
    Model::new(name)
        .with(Material::PAINTED_WOOD, flesh.scaled(side, 1.0, 1.0))
        .with(Material::MATT, cuff.scaled(side, 1.0, 1.0))
        .rigged(skeleton.leak(), vec![grip])
}

/// The palm of the right hand, and a stub of forearm.
fn palm() -> Shape {
    let forearm = [(-0.025, 0.016), (0.0, 0.022), (0.03, 0.025)]
        .map(|(along, radius)| (TO_ELBOW * along).extend(radius));
    blob(22, BLEND, &PALM) + tube(14, &forearm).scaled(0.84, 1.0, 1.0).moved(WRIST)
}

/// Hides the seams between the palm, the wrist and the digits. It bends the normals near the palm
/// towards those of one metaball surface that covers all three.
fn fused(flesh: Shape, digits: &[Digit]) -> Shape {
    const NUDGE: f32 = 1e-3;
    let wrist = [0.0, 0.015, 0.03].map(|along| (WRIST + TO_ELBOW * along, vec3(0.017, 0.02, 0.02)));
    let lumps =
        Vec::from_iter(PALM.into_iter().chain(wrist).chain(digits.iter().flat_map(Digit::root)));
    flesh.each_vertex(|vertex| {
        // The field's normal is its negative gradient, found by central differences.
        let at = |offset: Vec3| density(BLEND, &lumps, vertex.position + offset);
        let outward = Vec3::from(Vec3::AXES.map(|axis| at(-axis * NUDGE) - at(axis * NUDGE)))
            .normalize_or(vertex.normal);
        let near_palm = smoothstep(0.01, 0.3, density(BLEND, &PALM, vertex.position));
        // A vertex that faces against the field is hidden inside the hand, so it keeps its normal.
        let share = near_palm * smoothstep(-0.1, 0.3, outward.dot(vertex.normal));
        vertex.normal = vertex.normal.lerp(outward, share).normalize();
    })
}
