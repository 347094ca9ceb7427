//! From the colours that scenes write to amounts of light.

use std::sync::LazyLock;

use epaint::ecolor::linear_f32_from_gamma_u8;
use glam::Vec3;
use onigokko_world::scene::Color;

/// A colour as lights and lines take it.
pub fn linear(Color(srgb): Color) -> Vec3 {
    // A horde would otherwise take three powers for each entity in each frame.
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear_f32_from_gamma_u8(byte as u8)));
    Vec3::from(srgb.map(|byte| TABLE[usize::from(byte)]))
}
