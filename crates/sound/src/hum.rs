//! The sounds that go on for as long as their maker does.

use glam::Vec3;
use kira::Decibels;

use crate::head::{Head, Hearing};

/// Only the loudest are played.
pub const MOST_HUMS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hum {
    /// A wind-up toy car.
    Motor,
    /// A red spirit.
    Wail,
}

/// Something that hums in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Humming {
    /// The same in every frame for the same maker.
    pub id: u32,
    pub hum: Hum,
    pub at: Vec3,
    /// From 0 to 1.
    pub loudness: f32,
    /// 1 plays it as made.
    pub pitch: f32,
}

impl Humming {
    pub(crate) fn heard_by(&self, head: &Head) -> Hearing {
        let (level, reach) = match self.hum {
            Hum::Motor => (Decibels(-13.0), 2.0),
            Hum::Wail => (Decibels(-17.0), 2.0),
        };
        head.hears(self.at, reach).scaled(level.as_amplitude() * share(self.loudness))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        (self.id, self.hum) == (other.id, other.hum)
    }
}

/// Held between 0 and 1. What is not a number counts as 0.
pub fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

pub fn loudest(all: &[Humming], head: &Head) -> [Option<Humming>; MOST_HUMS] {
    let mut chosen = [(0.0, None); MOST_HUMS];
    for humming in all {
        let gain = humming.heard_by(head).gain();
        if let Some(place) = chosen.iter().position(|&(other, _)| gain > other) {
            chosen[place..].rotate_right(1);
            chosen[place] = (gain, Some(*humming));
        }
    }
    chosen.map(|(_, humming)| humming)
}
