//! The game on other systems, drivers and desktop servers. `cargo xtask cross` runs these.

mod arm;
mod drivers;
mod machine;
mod nights;
mod picture;
mod pulseaudio;
mod wayland;
mod windows;
