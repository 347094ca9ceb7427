//! The koto, and the two five-note scales that it plays.

use std::f32::consts::PI;

use libm::{exp2f, sinf};

use super::struck::{Mode, ring, tick, wood};
use crate::wave::{Layer, Wave, mix};

/// Semitones above D.
pub struct Scale([i32; 5]);

/// The bright scale of festival songs, for what goes well.
pub const YO: Scale = Scale([0, 2, 5, 7, 9]);
/// The dark scale with half steps, for what goes badly.
pub const IN: Scale = Scale([0, 1, 5, 7, 8]);

impl Scale {
    /// The frequency of a note. Step 0 is the D above middle C, and five steps make an octave.
    pub fn hertz(&self, step: i32) -> f32 {
        const D4_HERTZ: f32 = 293.66;
        let octave = step.div_euclid(5);
        let degree = step.rem_euclid(5) as usize;
        let semitones = 12 * octave + self.0[degree];
        D4_HERTZ * exp2f(semitones as f32 / 12.0)
    }

    /// Plays `notes` on the koto (a zither), and accents the last one. Each note is its start time
    /// in seconds and its step in this scale.
    pub fn phrase(&self, notes: &[(f32, i32)]) -> Wave {
        let last = notes.len() - 1;
        mix(notes.iter().enumerate().map(|(index, &(start, step))| {
            let peak = if index == last { 1.0 } else { 0.75 };
            Layer { start, peak, wave: pluck(self.hertz(step)) }
        }))
    }
}

/// One note of a koto (a zither): twenty partials of a string, a knock from the body, and the click
/// of the pick.
pub fn pluck(hertz: f32) -> Wave {
    const PICKED_AT: f32 = 0.13;
    const STIFFNESS: f32 = 0.000_12;
    let partials: [Mode; 20] = std::array::from_fn(|index| {
        let order = index as f32 + 1.0;
        // A stiff string's higher partials are slightly sharp.
        let ratio = order * (1.0 + STIFFNESS * order * order);
        // The pick excites a partial less the nearer it is to one of that partial's nodes.
        let strength = sinf(PI * order * PICKED_AT) / order;
        let decay_share = 1.0 / (0.6 + 0.4 * order);
        (ratio, strength, decay_share)
    });
    let string = ring(hertz, 2.6 * (300.0 / hertz).sqrt(), &partials);
    mix([
        Layer { start: 0.0, peak: 1.0, wave: string },
        Layer { start: 0.0, peak: 0.14, wave: wood(190.0, 0.12) },
        Layer { start: 0.0, peak: 0.2, wave: tick(3200.0, 0.012) },
    ])
}
