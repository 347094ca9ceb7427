//! The miniature garden: the toy car, and what it gathers.

use crate::chance::Chance;
use crate::instruments::air::whoosh;
use crate::instruments::grains::{coins, splinters};
use crate::instruments::koto::{IN, YO, pluck};
use crate::instruments::struck::{bamboo, bowl, plate, wood};
use crate::master::Recipe;
use crate::wave::{Layer, Wave, curve, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::looped("motor", motor),
    Recipe::looped("skid", skid),
    Recipe::once("bump", 0.2, bump),
    Recipe::once("catch", 0.7, catch),
    Recipe::once("lend", 0.95, lend),
    Recipe::once("deliver", 1.5, deliver),
    Recipe::once("spill", 0.85, spill),
];

/// The toy car's clockwork motor, as a loop: three gear wheels that click at different rates.
fn motor() -> Wave {
    const SECONDS: f32 = 0.8;
    let mut chance = Chance::new(60);
    // One turn of a wheel. `tooth` gives the sound of each click, whose timing varies a little.
    let mut wheel = |teeth: usize, tooth: fn(usize) -> Wave| {
        let clicks = (0..teeth).map(|index| {
            let at = (index as f32 + chance.range(0.4..0.5)) * SECONDS / teeth as f32;
            Layer { start: at, peak: chance.range(0.6..1.0), wave: tooth(index) }
        });
        mix(clicks).high_pass(120.0).wrapped(SECONDS)
    };
    mix([
        Layer {
            start: 0.0,
            peak: 1.0,
            wave: wheel(20, |index| plate([1450.0, 1180.0][index % 2], 0.03)),
        },
        Layer { start: 0.0, peak: 0.5, wave: wheel(148, |_| wood(760.0, 0.02)) },
        Layer { start: 0.0, peak: 0.35, wave: wheel(6, |_| wood(290.0, 0.08)) },
    ])
}

/// The toy car's tyres slide, as a loop: a thin squeal over the rasp of grit.
fn skid() -> Wave {
    const SECONDS: f32 = 0.8;
    mix([
        Layer { start: 0.0, peak: 1.0, wave: Wave::noise(SECONDS, 61).band_pass(2100.0, 24.0) },
        Layer { start: 0.0, peak: 0.5, wave: Wave::noise(SECONDS, 62).band_pass(3150.0, 24.0) },
        Layer { start: 0.0, peak: 0.4, wave: Wave::noise(SECONDS, 63).band_pass(900.0, 1.0) },
    ])
    .cross_faded(0.2)
}

/// The toy car bumps into something: a hollow knock, and a lighter rebound.
fn bump() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: bamboo(430.0) },
        Layer { start: 0.055, peak: 0.3, wave: wood(820.0, 0.06) },
    ])
}

/// The car catches a spirit: two rising koto notes, and a chime.
fn catch() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: YO.phrase(&[(0.0, 5), (0.07, 8)]) },
        Layer { start: 0.07, peak: 0.2, wave: bowl(YO.hertz(13), 0.8) },
    ])
}

/// A creature changes the type of the car's load: two koto notes, of which the second bends up by a
/// whole tone.
fn lend() -> Wave {
    let pressed = pluck(YO.hertz(7)).pitch_bent(curve([(0.12, 1.0), (0.24, 1.1225)]));
    mix([
        Layer { start: 0.0, peak: 0.6, wave: bamboo(YO.hertz(2)) },
        Layer { start: 0.0, peak: 0.7, wave: pluck(YO.hertz(2)) },
        Layer { start: 0.1, peak: 1.0, wave: pressed },
    ])
}

/// The car delivers its load: coins rattle into the offering box, and the koto plays a rising
/// phrase.
fn deliver() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.6, wave: coins(0.3, 7, 61) },
        Layer { start: 0.0, peak: 0.4, wave: wood(310.0, 0.12) },
        Layer { start: 0.11, peak: 0.3, wave: wood(240.0, 0.14) },
        Layer {
            start: 0.15,
            peak: 1.0,
            wave: YO.phrase(&[(0.0, 3), (0.08, 5), (0.16, 6), (0.24, 8), (0.36, 10)]),
        },
    ])
}

/// The car loses its load: a clatter, and a falling koto phrase.
fn spill() -> Wave {
    mix([
        Layer { start: 0.0, peak: 0.6, wave: splinters(0.45, 62) },
        Layer { start: 0.0, peak: 0.3, wave: whoosh(0.6, [2400.0, 1500.0, 500.0]) },
        Layer {
            start: 0.03,
            peak: 1.0,
            wave: IN.phrase(&[(0.0, 8), (0.06, 7), (0.13, 6), (0.21, 5), (0.31, 4)]),
        },
    ])
}
