//! The oni: their feet, voices, clubs and shields.

use crate::instruments::air::whoosh;
use crate::instruments::grains::{gravel, rubble, splinters};
use crate::instruments::struck::{plate, stone, taiko, thud, tick, wood};
use crate::instruments::throat::growl;
use crate::master::Recipe;
use crate::wave::{Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("footstep-1", 0.3, || footstep(1, 72.0, 0.07)),
    Recipe::once("footstep-2", 0.3, || footstep(2, 80.0, 0.09)),
    Recipe::once("footstep-3", 0.3, || footstep(3, 67.0, 0.055)),
    Recipe::once("growl-1", 0.85, || warning(1, 78.0)),
    Recipe::once("growl-2", 0.85, || warning(2, 92.0)),
    Recipe::once("roar", 1.9, roar),
    Recipe::once("smash", 0.6, smash),
    Recipe::once("stomp", 1.1, stomp),
    Recipe::once("hit", 0.28, hit),
    Recipe::once("clang", 0.75, clang),
    Recipe::once("shatter", 0.7, shatter),
    Recipe::once("defeat", 1.0, defeat),
];

/// The heel lands, and the sole `roll` seconds after it.
fn footstep(seed: u64, hertz: f32, roll: f32) -> Wave {
    mix([
        (0.0, 0.7, thud(hertz, 0.2)),
        (0.003, 1.0, gravel(0.13, seed)),
        (roll, 0.65, gravel(0.2, seed + 10)),
    ])
}

/// It starts at once, to leave time to dodge, and rises as the club does.
fn warning(seed: u64, hertz: f32) -> Wave {
    let pitch = curve([(0.0, 0.8 * hertz), (0.55, 1.45 * hertz), (0.85, hertz)]);
    growl(0.85, seed, pitch, curve([(0.0, 0.1), (0.5, 0.9), (0.85, 0.6)])).shaped(curve([
        (0.0, 0.0),
        (0.04, 0.6),
        (0.5, 1.0),
    ]))
}

/// Two throats at once sound larger than any one.
fn roar() -> Wave {
    let mouth = curve([(0.0, 0.0), (0.3, 1.0), (1.2, 0.85), (1.9, 0.0)]);
    let pitch = curve([(0.0, 55.0), (0.35, 118.0), (1.1, 102.0), (1.9, 50.0)]);
    mix([
        (0.0, 1.0, growl(1.9, 3, pitch, mouth)),
        (0.0, 0.8, growl(1.9, 4, |time| 0.53 * pitch(time), |time| 0.6 * mouth(time))),
    ])
    .shaped(curve([(0.0, 0.0), (0.06, 0.5), (0.35, 1.0), (1.9, 0.7)]))
}

fn smash() -> Wave {
    mix([
        (0.0, 1.0, thud(62.0, 0.55)),
        (0.0, 0.8, stone(520.0)),
        (0.0, 0.7, tick(2200.0, 0.09)),
        (0.0, 0.35, plate(215.0, 0.3)),
        (0.01, 0.5, gravel(0.25, 20)),
        (0.07, 0.3, rubble(0.42, 21)),
    ])
    .driven(1.8)
}

/// The hiss of gravel after the blow is the shockwave that rolls outwards.
fn stomp() -> Wave {
    mix([
        (0.0, 1.0, thud(46.0, 1.1)),
        (0.0, 0.6, taiko(64.0, 1.2)),
        (0.0, 0.4, gravel(0.2, 22)),
        (0.05, 0.7, whoosh(1.05, [160.0, 620.0, 220.0])),
        (0.12, 0.4, gravel(0.95, 23)),
    ])
    .driven(1.8)
}

fn hit() -> Wave {
    mix([
        (0.0, 0.8, taiko(165.0, 0.3)),
        (0.0, 1.0, wood(540.0, 0.14)),
        (0.0, 0.6, tick(3000.0, 0.05)),
    ])
    .driven(1.6)
}

fn clang() -> Wave {
    mix([(0.0, 1.0, plate(470.0, 1.1)), (0.0, 0.4, wood(260.0, 0.08))])
}

fn shatter() -> Wave {
    mix([
        (0.0, 0.9, tick(2800.0, 0.14)),
        (0.0, 0.7, plate(395.0, 0.35)),
        (0.0, 0.6, thud(110.0, 0.2)),
        (0.01, 1.0, splinters(0.5, 24)),
        (0.19, 0.3, plate(930.0, 0.3)),
        (0.34, 0.18, plate(1270.0, 0.3)),
    ])
    .driven(1.5)
}

/// A sinking groan, and the body meeting the gravel.
fn defeat() -> Wave {
    let groan = growl(0.6, 5, curve([(0.0, 170.0), (0.6, 58.0)]), curve([(0.0, 1.0), (0.5, 0.0)]));
    mix([
        (0.0, 0.9, groan.shaped(curve([(0.0, 0.0), (0.03, 1.0), (0.3, 0.7), (0.6, 0.0)]))),
        (0.48, 1.0, thud(66.0, 0.45)),
        (0.49, 0.45, gravel(0.35, 25)),
    ])
}
