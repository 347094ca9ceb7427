//! Tests on generated glTF files: which ones load, which are refused, and how they are rigged.

mod damage;
mod faces;
mod file;
mod geometry;
mod levels;
mod materials;
mod rig;
