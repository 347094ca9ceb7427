//! What answers a good move, and what calls for one.

use crate::instruments::air::{flame, whoosh};
use crate::instruments::grains::{embers, suzu};
use crate::instruments::koto::YO;
use crate::instruments::struck::{bowl, plate, thud, wood};
use crate::master::Recipe;
use crate::wave::{Layer, Wave, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("head-shot", 0.5, head_shot),
    Recipe::once("parry", 0.9, parry),
    Recipe::once("fireball", 0.9, fireball),
    Recipe::once("charm", 1.3, charm),
    Recipe::once("ready", 2.2, || {
        mix([
            Layer { start: 0.0, peak: 1.0, wave: plate(YO.hertz(-3), 2.4) },
            Layer { start: 0.0, peak: 0.5, wave: thud(110.0, 0.2) },
        ])
    }),
];

/// A head shot: a hollow knock, with a bright note over it.
fn head_shot() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: wood(620.0, 0.14) },
        Layer { start: 0.01, peak: 0.6, wave: bowl(YO.hertz(12), 0.6) },
    ])
}

/// The bell parries a club: a ring of metal, a thud, and a shake of small bells.
fn parry() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: plate(YO.hertz(7), 1.0) },
        Layer { start: 0.0, peak: 0.7, wave: thud(130.0, 0.18) },
        Layer { start: 0.02, peak: 0.5, wave: suzu(0.4, 91) },
    ])
}

/// A fireball: a flame, a whoosh and crackling embers.
fn fireball() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: flame(0.85, 0.15) },
        Layer { start: 0.0, peak: 0.7, wave: whoosh(0.6, [300.0, 1100.0, 500.0]) },
        Layer { start: 0.1, peak: 0.3, wave: embers(0.7, 92) },
    ])
}

/// The player takes a charm: three rising koto notes, and a shake of small bells.
fn charm() -> Wave {
    mix([
        Layer { start: 0.0, peak: 1.0, wave: YO.phrase(&[(0.0, 5), (0.08, 8), (0.16, 10)]) },
        Layer { start: 0.16, peak: 0.35, wave: suzu(0.5, 93) },
    ])
}
