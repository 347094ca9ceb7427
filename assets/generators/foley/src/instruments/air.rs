//! Moving air: things that fly, things that burn, and pipes.

use std::f32::consts::TAU;

use libm::sinf;

use crate::wave::{Layer, Wave, curve, mix};

/// A rush of air: band-passed noise that sweeps through three frequencies, in hertz. It is loudest
/// at the second, a quarter of the way through.
pub fn whoosh(seconds: f32, [from, crest, to]: [f32; 3]) -> Wave {
    let at = seconds * 0.25;
    let pitch = curve([(0.0, from), (at, crest), (seconds, to)]);
    Wave::noise(seconds, crest as u64).swept_band_pass(pitch, 2.2).low_pass(6000.0).loudest_at(at)
}

/// A flame: low noise with a random flutter in volume. It is loudest after `crest` seconds.
pub fn flame(seconds: f32, crest: f32) -> Wave {
    let flutter = Wave::noise(seconds, 31).low_pass(28.0).normalised_to(0.8);
    let mut roar = Wave::noise(seconds, 32).low_pass(750.0).high_pass(110.0);
    for (sample, flutter) in roar.0.iter_mut().zip(flutter.0) {
        *sample *= 1.0 + flutter;
    }
    roar.loudest_at(crest)
}

/// A bamboo flute: three harmonics plus breath noise. `hertz` gives the pitch at each time, and a
/// vibrato grows over the first second.
pub fn flute(seconds: f32, hertz: impl Fn(f32) -> f32) -> Wave {
    let pitch = |time: f32| hertz(time) * (1.0 + 0.008 * time.min(1.0) * sinf(TAU * 5.3 * time));
    let partial = |order: f32| Wave::tone(seconds, |time| order * pitch(time));
    let breath = Wave::noise(seconds, 41).swept_band_pass(|time| 2.0 * pitch(time), 3.0);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: partial(1.0) },
        Layer { start: 0.0, peak: 0.2, wave: partial(2.0) },
        Layer { start: 0.0, peak: 0.14, wave: partial(3.0) },
        Layer { start: 0.0, peak: 0.25, wave: breath },
    ])
    .with_envelope(curve([
        (0.0, 0.0),
        (0.2 * seconds, 1.0),
        (0.6 * seconds, 0.8),
        (seconds, 0.0),
    ]))
}
