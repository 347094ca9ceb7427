//! Onigokko as a program: how it looks and sounds, its scenes, its title and its bot.
//!
//! A game that builds on its rules takes its looks with [`with_looks`].
#![forbid(unsafe_code)]

mod bench;
mod looks;

use glam::Vec3;
pub use looks::{cues, with_looks};
use onigokko_assets::SCENES;
use onigokko_bot::Style;
use onigokko_engine::{App, Bot, MenuItem, Score, Scoring, TitleScreen};
use onigokko_sim::behaviour::flame;
use onigokko_sim::night::{self, Stage};
use onigokko_sim::{Onigokko, Scene, Sim};

const GUIDE: &str = "\
Examples:
  onigokko                              the title, in the headset or else in a window
  onigokko terraces --language ja       the second night, in Japanese; the third is `bridge`
  onigokko doctor                       if the headset is not found
  onigokko oni --model oni=mine.glb     your own glTF model
  onigokko new mine.toml                a scene to edit; `onigokko mine.toml` reloads it on each save
  onigokko sim --bot                    the bot plays a whole night, with no headset or window
  onigokko play --record bug.onirec     then: onigokko replay bug.onirec --to-script bug.toml
  onigokko test bug.toml                the same run, checked headless

Controls:
                controllers              gamepad                desktop
  walk, turn    left stick, right stick  the same               WASD, mouse
  throw, bell   right, left trigger      RT, X                  left, right click
  take, hold    either grip              RB                     E
  next ball     the belt, or left A/X    B                      Q
  jump          right A                  A                      space
  drive         left grip + left stick   d-pad                  arrow keys
  menu          menu, or left Y or B     Start                  Escape";

const SCENE_LABELS: [(&str, &str); 10] = [
    ("shrine", "The shrine"),
    ("terraces", "The mountain temple"),
    ("bridge", "The bridge"),
    ("oni", "One oni"),
    ("car", "The toy car"),
    ("spirits", "Spirits"),
    ("course", "The course"),
    ("garden", "The garden"),
    ("workshop", "The workshop"),
    ("storehouse", "The storehouse"),
];

/// The whole game.
pub fn app() -> App {
    let mut app = with_looks(App::new::<Onigokko>("Onigokko"));
    (app.version, app.about, app.guide) =
        (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"), GUIDE);
    app.title_screen = Some(TitleScreen {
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
        ],
        demo: Scene::clone,
        // By then the first watch's oni are well into the yard.
        head_start: 6.0,
        // Behind the bot, so that the menu does not hide it.
        vantage: Vec3::new(-1.9, 0.0, 3.2),
    });
    app.bot = Some(Bot {
        handicaps: &["drives", "moves"],
        styles: &["mashing", "seated", "one-handed", "gamepad", "careless", "expert"],
        start: |seed, word| {
            let style = match word {
                Some("drives") => Style::NeverDrives,
                Some("moves") => Style::NeverMoves,
                Some("mashing") => Style::Mashing,
                Some("seated") => Style::Seated,
                Some("one-handed") => Style::OneHanded,
                Some("gamepad") => Style::Gamepad,
                Some("careless") => Style::Careless,
                Some("expert") => Style::Expert,
                _ => Style::Usual,
            };
            let mut bot = onigokko_bot::Bot::new(seed, style);
            Box::new(move |sim| bot.input(sim))
        },
    });
    (app.scoring, app.summary) = (
        Some(Scoring { name: "night", scenes: &["shrine", "terraces", "bridge"], score }),
        summary,
    );
    app.commands.push(bench::command());
    SCENE_LABELS.into_iter().fold(app, |app, (name, label)| {
        app.scene(name, label, SCENES.get(name).expect("the scene is in assets/scenes"))
    })
}

fn score(sim: &Sim) -> Option<Score> {
    let (night, rules) = night::of(sim)?;
    let (endless, is_won) = (night.is_endless(rules), night.stage == Stage::Won);
    Some(Score { difficulty: night.difficulty, endless, is_won, points: night.score })
}

fn summary(sim: &Sim) -> Option<String> {
    let ((night, rules), lit) = (night::of(sim)?, flame::lit_lanterns(sim.world()).count());
    let (phase, watch) = (night.stage.phase(), night.watch_number(rules));
    Some(format!("{phase}: watch {watch}, {lit} lanterns lit, score {}", night.score))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_message_label_or_letter_is_missing_from_either_language() {
        use onigokko_engine::Language::{English, Japanese};
        let app = &*Box::leak(Box::new(super::app()));
        assert_eq!([English, Japanese].map(|it| app.missing_from(it)), [[""; 0]; 2]);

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
