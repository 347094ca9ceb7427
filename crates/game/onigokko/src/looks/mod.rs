//! The game's graphics, sound and haptics. Most modules hold one presenter, which reads the simulation
//! and never changes it.
//!
//! A *night* is one level. It alternates between *gatherings*, in which the player collects spirits to
//! earn charged balls, and *watches*, in which waves of oni attack. A charged ball's type is called its
//! *nature*. User interface sizes are in points, with +Y pointing down.

mod barrage;
mod belt;
mod captions;
mod car;
mod charms;
mod chief;
pub mod cues;
mod dawn;
mod debug;
mod effects;
mod glows;
mod hints;
mod lessons;
mod music;
mod orbs;
mod palette;
mod props;
mod pulses;
mod race;
mod reactions;
mod scoreboard;
mod slip;
mod sounds;
mod tag;
mod together;
mod warnings;
mod weather;

use onigokko_assets::{MODELS, SOUNDS};
use onigokko_engine::{App, Language};

/// Adds Onigokko's models, sounds, music, messages and presenters to a game that uses its rules.
pub fn with_looks(mut app: App) -> App {
    app.music = &music::PIECES;

    for &(name, glb) in MODELS.0 {
        app = app.model(name, glb);
    }
    for &(name, wav) in SOUNDS.0 {
        app = app.sound(name, wav);
    }
    app = app.messages(Language::English, include_str!("../../messages/en.ftl"));
    app = app.messages(Language::Japanese, include_str!("../../messages/ja.ftl"));
    for name in props::NAMES {
        app = app.prop(name);
    }

    app.presenter(&sounds::Sounds)
        .presenter(&pulses::Pulses)
        .presenter(&effects::Sparks)
        .presenter(&reactions::Reactions)
        .presenter(&car::Cars)
        .presenter(&race::TimeTrial)
        .presenter(&weather::Weather)
        .presenter(&dawn::Dawn)
        .presenter(&props::Props)
        .presenter(&warnings::Warnings)
        .presenter(&barrage::Barrages)
        .presenter(&glows::Glows)
        .presenter(&orbs::Orbs)
        .presenter(&belt::Belt)
        .presenter(&charms::Charms)
        .presenter(&scoreboard::Scoreboards)
        .presenter(&tag::Tag)
        .presenter(&together::Driving)
        .presenter(&debug::Goals)
}
