//! Whole files, made here: what loads, what is refused, and what is guessed.

mod damage;
mod file;
mod geometry;
mod levels;
mod materials;
mod rig;
