//! The real binary on real Monado, with both validation layers on. `cargo xtask test` runs these.

mod bad_days;
mod course;
mod desk;
mod examples;
mod game;
mod grabbing;
mod hands;
mod headset;
mod horde;
mod input;
mod night;
mod replay;
mod runtimes;
mod screen;
mod two_players;
mod window;
mod window_manager;
