//! The real binary on real Monado, with both validation layers on. `cargo xtask test` runs these.

mod game;
mod headset;
mod input;
mod replay;
mod window;
