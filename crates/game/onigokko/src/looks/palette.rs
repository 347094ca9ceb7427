//! The colours that have a meaning in the game.

use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::scene::Color;

pub const DANGER: Color = Color([255, 84, 48]);
const WEAK: Color = Color([226, 218, 196]);

/// The colour of a ball that has this nature. `None` stands for a weak, uncharged ball.
pub fn nature_color(nature: Option<Nature>) -> Color {
    match nature {
        None => WEAK,
        Some(Nature::Plain) => Color([110, 190, 255]),
        Some(Nature::Tanuki) => Color([255, 160, 56]),
        Some(Nature::Crow) => Color([200, 140, 255]),
        Some(Nature::Ghost) => Color([130, 255, 190]),
    }
}

/// The id of the message that counts the balls of a nature. It names the nature, so that colour is
/// never the only way to tell natures apart.
pub fn count_message_id(nature: Nature) -> &'static str {
    match nature {
        Nature::Plain => "balls-plain",
        Nature::Tanuki => "balls-tanuki",
        Nature::Crow => "balls-crow",
        Nature::Ghost => "balls-ghost",
    }
}
