//! Audio clips, and interpolation between their samples.

use std::io::Cursor;
use std::ops::Deref;
use std::sync::Arc;

use hound::WavReader;
use symphonia::core::io::MediaSource;

use crate::decoder::{self, FULL_SCALE, SoundFile};

/// The number of samples that one interpolation uses.
const WINDOW: usize = 4;
const TOO_SHORT: &str = "it is empty, or cut short";

/// A mono sound that is ready to play. Clones share the same samples.
#[derive(Clone)]
pub struct Clip {
    samples: Samples,
    /// The sample rate in hertz.
    pub(crate) rate: f64,
    pub(crate) looped: bool,
}

/// Little-endian 16-bit samples.
#[derive(Clone)]
enum Samples {
    BuiltIn(&'static [[u8; 2]]),
    Decoded(Arc<[[u8; 2]]>),
}

impl Deref for Samples {
    type Target = [[u8; 2]];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::BuiltIn(samples) => samples,
            Self::Decoded(samples) => samples,
        }
    }
}

impl Clip {
    /// Creates a clip from a sound file that is embedded in the program. A 16-bit mono WAV is
    /// played in place, without being copied. Any other file goes through [`Self::decode`].
    pub fn built_in(file: &'static [u8]) -> Result<Self, String> {
        let is_16_bit_mono = |reader: &WavReader<_>| {
            reader.spec().channels == 1 && reader.spec().bits_per_sample == 16
        };
        let Some(reader) = WavReader::new(file).ok().filter(is_16_bit_mono) else {
            return Self::decode(file.to_vec());
        };
        let rate = reader.spec().sample_rate;
        let count = reader.len() as usize;

        // The reader has consumed the header, so the remaining bytes start at the first sample.
        let (samples, _) = reader.into_inner().as_chunks();
        Self::new(Samples::BuiltIn(samples.get(..count).unwrap_or_default()), rate)
    }

    /// Decodes a WAV or Ogg Vorbis file, and mixes it down to mono. The error is a message for the
    /// user.
    pub fn decode(file: Vec<u8>) -> Result<Self, String> {
        Self::decode_file(Cursor::new(file))
    }

    /// Like [`Self::decode`], but reads from an open file.
    pub fn decode_file(file: impl MediaSource + 'static) -> Result<Self, String> {
        let decoded = SoundFile::open(Box::new(file)).and_then(SoundFile::decode);
        let (samples, rate) = decoded.map_err(decoder::explain)?;
        Self::new(Samples::Decoded(samples.into()), rate)
    }

    /// Returns how many samples [`Self::decode_file`] would produce. It validates the file but only
    /// decodes its start, so it is fast and uses little memory.
    pub fn count_samples(file: impl MediaSource + 'static) -> Result<u64, String> {
        let count = SoundFile::open(Box::new(file)).and_then(SoundFile::count_samples);
        let count = count.map_err(decoder::explain)?;
        if count < WINDOW as u64 { Err(TOO_SHORT.into()) } else { Ok(count) }
    }

    /// Creates a clip that does not loop. Fails if the rate is zero, or there are too few samples
    /// to interpolate between.
    fn new(samples: Samples, rate: u32) -> Result<Self, String> {
        if samples.len() < WINDOW || rate == 0 {
            return Err(TOO_SHORT.into());
        }
        Ok(Self { samples, rate: rate.into(), looped: false })
    }

    /// Returns the same clip, set to repeat for ever.
    pub(crate) fn looped(self) -> Self {
        Self { looped: true, ..self }
    }

    /// Returns the playable length in samples. Interpolation reads [`WINDOW`] consecutive samples,
    /// so a clip that does not loop ends at the last position that has that many left.
    pub(crate) fn length(&self) -> f64 {
        let unplayable_tail = if self.looped { 0 } else { WINDOW - 1 };
        (self.samples.len() - unplayable_tail) as f64
    }

    /// Returns the level at a fractional sample `position`, using Catmull-Rom interpolation.
    /// Positions beyond either end are silent, unless the clip loops.
    #[inline]
    pub(crate) fn sample_at(&self, mut position: f64) -> f32 {
        // The ear that is further from a sound reads slightly earlier in the clip, which can be
        // before its start. In a loop, that position wraps around to the end.
        if position < 0.0 && self.looped {
            position += self.length();
        }
        if position < 0.0 || position.is_nan() {
            return 0.0;
        }
        let index = position as usize;
        let Some(window) = self.window(index) else { return 0.0 };

        // `a` to `d` are four consecutive samples. The spline runs from `b` to `c` as `t` goes from
        // 0 to 1.
        let [a, b, c, d] = window.map(|sample| f32::from(i16::from_le_bytes(sample)));
        let t = (position - index as f64) as f32;
        // This is the standard Catmull-Rom cubic in `t`, evaluated by Horner's method.
        let higher_terms = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
        let level = b + 0.5 * t * (c - a + t * higher_terms);
        level / FULL_SCALE
    }

    /// Returns the window of samples that starts at `index`. In a looped clip, it wraps around the
    /// end.
    #[inline]
    fn window(&self, index: usize) -> Option<[[u8; 2]; WINDOW]> {
        let samples = &*self.samples;
        let rest = samples.get(index..)?;
        if let Some(window) = rest.first_chunk() {
            Some(*window)
        } else if self.looped {
            Some(std::array::from_fn(|step| samples[(index + step) % samples.len()]))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use hound::SampleFormat;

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
            for sample in
                [0, 256, -512, 1024].into_iter().flat_map(|level| vec![level; channels.into()])
            {
                match sample_format {
                    Float => writer.write_sample(sample as f32 / 32768.0).unwrap(),
                    Int => writer.write_sample(sample << (bits_per_sample - 16)).unwrap(),
                }
            }
            writer.finalize().unwrap();
            let wav = &*wav.into_inner().leak();
            for clip in [Clip::built_in(wav), Clip::decode(wav.to_vec())] {
                assert_eq!(*clip.unwrap().samples, [0, 256, -512, 1024].map(i16::to_le_bytes));
            }
            assert_eq!(Clip::count_samples(Cursor::new(wav)), Ok(4));
            // A damaged file gives an error or a different sound, but never a panic.
            for (place, byte) in
                (0..wav.len()).flat_map(|place| [0, 1, 0x7f, 0xff].map(|byte| (place, byte)))
            {
                let mut damaged = wav.to_vec();
                damaged[place] = byte;
                _ = Clip::count_samples(Cursor::new(damaged.clone()));
                assert!(Clip::decode(damaged).ok().is_none_or(|clip| clip.rate > 0.0));
            }
        }
    }

    #[test]
    fn only_a_loop_is_read_round_its_end() {
        let samples = const { &[[0, 1], [0, 2], [0, 3], [0, 4], [0, 5]] };
        let levels = |looped| {
            let clip = Clip { samples: Samples::BuiltIn(samples), rate: 1.0, looped };
            [-1.0, 0.0, 1.0, 2.0, 3.0, 4.0].map(|position| clip.sample_at(position) * 128.0)
        };
        assert_eq!(levels(true), [1.0, 2.0, 3.0, 4.0, 5.0, 1.0]);
        assert_eq!(levels(false), [0.0, 2.0, 3.0, 0.0, 0.0, 0.0]);
    }
}
