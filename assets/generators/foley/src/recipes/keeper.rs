//! The player: throwing, ringing, moving, handling things, being hurt and using menus.

use crate::instruments::air::{flame, whoosh};
use crate::instruments::grains::{gravel, suzu};
use crate::instruments::koto::{IN, YO, pluck};
use crate::instruments::struck::{bowl, taiko, thud, tick, wood};
use crate::master::Recipe;
use crate::wave::{Layer, Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("throw", 0.26, || whoosh(0.26, [600.0, 1900.0, 700.0])),
    Recipe::once("throw-charged", 0.6, throw_charged),
    Recipe::once("empty", 0.18, empty).at_half_rate(),
    Recipe::once("bell", 1.0, bell),
    Recipe::once("hurt", 0.55, hurt).at_half_rate(),
    Recipe::once("jump", 0.25, jump),
    Recipe::once("teleport", 0.4, teleport),
    Recipe::once("click", 0.08, || wood(1320.0, 0.08)),
    Recipe::once("take", 0.09, || {
        mix([
            Layer { start: 0.0, peak: 0.5, wave: gravel(0.04, 40) },
            Layer { start: 0.005, peak: 1.0, wave: wood(420.0, 0.06) },
        ])
        .low_pass(2200.0)
    })
    .at_half_rate(),
    Recipe::once("knock", 0.16, || {
        mix([
            Layer { start: 0.0, peak: 1.0, wave: wood(520.0, 0.13) },
            Layer { start: 0.0, peak: 0.5, wave: thud(170.0, 0.08) },
        ])
    }),
    Recipe::once("latch", 0.2, || {
        mix([
            Layer { start: 0.0, peak: 0.6, wave: wood(1500.0, 0.04) },
            Layer { start: 0.045, peak: 1.0, wave: wood(760.0, 0.12) },
        ])
    }),
];

/// A charged ball is thrown: a whoosh with a flame, a thump and a chime.
fn throw_charged() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: whoosh(0.4, [450.0, 2400.0, 800.0]) },
        Layer { start: 0.0, peak: 0.6, wave: flame(0.5, 0.06) },
        Layer { start: 0.0, peak: 0.45, wave: thud(120.0, 0.18) },
        Layer {
            start: 0.02,
            peak: 0.3,
            wave: bowl(YO.hertz(10), 0.9).pitch_bent(curve([(0.0, 0.9), (0.08, 1.0)])),
        },
    ])
}

/// The player has no ball to throw: two dull wooden knocks.
fn empty() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: wood(340.0, 0.07) },
        Layer { start: 0.075, peak: 0.7, wave: wood(280.0, 0.09) },
    ])
    .low_pass(1600.0)
}

/// The player's hand bell: two shakes of small bells, over one clear note.
fn bell() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: suzu(0.14, 1) },
        Layer { start: 0.13, peak: 0.6, wave: suzu(0.22, 2) },
        Layer { start: 0.0, peak: 0.5, wave: bowl(YO.hertz(10), 1.5) },
    ])
}

/// The player is hurt: a heavy thump, and two koto notes a semitone apart.
fn hurt() -> Wave {
    let clash = mix([
        Layer { start: 0.0, peak: 1.0, wave: pluck(IN.hertz(-2)) },
        Layer { start: 0.0, peak: 1.0, wave: pluck(IN.hertz(-1)) },
    ]);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: thud(70.0, 0.45) },
        Layer { start: 0.0, peak: 0.6, wave: taiko(105.0, 0.4) },
        Layer { start: 0.0, peak: 0.8, wave: tick(1100.0, 0.14) },
        Layer { start: 0.01, peak: 1.2, wave: clash.pitch_bent(curve([(0.0, 1.0), (0.5, 0.85)])) },
    ])
    .saturated(1.6)
}

/// The player jumps: a scuff of gravel, and a rising whoosh.
fn jump() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.7, wave: gravel(0.07, 30) },
        Layer { start: 0.01, peak: 1.0, wave: whoosh(0.24, [300.0, 620.0, 1300.0]) },
    ])
}

/// The player teleports: a falling whoosh, a faint chime, and a landing on gravel.
fn teleport() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: whoosh(0.28, [3200.0, 1300.0, 400.0]) },
        Layer { start: 0.04, peak: 0.22, wave: bowl(YO.hertz(8), 0.5) },
        Layer { start: 0.14, peak: 0.45, wave: gravel(0.14, 31) },
    ])
}
