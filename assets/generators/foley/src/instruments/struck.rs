//! Struck things, as sums of the modes in which they ring.

use std::f64::consts::TAU;

use libm::{cos, exp, expf, sin};

use crate::wave::{RATE, Wave, mix, samples};

/// A frequency as a multiple of the body's pitch, its strength, and its share of the ringing time.
pub type Mode = (f32, f32, f32);

/// A body of pitch `hertz`, whose longest mode falls by 60 dB in `seconds`.
pub fn ring(hertz: f32, seconds: f32, modes: &[Mode]) -> Wave {
    let mut sum = vec![0.0; samples(seconds)];
    for &(ratio, strength, share) in modes {
        // Higher modes would fold back as false notes.
        if hertz * ratio > 0.42 * RATE {
            continue;
        }
        // A damped sine follows from its last two samples, far more cheaply than from `sin`.
        let angle = TAU * f64::from(hertz * ratio / RATE);
        let keep = exp(-6.9 / f64::from(seconds * share * RATE));
        let (pull, drag) = (2.0 * keep * cos(angle), keep * keep);
        let (mut now, mut next) = (0.0, f64::from(strength) * sin(angle));
        for sample in sum.iter_mut().take(samples(1.5 * seconds * share)) {
            *sample += now as f32;
            (now, next) = (next, pull * next - drag * now);
        }
    }
    Wave(sum)
}

/// The noise of two hard things meeting.
pub fn tick(hertz: f32, seconds: f32) -> Wave {
    Wave::noise(seconds, hertz as u64).around(hertz, 0.9).dying(0.0003)
}

/// A weight landing on the earth.
pub fn thud(hertz: f32, seconds: f32) -> Wave {
    let body = Wave::tone(seconds, |time| hertz * (1.0 + 1.3 * expf(-45.0 * time)));
    let soil = Wave::noise(seconds * 0.7, 5).below(hertz * 5.0).below(hertz * 8.0);
    mix([(0.0, 1.0, body.dying(0.002)), (0.0, 0.6, soil.dying(0.002))]).driven(1.8)
}

/// A hardwood bar, free at both ends.
pub fn wood(hertz: f32, seconds: f32) -> Wave {
    const BAR: &[Mode] =
        &[(1.0, 1.0, 1.0), (1.58, 0.35, 0.5), (2.76, 0.55, 0.5), (4.1, 0.2, 0.3), (5.4, 0.22, 0.2)];
    mix([(0.0, 1.0, ring(hertz, seconds, BAR)), (0.0, 0.45, tick(hertz * 2.0 + 1200.0, 0.02))])
}

/// A length of bamboo, closed at one end, whose air rings in odd harmonics.
pub fn bamboo(hertz: f32) -> Wave {
    const TUBE: &[Mode] = &[(1.0, 1.0, 1.0), (3.02, 0.35, 0.5), (5.1, 0.12, 0.3)];
    mix([(0.0, 1.0, ring(hertz, 0.3, TUBE)), (0.0, 0.6, wood(hertz * 2.3, 0.08))])
}

/// Granite, whose modes are close together and gone at once.
pub fn stone(hertz: f32) -> Wave {
    const BLOCK: &[Mode] =
        &[(1.0, 1.0, 1.0), (1.37, 0.8, 0.8), (1.81, 0.7, 0.7), (2.33, 0.5, 0.5), (3.1, 0.4, 0.4)];
    ring(hertz, 0.05, BLOCK)
}

/// A thick plate of metal: a shield, a coin, a hand gong.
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
    mix([(0.0, 1.0, ring(hertz, seconds, PLATE)), (0.0, 0.4, tick(5000.0, 0.015))])
}

/// A small bronze bowl. No casting is quite round, so its modes come in pairs that beat.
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

/// A temple's great bell under its swung log: a clang, then a hum that throbs.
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
    let bronze = ring(hertz, 12.0, BELL).shaped(|time| (time / 0.004).min(1.0));
    mix([(0.0, 1.0, bronze), (0.0, 0.3, wood(170.0, 0.18).below(1500.0))])
}

/// A drum. The blow stretches its skin, so the pitch starts sharp and sinks.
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
    let skin = ring(hertz, seconds, SKIN).bent(|time| 1.0 + 0.22 * expf(-22.0 * time));
    let slap = tick(600.0 + 4.0 * hertz, 0.1).below(5000.0);
    mix([(0.0, 1.0, skin), (0.0, 0.5, slap)]).driven(2.0)
}
