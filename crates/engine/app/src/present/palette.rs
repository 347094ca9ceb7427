//! The colours of all that is written or signalled.

use epaint::Color32;
use onigokko_world::scene::Color;

pub use crate::assets::color::linear;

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

/// A colour as text takes it.
pub fn ink_of(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
