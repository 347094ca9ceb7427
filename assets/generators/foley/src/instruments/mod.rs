//! Models of the things that sound, from which the recipes are put together.

pub mod air;
pub mod grains;
pub mod koto;
pub mod struck;
pub mod throat;
