//! The spirits: wailing, stealing and bursting.

use std::f32::consts::TAU;

use libm::sinf;

use crate::instruments::air::{flame, flute, whoosh};
use crate::instruments::grains::{embers, suzu};
use crate::instruments::koto::{IN, YO};
use crate::instruments::struck::{bowl, taiko, thud, tick};
use crate::master::Recipe;
use crate::wave::{Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::looped("wail", wail),
    Recipe::once("steal", 0.6, steal).dark(),
    Recipe::once("burst", 0.5, burst),
    Recipe::once("blast", 1.1, blast),
];

/// The wavering flute that brings a ghost on in kabuki, with a hiss that is easy to place.
fn wail() -> Wave {
    const SECONDS: f32 = 2.0;
    // Each term makes whole turns in the loop's length, so the loop has no seam.
    let voice = |hertz: f32, lag: f32| {
        Wave::from_fn(SECONDS, |time| {
            let round = TAU * time / SECONDS;
            let glide = 0.16 * hertz * sinf(round + lag) + 0.003 * hertz * sinf(12.0 * round);
            let angle = TAU * (hertz * time).fract() + glide;
            let tone = sinf(angle) + 0.3 * sinf(2.0 * angle) + 0.2 * sinf(3.0 * angle);
            (tone + 0.07 * sinf(5.0 * angle)) * (0.75 + 0.25 * sinf(round + lag + 1.5))
        })
    };
    let hiss = Wave::noise(SECONDS + 0.4, 50)
        .swept(|time| 3000.0 + 800.0 * sinf(TAU * time / SECONDS), 3.0)
        .cross_faded(SECONDS);
    mix([(0.0, 1.0, voice(587.0, 0.0)), (0.0, 0.5, voice(622.0, 1.1)), (0.0, 0.5, hiss)])
}

/// A breath drawn in, and a note that slides away.
fn steal() -> Wave {
    let slide = curve([(0.0, IN.hertz(9)), (0.1, IN.hertz(8)), (0.5, IN.hertz(1))]);
    mix([
        (0.0, 0.7, whoosh(0.35, [3400.0, 2200.0, 600.0])),
        (0.0, 0.7, flute(0.55, slide)),
        (0.0, 0.8, IN.phrase(&[(0.0, 6), (0.08, 5), (0.16, 1)])),
    ])
}

fn burst() -> Wave {
    let pop = Wave::tone(0.1, curve([(0.0, 330.0), (0.05, 1050.0)])).dying(0.002);
    mix([
        (0.0, 1.0, pop),
        (0.0, 0.5, tick(2400.0, 0.12)),
        (0.03, 0.25, bowl(YO.hertz(13), 0.6)),
        (0.08, 0.18, bowl(YO.hertz(15), 0.5)),
        (0.03, 0.25, embers(0.35, 51)),
    ])
}

fn blast() -> Wave {
    let fall = curve([(0.0, 2600.0), (0.15, 700.0), (1.0, 160.0)]);
    mix([
        (0.0, 1.0, thud(52.0, 0.9)),
        (0.0, 0.6, taiko(88.0, 0.9)),
        (0.0, 1.0, Wave::noise(1.2, 52).swept(fall, 0.7).dying(0.002)),
        (0.0, 0.5, flame(1.0, 0.08)),
        (0.08, 0.25, embers(0.8, 53)),
        (0.06, 0.16, suzu(0.45, 54)),
    ])
    .driven(2.0)
}
