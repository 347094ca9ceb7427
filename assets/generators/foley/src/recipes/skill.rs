//! What answers a good move, and what calls for one.

use crate::instruments::air::{flame, whoosh};
use crate::instruments::grains::{embers, suzu};
use crate::instruments::koto::YO;
use crate::instruments::struck::{bowl, plate, thud, wood};
use crate::master::Recipe;
use crate::wave::{Wave, mix};

pub const RECIPES: &[Recipe] = &[
    Recipe::once("head-shot", 0.5, head_shot),
    Recipe::once("parry", 0.9, parry),
    Recipe::once("fireball", 0.9, fireball),
    Recipe::once("charm", 1.3, charm),
    Recipe::once("ready", 2.2, || {
        mix([(0.0, 1.0, plate(YO.hertz(-3), 2.4)), (0.0, 0.5, thud(110.0, 0.2))])
    }),
];

/// A hollow knock, and a bright note over it.
fn head_shot() -> Wave {
    mix([(0.0, 1.0, wood(620.0, 0.14)), (0.01, 0.6, bowl(YO.hertz(12), 0.6))])
}

/// Iron on bronze.
fn parry() -> Wave {
    mix([
        (0.0, 1.0, plate(YO.hertz(7), 1.0)),
        (0.0, 0.7, thud(130.0, 0.18)),
        (0.02, 0.5, suzu(0.4, 91)),
    ])
}

fn fireball() -> Wave {
    mix([
        (0.0, 1.0, flame(0.85, 0.15)),
        (0.0, 0.7, whoosh(0.6, [300.0, 1100.0, 500.0])),
        (0.1, 0.3, embers(0.7, 92)),
    ])
}

fn charm() -> Wave {
    mix([(0.0, 1.0, YO.phrase(&[(0.0, 5), (0.08, 8), (0.16, 10)])), (0.16, 0.35, suzu(0.5, 93))])
}
