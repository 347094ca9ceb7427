//! The Onigokko program, in which you defend a shrine from oni (Japanese ogres).
//!
//! This crate adds the presentation, the built-in scenes, the title screen and the bot to the rules in
//! `onigokko_sim`. Another game that builds on those rules can reuse the presentation through
//! [`with_looks`].
#![forbid(unsafe_code)]

mod bench;
mod looks;

use glam::Vec3;
pub use looks::{cues, with_looks};
use onigokko_assets::SCENES;
use onigokko_bot::Style;
use onigokko_engine::{App, Bot, MenuItem, Score, Scoring, TitleScreen};
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::flame;
use onigokko_sim::behaviour::thrower::Thrower;
use onigokko_sim::night::{self, Stage};
use onigokko_sim::race::Race;
use onigokko_sim::{Onigokko, Scene, Sim, tag};

/// The examples and controls that the command-line help shows.
const GUIDE: &str = "\
Examples:
  onigokko                              the title, in the headset or else in a window
  onigokko terraces --language ja       the second night, in Japanese; the third is `bridge`
  onigokko tag --guest                  one in the headset, and a friend with the gamepad
  onigokko doctor                       if the headset is not found
  onigokko oni --model oni=mine.glb     your own glTF model
  onigokko new mine.toml                a scene to edit; `onigokko mine.toml` reloads it on each save
  onigokko sim --bot                    the bot plays a whole night, with no headset or window
  onigokko storehouse --record a.onirec  then: onigokko replay a.onirec --to-test a.toml
  onigokko test a.toml                  what you did in that run, checked headless

Controls:
                controllers              gamepad                desktop
  walk, turn    left stick, right stick  the same               WASD, mouse
  throw, bell   right, left trigger      RT, X                  left, right click
  take, hold    either grip              RB                     E
  next ball     the belt, or left A/X    B                      Q
  jump          right A                  A                      space
  drive         left grip + left stick   d-pad                  arrow keys
  menu          menu, or left Y or B     Start                  Escape";

/// The name of each built-in scene, with the label that menus show for it.
const SCENE_LABELS: [(&str, &str); 12] = [
    ("shrine", "The shrine"),
    ("terraces", "The mountain temple"),
    ("bridge", "The bridge"),
    ("oni", "One oni"),
    ("car", "The toy car"),
    ("circuit", "The circuit"),
    ("tag", "Tag"),
    ("spirits", "Spirits"),
    ("course", "The course"),
    ("garden", "The garden"),
    ("workshop", "The workshop"),
    ("storehouse", "The storehouse"),
];

/// Builds the complete game.
pub fn app() -> App {
    let mut app = with_looks(App::new::<Onigokko>("Onigokko"));
    app.version = env!("CARGO_PKG_VERSION");
    app.about = env!("CARGO_PKG_DESCRIPTION");
    app.guide = GUIDE;
    app.title_screen = Some(title_screen());
    app.bot = Some(bot());
    app.guest_bot = Some(|seed| {
        let mut bot = onigokko_bot::GuestBot::new(seed, Style::Usual);
        Box::new(move |sim| bot.input(sim))
    });
    app.has_secret_start = |scene| scene.section::<tag::Rules>().is_some();
    app.uses_game_controls =
        |scene| scene.has::<Thrower>() || scene.has::<Bell>() || scene.has::<Car>();
    app.scoring = Some(Scoring { name: "night", scenes: &["shrine", "terraces", "bridge"], score });
    app.best_track = |sim| sim.world().resource::<Race>().best.as_ref();
    app.summary = summary;
    app.commands.push(bench::command());

    for (name, label) in SCENE_LABELS {
        app = app.scene(name, label, SCENES.get(name).expect("the scene is in assets/scenes"));
    }
    app
}

