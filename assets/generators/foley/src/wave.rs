//! A mono signal, and the ways to make, shape and combine them. Times are in seconds.

use std::f32::consts::{FRAC_PI_2, TAU};

use libm::{expf, sinf, tanhf};

use crate::chance::Chance;

/// Samples a second.
pub const RATE: f32 = 32_000.0;

#[derive(Clone)]
pub struct Wave(pub Vec<f32>);

/// One sound in a [`mix`].
pub struct Layer {
    /// The delay before the sound starts, in seconds.
    pub start: f32,
    /// The peak amplitude that the sound is scaled to.
    pub peak: f32,
    pub wave: Wave,
}

/// The number of samples in `seconds`.
pub fn samples(seconds: f32) -> usize {
    (seconds * RATE).round() as usize
}

/// A piecewise linear function through `(time, value)` points. It is constant before the first
/// point and after the last.
pub fn curve<const N: usize>(points: [(f32, f32); N]) -> impl Fn(f32) -> f32 + Copy {
    move |time| match points.iter().position(|&(at, _)| at > time) {
        Some(0) => points[0].1,
        Some(next) => {
            let ((start, from), (end, to)) = (points[next - 1], points[next]);
            from + (to - from) * (time - start) / (end - start)
        }
        None => points[N - 1].1,
    }
}

/// Sums the layers, after delaying each to its `start` and normalising it to its `peak`.
pub fn mix(layers: impl IntoIterator<Item = Layer>) -> Wave {
    let mut sum = Vec::new();
    for Layer { start, peak, wave } in layers {
        let Wave(layer_samples) = wave.normalised_to(peak);
        let first = samples(start);
        let end = first + layer_samples.len();
        sum.resize(sum.len().max(end), 0.0);
        for (total, sample) in sum[first..].iter_mut().zip(layer_samples) {
            *total += sample;
        }
    }
    Wave(sum)
}

impl Wave {
    /// Samples a function of time, for `seconds`.
    pub fn from_fn(seconds: f32, mut at: impl FnMut(f32) -> f32) -> Self {
        Self((0..samples(seconds)).map(|index| at(index as f32 / RATE)).collect())
    }

    /// White noise.
    pub fn noise(seconds: f32, seed: u64) -> Self {
        let mut chance = Chance::new(seed);
        Self::from_fn(seconds, |_| chance.range(-1.0..1.0))
    }

    /// A sine wave. `hertz` gives its frequency at each time.
    pub fn tone(seconds: f32, hertz: impl Fn(f32) -> f32) -> Self {
        let mut turn = 0.0;
        Self::from_fn(seconds, |time| {
            turn = (turn + hertz(time) / RATE).fract();
            sinf(TAU * turn)
        })
    }

    pub fn seconds(&self) -> f32 {
        self.0.len() as f32 / RATE
    }

    /// Replaces each sample by a function of its time and value.
    pub fn map(mut self, mut change: impl FnMut(f32, f32) -> f32) -> Self {
        for (index, sample) in self.0.iter_mut().enumerate() {
            *sample = change(index as f32 / RATE, *sample);
        }
        self
    }

    /// Multiplies each sample by the value of `envelope` at its time.
    pub fn with_envelope(self, envelope: impl Fn(f32) -> f32) -> Self {
        self.map(|time, sample| sample * envelope(time))
    }

    /// Fades in over `attack` seconds, and decays exponentially by 60 dB over the wave's length.
    pub fn with_attack_and_decay(self, attack: f32) -> Self {
        // A factor of e^−6.9 is −60 dB.
        let rate = 6.9 / self.seconds();
        self.with_envelope(|time| (time / attack).min(1.0) * expf(-rate * time))
    }

    /// Fades in from silence until `crest` seconds, and then fades out to silence at the end.
    pub fn loudest_at(self, crest: f32) -> Self {
        let slope = curve([(0.0, 0.0), (crest, 1.0), (self.seconds(), 0.0)]);
        self.with_envelope(|time| slope(time) * slope(time))
    }

    /// Cuts or pads the wave to `seconds`, and fades out its last third to hide the cut.
    pub fn trimmed_to(mut self, seconds: f32) -> Self {
        self.0.resize(samples(seconds), 0.0);
        let fade = curve([(seconds * 2.0 / 3.0, FRAC_PI_2), (seconds, 0.0)]);
        self.with_envelope(|time| sinf(fade(time)) * sinf(fade(time)))
    }

    /// Scales the wave so that its largest absolute sample is `peak`.
    pub fn normalised_to(self, peak: f32) -> Self {
        // Starting above zero avoids a division by zero for a silent wave.
        let loudest =
            self.0.iter().fold(f32::MIN_POSITIVE, |loudest, sample| sample.abs().max(loudest));
        let gain = peak / loudest;
        self.map(|_, sample| sample * gain)
    }

    /// Soft-clips the wave with `tanh`, more strongly for a higher `drive`. The added overtones let
    /// a headset's small speakers suggest deep bass.
    pub fn saturated(self, drive: f32) -> Self {
        self.normalised_to(drive).map(|_, sample| tanhf(sample))
    }

    /// Bends the pitch by resampling with linear interpolation. `speed` gives the playback rate at
    /// each time of the output.
    pub fn pitch_bent(self, speed: impl Fn(f32) -> f32) -> Self {
        let (mut bent, mut position) = (Vec::new(), 0.0_f64);
        while let Some(&[from, to]) = self.0.get(position as usize..position as usize + 2) {
            bent.push(from + (to - from) * position.fract() as f32);
            position += f64::from(speed(bent.len() as f32 / RATE));
        }
        Self(bent)
    }

    /// Makes a loop of `seconds`, by adding everything after that time onto the start.
    pub fn wrapped(self, seconds: f32) -> Self {
        let length = samples(seconds);
        let mut round = vec![0.0; length];
        for (index, sample) in self.0.into_iter().enumerate() {
            round[index % length] += sample;
        }
        Self(round)
    }

    /// Makes a seamless loop of `seconds` from a longer noise. The excess is cross-faded into the
    /// start, at constant power.
    pub fn cross_faded(self, seconds: f32) -> Self {
        let end = self.seconds();
        let fade = curve([(0.0, 0.0), (end - seconds, 1.0), (seconds, 1.0), (end, 0.0)]);
        self.with_envelope(|time| sinf(FRAC_PI_2 * fade(time))).wrapped(seconds)
    }
}
