//! The spirits: wailing, stealing and bursting.

use std::f32::consts::TAU;

use libm::sinf;

use crate::instruments::air::{flame, flute, whoosh};
use crate::instruments::grains::{embers, suzu};
use crate::instruments::koto::{IN, YO};
use crate::instruments::struck::{bowl, taiko, thud, tick};
use crate::master::Recipe;
use crate::wave::{Layer, Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::looped("wail", wail),
    Recipe::once("steal", 0.6, steal).at_half_rate(),
    Recipe::once("burst", 0.5, burst),
    Recipe::once("blast", 1.1, blast),
];

/// A spirit's wail, as a loop: two wavering tones a semitone apart. A hiss is added, because noise
/// is easier to locate by ear.
fn wail() -> Wave {
    const SECONDS: f32 = 2.0;
    // Each term makes whole turns in the loop's length, so the loop has no seam.
    let voice = |hertz: f32, lag: f32| {
        Wave::from_fn(SECONDS, |time| {
            // `glide` modulates the phase, which gives a slow slide in pitch and a fast vibrato.
            let round = TAU * time / SECONDS;
            let glide = 0.16 * hertz * sinf(round + lag) + 0.003 * hertz * sinf(12.0 * round);
            let angle = TAU * (hertz * time).fract() + glide;
            let tone = sinf(angle) + 0.3 * sinf(2.0 * angle) + 0.2 * sinf(3.0 * angle);
            (tone + 0.07 * sinf(5.0 * angle)) * (0.75 + 0.25 * sinf(round + lag + 1.5))
        })
    };
    let hiss = Wave::noise(SECONDS + 0.4, 50)
        .swept_band_pass(|time| 3000.0 + 800.0 * sinf(TAU * time / SECONDS), 3.0)
        .cross_faded(SECONDS);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: voice(587.0, 0.0) },
        Layer { start: 0.0, peak: 0.5, wave: voice(622.0, 1.1) },
        Layer { start: 0.0, peak: 0.5, wave: hiss },
    ])
}

/// A spirit steals a ball: a rush of air, and a flute and a koto that fall in pitch.
fn steal() -> Wave {
    let slide = curve([(0.0, IN.hertz(9)), (0.1, IN.hertz(8)), (0.5, IN.hertz(1))]);
    mix([
        Layer { start: 0.0, peak: 0.7, wave: whoosh(0.35, [3400.0, 2200.0, 600.0]) },
        Layer { start: 0.0, peak: 0.7, wave: flute(0.55, slide) },
        Layer { start: 0.0, peak: 0.8, wave: IN.phrase(&[(0.0, 6), (0.08, 5), (0.16, 1)]) },
    ])
}

/// Something vanishes: a rising pop, followed by faint chimes and crackles.
fn burst() -> Wave {
    let pop = Wave::tone(0.1, curve([(0.0, 330.0), (0.05, 1050.0)])).with_attack_and_decay(0.002);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: pop },
        Layer { start: 0.0, peak: 0.5, wave: tick(2400.0, 0.12) },
        Layer { start: 0.03, peak: 0.25, wave: bowl(YO.hertz(13), 0.6) },
        Layer { start: 0.08, peak: 0.18, wave: bowl(YO.hertz(15), 0.5) },
        Layer { start: 0.03, peak: 0.25, wave: embers(0.35, 51) },
    ])
}

/// An explosion: a deep thud, noise that falls in pitch, and flames.
fn blast() -> Wave {
    let fall = curve([(0.0, 2600.0), (0.15, 700.0), (1.0, 160.0)]);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: thud(52.0, 0.9) },
        Layer { start: 0.0, peak: 0.6, wave: taiko(88.0, 0.9) },
        Layer {
            start: 0.0,
            peak: 1.0,
            wave: Wave::noise(1.2, 52).swept_band_pass(fall, 0.7).with_attack_and_decay(0.002),
        },
        Layer { start: 0.0, peak: 0.5, wave: flame(1.0, 0.08) },
        Layer { start: 0.08, peak: 0.25, wave: embers(0.8, 53) },
        Layer { start: 0.06, peak: 0.16, wave: suzu(0.45, 54) },
    ])
    .saturated(2.0)
}