/// The title screen: its menu, and the demo that the bot plays behind it.
fn title_screen() -> TitleScreen {
    TitleScreen {
        tagline: "Keep five lanterns lit until sunrise",
        items: &[
            MenuItem::Play("Keep the shrine", "shrine"),
            MenuItem::Play("Keep the mountain temple", "terraces"),
            MenuItem::Play("Keep the bridge", "bridge"),
            MenuItem::Page(
                "Endless night",
                &[
                    MenuItem::PlayEndless("The shrine", "shrine"),
                    MenuItem::PlayEndless("The mountain temple", "terraces"),
                    MenuItem::PlayEndless("The bridge", "bridge"),
                ],
            ),
            MenuItem::Difficulty("Difficulty"),
            MenuItem::Page(
                "Two players",
                &[
                    MenuItem::Guest("Second player"),
                    MenuItem::Play("Tag", "tag"),
                    MenuItem::Play("Keep the shrine", "shrine"),
                    MenuItem::Play("Keep the mountain temple", "terraces"),
                    MenuItem::Play("Keep the bridge", "bridge"),
                ],
            ),
        ],
        demo: Scene::clone,
        // After this many seconds of the demo, the first oni are well inside the yard.
        head_start: 6.0,
        // The viewer stands behind the bot and to one side, so that the menu does not hide the bot.
        vantage: Vec3::new(-1.9, 0.0, 3.2),
    }
}

/// The automatic player, and the names that `--never` and `--style` accept for it.
fn bot() -> Bot {
    Bot {
        handicaps: &["drives", "moves"],
        styles: &[
            "mashing",
            "flicking",
            "seated",
            "one-handed",
            "gamepad",
            "careless",
            "expert",
            "together",
            "rushing",
        ],
        start: |seed, style_name| {
            let mut bot = onigokko_bot::Bot::new(seed, bot_style(style_name));
            Box::new(move |sim| bot.input(sim))
        },
    }
}

/// The bot's style for the value of `--never` or `--style`. For example, `--never drives` arrives
/// here as `"drives"`.
fn bot_style(name: Option<&str>) -> Style {
    match name {
        Some("drives") => Style::NeverDrives,
        Some("moves") => Style::NeverMoves,
        Some("mashing") => Style::Mashing,
        Some("flicking") => Style::Flicking,
        Some("seated") => Style::Seated,
        Some("one-handed") => Style::OneHanded,
        Some("gamepad") => Style::Gamepad,
        Some("careless") => Style::Careless,
        Some("expert") => Style::Expert,
        Some("together") => Style::Together,
        Some("rushing") => Style::Rushing,
        _ => Style::Usual,
    }
}

/// The current score, or `None` if the scene is not a night (a playable level).
fn score(sim: &Sim) -> Option<Score> {
    let (night, rules) = night::progress_and_rules(sim)?;
    Some(Score {
        difficulty: night.difficulty,
        endless: night.is_endless(rules),
        is_won: night.stage == Stage::Won,
        points: night.score.points,
    })
}

/// Describes the state of the night, or of the game of tag, in one line.
fn summary(sim: &Sim) -> Option<String> {
    let lit = flame::lit_lanterns(sim.world()).count();
    if let Some((round, _)) = tag::round_and_rules(sim.world(), sim.scene()) {
        return Some(format!("{}: round {}, {lit} lanterns lit", round.phase(), round.number));
    }
    let (night, rules) = night::progress_and_rules(sim)?;
    let phase = night.stage.phase();
    let watch = night.watch_number(rules);
    Some(format!("{phase}: watch {watch}, {lit} lanterns lit, score {}", night.score.points))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_message_label_or_letter_is_missing_from_either_language() {
        use onigokko_engine::Language::{English, Japanese};
        let app = &*Box::leak(Box::new(super::app()));
        assert_eq!([English, Japanese].map(|language| app.missing_from(language)), [[""; 0]; 2]);

        let faulty = super::app().messages(English, "new = New").messages(Japanese, "bell = 𠮷𪚲");
        let missing = Box::leak(Box::new(faulty)).missing_from(Japanese).concat();
        assert!(
            missing.contains("the message `new`") && missing.contains("the letter `𪚲`"),
            "{missing}"
        );
    }

    #[test]
    fn every_built_in_scene_is_on_offer() {
        let mut offered = super::SCENE_LABELS.map(|(name, _)| name);
        offered.sort_unstable();
        assert_eq!(offered[..], super::SCENES.names());
    }
}
