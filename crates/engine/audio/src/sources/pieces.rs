//! Plays whichever piece of music the game has chosen.

use kira::Frame;

use super::endless::{Controls, Source};

/// One source for each piece of music.
pub struct Pieces<S>(pub Vec<S>);

impl<S: Source> Source for Pieces<S> {
    /// Mixes in the chosen piece. An index with no piece is silent.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        if let Some(source) = self.0.get_mut(controls.piece) {
            source.add_to(out, dt, controls);
        }
    }
}
