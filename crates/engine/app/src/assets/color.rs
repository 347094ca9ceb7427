//! Converts the sRGB colours of scenes to linear colours.

use std::sync::LazyLock;

use epaint::ecolor::linear_f32_from_gamma_u8;
use glam::Vec3;
use onigokko_world::scene::Color;

/// Converts an sRGB colour to the linear RGB that lights and lines use.
pub fn linear(Color(srgb): Color) -> Vec3 {
    // Without the table, every entity of a horde would cost three `powf` calls per frame.
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear_f32_from_gamma_u8(byte as u8)));
    Vec3::from(srgb.map(|byte| TABLE[usize::from(byte)]))
}
