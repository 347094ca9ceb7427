//! Mixes audio offline, through the same graph that feeds a device, and measures the result.

mod cost;
#[cfg(target_os = "linux")]
mod device;
mod levels;
mod measure;
mod music;
mod space;
mod world;
