//! Recorded sounds, read between their samples.

use hound::{SampleFormat, WavReader};

/// How many samples one reading looks at.
const WINDOW: usize = 4;

#[derive(Clone, Copy)]
pub struct Clip {
    /// Little-endian.
    samples: &'static [[u8; 2]],
    /// Samples a second.
    pub rate: f64,
    pub looped: bool,
}

impl Clip {
    /// Mono at 16 bits is played where it lies. Any other WAV is converted, and kept for good.
    pub fn decode(wav: &'static [u8]) -> Result<Self, hound::Error> {
        let reader = WavReader::new(wav)?;
        let (format, count) = (reader.spec(), reader.len() as usize);
        let samples = match (format.channels, format.bits_per_sample) {
            // The reader has stopped at the first sample.
            (1, 16) => reader.into_inner().as_chunks().0.get(..count).unwrap_or_default(),
            (channels, bits) => {
                let full_scale = 2_f32.powi(i32::from(bits) - 1);
                let levels: Result<Vec<f32>, _> = match format.sample_format {
                    SampleFormat::Float => reader.into_samples().collect(),
                    SampleFormat::Int => reader
                        .into_samples()
                        .map(|it| it.map(|it: i32| it as f32 / full_scale))
                        .collect(),
                };
                let mono = |frame: &[f32]| {
                    (frame.iter().sum::<f32>() / f32::from(channels) * 32768.0) as i16
                };
                Vec::from_iter(levels?.chunks(channels.into()).map(|it| mono(it).to_le_bytes()))
                    .leak()
            }
        };
        match samples.len() < WINDOW {
            true => Err(hound::Error::FormatError("it is empty, or cut short")),
            false => Ok(Self { samples, rate: format.sample_rate.into(), looped: false }),
        }
    }

    pub fn looped(self) -> Self {
        Self { looped: true, ..self }
    }

    /// In samples.
    pub fn length(&self) -> f64 {
        (self.samples.len() - if self.looped { 0 } else { WINDOW - 1 }) as f64
    }

    /// The level at `position`, in samples, on a Catmull-Rom spline. Beyond the ends is silence.
    #[inline]
    pub fn at(&self, mut position: f64) -> f32 {
        if position < 0.0 && self.looped {
            position += self.length();
        }
        let index = position as usize;
        let Some(window) = self.window(index).filter(|_| position >= 0.0) else { return 0.0 };
        let [a, b, c, d] = window.map(|sample| f32::from(i16::from_le_bytes(sample)));
        let t = (position - index as f64) as f32;
        let curve = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
        (b + 0.5 * t * (c - a + t * curve)) / 32768.0
    }

    /// The samples from `index` on. Those of a loop go round its end.
    #[inline]
    fn window(&self, index: usize) -> Option<[[u8; 2]; WINDOW]> {
        let (samples, rest) = (self.samples, self.samples.get(index..)?);
        let round_the_end = || std::array::from_fn(|step| samples[(index + step) % samples.len()]);
        rest.first_chunk().copied().or_else(|| self.looped.then(round_the_end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_wav_gives_the_same_mono_clip() {
        use SampleFormat::{Float, Int};
        for (channels, bits_per_sample, sample_format) in
            [(1, 16, Int), (2, 16, Int), (1, 24, Int), (2, 32, Float)]
        {
            let mut wav = std::io::Cursor::new(Vec::new());
            let format =
                hound::WavSpec { channels, sample_rate: 8000, bits_per_sample, sample_format };
            let mut writer = hound::WavWriter::new(&mut wav, format).unwrap();
            for sample in [0, 256, -512, 1024].into_iter().flat_map(|it| vec![it; channels.into()])
            {
                match sample_format {
                    Float => writer.write_sample(sample as f32 / 32768.0).unwrap(),
                    Int => writer.write_sample(sample << (bits_per_sample - 16)).unwrap(),
                }
            }
            writer.finalize().unwrap();
            let clip = Clip::decode(wav.into_inner().leak()).unwrap();
            assert_eq!(clip.samples, [0, 256, -512, 1024].map(i16::to_le_bytes));
        }
    }

    #[test]
    fn only_a_loop_is_read_round_its_end() {
        let samples = const { &[[0, 1], [0, 2], [0, 3], [0, 4], [0, 5]] };
        let levels = |looped| {
            let clip = Clip { samples, rate: 1.0, looped };
            [-1.0, 0.0, 1.0, 2.0, 3.0, 4.0].map(|position| clip.at(position) * 128.0)
        };
        assert_eq!(levels(true), [1.0, 2.0, 3.0, 4.0, 5.0, 1.0]);
        assert_eq!(levels(false), [0.0, 2.0, 3.0, 0.0, 0.0, 0.0]);
    }
}
