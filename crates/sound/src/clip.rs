//! The embedded recordings, decoded, and read between their samples.

use std::sync::Arc;

use onigokko_assets::SOUNDS;

/// How many samples one reading looks at.
const WINDOW: usize = 4;

#[derive(Clone)]
pub struct Clip {
    samples: Arc<[i16]>,
    /// Samples a second.
    pub rate: f64,
    pub looped: bool,
}

impl Clip {
    pub fn once(name: &str) -> Self {
        Self::decode(name, false)
    }

    pub fn looped(name: &str) -> Self {
        Self::decode(name, true)
    }

    /// The sound `name`, or its takes `name-1`, `name-2` and so on.
    pub fn takes(name: &str) -> Vec<Self> {
        let is_take = |file: &&str| match file.rsplit_once('-') {
            Some((stem, take)) if take.parse::<u8>().is_ok() => stem == name,
            _ => *file == name,
        };
        SOUNDS.names().into_iter().filter(is_take).map(Self::once).collect()
    }

    fn decode(name: &str, looped: bool) -> Self {
        let wav = SOUNDS.get(name).unwrap_or_else(|| panic!("the sound {name} is not embedded"));
        let reader = hound::WavReader::new(wav).expect("embedded sounds are WAV");
        let rate = reader.spec().sample_rate.into();
        let mut samples: Vec<i16> =
            reader.into_samples().collect::<Result<_, _>>().expect("embedded sounds are 16-bit");
        if looped {
            samples.extend_from_within(..WINDOW - 1);
        }
        Self { samples: samples.into(), rate, looped }
    }

    /// In samples.
    pub fn length(&self) -> f64 {
        (self.samples.len() - (WINDOW - 1)) as f64
    }

    /// The level at `position`, in samples, on a Catmull-Rom spline. Beyond the ends is silence.
    #[inline]
    pub fn at(&self, mut position: f64) -> f32 {
        if position < 0.0 && self.looped {
            position += self.length();
        }
        let index = position as usize;
        match self.samples.get(index..index + WINDOW) {
            Some(&[a, b, c, d]) if position >= 0.0 => {
                let (a, b, c, d) = (f32::from(a), f32::from(b), f32::from(c), f32::from(d));
                let t = (position - index as f64) as f32;
                let curve = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
                (b + 0.5 * t * (c - a + t * curve)) / 32768.0
            }
            _ => 0.0,
        }
    }
}
