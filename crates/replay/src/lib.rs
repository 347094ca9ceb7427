//! A run outside the program: scripts and recordings say what goes into the simulation, and
//! expectations, traces and plots say what came of it. All of it is bytes; files are the caller's.
#![forbid(unsafe_code)]

mod inputs;
mod judge;
mod plot;
pub mod recording;
pub mod script;
mod standing;
mod trace;

pub use inputs::Inputs;
pub use judge::{Judge, Miss};
pub use plot::Plot;
pub use recording::Recording;
pub use script::{LONGEST_RUN_SECONDS, Script};
pub use standing::Standing;
pub use trace::{Entity, Line, Trace};

/// Text as XML can hold it, in an attribute or an element.
pub fn xml(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' | '\n' => format!("&#{};", u32::from(character)),
        _ if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

fn seconds(tick: u64) -> f64 {
    tick as f64 / f64::from(onigokko_sim::TICKS_PER_SECOND)
}
