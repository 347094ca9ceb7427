//! A mono signal, and the ways to make, shape and combine them. Times are in seconds.

use std::f32::consts::{FRAC_PI_2, TAU};

use libm::{expf, sinf, tanhf};

use crate::chance::Chance;

/// Samples a second.
pub const RATE: f32 = 32_000.0;

#[derive(Clone)]
pub struct Wave(pub Vec<f32>);

/// A part of a mix: when it starts, its peak, and its signal.
pub type Layer = (f32, f32, Wave);

pub fn samples(seconds: f32) -> usize {
    (seconds * RATE).round() as usize
}

/// Straight lines through `(time, value)` points, level before the first and after the last.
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

/// Adds layers up. Each is scaled to its stated peak first, so a recipe reads as a balance.
pub fn mix(layers: impl IntoIterator<Item = Layer>) -> Wave {
    let mut sum = Vec::new();
    for (at, peak, wave) in layers {
        let start = samples(at);
        sum.resize(sum.len().max(start + wave.0.len()), 0.0);
        for (sum, sample) in sum[start..].iter_mut().zip(wave.peaking_at(peak).0) {
            *sum += sample;
        }
    }
    Wave(sum)
}

impl Wave {
    pub fn from_fn(seconds: f32, mut at: impl FnMut(f32) -> f32) -> Self {
        Self((0..samples(seconds)).map(|index| at(index as f32 / RATE)).collect())
    }

    pub fn noise(seconds: f32, seed: u64) -> Self {
        let mut chance = Chance::new(seed);
        Self::from_fn(seconds, |_| chance.range(-1.0..1.0))
    }

    /// A sine whose frequency follows `hertz`.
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

    pub fn shaped(self, envelope: impl Fn(f32) -> f32) -> Self {
        self.map(|time, sample| sample * envelope(time))
    }

    /// Rises over `attack`, and dies away by 60 dB over the wave's length.
    pub fn dying(self, attack: f32) -> Self {
        let rate = 6.9 / self.seconds();
        self.shaped(|time| (time / attack).min(1.0) * expf(-rate * time))
    }

    /// Swells to its loudest at `crest`, from silence and back to it.
    pub fn swelling(self, crest: f32) -> Self {
        let slope = curve([(0.0, 0.0), (crest, 1.0), (self.seconds(), 0.0)]);
        self.shaped(|time| slope(time) * slope(time))
    }

    /// Cut or padded to a length, with its last third faded so that the cut is not heard.
    pub fn lasting(mut self, seconds: f32) -> Self {
        self.0.resize(samples(seconds), 0.0);
        let fade = curve([(seconds * 2.0 / 3.0, FRAC_PI_2), (seconds, 0.0)]);
        self.shaped(|time| sinf(fade(time)) * sinf(fade(time)))
    }

    pub fn peaking_at(self, peak: f32) -> Self {
        let gain = peak / self.0.iter().fold(f32::MIN_POSITIVE, |most, s| s.abs().max(most));
        self.map(|_, sample| sample * gain)
    }

    /// Saturates. The overtones that this adds let a headset's small speakers suggest deep bass.
    pub fn driven(self, drive: f32) -> Self {
        self.peaking_at(drive).map(|_, sample| tanhf(sample))
    }

    /// Played at a changing speed, which bends its pitch.
    pub fn bent(self, speed: impl Fn(f32) -> f32) -> Self {
        let (mut bent, mut position) = (Vec::new(), 0.0_f64);
        while let Some(&[from, to]) = self.0.get(position as usize..position as usize + 2) {
            bent.push(from + (to - from) * position.fract() as f32);
            position += f64::from(speed(bent.len() as f32 / RATE));
        }
        Self(bent)
    }

    /// A loop: whatever rings past `seconds` sounds over the start.
    pub fn wrapped(self, seconds: f32) -> Self {
        let length = samples(seconds);
        let mut round = vec![0.0; length];
        for (index, sample) in self.0.into_iter().enumerate() {
            round[index % length] += sample;
        }
        Self(round)
    }

    /// A loop of noise: what lies past `seconds` fades into the start, at constant power.
    pub fn cross_faded(self, seconds: f32) -> Self {
        let end = self.seconds();
        let fade = curve([(0.0, 0.0), (end - seconds, 1.0), (seconds, 1.0), (end, 0.0)]);
        self.shaped(|time| sinf(FRAC_PI_2 * fade(time))).wrapped(seconds)
    }
}
