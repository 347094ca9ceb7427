//! The audio interface for presenters.

use glam::Vec3;
use onigokko_audio::{Cue, LoopSound, Mixer};

/// Plays a presenter's one-shot sounds, loops and music.
pub struct Soundscape {
    /// The music's intensity, from 0 (ambience only) to 1 (every part).
    pub intensity: f32,
    /// The index of the playing piece in [`App::music`](crate::App::music).
    pub piece: usize,
    /// The sounds that loop in this frame. A loop that is no longer listed fades out.
    pub loops: Vec<LoopSound>,
    /// The listener's world position. A loop placed here is heard without direction.
    pub head: Vec3,
    pub(crate) mixer: Mixer,
}

impl Soundscape {
    pub(crate) fn new(mixer: Mixer) -> Self {
        Self { intensity: 0.0, piece: 0, loops: Vec::new(), head: Vec3::ZERO, mixer }
    }

    /// Plays a cue at a world position, or equally in both ears if `at` is `None`. A `pitch` of 1
    /// is the sound's original pitch.
    pub fn play(&mut self, cue: Cue, at: Option<Vec3>, pitch: f32) {
        self.mixer.play(cue, at, pitch);
    }
}
