//! A voice: the playback of one clip, spatialised for both ears.

use std::f32::consts::TAU;

use kira::Frame;

use crate::clip::Clip;
use crate::head::Hearing;

/// The time constant with which a voice follows changes. Any shorter, and a snap turn would click.
const SMOOTHING_SECONDS: f32 = 0.02;
/// The corner frequency of the shelving filters that muffle a sound.
const SHELF_HERTZ: f32 = 1400.0;
/// A gain below this is too quiet to hear.
pub const INAUDIBLE: f32 = 0.001;

pub struct Voice {
    clip: Clip,
    /// The playback position, in samples of the clip. It is negative before a delayed voice starts.
    position: f64,
    pitch: f32,
    hearing: Hearing,
    /// For each ear, the low-pass state of two shelving filters in series.
    low_pass: [[f32; 2]; 2],
}

/// Clamps a pitch to within two octaves of the original. NaN becomes 1.
fn clamp_pitch(pitch: f32) -> f32 {
    if pitch.is_nan() { 1.0 } else { pitch.clamp(0.25, 4.0) }
}

impl Voice {
    /// Creates a voice at the start of `clip`. `pitch` is the playback speed, and `hearing` is how
    /// the ears hear it at first.
    pub fn new(clip: Clip, pitch: f32, hearing: Hearing) -> Self {
        let pitch = clamp_pitch(pitch);
        Self { clip, position: 0.0, pitch, hearing, low_pass: [[0.0; 2]; 2] }
    }

    /// Makes the voice start after `seconds` of silence, by placing it before the clip's start.
    pub fn delayed(self, seconds: f64) -> Self {
        let position = -seconds * self.clip.rate * f64::from(self.pitch);
        Self { position, ..self }
    }

    /// Starts playback at `fraction` of the way through the clip.
    pub fn starting_at(self, fraction: f64) -> Self {
        Self { position: fraction * self.clip.length(), ..self }
    }

    pub fn set_pitch(&mut self, pitch: f32) {
        self.pitch = clamp_pitch(pitch);
    }

    /// Returns how the ears currently hear the voice.
    pub fn hearing(&self) -> Hearing {
        self.hearing
    }

    /// Returns the fraction of the clip that has not been played yet.
    pub fn fraction_remaining(&self) -> f32 {
        (1.0 - self.position / self.clip.length()) as f32
    }

    /// Whether the voice has played any of its clip.
    pub fn has_started(&self) -> bool {
        self.position > 0.0
    }

    /// Mixes the voice into `out`, whose frames are `dt` seconds apart. Meanwhile each ear's gain,
    /// delay and brightness ease towards those of `target`.
    pub fn add_to(&mut self, out: &mut [Frame], dt: f64, target: Hearing) {
        let samples_per_second = self.clip.rate * f64::from(self.pitch);
        let smoothing = dt as f32 / SMOOTHING_SECONDS;
        // The coefficient of a one-pole low-pass filter at the shelf's corner frequency.
        let filter_coefficient = 1.0 - (-TAU * SHELF_HERTZ * dt as f32).exp();
        // A clip that does not loop never wraps around.
        let loop_length = if self.clip.looped { self.clip.length() } else { f64::INFINITY };
        let start = self.hearing;
        let mut progress = 0.0;

        for frame in out {
            // `progress` eases exponentially from 0, which is `start`, towards 1, which is
            // `target`.
            progress += (1.0 - progress) * smoothing;
            let mut sample_for_ear = |side: usize| {
                let ear = start.0[side].lerp(target.0[side], progress);
                let delay_samples = f64::from(ear.delay) * samples_per_second;
                let mut level = self.clip.sample_at(self.position - delay_samples);
                // Two shelving filters in series muffle the sound. Each one keeps a low-passed copy
                // of the level, which is the bass. The rest of the level is the treble, and only
                // that is scaled.
                for bass in &mut self.low_pass[side] {
                    *bass += (level - *bass) * filter_coefficient;
                    let treble = level - *bass;
                    level = *bass + treble * ear.brightness;
                }
                level * ear.gain
            };
            frame.left += sample_for_ear(0);
            frame.right += sample_for_ear(1);

            self.position += samples_per_second * dt;
            if self.position >= loop_length {
                self.position -= loop_length;
            }
        }

        self.hearing = Hearing([0, 1].map(|side| start.0[side].lerp(target.0[side], progress)));
    }
}
