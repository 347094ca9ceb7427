//! How the game looks, sounds and feels. Each file is one presenter.

mod captions;
pub mod cues;
mod dawn;
mod debug;
mod effects;
mod glows;
mod lessons;
mod palette;
mod props;
mod pulses;
mod scoreboard;
mod sounds;
mod warnings;

use onigokko_assets::{MODELS, SOUNDS};
use onigokko_engine::App;

/// Adds Onigokko's models, sounds, music and presenters to a game that has its rules.
pub fn with_looks(mut app: App) -> App {
    (app.attack_name, app.music, app.keys) = ("bell", cues::MUSIC, include_str!("../../keys.toml"));
    let app = MODELS.0.iter().fold(app, |app, &(name, glb)| app.model(name, glb));
    let app = SOUNDS.0.iter().fold(app, |app, &(name, wav)| app.sound(name, wav));
    (props::NAMES.into_iter().fold(app, App::prop))
        .presenter(&sounds::Sounds)
        .presenter(&pulses::Pulses)
        .presenter(&effects::Sparks)
        .presenter(&dawn::Dawn)
        .presenter(&props::Props)
        .presenter(&warnings::Warnings)
        .presenter(&glows::Glows)
        .presenter(&scoreboard::Scoreboards)
        .presenter(&debug::Goals)
}
