//! Starts, moves and fades loops as their makers come and go.

use kira::Frame;

use super::endless::{Controls, Source};
use crate::looping::{LoopSound, MOST_LOOPS};
use crate::voice::Voice;

/// Seconds to come and to go.
const FADE: f32 = 0.15;
/// As many may be fading out as are playing.
const VOICES: usize = 2 * MOST_LOOPS;

pub struct Loops {
    loops: Vec<Loop>,
}

struct Loop {
    playing: LoopSound,
    voice: Voice,
    presence: f32,
}

impl Loops {
    pub fn new() -> Self {
        Self { loops: Vec::with_capacity(VOICES) }
    }
}

impl Source for Loops {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let wanted = || controls.loops.iter().flatten();
        for &(playing, ref clip) in wanted() {
            if self.loops.len() < VOICES && !self.loops.iter().any(|old| old.playing.is(&playing)) {
                // Steps of the golden ratio keep makers with neighbouring ids out of unison.
                let start = (f64::from(playing.id) * 0.618_034).fract();
                let silent = playing.heard_by(&controls.head).scaled(0.0);
                let voice = Voice::new(clip.clone(), playing.pitch, silent).skipping(start);
                self.loops.push(Loop { playing, voice, presence: 0.0 });
            }
        }
        let step = out.len() as f32 * dt as f32 / FADE;
        self.loops.retain_mut(|Loop { playing, voice, presence }| {
            let latest = wanted().map(|(it, _)| it).find(|latest| latest.is(playing));
            *playing = *latest.unwrap_or(playing);
            *presence = (*presence + if latest.is_some() { step } else { -step }).min(1.0);
            voice.set_pitch(playing.pitch);
            voice.add_to(out, dt, playing.heard_by(&controls.head).scaled(presence.max(0.0)));
            // The voice lags behind its aim, so it is kept a little past silence.
            *presence > -0.5
        });
    }
}
