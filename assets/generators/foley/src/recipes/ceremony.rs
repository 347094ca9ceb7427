//! What marks the course of the night: lanterns, lessons, watches and their end.

use crate::instruments::air::{flame, flute, whoosh};
use crate::instruments::grains::{embers, suzu};
use crate::instruments::koto::{IN, YO, pluck};
use crate::instruments::struck::{bonsho, bowl, stone, taiko, wood};
use crate::master::Recipe;
use crate::wave::{Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("lantern-out", 1.0, lantern_out),
    Recipe::once("lantern-lit", 0.9, lantern_lit),
    Recipe::once("lesson", 1.2, lesson).dark(),
    Recipe::once("gong", 5.5, || bonsho(YO.hertz(-7))).dark(),
    Recipe::once("cleared", 2.2, cleared),
    Recipe::once("sunrise", 5.0, sunrise),
    Recipe::once("lost", 3.6, lost).dark(),
];

/// The flame is blown out and hisses, and a low string sags.
fn lantern_out() -> Wave {
    mix([
        (0.0, 0.5, stone(700.0)),
        (0.0, 1.0, whoosh(0.3, [1500.0, 750.0, 180.0])),
        (0.08, 0.2, Wave::noise(0.8, 70).around(5200.0, 1.5).swelling(0.08)),
        (0.1, 0.9, pluck(IN.hertz(1)).bent(curve([(0.15, 1.0), (0.5, 0.944)]))),
        (0.1, 0.6, pluck(IN.hertz(-3))),
    ])
}

/// Flint, the flame catching, and a clear note.
fn lantern_lit() -> Wave {
    mix([
        (0.0, 0.6, stone(2700.0)),
        (0.03, 0.9, flame(0.7, 0.12)),
        (0.12, 0.35, embers(0.6, 71)),
        (0.15, 0.5, bowl(YO.hertz(8), 1.4)),
    ])
}

fn lesson() -> Wave {
    mix([(0.0, 0.8, bowl(YO.hertz(8), 1.5)), (0.16, 1.0, bowl(YO.hertz(10), 1.8))])
}

/// Clappers close the act, and the koto runs up to its home note.
fn cleared() -> Wave {
    let run =
        [(0.0, 0), (0.09, 2), (0.18, 3), (0.27, 5), (0.45, 4), (0.54, 6), (0.72, 5), (0.74, 10)];
    mix([
        (0.0, 0.55, wood(1750.0, 0.16)),
        (0.18, 0.55, wood(1750.0, 0.16)),
        (0.36, 1.0, YO.phrase(&run)),
        (1.08, 0.5, taiko(YO.hertz(-7), 0.9)),
    ])
}

/// A sweep over all the strings, a flute's greeting, and a warbler in the plum trees.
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
    let answer =
        [(0.0, 3), (0.35, 5), (0.7, 4), (0.92, 6), (1.15, -5), (1.19, 0), (1.23, 3), (1.27, 5)];
    mix([
        (0.0, 1.0, YO.phrase(&sweep)),
        (0.0, 0.35, taiko(YO.hertz(-10), 1.5)),
        (0.85, 0.4, flute(2.7, tune)),
        (0.9, 0.9, YO.phrase(&answer)),
        (2.05, 0.25, suzu(0.6, 72)),
        (2.05, 0.25, bowl(YO.hertz(5), 4.0)),
        (3.0, 0.16, warbler()),
    ])
}

/// The bush warbler, which announces spring: "hoo, ho-ke-kyo".
fn warbler() -> Wave {
    let note = |seconds, from, to| {
        Wave::tone(seconds, curve([(0.0, from), (seconds, to)])).swelling(0.5 * seconds)
    };
    mix([
        (0.0, 0.7, note(0.7, 1250.0, 1380.0)),
        (0.72, 0.8, note(0.11, 2100.0, 2500.0)),
        (0.84, 0.9, note(0.09, 4300.0, 3700.0)),
        (0.95, 1.0, note(0.24, 3300.0, 2200.0)),
    ])
}

fn lost() -> Wave {
    mix([
        (0.0, 0.8, taiko(62.0, 1.6)),
        (0.05, 1.0, IN.phrase(&[(0.0, 5), (0.32, 4), (0.64, 2), (1.05, 1), (1.6, 0), (1.63, -5)])),
        (1.65, 0.6, bonsho(IN.hertz(-10))),
    ])
}
