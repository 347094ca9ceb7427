//! How the game looks, sounds and feels. Each file is one presenter.

mod belt;
mod captions;
mod charms;
mod chief;
pub mod cues;
mod dawn;
mod debug;
mod effects;
mod glows;
mod lessons;
mod music;
mod orbs;
mod palette;
mod props;
mod pulses;
mod scoreboard;
mod slip;
mod sounds;
mod warnings;
mod weather;

use onigokko_assets::{MODELS, SOUNDS};
use onigokko_engine::{App, Language};

/// Adds Onigokko's models, sounds, music and presenters to a game that has its rules.
pub fn with_looks(mut app: App) -> App {
    (app.attack_name, app.music, app.keys) =
        ("bell", &music::PIECES, include_str!("../../keys.toml"));
    let app = MODELS.0.iter().fold(app, |app, &(name, glb)| app.model(name, glb));
    let app = SOUNDS.0.iter().fold(app, |app, &(name, wav)| app.sound(name, wav));
    let app = app.messages(Language::English, include_str!("../../messages/en.ftl"));
    let app = app.messages(Language::Japanese, include_str!("../../messages/ja.ftl"));
    (props::NAMES.into_iter().fold(app, App::prop))
        .presenter(&sounds::Sounds)
        .presenter(&pulses::Pulses)
        .presenter(&effects::Sparks)
        .presenter(&weather::Weather)
        .presenter(&dawn::Dawn)
        .presenter(&props::Props)
        .presenter(&warnings::Warnings)
        .presenter(&glows::Glows)
        .presenter(&orbs::Orbs)
        .presenter(&belt::Belt)
        .presenter(&charms::Charms)
        .presenter(&scoreboard::Scoreboards)
        .presenter(&debug::Goals)
}
