//! The player: throwing, ringing, moving, handling things, being hurt and using menus.

use crate::instruments::air::{flame, whoosh};
use crate::instruments::grains::{gravel, suzu};
use crate::instruments::koto::{IN, YO, pluck};
use crate::instruments::struck::{bowl, taiko, thud, tick, wood};
use crate::master::Recipe;
use crate::wave::{Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("throw", 0.26, || whoosh(0.26, [600.0, 1900.0, 700.0])),
    Recipe::once("throw-charged", 0.6, throw_charged),
    Recipe::once("empty", 0.18, empty).dark(),
    Recipe::once("bell", 1.0, bell),
    Recipe::once("hurt", 0.55, hurt).dark(),
    Recipe::once("jump", 0.25, jump),
    Recipe::once("teleport", 0.4, teleport),
    Recipe::once("click", 0.08, || wood(1320.0, 0.08)),
    Recipe::once("take", 0.09, || {
        mix([(0.0, 0.5, gravel(0.04, 40)), (0.005, 1.0, wood(420.0, 0.06))]).below(2200.0)
    })
    .dark(),
    Recipe::once("knock", 0.16, || {
        mix([(0.0, 1.0, wood(520.0, 0.13)), (0.0, 0.5, thud(170.0, 0.08))])
    }),
    Recipe::once("latch", 0.2, || {
        mix([(0.0, 0.6, wood(1500.0, 0.04)), (0.045, 1.0, wood(760.0, 0.12))])
    }),
];

fn throw_charged() -> Wave {
    mix([
        (0.0, 1.0, whoosh(0.4, [450.0, 2400.0, 800.0])),
        (0.0, 0.6, flame(0.5, 0.06)),
        (0.0, 0.45, thud(120.0, 0.18)),
        (0.02, 0.3, bowl(YO.hertz(10), 0.9).bent(curve([(0.0, 0.9), (0.08, 1.0)]))),
    ])
}

/// Two dull knocks, like a measuring box with no beans left in it.
fn empty() -> Wave {
    mix([(0.0, 1.0, wood(340.0, 0.07)), (0.075, 0.7, wood(280.0, 0.09))]).below(1600.0)
}

fn bell() -> Wave {
    mix([
        (0.0, 1.0, suzu(0.14, 1)),
        (0.13, 0.6, suzu(0.22, 2)),
        (0.0, 0.5, bowl(YO.hertz(10), 1.5)),
    ])
}

/// A blow to the chest, under two strings that clash.
fn hurt() -> Wave {
    let clash = mix([(0.0, 1.0, pluck(IN.hertz(-2))), (0.0, 1.0, pluck(IN.hertz(-1)))]);
    mix([
        (0.0, 1.0, thud(70.0, 0.45)),
        (0.0, 0.6, taiko(105.0, 0.4)),
        (0.0, 0.8, tick(1100.0, 0.14)),
        (0.01, 1.2, clash.bent(curve([(0.0, 1.0), (0.5, 0.85)]))),
    ])
    .driven(1.6)
}

fn jump() -> Wave {
    mix([(0.0, 0.7, gravel(0.07, 30)), (0.01, 1.0, whoosh(0.24, [300.0, 620.0, 1300.0]))])
}

fn teleport() -> Wave {
    mix([
        (0.0, 1.0, whoosh(0.28, [3200.0, 1300.0, 400.0])),
        (0.04, 0.22, bowl(YO.hertz(8), 0.5)),
        (0.14, 0.45, gravel(0.14, 31)),
    ])
}
