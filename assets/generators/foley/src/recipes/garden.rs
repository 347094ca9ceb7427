//! The miniature garden: the toy car, and what it gathers.

use crate::chance::Chance;
use crate::instruments::air::whoosh;
use crate::instruments::grains::{coins, splinters};
use crate::instruments::koto::{IN, YO, pluck};
use crate::instruments::struck::{bamboo, bowl, plate, wood};
use crate::master::Recipe;
use crate::wave::{Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::looped("motor", motor),
    Recipe::once("bump", 0.2, bump),
    Recipe::once("catch", 0.7, catch),
    Recipe::once("lend", 0.95, lend),
    Recipe::once("deliver", 1.5, deliver),
    Recipe::once("spill", 0.85, spill),
];

/// Clockwork: an escapement that ticks and tocks, over the whirr of a pinion's teeth.
fn motor() -> Wave {
    const SECONDS: f32 = 0.8;
    let mut chance = Chance::new(60);
    let mut wheel = |teeth: usize, tooth: fn(usize) -> Wave| {
        let clicks = (0..teeth).map(|index| {
            let at = (index as f32 + chance.range(0.4..0.5)) * SECONDS / teeth as f32;
            (at, chance.range(0.6..1.0), tooth(index))
        });
        mix(clicks).above(120.0).wrapped(SECONDS)
    };
    mix([
        (0.0, 1.0, wheel(20, |index| plate([1450.0, 1180.0][index % 2], 0.03))),
        (0.0, 0.5, wheel(148, |_| wood(760.0, 0.02))),
        (0.0, 0.35, wheel(6, |_| wood(290.0, 0.08))),
    ])
}

fn bump() -> Wave {
    mix([(0.0, 1.0, bamboo(430.0)), (0.055, 0.3, wood(820.0, 0.06))])
}

fn catch() -> Wave {
    mix([(0.0, 1.0, YO.phrase(&[(0.0, 5), (0.07, 8)])), (0.07, 0.2, bowl(YO.hertz(13), 0.8))])
}

/// The string is pressed behind its bridge after the pluck, which raises it a whole tone.
fn lend() -> Wave {
    let pressed = pluck(YO.hertz(7)).bent(curve([(0.12, 1.0), (0.24, 1.1225)]));
    mix([(0.0, 0.6, bamboo(YO.hertz(2))), (0.0, 0.7, pluck(YO.hertz(2))), (0.1, 1.0, pressed)])
}

/// Coins rattle through the slats of the offering box, and the koto gives thanks.
fn deliver() -> Wave {
    mix([
        (0.0, 0.6, coins(0.3, 7, 61)),
        (0.0, 0.4, wood(310.0, 0.12)),
        (0.11, 0.3, wood(240.0, 0.14)),
        (0.15, 1.0, YO.phrase(&[(0.0, 3), (0.08, 5), (0.16, 6), (0.24, 8), (0.36, 10)])),
    ])
}

fn spill() -> Wave {
    mix([
        (0.0, 0.6, splinters(0.45, 62)),
        (0.0, 0.3, whoosh(0.6, [2400.0, 1500.0, 500.0])),
        (0.03, 1.0, IN.phrase(&[(0.0, 8), (0.06, 7), (0.13, 6), (0.21, 5), (0.31, 4)])),
    ])
}
