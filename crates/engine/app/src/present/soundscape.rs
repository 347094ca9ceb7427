//! The audio interface for presenters.

use std::time::Duration;

use glam::Vec3;
use onigokko_audio::{Cue, LoopSound, Mixer, Rank};

/// How long a sound's caption is shown.
const CAPTION_TIME: Duration = Duration::from_millis(2500);
/// The most captions that are shown at once.
const MAX_CAPTIONS: usize = 3;

/// A warning sound that played recently, and may be given a caption.
#[derive(Clone, Copy)]
pub(crate) struct Heard {
    /// The name of its cue.
    pub name: &'static str,
    /// Where it came from, if it had a direction.
    pub at: Option<Vec3>,
    time_left: Duration,
}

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
    /// Oldest first, with each name at most once.
    pub(crate) heard: Vec<Heard>,
}

impl Soundscape {
    pub(crate) fn new(mixer: Mixer) -> Self {
        let heard = Vec::with_capacity(MAX_CAPTIONS);
        Self { intensity: 0.0, piece: 0, loops: Vec::new(), head: Vec3::ZERO, mixer, heard }
    }

    /// Plays a cue at a world position, or equally in both ears if `at` is `None`. A `pitch` of 1
    /// is the sound's original pitch.
    ///
    /// If the player has switched captions on, a cue of the rank `Signal` is shown as the message
    /// `sound-NAME`, where there is one.
    pub fn play(&mut self, cue: Cue, at: Option<Vec3>, pitch: f32) {
        self.mixer.play(cue, at, pitch);
        if cue.rank == Rank::Signal {
            self.heard.retain(|heard| heard.name != cue.name);
            if self.heard.len() == MAX_CAPTIONS {
                self.heard.remove(0);
            }
            self.heard.push(Heard { name: cue.name, at, time_left: CAPTION_TIME });
        }
    }

    /// Forgets the sounds whose captions have been shown for long enough.
    pub(crate) fn age_captions(&mut self, elapsed: Duration) {
        self.heard.retain_mut(|heard| {
            heard.time_left = heard.time_left.saturating_sub(elapsed);
            !heard.time_left.is_zero()
        });
    }
}
