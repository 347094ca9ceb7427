//! The colours of all that is written or signalled.

use std::sync::LazyLock;

use epaint::Color32;
use epaint::ecolor::linear_f32_from_gamma_u8;
use glam::Vec3;
use onigokko_sim::behaviour::ball::Nature;
use onigokko_sim::scene::Color;

pub const LACQUER: Color32 = Color32::from_rgb(28, 24, 34);
pub const PAPER: Color32 = Color32::from_rgb(250, 242, 224);
pub const VERMILION: Color32 = Color32::from_rgb(190, 52, 30);
pub const GOLD: Color32 = Color32::from_rgb(255, 204, 92);
pub const ASH: Color32 = Color32::from_rgb(62, 56, 76);
pub const DANGER: Color = Color([255, 84, 48]);
const WEAK: Color = Color([226, 218, 196]);

pub fn linear(Color(srgb): Color) -> Vec3 {
    // A horde would otherwise take three powers for each oni in each frame.
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear_f32_from_gamma_u8(byte as u8)));
    Vec3::from(srgb.map(|byte| TABLE[usize::from(byte)]))
}

pub fn ink_of(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// `None` is a weak ball.
pub fn of_nature(nature: Option<Nature>) -> Color {
    match nature {
        None => WEAK,
        Some(Nature::Plain) => Color([110, 190, 255]),
        Some(Nature::Tanuki) => Color([255, 160, 56]),
        Some(Nature::Crow) => Color([200, 140, 255]),
        Some(Nature::Ghost) => Color([130, 255, 190]),
    }
}

/// Colour is never the only sign of a nature.
pub fn name_of_nature(nature: Nature) -> &'static str {
    match nature {
        Nature::Plain => "charged",
        Nature::Tanuki => "tanuki",
        Nature::Crow => "crow",
        Nature::Ghost => "ghost",
    }
}
