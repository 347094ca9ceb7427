//! One clip being played into two ears.

use std::f32::consts::TAU;

use kira::Frame;

use crate::clip::Clip;
use crate::head::Hearing;

/// Seconds in which a voice follows a change. Any faster, and a snap turn would click.
const GLIDE: f32 = 0.02;
/// Hertz above which a sound loses its brightness.
const TREBLE: f32 = 1400.0;
/// A gain that nobody hears.
pub const INAUDIBLE: f32 = 0.001;

pub struct Voice {
    clip: Clip,
    /// In samples of the clip. Below zero, it has yet to start.
    position: f64,
    pitch: f32,
    hearing: Hearing,
    /// For each ear, the memories of two shelving filters in a row.
    bass: [[f32; 2]; 2],
}

/// Within two octaves of the sound as made.
fn playable(pitch: f32) -> f32 {
    if pitch.is_nan() { 1.0 } else { pitch.clamp(0.25, 4.0) }
}

impl Voice {
    pub fn new(clip: Clip, pitch: f32, hearing: Hearing) -> Self {
        let pitch = playable(pitch);
        Self { clip, position: 0.0, pitch, hearing, bass: [[0.0; 2]; 2] }
    }

    pub fn delayed(self, seconds: f64) -> Self {
        Self { position: -seconds * self.clip.rate * f64::from(self.pitch), ..self }
    }

    /// Starts `share` of the way through.
    pub fn skipping(self, share: f64) -> Self {
        Self { position: share * self.clip.length(), ..self }
    }

    pub fn set_pitch(&mut self, pitch: f32) {
        self.pitch = playable(pitch);
    }

    pub fn hearing(&self) -> Hearing {
        self.hearing
    }

    /// The share of the clip that is still to come.
    pub fn left(&self) -> f32 {
        (1.0 - self.position / self.clip.length()) as f32
    }

    pub fn has_started(&self) -> bool {
        self.position > 0.0
    }

    /// Adds itself to `out`, whose frames are `dt` seconds apart, while gliding towards `aim`.
    pub fn add_to(&mut self, out: &mut [Frame], dt: f64, aim: Hearing) {
        let speed = self.clip.rate * f64::from(self.pitch);
        let (glide, follow) = (dt as f32 / GLIDE, 1.0 - (-TAU * TREBLE * dt as f32).exp());
        let wrap = if self.clip.looped { self.clip.length() } else { f64::INFINITY };
        let (from, mut progress) = (self.hearing, 0.0);
        for frame in out {
            progress += (1.0 - progress) * glide;
            let mut hear = |side: usize| {
                let ear = from.0[side].towards(aim.0[side], progress);
                let mut level = self.clip.at(self.position - f64::from(ear.delay) * speed);
                for bass in &mut self.bass[side] {
                    *bass += (level - *bass) * follow;
                    level = *bass + (level - *bass) * ear.brightness;
                }
                level * ear.gain
            };
            frame.left += hear(0);
            frame.right += hear(1);
            self.position += speed * dt;
            if self.position >= wrap {
                self.position -= wrap;
            }
        }
        self.hearing = Hearing([0, 1].map(|side| from.0[side].towards(aim.0[side], progress)));
    }
}
