//! Struck things, as sums of the modes in which they ring.

use std::f64::consts::TAU;

use libm::{cos, exp, expf, sin};

use crate::wave::{Layer, RATE, Wave, mix, samples};

/// A frequency as a multiple of the body's pitch, its strength, and its share of the ringing time.
pub type Mode = (f32, f32, f32);

/// Modal synthesis: sums one decaying sine for each of `modes`, for an object of pitch `hertz`.
/// The longest mode decays by 60 dB in `seconds`.
pub fn ring(hertz: f32, seconds: f32, modes: &[Mode]) -> Wave {
    let mut sum = vec![0.0; samples(seconds)];
    for &(ratio, strength, decay_share) in modes {
        // A mode near or above the Nyquist frequency would alias.
        if hertz * ratio > 0.42 * RATE {
            continue;
        }
        let radians_per_sample = TAU * f64::from(hertz * ratio / RATE);
        // A factor of e^−6.9 is −60 dB.
        let decay_per_sample = exp(-6.9 / f64::from(seconds * decay_share * RATE));

        // A two-pole resonator gives each sample from the previous two, which is cheaper than `sin`.
        let feedback_1 = 2.0 * decay_per_sample * cos(radians_per_sample);
        let feedback_2 = decay_per_sample * decay_per_sample;
        let mut now = 0.0;
        let mut next = f64::from(strength) * sin(radians_per_sample);
        for sample in sum.iter_mut().take(samples(1.5 * seconds * decay_share)) {
            *sample += now as f32;
            (now, next) = (next, feedback_1 * next - feedback_2 * now);
        }
    }
    Wave(sum)
}

/// The click of two hard objects meeting: a short burst of noise around `hertz`.
pub fn tick(hertz: f32, seconds: f32) -> Wave {
    Wave::noise(seconds, hertz as u64).band_pass(hertz, 0.9).with_attack_and_decay(0.0003)
}

/// A weight landing on earth: a sine that drops quickly to `hertz`, plus muffled noise.
pub fn thud(hertz: f32, seconds: f32) -> Wave {
    let body = Wave::tone(seconds, |time| hertz * (1.0 + 1.3 * expf(-45.0 * time)));
    let soil = Wave::noise(seconds * 0.7, 5).low_pass(hertz * 5.0).low_pass(hertz * 8.0);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: body.with_attack_and_decay(0.002) },
        Layer { start: 0.0, peak: 0.6, wave: soil.with_attack_and_decay(0.002) },
    ])
    .saturated(1.8)
}

/// A knock on a hardwood bar that is free at both ends.
pub fn wood(hertz: f32, seconds: f32) -> Wave {
    const BAR: &[Mode] =
        &[(1.0, 1.0, 1.0), (1.58, 0.35, 0.5), (2.76, 0.55, 0.5), (4.1, 0.2, 0.3), (5.4, 0.22, 0.2)];
    mix([
        Layer { start: 0.0, peak: 1.0, wave: ring(hertz, seconds, BAR) },
        Layer { start: 0.0, peak: 0.45, wave: tick(hertz * 2.0 + 1200.0, 0.02) },
    ])
}

/// A knock on a bamboo tube. The tube is closed at one end, so it rings in odd harmonics.
pub fn bamboo(hertz: f32) -> Wave {
    const TUBE: &[Mode] = &[(1.0, 1.0, 1.0), (3.02, 0.35, 0.5), (5.1, 0.12, 0.3)];
    mix([
        Layer { start: 0.0, peak: 1.0, wave: ring(hertz, 0.3, TUBE) },
        Layer { start: 0.0, peak: 0.6, wave: wood(hertz * 2.3, 0.08) },
    ])
}

/// A knock on granite, whose modes are close together and decay within 50 ms.
pub fn stone(hertz: f32) -> Wave {
    const BLOCK: &[Mode] =
        &[(1.0, 1.0, 1.0), (1.37, 0.8, 0.8), (1.81, 0.7, 0.7), (2.33, 0.5, 0.5), (3.1, 0.4, 0.4)];
    ring(hertz, 0.05, BLOCK)
}

