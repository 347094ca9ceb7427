//! The oni from the neck down. Its skin is painted in greys, which the material tints.

use super::skeleton::{
    ANKLE, CHEST, ELBOW, HIP, HIPS, KNEE, LEFT_ARM, LEFT_LEG, Limb, NECK, RIGHT_ARM, RIGHT_LEG,
    SHOULDER, SPINE, WRIST, side,
};
use crate::kit::{Colour, Shape, Vec3, Weights, blob, ellipsoid, spline, tube, vec3, vec4};

/// How far beyond the wrist the middle of the fist is.
pub const FIST_REACH: f32 = 0.07;

/// The oni's skinned torso, arms and legs.
pub fn skin() -> Shape {
    torso() + arm(LEFT_ARM) + arm(RIGHT_ARM) + leg(LEFT_LEG) + leg(RIGHT_LEG)
}

/// The oni's trunk: a belly and a chest that are blended together, and a navel.
fn torso() -> Shape {
    let belly = (vec3(0.0, 0.62, 0.035), vec3(0.24, 0.19, 0.225));
    let ribs = (vec3(0.0, 0.8, -0.025), vec3(0.245, 0.15, 0.165));
    let breast = |x| (vec3(x, 0.815, 0.095), vec3(0.115, 0.075, 0.085));
    let trunk = blob(
        18,
        0.012,
        &[(vec3(0.0, 0.72, 0.0), Vec3::splat(0.1)), belly, ribs, breast(0.105), breast(-0.105)],
    );
    let navel = ellipsoid(6, 0.02, 0.02, 0.012)
        .coloured(Colour(0xa0a0a0))
        .moved(trunk.surface_point(0.0, 0.635, 0.0));
    on_spine(trunk + navel)
}

/// Skins a shape to the spine's joints by height, so that it bends with the trunk.
pub fn on_spine(shape: Shape) -> Shape {
    let stops = [(0.54, &HIPS), (0.66, &SPINE), (0.8, &CHEST), (0.92, &CHEST), (1.0, &NECK)];
    shape.skinned_by(|point| Weights::along(&stops, point.y))
}

/// One skinned arm of the oni, with its fist.
fn arm(limb: Limb) -> Shape {
    let [shoulder, elbow, wrist] = limb.map(|joint| joint.origin);
    let inward = Vec3::NEG_X * side(limb);
    let path = [
        (shoulder + inward * 0.11 + Vec3::Y * 0.01).extend(0.07),
        shoulder.extend(0.098),
        shoulder.lerp(elbow, 0.55).extend(0.086),
        elbow.extend(0.07),
        elbow.lerp(wrist, 0.5).extend(0.076),
        elbow.lerp(wrist, 1.1).extend(0.052),
    ];
    let forearm = (wrist - elbow).normalize();
    let through_elbow = (forearm + (elbow - shoulder).normalize()).normalize();
    // The weights blend from the chest to the upper arm, and across the elbow to the forearm.
    let sleeve = tube(9, &spline(&path, 9)).skinned_by(|point| {
        let past_elbow = (point - elbow).dot(through_elbow);
        if past_elbow > -0.05 {
            Weights::along(&[(-0.05, limb[SHOULDER]), (0.05, limb[ELBOW])], past_elbow)
        } else {
            Weights::along(&[(0.14, &CHEST), (0.27, limb[SHOULDER])], point.x.abs())
        }
    });
    // The fist is modelled knuckles up, thumb toward -Z, so tipping it forward brings the thumb on top.
    let fist =
        fist().scaled(side(limb), 1.0, 1.0).pitched(forearm.angle_between(Vec3::Y).to_degrees());
    sleeve + fist.moved(wrist + forearm * FIST_REACH).skinned_to(limb[WRIST])
}

/// The oni's left fist, centred on the origin, with its knuckles up.
fn fist() -> Shape {
    let finger = |z: f32| {
        let curl = [
            vec4(0.035, 0.015, z, 0.026),
            vec4(0.022, 0.055, z, 0.028),
            vec4(-0.035, 0.055, z, 0.026),
            vec4(-0.058, 0.005, z, 0.018),
        ];
        tube(5, &curl)
    };
    let thumb = tube(
        5,
        &[
            vec4(0.01, -0.04, -0.04, 0.03),
            vec4(-0.03, -0.015, -0.068, 0.027),
            vec4(-0.055, 0.025, -0.058, 0.017),
        ],
    );
    ellipsoid(8, 0.064, 0.07, 0.072).at(0.004, -0.008, 0.0)
        + [-0.042, 0.0, 0.042].map(finger).into_iter().sum()
        + thumb
}

/// One skinned leg of the oni, with its foot.
fn leg(limb: Limb) -> Shape {
    let [hip, knee, ankle] = limb.map(|joint| joint.origin);
    let path = [
        hip.extend(0.09),
        hip.lerp(knee, 0.55).extend(0.098),
        knee.extend(0.083),
        (knee.lerp(ankle, 0.42) - Vec3::Z * 0.008).extend(0.086),
        (ankle - Vec3::Y * 0.02).extend(0.056),
    ];
    let stops = [(0.07, limb[ANKLE]), (0.15, limb[KNEE]), (0.22, limb[KNEE]), (0.33, limb[HIP])];
    let leg = tube(9, &spline(&path, 6)).skinned_by(|point| Weights::along(&stops, point.y));
    leg + foot()
        .yawed(12.0)
        .scaled(side(limb), 1.0, 1.0)
        .moved(ankle.with_y(0.0))
        .skinned_to(limb[ANKLE])
}

/// The oni's left foot, with a flat sole and three toes.
fn foot() -> Shape {
    let toe =
        |x: f32, z: f32, radius: f32| ellipsoid(6, radius, radius, radius * 1.35).at(x, radius, z);
    let sole = ellipsoid(10, 0.088, 0.07, 0.125)
        .at(0.0, 0.036, 0.035)
        .each_vertex(|vertex| vertex.position.y = vertex.position.y.max(0.0));
    sole + toe(-0.044, 0.142, 0.035) + toe(0.01, 0.15, 0.029) + toe(0.054, 0.128, 0.026)
}
