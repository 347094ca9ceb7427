//! Starts, updates and fades out looping sounds as their emitters come and go.

use kira::Frame;

use super::endless::{Controls, Source};
use crate::looping::{LoopSound, MAX_LOOPS};
use crate::voice::Voice;

/// The time that a loop takes to fade in or out.
const FADE_SECONDS: f32 = 0.15;
/// There is room for as many loops to be fading out as are playing.
const MAX_VOICES: usize = 2 * MAX_LOOPS;
/// A voice's gain lags behind its target, so a loop is kept until its fade is this far past zero.
const FADE_END: f32 = -0.5;
const INVERSE_GOLDEN_RATIO: f64 = 0.618_034;

pub struct Loops {
    loops: Vec<Loop>,
}

struct Loop {
    sound: LoopSound,
    voice: Voice,
    /// Rises to 1 while the game lists the loop, and falls to [`FADE_END`] once it does not.
    fade: f32,
}

impl Loops {
    pub fn new() -> Self {
        Self { loops: Vec::with_capacity(MAX_VOICES) }
    }

    /// Starts a silent voice for each loop that the game lists and that is not playing yet, while
    /// there is room.
    fn start_new_loops(&mut self, controls: &Controls) {
        for &(sound, ref clip) in controls.loops.iter().flatten() {
            let is_playing = self.loops.iter().any(|playing| playing.sound.is_same_loop(&sound));
            if !is_playing && self.loops.len() < MAX_VOICES {
                // Each loop starts at its own fraction of the clip, so that emitters with the same
                // sound do not play in unison. Multiples of the golden ratio spread consecutive ids
                // evenly.
                let start = (f64::from(sound.id) * INVERSE_GOLDEN_RATIO).fract();
                let silent = sound.heard_by(&controls.head).scaled(0.0);
                let voice = Voice::new(clip.clone(), sound.pitch, silent).starting_at(start);
                self.loops.push(Loop { sound, voice, fade: 0.0 });
            }
        }
    }
}

impl Source for Loops {
    /// Mixes in every loop. A loop fades in while the game lists it. Otherwise it fades out, and is
    /// then dropped.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        self.start_new_loops(controls);

        let fade_step = out.len() as f32 * dt as f32 / FADE_SECONDS;
        self.loops.retain_mut(|Loop { sound, voice, fade }| {
            let mut listed = controls.loops.iter().flatten();
            if let Some((latest, _)) = listed.find(|(latest, _)| latest.is_same_loop(sound)) {
                *sound = *latest;
                *fade = (*fade + fade_step).min(1.0);
            } else {
                *fade -= fade_step;
            }

            voice.set_pitch(sound.pitch);
            voice.add_to(out, dt, sound.heard_by(&controls.head).scaled(fade.max(0.0)));
            // A voice's gain lags behind its target, so the loop is kept until `fade` is well below
            // zero.
            *fade > FADE_END
        });
    }
}
