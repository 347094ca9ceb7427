//! The sounds that go on for as long as their maker does.

use glam::Vec3;

use crate::cue::Cue;
use crate::head::{Head, Hearing};

/// Only the loudest are played.
pub const MOST_LOOPS: usize = 6;

/// A sound that loops in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopSound {
    /// The same in every frame for the same maker.
    pub id: u32,
    /// What is played.
    pub cue: Cue,
    /// Where, in the world.
    pub at: Vec3,
    /// From 0 to 1.
    pub loudness: f32,
    /// 1 plays it as made.
    pub pitch: f32,
}

impl LoopSound {
    pub(crate) fn heard_by(&self, head: &Head) -> Hearing {
        head.hears(self.at, self.cue.reach).scaled(self.cue.gain() * share(self.loudness))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        (self.id, self.cue) == (other.id, other.cue)
    }
}

/// Held between 0 and 1. What is not a number counts as 0.
pub fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

pub fn loudest(all: &[LoopSound], head: &Head) -> [Option<LoopSound>; MOST_LOOPS] {
    let mut chosen = [(0.0, None); MOST_LOOPS];
    for playing in all {
        let gain = playing.heard_by(head).gain();
        if let Some(place) = chosen.iter().position(|&(other, _)| gain > other) {
            chosen[place..].rotate_right(1);
            chosen[place] = (gain, Some(*playing));
        }
    }
    chosen.map(|(_, playing)| playing)
}
