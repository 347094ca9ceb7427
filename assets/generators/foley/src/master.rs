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
    /// A sound that plays once, and is cut to `seconds`.
    pub const fn once(name: &'static str, seconds: f32, make: fn() -> Wave) -> Self {
        Self { name, make, seconds: Some(seconds), dark: false }
    }

    /// A sound that loops. `make` must return a seamless loop.
    pub const fn looped(name: &'static str, make: fn() -> Wave) -> Self {
        Self { name, make, seconds: None, dark: false }
    }

    /// Stores the sound at half the sample rate, which halves its size. Use this for sounds with
    /// little treble.
    pub const fn at_half_rate(self) -> Self {
        Self { dark: true, ..self }
    }

    /// Synthesises the sound, trims and resamples it as the recipe says, and converts it to
    /// normalised 16-bit samples.
    pub fn master(&self) -> Master {
        let mut wave = (self.make)();
        if let Some(seconds) = self.seconds {
            // The high-pass filter removes any DC offset.
            wave = wave.high_pass(25.0).trimmed_to(seconds);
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
            samples: wave.normalised_to(PEAK).0.iter().map(quantise).collect(),
        }
    }
}

/// Fades both ends to zero, to avoid clicks. The fades are very short, so that an impact stays
/// sharp.
fn with_silent_ends(mut wave: Wave) -> Wave {
    const RAMP: usize = 12;
    let last = wave.0.len() - 1;
    for (index, sample) in wave.0.iter_mut().enumerate() {
        let distance_to_end = index.min(last - index);
        *sample *= distance_to_end.min(RAMP) as f32 / RAMP as f32;
    }
    wave
}

/// Halves the sample rate: applies a low-pass filter, and keeps every second sample. The filter
/// wraps around the ends, so that a loop stays seamless.
fn halved(wave: &Wave) -> Wave {
    const REACH: usize = 16;
    // The filter is a Hann-windowed sinc, with its cutoff at 0.4 of the Nyquist frequency.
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
    /// Encodes the samples as a mono WAV file.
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
