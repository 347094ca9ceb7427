//! What marks the course of the night: lanterns, lessons, watches and their end.

use crate::instruments::air::{flame, flute, whoosh};
use crate::instruments::grains::{embers, suzu};
use crate::instruments::koto::{IN, YO, pluck};
use crate::instruments::struck::{bonsho, bowl, stone, taiko, wood};
use crate::master::Recipe;
use crate::wave::{Layer, Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("lantern-out", 1.0, lantern_out),
    Recipe::once("lantern-lit", 0.9, lantern_lit),
    Recipe::once("lesson", 1.2, lesson).at_half_rate(),
    Recipe::once("gong", 5.5, || bonsho(YO.hertz(-7))).at_half_rate(),
    Recipe::once("cleared", 2.2, cleared),
    Recipe::once("sunrise", 5.0, sunrise),
    Recipe::once("lost", 3.6, lost).at_half_rate(),
];

/// A lantern goes out: a puff of air, a hiss, and a koto note that sags in pitch.
fn lantern_out() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.5, wave: stone(700.0) },
        Layer { start: 0.0, peak: 1.0, wave: whoosh(0.3, [1500.0, 750.0, 180.0]) },
        Layer {
            start: 0.08,
            peak: 0.2,
            wave: Wave::noise(0.8, 70).band_pass(5200.0, 1.5).loudest_at(0.08),
        },
        Layer {
            start: 0.1,
            peak: 0.9,
            wave: pluck(IN.hertz(1)).pitch_bent(curve([(0.15, 1.0), (0.5, 0.944)])),
        },
        Layer { start: 0.1, peak: 0.6, wave: pluck(IN.hertz(-3)) },
    ])
}

/// A lantern is lit: a flint strike, the flame catching, and a clear note.
fn lantern_lit() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.6, wave: stone(2700.0) },
        Layer { start: 0.03, peak: 0.9, wave: flame(0.7, 0.12) },
        Layer { start: 0.12, peak: 0.35, wave: embers(0.6, 71) },
        Layer { start: 0.15, peak: 0.5, wave: bowl(YO.hertz(8), 1.4) },
    ])
}

/// The tutorial's chime: two rising notes on bronze bowls.
fn lesson() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.8, wave: bowl(YO.hertz(8), 1.5) },
        Layer { start: 0.16, peak: 1.0, wave: bowl(YO.hertz(10), 1.8) },
    ])
}

/// A round of the fight is won: two wooden claps, a rising run on the koto, and a drum beat.
fn cleared() -> Wave {
    // Each note is (its time in seconds, its step in the scale).
    let run =
        [(0.0, 0), (0.09, 2), (0.18, 3), (0.27, 5), (0.45, 4), (0.54, 6), (0.72, 5), (0.74, 10)];
    mix([
        Layer { start: 0.0, peak: 0.55, wave: wood(1750.0, 0.16) },
        Layer { start: 0.18, peak: 0.55, wave: wood(1750.0, 0.16) },
        Layer { start: 0.36, peak: 1.0, wave: YO.phrase(&run) },
        Layer { start: 1.08, peak: 0.5, wave: taiko(YO.hertz(-7), 0.9) },
    ])
}

/// The victory music: a sweep over the koto's strings, a flute tune, and a bird's song.
fn sunrise() -> Wave {
    let sweep: Vec<_> = (0..13).map(|string| (0.055 * string as f32, string - 2)).collect();
    let [low, middle, high] = [8, 9, 10].map(|step| YO.hertz(step));
    let tune = curve([
        (0.0, 0.95 * low),
        (0.15, low),
        (0.7, low),
        (0.76, middle),
        (1.15, middle),
        (1.22, high),
    ]);
    // Each note is (its time in seconds, its step in the scale).
    let answer =
        [(0.0, 3), (0.35, 5), (0.7, 4), (0.92, 6), (1.15, -5), (1.19, 0), (1.23, 3), (1.27, 5)];
    mix([
        Layer { start: 0.0, peak: 1.0, wave: YO.phrase(&sweep) },
        Layer { start: 0.0, peak: 0.35, wave: taiko(YO.hertz(-10), 1.5) },
        Layer { start: 0.85, peak: 0.4, wave: flute(2.7, tune) },
        Layer { start: 0.9, peak: 0.9, wave: YO.phrase(&answer) },
        Layer { start: 2.05, peak: 0.25, wave: suzu(0.6, 72) },
        Layer { start: 2.05, peak: 0.25, wave: bowl(YO.hertz(5), 4.0) },
        Layer { start: 3.0, peak: 0.16, wave: warbler() },
    ])
}

/// The four-note song of the Japanese bush warbler. Each note glides between two frequencies.
fn warbler() -> Wave {
    let note = |seconds, from, to| {
        Wave::tone(seconds, curve([(0.0, from), (seconds, to)])).loudest_at(0.5 * seconds)
    };
    mix([
        Layer { start: 0.0, peak: 0.7, wave: note(0.7, 1250.0, 1380.0) },
        Layer { start: 0.72, peak: 0.8, wave: note(0.11, 2100.0, 2500.0) },
        Layer { start: 0.84, peak: 0.9, wave: note(0.09, 4300.0, 3700.0) },
        Layer { start: 0.95, peak: 1.0, wave: note(0.24, 3300.0, 2200.0) },
    ])
}

/// The defeat music: a drum beat, a falling koto phrase, and a temple bell.
fn lost() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.8, wave: taiko(62.0, 1.6) },
        Layer {
            start: 0.05,
            peak: 1.0,
            wave: IN.phrase(&[(0.0, 5), (0.32, 4), (0.64, 2), (1.05, 1), (1.6, 0), (1.63, -5)]),
        },
        Layer { start: 1.65, peak: 0.6, wave: bonsho(IN.hertz(-10)) },
    ])
}
