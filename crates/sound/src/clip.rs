//! The embedded recordings, read where they lie, and between their samples.

use onigokko_assets::SOUNDS;

/// How many samples one reading looks at.
const WINDOW: usize = 4;

/// Making one neither copies nor allocates, so the audio thread can.
#[derive(Clone, Copy)]
pub struct Clip {
    /// Little-endian.
    samples: &'static [[u8; 2]],
    /// Samples a second.
    pub rate: f64,
    pub looped: bool,
}

/// The sound `name`, or its takes `name-1`, `name-2` and so on.
pub fn takes(name: &str) -> Vec<&'static str> {
    let is_take = |file: &&str| match file.rsplit_once('-') {
        Some((stem, take)) if take.parse::<u8>().is_ok() => stem == name,
        _ => *file == name,
    };
    SOUNDS.names().into_iter().filter(is_take).collect()
}

impl Clip {
    pub fn once(name: &str) -> Self {
        let wav = SOUNDS.get(name).unwrap_or_else(|| panic!("the sound {name} is not embedded"));
        let reader = hound::WavReader::new(wav).expect("embedded sounds are WAV");
        let (format, count) = (reader.spec(), reader.len() as usize);
        assert_eq!((format.channels, format.bits_per_sample), (1, 16), "the format of {name}");
        // The reader has stopped at the first sample.
        let (samples, _) = reader.into_inner().as_chunks();
        Self { samples: &samples[..count], rate: format.sample_rate.into(), looped: false }
    }

    pub fn looped(name: &str) -> Self {
        Self { looped: true, ..Self::once(name) }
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
    fn a_clip_has_the_samples_that_a_decoder_finds() {
        for name in SOUNDS.names() {
            let decoder = hound::WavReader::new(SOUNDS.get(name).unwrap()).unwrap();
            let decoded = decoder.into_samples::<i16>().map(|sample| sample.unwrap().to_le_bytes());
            assert!(decoded.eq(Clip::once(name).samples.iter().copied()), "{name}");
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
