//! Moving air: things that fly, things that burn, and pipes.

use std::f32::consts::TAU;

use libm::sinf;

use crate::wave::{Wave, curve, mix};

/// A rush of air that passes through three pitches, and is loudest at the second.
pub fn whoosh(seconds: f32, [from, crest, to]: [f32; 3]) -> Wave {
    let at = seconds * 0.25;
    let pitch = curve([(0.0, from), (at, crest), (seconds, to)]);
    Wave::noise(seconds, crest as u64).swept(pitch, 2.2).below(6000.0).swelling(at)
}

/// A flame that flares and flutters.
pub fn flame(seconds: f32, crest: f32) -> Wave {
    let flutter = Wave::noise(seconds, 31).below(28.0).peaking_at(0.8);
    let mut roar = Wave::noise(seconds, 32).below(750.0).above(110.0);
    roar.0.iter_mut().zip(flutter.0).for_each(|(sample, flutter)| *sample *= 1.0 + flutter);
    roar.swelling(crest)
}

/// A bamboo flute, with its breath, and a vibrato that grows as the note is held.
pub fn flute(seconds: f32, hertz: impl Fn(f32) -> f32) -> Wave {
    let pitch = |time: f32| hertz(time) * (1.0 + 0.008 * time.min(1.0) * sinf(TAU * 5.3 * time));
    let partial = |order: f32| Wave::tone(seconds, |time| order * pitch(time));
    let breath = Wave::noise(seconds, 41).swept(|time| 2.0 * pitch(time), 3.0);
    mix([
        (0.0, 1.0, partial(1.0)),
        (0.0, 0.2, partial(2.0)),
        (0.0, 0.14, partial(3.0)),
        (0.0, 0.25, breath),
    ])
    .shaped(curve([(0.0, 0.0), (0.2 * seconds, 1.0), (0.6 * seconds, 0.8), (seconds, 0.0)]))
}
