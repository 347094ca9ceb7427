//! The oni: their feet, voices, clubs and shields.

use crate::instruments::air::whoosh;
use crate::instruments::grains::{gravel, rubble, splinters};
use crate::instruments::struck::{plate, stone, taiko, thud, tick, wood};
use crate::instruments::throat::growl;
use crate::master::Recipe;
use crate::wave::{Layer, Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("footstep-1", 0.3, || footstep(1, 72.0, 0.07)),
    Recipe::once("footstep-2", 0.3, || footstep(2, 80.0, 0.09)),
    Recipe::once("footstep-3", 0.3, || footstep(3, 67.0, 0.055)),
    Recipe::once("growl-1", 0.85, || warning(1, 78.0)),
    Recipe::once("growl-2", 0.85, || warning(2, 92.0)),
    Recipe::once("roar", 1.9, roar),
    Recipe::once("jeer", 1.0, jeer),
    Recipe::once("smash", 0.6, smash),
    Recipe::once("stomp", 1.1, stomp),
    Recipe::once("hit", 0.28, hit),
    Recipe::once("clang", 0.75, clang),
    Recipe::once("shatter", 0.7, shatter),
    Recipe::once("defeat", 1.0, defeat),
];

/// An oni's footstep on gravel. The heel lands first, and the sole follows `roll` seconds later.
fn footstep(seed: u64, hertz: f32, roll: f32) -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.7, wave: thud(hertz, 0.2) },
        Layer { start: 0.003, peak: 1.0, wave: gravel(0.13, seed) },
        Layer { start: roll, peak: 0.65, wave: gravel(0.2, seed + 10) },
    ])
}

/// The growl that warns of an attack. It starts at once, to leave time to dodge, and its pitch
/// rises as the club does.
fn warning(seed: u64, hertz: f32) -> Wave {
    let pitch = curve([(0.0, 0.8 * hertz), (0.55, 1.45 * hertz), (0.85, hertz)]);
    growl(0.85, seed, pitch, curve([(0.0, 0.1), (0.5, 0.9), (0.85, 0.6)])).with_envelope(curve([
        (0.0, 0.0),
        (0.04, 0.6),
        (0.5, 1.0),
    ]))
}

/// A long roar. Two growls, about an octave apart, make it sound larger than one would.
fn roar() -> Wave {
    let mouth = curve([(0.0, 0.0), (0.3, 1.0), (1.2, 0.85), (1.9, 0.0)]);
    let pitch = curve([(0.0, 55.0), (0.35, 118.0), (1.1, 102.0), (1.9, 50.0)]);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: growl(1.9, 3, pitch, mouth) },
        Layer {
            start: 0.0,
            peak: 0.8,
            wave: growl(1.9, 4, |time| 0.53 * pitch(time), |time| 0.6 * mouth(time)),
        },
    ])
    .with_envelope(curve([(0.0, 0.0), (0.06, 0.5), (0.35, 1.0), (1.9, 0.7)]))
}

/// A mocking laugh: four short, open-mouthed barks, each a little lower than the last.
fn jeer() -> Wave {
    mix((0..4_u8).map(|bark| {
        let hertz = 175.0 - 16.0 * f32::from(bark);
        let pitch = curve([(0.0, hertz), (0.2, 0.8 * hertz)]);
        let wave = growl(0.2, 30 + u64::from(bark), pitch, |_| 0.95).with_envelope(curve([
            (0.0, 0.0),
            (0.025, 1.0),
            (0.1, 0.7),
            (0.19, 0.0),
        ]));
        Layer { start: 0.2 * f32::from(bark), peak: 1.0 - 0.12 * f32::from(bark), wave }
    }))
}

/// A club hits the ground: a thud and a crack, followed by falling gravel and rubble.
fn smash() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: thud(62.0, 0.55) },
        Layer { start: 0.0, peak: 0.8, wave: stone(520.0) },
        Layer { start: 0.0, peak: 0.7, wave: tick(2200.0, 0.09) },
        Layer { start: 0.0, peak: 0.35, wave: plate(215.0, 0.3) },
        Layer { start: 0.01, peak: 0.5, wave: gravel(0.25, 20) },
        Layer { start: 0.07, peak: 0.3, wave: rubble(0.42, 21) },
    ])
    .saturated(1.8)
}

/// An oni's stomp: a deep thud, and then the rush of the shockwave rolling over gravel.
fn stomp() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: thud(46.0, 1.1) },
        Layer { start: 0.0, peak: 0.6, wave: taiko(64.0, 1.2) },
        Layer { start: 0.0, peak: 0.4, wave: gravel(0.2, 22) },
        Layer { start: 0.05, peak: 0.7, wave: whoosh(1.05, [160.0, 620.0, 220.0]) },
        Layer { start: 0.12, peak: 0.4, wave: gravel(0.95, 23) },
    ])
    .saturated(1.8)
}

/// A ball hits an oni: a drum beat with a wooden knock.
fn hit() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.8, wave: taiko(165.0, 0.3) },
        Layer { start: 0.0, peak: 1.0, wave: wood(540.0, 0.14) },
        Layer { start: 0.0, peak: 0.6, wave: tick(3000.0, 0.05) },
    ])
    .saturated(1.6)
}

/// A ball hits a shield: a ring of metal over a wooden knock.
fn clang() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: plate(470.0, 1.1) },
        Layer { start: 0.0, peak: 0.4, wave: wood(260.0, 0.08) },
    ])
}

/// A shield breaks: a crack, splintering wood, and falling pieces of metal.
fn shatter() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.9, wave: tick(2800.0, 0.14) },
        Layer { start: 0.0, peak: 0.7, wave: plate(395.0, 0.35) },
        Layer { start: 0.0, peak: 0.6, wave: thud(110.0, 0.2) },
        Layer { start: 0.01, peak: 1.0, wave: splinters(0.5, 24) },
        Layer { start: 0.19, peak: 0.3, wave: plate(930.0, 0.3) },
        Layer { start: 0.34, peak: 0.18, wave: plate(1270.0, 0.3) },
    ])
    .saturated(1.5)
}

/// An oni is defeated: a groan that falls in pitch, and then its body landing on gravel.
fn defeat() -> Wave {
    let groan = growl(0.6, 5, curve([(0.0, 170.0), (0.6, 58.0)]), curve([(0.0, 1.0), (0.5, 0.0)]));
    mix([
        Layer {
            start: 0.0,
            peak: 0.9,
            wave: groan.with_envelope(curve([(0.0, 0.0), (0.03, 1.0), (0.3, 0.7), (0.6, 0.0)])),
        },
        Layer { start: 0.48, peak: 1.0, wave: thud(66.0, 0.45) },
        Layer { start: 0.49, peak: 0.45, wave: gravel(0.35, 25) },
    ])
}
