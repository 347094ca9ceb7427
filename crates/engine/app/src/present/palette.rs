//! The colours of the user interface.

use epaint::Color32;
use onigokko_world::scene::Color;

pub use crate::assets::color::linear;

/// Near black, for the plates behind text.
pub const LACQUER: Color32 = Color32::from_rgb(28, 24, 34);
/// Off-white, for text.
pub const PAPER: Color32 = Color32::from_rgb(250, 242, 224);
/// Red, for the rims of plates.
pub const VERMILION: Color32 = Color32::from_rgb(190, 52, 30);
/// Gold, for headings and the focused item.
pub const GOLD: Color32 = Color32::from_rgb(255, 204, 92);
/// Dark grey, for the keys of a panel.
pub const ASH: Color32 = Color32::from_rgb(62, 56, 76);

/// Converts a scene colour to the type that text and flat shapes use.
pub fn to_color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
