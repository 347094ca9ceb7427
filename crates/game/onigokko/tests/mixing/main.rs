//! Mixes offline, through the graph that a device hears, and measures the result.

mod cost;
#[cfg(target_os = "linux")]
mod device;
mod levels;
mod measure;
mod music;
mod space;
mod world;
