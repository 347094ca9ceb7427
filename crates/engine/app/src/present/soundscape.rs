//! What presenters make sounds through.

use glam::Vec3;
use onigokko_audio::{Cue, LoopSound, Mixer};

/// What is heard of the world.
pub struct Soundscape {
    /// From 0, the ambience alone, to 1, all the drummers.
    pub intensity: f32,
    /// Which of [`App::music`](crate::App::music) plays.
    pub piece: usize,
    /// What loops in this frame. Whatever is left out fades away.
    pub loops: Vec<LoopSound>,
    /// Where the listener is. A loop that is put there has no direction.
    pub head: Vec3,
    pub(crate) mixer: Mixer,
}

impl Soundscape {
    pub(crate) fn new(mixer: Mixer) -> Self {
        Self { intensity: 0.0, piece: 0, loops: Vec::new(), head: Vec3::ZERO, mixer }
    }

    /// Plays a cue at a place in the world, or else in both ears alike. A pitch of 1 is as made.
    pub fn play(&mut self, cue: Cue, at: Option<Vec3>, pitch: f32) {
        self.mixer.play(cue, at, pitch);
    }
}
