//! The koto, and the two five-note scales that it plays.

use std::f32::consts::PI;

use libm::{exp2f, sinf};

use super::struck::{Mode, ring, tick, wood};
use crate::wave::{Wave, mix};

/// Semitones above D.
pub struct Scale([i32; 5]);

/// The bright scale of festival songs, for what goes well.
pub const YO: Scale = Scale([0, 2, 5, 7, 9]);
/// The dark scale with half steps, for what goes badly.
pub const IN: Scale = Scale([0, 1, 5, 7, 8]);

impl Scale {
    /// Step 0 is the D above middle C, and five steps make an octave.
    pub fn hertz(&self, step: i32) -> f32 {
        let semitones = 12 * step.div_euclid(5) + self.0[step.rem_euclid(5) as usize];
        293.66 * exp2f(semitones as f32 / 12.0)
    }

    /// Plucks each `(time, step)`, and lets the strings ring on together.
    pub fn phrase(&self, notes: &[(f32, i32)]) -> Wave {
        let last = notes.len() - 1;
        mix(notes.iter().enumerate().map(|(index, &(at, step))| {
            (at, if index == last { 1.0 } else { 0.75 }, pluck(self.hertz(step)))
        }))
    }
}

/// A silk string, plucked near the bridge with an ivory pick.
pub fn pluck(hertz: f32) -> Wave {
    const PICKED_AT: f32 = 0.13;
    const STIFFNESS: f32 = 0.000_12;
    let partials: [Mode; 20] = std::array::from_fn(|index| {
        let order = index as f32 + 1.0;
        let ratio = order * (1.0 + STIFFNESS * order * order);
        (ratio, sinf(PI * order * PICKED_AT) / order, 1.0 / (0.6 + 0.4 * order))
    });
    let string = ring(hertz, 2.6 * (300.0 / hertz).sqrt(), &partials);
    mix([(0.0, 1.0, string), (0.0, 0.14, wood(190.0, 0.12)), (0.0, 0.2, tick(3200.0, 0.012))])
}
