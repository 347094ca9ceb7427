//! An oni's voice: slack vocal folds and breath, through the resonances of a large mouth.

use libm::expf;

use crate::chance::Chance;
use crate::wave::{RATE, Wave, mix};

/// The formants in hertz, a fifth or so below a man's.
const CLOSED: [f32; 5] = [270.0, 590.0, 1650.0, 2500.0, 3900.0];
const OPEN: [f32; 5] = [600.0, 1020.0, 1950.0, 2850.0, 4300.0];
/// The upper ones are strong, since their loss is what tells that an oni is behind.
const STRENGTHS: [f32; 5] = [1.0, 0.8, 0.55, 0.4, 0.25];

/// `mouth` runs from 0 for "oo" to 1 for "ah".
pub fn growl(
    seconds: f32,
    seed: u64,
    hertz: impl Fn(f32) -> f32,
    mouth: impl Fn(f32) -> f32,
) -> Wave {
    let source = folds(seconds, seed, hertz);
    let formants = (0..STRENGTHS.len()).map(|index| {
        let centre = |time| CLOSED[index] + (OPEN[index] - CLOSED[index]) * mouth(time);
        (0.0, STRENGTHS[index], source.clone().swept(centre, 5.0 + index as f32))
    });
    let chest = source.clone().around(140.0, 1.2);
    mix(formants.chain([(0.0, 0.7, chest)])).driven(2.2).below(7000.0)
}

/// Uneven pulses, every other one weak: the doubled period is what makes a voice a growl.
fn folds(seconds: f32, seed: u64, hertz: impl Fn(f32) -> f32) -> Wave {
    let mut chance = Chance::new(seed);
    let (mut turn, mut haste, mut force, mut weak) = (0.0, 1.0, 1.0, false);
    Wave::from_fn(seconds, |time| {
        turn += haste * hertz(time) / RATE;
        if turn >= 1.0 {
            (turn, weak) = (turn - 1.0, !weak);
            haste = chance.range(0.88..1.12);
            force = chance.range(0.7..1.0) * if weak { 0.5 } else { 1.0 };
        }
        let breath = chance.range(-0.22..0.22) * (0.25 + expf(-4.0 * turn));
        force * (expf(-14.0 * turn) + breath)
    })
}
