//! Looping sounds, which play for as long as the game keeps listing them.

use glam::Vec3;

use crate::cue::Cue;
use crate::head::{Head, Hearing};

/// The number of loops that can play at once. Only the loudest are played.
pub const MAX_LOOPS: usize = 6;

/// A sound that is looping in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopSound {
    /// Identifies the emitter. It must stay the same from frame to frame.
    pub id: u32,
    /// The sound to play.
    pub cue: Cue,
    /// The emitter's position in the world.
    pub at: Vec3,
    /// A gain from 0 to 1, on top of the cue's level.
    pub loudness: f32,
    /// The playback speed. 1 is the original pitch.
    pub pitch: f32,
}

impl LoopSound {
    /// Returns how each ear of `head` hears the loop, including the cue's level and the loop's
    /// loudness.
    pub(crate) fn heard_by(&self, head: &Head) -> Hearing {
        head.hears(self.at, self.cue.reach).scaled(self.cue.gain() * saturate(self.loudness))
    }

    /// Whether both are the same cue from the same emitter. The position, loudness and pitch may
    /// differ.
    pub(crate) fn is_same_loop(&self, other: &Self) -> bool {
        self.id == other.id && self.cue == other.cue
    }
}

/// Clamps a value to between 0 and 1. NaN becomes 0.
pub fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Returns the loops that are loudest at `head`, loudest first.
pub fn loudest(all: &[LoopSound], head: &Head) -> [Option<LoopSound>; MAX_LOOPS] {
    // Pairs of gain and sound, kept sorted by insertion. An empty slot has a gain of zero, so any
    // audible loop takes it.
    let mut chosen = [(0.0, None); MAX_LOOPS];
    for sound in all {
        let gain = sound.heard_by(head).gain();
        if let Some(index) = chosen.iter().position(|&(other_gain, _)| gain > other_gain) {
            // Shift the quieter loops down by one slot, which drops the quietest.
            chosen[index..].rotate_right(1);
            chosen[index] = (gain, Some(*sound));
        }
    }
    chosen.map(|(_, sound)| sound)
}
