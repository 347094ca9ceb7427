//! From a recipe to a file: length, sample rate, clean ends and level.

use std::f32::consts::PI;
use std::io::Cursor;

use libm::{cosf, sinf};

use crate::wave::{RATE, Wave};

/// Leaves room for the overshoot of resampling.
const PEAK: f32 = 0.89;

pub struct Recipe {
    pub name: &'static str,
    make: fn() -> Wave,
    /// The length to cut to. A loop has none, and is kept as made.
    seconds: Option<f32>,
    dark: bool,
}

pub struct Master {
    rate: u32,
    samples: Vec<i16>,
}

impl Recipe {
    pub const fn once(name: &'static str, seconds: f32, make: fn() -> Wave) -> Self {
        Self { name, make, seconds: Some(seconds), dark: false }
    }

    pub const fn looped(name: &'static str, make: fn() -> Wave) -> Self {
        Self { name, make, seconds: None, dark: false }
    }

    /// For a sound with little treble, which is stored at half the rate and so half the size.
    pub const fn dark(self) -> Self {
        Self { dark: true, ..self }
    }

    pub fn master(&self) -> Master {
        let mut wave = (self.make)();
        if let Some(seconds) = self.seconds {
            wave = wave.above(25.0).lasting(seconds);
        }
        if self.dark {
            wave = halved(&wave);
        }
        if self.seconds.is_some() {
            wave = with_silent_ends(wave);
        }
        let quantise = |&sample: &f32| (sample * f32::from(i16::MAX)).round() as i16;
        Master {
            rate: RATE as u32 / if self.dark { 2 } else { 1 },
            samples: wave.peaking_at(PEAK).0.iter().map(quantise).collect(),
        }
    }
}

/// The ramps are a few samples long, so that a strike keeps its edge.
fn with_silent_ends(mut wave: Wave) -> Wave {
    const RAMP: usize = 12;
    let last = wave.0.len() - 1;
    for (index, sample) in wave.0.iter_mut().enumerate() {
        *sample *= index.min(last - index).min(RAMP) as f32 / RAMP as f32;
    }
    wave
}

/// Every other sample, through a windowed sinc that reads round the ends to keep a loop seamless.
fn halved(wave: &Wave) -> Wave {
    const REACH: usize = 16;
    let taps: [f32; 2 * REACH + 1] = std::array::from_fn(|tap| {
        let offset = tap as f32 - REACH as f32;
        let sinc = if tap == REACH { 0.4 } else { sinf(0.4 * PI * offset) / (PI * offset) };
        sinc * (0.5 + 0.5 * cosf(PI * offset / REACH as f32))
    });
    let length = wave.0.len();
    let smooth = |centre: usize| {
        let sample = |tap| wave.0[(centre + length + tap - REACH) % length];
        taps.iter().enumerate().map(|(tap, weight)| weight * sample(tap)).sum()
    };
    Wave((0..length).step_by(2).map(smooth).collect())
}

impl Master {
    pub fn wav(&self) -> Vec<u8> {
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: self.rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut bytes, format).and_then(|mut writer| {
            self.samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
            writer.finalize()
        });
        written.expect("writing to memory cannot fail");
        bytes.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use crate::recipes;

    #[test]
    fn every_sound_is_clean_and_together_they_are_small() {
        let mut bytes = 0;
        for recipe in recipes::all() {
            let (name, master) = (recipe.name, recipe.master());
            bytes += master.wav().len();
            let levels: Vec<_> = master.samples.iter().map(|&s| f32::from(s) / 32768.0).collect();
            let peak = levels.iter().fold(0.0, |most, level| level.abs().max(most));
            assert!((0.85..0.9).contains(&peak), "{name} peaks at {peak}");
            let offset = levels.iter().sum::<f32>() / levels.len() as f32;
            assert!(offset.abs() < 0.002, "{name} is off centre by {offset}");

            let ends = [levels[0], levels[levels.len() - 1]];
            if recipe.seconds.is_some() {
                assert_eq!(ends, [0.0; 2], "{name} clicks");
            } else {
                let steps = levels.windows(2).map(|pair| (pair[1] - pair[0]).abs());
                let usual = steps.sum::<f32>() / levels.len() as f32;
                assert!((ends[0] - ends[1]).abs() < 3.0 * usual, "{name} has a seam");
            }
        }
        assert!(bytes < 3_500_000, "{bytes} bytes");
    }
}
