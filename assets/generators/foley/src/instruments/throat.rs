//! An oni's voice: slack vocal folds and breath, through the resonances of a large mouth.

use libm::expf;

use crate::chance::Chance;
use crate::wave::{Layer, RATE, Wave, mix};

/// The formants in hertz, a fifth or so below a man's.
const CLOSED: [f32; 5] = [270.0, 590.0, 1650.0, 2500.0, 3900.0];
const OPEN: [f32; 5] = [600.0, 1020.0, 1950.0, 2850.0, 4300.0];
/// The upper ones are strong, since their loss is what tells that an oni is behind.
const STRENGTHS: [f32; 5] = [1.0, 0.8, 0.55, 0.4, 0.25];

/// An oni's growl, made by passing vocal pulses through five formant filters.
///
/// `hertz` gives the pitch at each time. `mouth` gives the vowel, from 0 for "oo" to 1 for "ah".
pub fn growl(
    seconds: f32,
    seed: u64,
    hertz: impl Fn(f32) -> f32,
    mouth: impl Fn(f32) -> f32,
) -> Wave {
    let source = folds(seconds, seed, hertz);
    let formants = (0..STRENGTHS.len()).map(|index| {
        let centre = |time| CLOSED[index] + (OPEN[index] - CLOSED[index]) * mouth(time);
        let q = 5.0 + index as f32;
        Layer {
            start: 0.0,
            peak: STRENGTHS[index],
            wave: source.clone().swept_band_pass(centre, q),
        }
    });
    let chest = source.clone().band_pass(140.0, 1.2);
    mix(formants.chain([Layer { start: 0.0, peak: 0.7, wave: chest }]))
        .saturated(2.2)
        .low_pass(7000.0)
}

/// The sound of the vocal folds: a train of decaying pulses with breath noise.
///
/// Each pulse has a random length and strength. Every second pulse is weak, which doubles the
/// period and turns a voice into a growl.
fn folds(seconds: f32, seed: u64, hertz: impl Fn(f32) -> f32) -> Wave {
    let mut chance = Chance::new(seed);
    // This runs from 0 to 1 over each pulse.
    let mut phase = 0.0;
    let mut speed = 1.0;
    let mut strength = 1.0;
    let mut is_weak = false;
    Wave::from_fn(seconds, |time| {
        phase += speed * hertz(time) / RATE;
        if phase >= 1.0 {
            phase -= 1.0;
            is_weak = !is_weak;
            speed = chance.range(0.88..1.12);
            strength = chance.range(0.7..1.0) * if is_weak { 0.5 } else { 1.0 };
        }
        let breath = chance.range(-0.22..0.22) * (0.25 + expf(-4.0 * phase));
        strength * (expf(-14.0 * phase) + breath)
    })
}
