//! The colours of all that is written or signalled.

use std::sync::LazyLock;

use epaint::Color32;
use epaint::ecolor::linear_f32_from_gamma_u8;
use glam::Vec3;
use onigokko_world::scene::Color;

/// The dark of plates.
pub const LACQUER: Color32 = Color32::from_rgb(28, 24, 34);
/// The light of text.
pub const PAPER: Color32 = Color32::from_rgb(250, 242, 224);
/// The red of rims.
pub const VERMILION: Color32 = Color32::from_rgb(190, 52, 30);
/// Of headings, and of what has the focus.
pub const GOLD: Color32 = Color32::from_rgb(255, 204, 92);
/// The grey of keys.
pub const ASH: Color32 = Color32::from_rgb(62, 56, 76);

/// A colour as lights and lines take it.
pub fn linear(Color(srgb): Color) -> Vec3 {
    // A horde would otherwise take three powers for each entity in each frame.
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear_f32_from_gamma_u8(byte as u8)));
    Vec3::from(srgb.map(|byte| TABLE[usize::from(byte)]))
}

/// A colour as text takes it.
pub fn ink_of(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
