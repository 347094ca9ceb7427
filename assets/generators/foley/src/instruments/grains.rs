//! Many small collisions that are heard as one thing.

use super::struck::{Mode, plate, ring, stone, tick, wood};
use crate::chance::Chance;
use crate::wave::{Layer, Wave, mix};

/// Mixes `count` short sounds from `grain` at random times within `seconds`. They are dense and
/// loud at first, and then thin out.
fn scatter(seconds: f32, count: usize, seed: u64, grain: impl Fn(&mut Chance) -> Wave) -> Wave {
    let mut chance = Chance::new(seed);
    mix((0..count).map(|_| {
        let lateness = chance.range(0.0..1.0);
        let force = chance.range(0.35..1.0);
        Layer {
            start: seconds * lateness * lateness,
            peak: force * force * (1.0 - 0.9 * lateness),
            wave: grain(&mut chance),
        }
    }))
}

/// A crunch of gravel: 700 very short stone clicks a second, mostly low in pitch.
pub fn gravel(seconds: f32, seed: u64) -> Wave {
    scatter(seconds, (seconds * 700.0) as usize, seed, |chance| {
        let size = chance.range(0.0..1.0);
        stone(900.0 + 3600.0 * size * size).trimmed_to(0.006)
    })
}

/// Falling rubble: 45 stone knocks a second.
pub fn rubble(seconds: f32, seed: u64) -> Wave {
    scatter(seconds, (seconds * 45.0) as usize, seed, |chance| stone(chance.range(600.0..2600.0)))
}

/// Breaking wood: 26 short wooden knocks.
pub fn splinters(seconds: f32, seed: u64) -> Wave {
    scatter(seconds, 26, seed, |chance| wood(chance.range(450.0..2200.0), 0.06))
}

/// The clinks of `count` coins.
pub fn coins(seconds: f32, count: usize, seed: u64) -> Wave {
    scatter(seconds, count, seed, |chance| plate(chance.range(2300.0..3600.0), 0.3))
}

/// The crackle of a fire: 22 short, high clicks.
pub fn embers(seconds: f32, seed: u64) -> Wave {
    scatter(seconds, 22, seed, |chance| tick(chance.range(1500.0..6000.0), 0.006))
}

/// One shake of a suzu: a tree of small bells, each with a pellet that rattles in it.
pub fn suzu(seconds: f32, seed: u64) -> Wave {
    const SHELL: &[Mode] = &[(1.0, 1.0, 1.0), (1.47, 0.6, 0.7), (2.2, 0.4, 0.5), (2.9, 0.25, 0.3)];
    const BELLS: [f32; 7] = [2349.0, 2410.0, 2637.0, 2790.0, 3136.0, 3260.0, 3520.0];
    scatter(seconds, 24, seed, |chance| {
        let bell = BELLS[chance.range(0.0..6.99) as usize];
        mix([
            Layer { start: 0.0, peak: 1.0, wave: ring(bell, 0.7, SHELL) },
            Layer { start: 0.0, peak: 0.5, wave: tick(6500.0, 0.01) },
        ])
    })
}
