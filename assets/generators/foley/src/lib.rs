//! The game's sounds, synthesised from code: the bronze, wood, skin and gravel of a shrine.
//!
//! Every sound is mono and has the same peak, so the mixer alone decides how loud it plays.
//! Randomness is seeded and maths goes through libm, so every machine writes the same bytes.
#![forbid(unsafe_code)]

mod chance;
mod filter;
mod instruments;
mod master;
mod recipes;
mod wave;

/// A sound as 16-bit WAV, to be saved as `<name>.wav`.
pub struct SoundFile {
    pub name: &'static str,
    pub wav: Vec<u8>,
}

/// Synthesises every sound.
pub fn sounds() -> Vec<SoundFile> {
    recipes::all()
        .map(|recipe| SoundFile { name: recipe.name, wav: recipe.master().wav() })
        .collect()
}
