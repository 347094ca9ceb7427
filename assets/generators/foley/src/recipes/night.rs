//! The parts from which the mixer plays the night and its drums.

use std::f32::consts::TAU;

use libm::sinf;

use crate::instruments::air::flute;
use crate::instruments::koto::{YO, pluck};
use crate::instruments::struck::{bamboo, plate, taiko, wood};
use crate::master::Recipe;
use crate::wave::{Layer, Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::looped("wind", wind).at_half_rate(),
    Recipe::once("owl", 1.9, owl).at_half_rate(),
    Recipe::once("deer-scarer", 0.45, deer_scarer).at_half_rate(),
    Recipe::once("odaiko", 1.3, || taiko(YO.hertz(-10), 1.7)).at_half_rate(),
    Recipe::once("nagado", 0.6, || taiko(YO.hertz(-6), 0.75)).at_half_rate(),
    Recipe::once("shime", 0.16, || taiko(YO.hertz(3), 0.17)),
    Recipe::looped("river", river).at_half_rate(),
    Recipe::once("frog", 0.8, frog).at_half_rate(),
    Recipe::once("mokugyo", 0.2, || bamboo(YO.hertz(1))).at_half_rate(),
    Recipe::once("koto", 1.2, || pluck(YO.hertz(0))),
    Recipe::once("fue", 0.3, || flute(0.28, |_| YO.hertz(5))),
    Recipe::once("rim", 0.09, || wood(1080.0, 0.08)),
    Recipe::once("kane", 0.3, || plate(YO.hertz(11), 0.4)),
];

/// A loop of wind in pine trees. Its volume is nearly constant, because the mixer adds gusts at run
/// time, so that they do not repeat with the loop.
fn wind() -> Wave {
    const SECONDS: f32 = 4.5;
    let air = |seed| Wave::noise(SECONDS + 1.0, seed);
    let moan = air(80).swept_band_pass(|time| 430.0 + 70.0 * sinf(TAU * time / SECONDS), 2.0);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: moan.low_pass(1200.0) },
        Layer { start: 0.0, peak: 0.7, wave: air(81).band_pass(150.0, 0.8).low_pass(400.0) },
        Layer { start: 0.0, peak: 0.2, wave: air(82).band_pass(2000.0, 0.7).low_pass(3500.0) },
    ])
    .cross_faded(SECONDS)
}

/// A Ural owl: two hoots, a wait, and three more.
fn owl() -> Wave {
    let hoot = |seconds: f32, hertz: f32| {
        let arch = curve([(0.0, 0.88 * hertz), (0.3 * seconds, hertz), (seconds, 0.9 * hertz)]);
        flute(seconds, arch).low_pass(600.0)
    };
    mix([
        Layer { start: 0.0, peak: 0.8, wave: hoot(0.16, 370.0) },
        Layer { start: 0.2, peak: 1.0, wave: hoot(0.3, 350.0) },
        Layer { start: 1.0, peak: 0.6, wave: hoot(0.1, 340.0) },
        Layer { start: 1.14, peak: 0.8, wave: hoot(0.14, 365.0) },
        Layer { start: 1.33, peak: 1.0, wave: hoot(0.34, 345.0) },
    ])
}

/// A shishi-odoshi (a garden's tipping bamboo pipe) knocks on its stone, and bounces once.
fn deer_scarer() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: bamboo(610.0) },
        Layer { start: 0.15, peak: 0.25, wave: bamboo(605.0) },
    ])
    .low_pass(3000.0)
}

/// A loop of a river: a steady rush of noise, and two ripples that waver in pitch.
fn river() -> Wave {
    const SECONDS: f32 = 4.0;
    let water = |seed| Wave::noise(SECONDS + 1.0, seed);
    let ripple = |seed, hertz: f32, rate: f32| {
        water(seed).swept_band_pass(move |time| hertz * (1.0 + 0.3 * sinf(TAU * rate * time)), 7.0)
    };
    mix([
        Layer { start: 0.0, peak: 1.0, wave: water(83).band_pass(500.0, 0.6).low_pass(2500.0) },
        Layer { start: 0.0, peak: 0.5, wave: ripple(84, 900.0, 3.25) },
        Layer { start: 0.0, peak: 0.35, wave: ripple(85, 1500.0, 5.5) },
    ])
    .low_pass(3500.0)
    .cross_faded(SECONDS)
}

/// A frog's three croaks. Each croak is seven quick clicks that rise in pitch.
fn frog() -> Wave {
    let croak = || {
        mix((0..7).map(|click| Layer {
            start: click as f32 * 0.016,
            peak: 1.0,
            wave: wood(820.0 + 25.0 * click as f32, 0.03),
        }))
    };
    mix([
        Layer { start: 0.0, peak: 0.8, wave: croak() },
        Layer { start: 0.24, peak: 1.0, wave: croak() },
        Layer { start: 0.48, peak: 0.9, wave: croak() },
    ])
    .low_pass(2500.0)
}