/// A strike on a thick metal plate, such as a shield, a coin or a hand gong.
pub fn plate(hertz: f32, seconds: f32) -> Wave {
    const PLATE: &[Mode] = &[
        (1.0, 0.8, 1.0),
        (1.012, 0.4, 0.9),
        (1.73, 0.9, 0.8),
        (2.33, 1.0, 0.7),
        (2.36, 0.5, 0.6),
        (3.91, 0.7, 0.5),
        (4.11, 0.6, 0.45),
        (6.3, 0.5, 0.3),
        (6.71, 0.4, 0.3),
        (7.34, 0.3, 0.25),
        (10.1, 0.25, 0.15),
        (12.9, 0.15, 0.1),
    ];
    mix([
        Layer { start: 0.0, peak: 1.0, wave: ring(hertz, seconds, PLATE) },
        Layer { start: 0.0, peak: 0.4, wave: tick(5000.0, 0.015) },
    ])
}

/// A strike on a small bronze bowl. A real bowl is not quite round, so its lower modes come in
/// close pairs that beat.
pub fn bowl(hertz: f32, seconds: f32) -> Wave {
    const BOWL: &[Mode] = &[
        (1.0, 1.0, 1.0),
        (1.003, 0.5, 1.0),
        (2.71, 0.4, 0.55),
        (2.72, 0.25, 0.5),
        (5.15, 0.18, 0.25),
        (8.2, 0.06, 0.12),
    ];
    ring(hertz, seconds, BOWL)
}

/// A bonsho (a large temple bell) struck with a log: a clang, and then a long, beating hum.
pub fn bonsho(hertz: f32) -> Wave {
    const BELL: &[Mode] = &[
        (1.0, 0.7, 1.0),
        (1.014, 0.35, 1.0),
        (2.0, 0.5, 0.7),
        (2.71, 1.0, 0.65),
        (2.73, 0.45, 0.65),
        (3.62, 0.5, 0.4),
        (4.93, 0.7, 0.38),
        (4.97, 0.3, 0.35),
        (6.1, 0.35, 0.22),
        (7.55, 0.45, 0.2),
        (9.2, 0.25, 0.14),
        (10.6, 0.3, 0.12),
        (13.9, 0.2, 0.08),
        (17.5, 0.14, 0.06),
        (21.8, 0.1, 0.04),
        (26.3, 0.06, 0.03),
    ];
    let bronze = ring(hertz, 12.0, BELL).with_envelope(|time| (time / 0.004).min(1.0));
    mix([
        Layer { start: 0.0, peak: 1.0, wave: bronze },
        Layer { start: 0.0, peak: 0.3, wave: wood(170.0, 0.18).low_pass(1500.0) },
    ])
}

/// A beat on a taiko drum. The blow stretches the skin, so the pitch starts sharp and then falls.
pub fn taiko(hertz: f32, seconds: f32) -> Wave {
    const SKIN: &[Mode] = &[
        (1.0, 1.0, 1.0),
        (1.08, 0.3, 0.8),
        (1.59, 0.65, 0.6),
        (2.14, 0.5, 0.45),
        (2.3, 0.4, 0.3),
        (2.65, 0.35, 0.32),
        (2.92, 0.28, 0.25),
        (3.5, 0.22, 0.2),
        (4.06, 0.16, 0.16),
        (4.83, 0.12, 0.12),
        (6.2, 0.08, 0.09),
    ];
    let skin = ring(hertz, seconds, SKIN).pitch_bent(|time| 1.0 + 0.22 * expf(-22.0 * time));
    let slap = tick(600.0 + 4.0 * hertz, 0.1).low_pass(5000.0);
    mix([Layer { start: 0.0, peak: 1.0, wave: skin }, Layer { start: 0.0, peak: 0.5, wave: slap }])
        .saturated(2.0)
}
