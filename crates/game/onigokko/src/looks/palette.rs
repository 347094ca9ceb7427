//! The colours that signal things.

use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::scene::Color;

pub const DANGER: Color = Color([255, 84, 48]);
const WEAK: Color = Color([226, 218, 196]);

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

/// The id of the message that counts balls of a nature. Colour is never its only sign.
pub fn count_of(nature: Nature) -> &'static str {
    ["balls-plain", "balls-tanuki", "balls-crow", "balls-ghost"][nature as usize]
}
