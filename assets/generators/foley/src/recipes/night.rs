//! The parts from which the mixer plays the night and its drums.

use std::f32::consts::TAU;

use libm::sinf;

use crate::instruments::air::flute;
use crate::instruments::koto::{YO, pluck};
use crate::instruments::struck::{bamboo, plate, taiko, wood};
use crate::master::Recipe;
use crate::wave::{Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::looped("wind", wind).dark(),
    Recipe::once("owl", 1.9, owl).dark(),
    Recipe::once("deer-scarer", 0.45, deer_scarer).dark(),
    Recipe::once("odaiko", 1.3, || taiko(YO.hertz(-10), 1.7)).dark(),
    Recipe::once("nagado", 0.6, || taiko(YO.hertz(-6), 0.75)).dark(),
    Recipe::once("shime", 0.16, || taiko(YO.hertz(3), 0.17)),
    Recipe::looped("river", river).dark(),
    Recipe::once("frog", 0.8, frog).dark(),
    Recipe::once("mokugyo", 0.2, || bamboo(YO.hertz(1))).dark(),
    Recipe::once("koto", 1.2, || pluck(YO.hertz(0))),
    Recipe::once("fue", 0.3, || flute(0.28, |_| YO.hertz(5))),
    Recipe::once("rim", 0.09, || wood(1080.0, 0.08)),
    Recipe::once("kane", 0.3, || plate(YO.hertz(11), 0.4)),
];

/// Wind in pines. It is nearly even, because the mixer adds gusts that do not repeat with it.
fn wind() -> Wave {
    const SECONDS: f32 = 4.5;
    let air = |seed| Wave::noise(SECONDS + 1.0, seed);
    let moan = air(80).swept(|time| 430.0 + 70.0 * sinf(TAU * time / SECONDS), 2.0);
    mix([
        (0.0, 1.0, moan.below(1200.0)),
        (0.0, 0.7, air(81).around(150.0, 0.8).below(400.0)),
        (0.0, 0.2, air(82).around(2000.0, 0.7).below(3500.0)),
    ])
    .cross_faded(SECONDS)
}

/// A Ural owl: two hoots, a wait, and three more.
fn owl() -> Wave {
    let hoot = |seconds: f32, hertz: f32| {
        let arch = curve([(0.0, 0.88 * hertz), (0.3 * seconds, hertz), (seconds, 0.9 * hertz)]);
        flute(seconds, arch).below(600.0)
    };
    mix([
        (0.0, 0.8, hoot(0.16, 370.0)),
        (0.2, 1.0, hoot(0.3, 350.0)),
        (1.0, 0.6, hoot(0.1, 340.0)),
        (1.14, 0.8, hoot(0.14, 365.0)),
        (1.33, 1.0, hoot(0.34, 345.0)),
    ])
}

/// The bamboo pipe that fills with water, tips, and falls back on its stone with a bounce.
fn deer_scarer() -> Wave {
    mix([(0.0, 1.0, bamboo(610.0)), (0.15, 0.25, bamboo(605.0))]).below(3000.0)
}

/// Water round the piers: a steady rush, and ripples that come and go.
fn river() -> Wave {
    const SECONDS: f32 = 4.0;
    let water = |seed| Wave::noise(SECONDS + 1.0, seed);
    let ripple = |seed, hertz: f32, rate: f32| {
        water(seed).swept(move |time| hertz * (1.0 + 0.3 * sinf(TAU * rate * time)), 7.0)
    };
    mix([
        (0.0, 1.0, water(83).around(500.0, 0.6).below(2500.0)),
        (0.0, 0.5, ripple(84, 900.0, 3.25)),
        (0.0, 0.35, ripple(85, 1500.0, 5.5)),
    ])
    .below(3500.0)
    .cross_faded(SECONDS)
}

/// Three croaks, each a quick run of clicks.
fn frog() -> Wave {
    let croak = || {
        mix((0..7)
            .map(|click| (click as f32 * 0.016, 1.0, wood(820.0 + 25.0 * click as f32, 0.03))))
    };
    mix([(0.0, 0.8, croak()), (0.24, 1.0, croak()), (0.48, 0.9, croak())]).below(2500.0)
}
