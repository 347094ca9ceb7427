//! Onigokko as a program: how it looks and sounds, its scenes, its title and its bot.
//!
//! A game that builds on its rules takes its looks with [`with_looks`].
#![forbid(unsafe_code)]

mod bench;
mod looks;

use glam::Vec3;
pub use looks::{cues, with_looks};
use onigokko_assets::SCENES;
use onigokko_bot::Handicap;
use onigokko_engine::{App, Bot, MenuItem, Score, Scoring, TitleScreen};
use onigokko_sim::behaviour::flame;
use onigokko_sim::night::{self, Rules, Stage};
use onigokko_sim::{Onigokko, Scene, Sim};

const GUIDE: &str = "\
Examples:
  onigokko                              the title, in the headset or else in a window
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
  jump          right A                  A                      space
  drive         left grip + left stick   d-pad                  arrow keys
  menu          menu, or left Y or B     Start                  Escape";

const SCENE_LABELS: [(&str, &str); 8] = [
    ("shrine", "The shrine"),
    ("oni", "One oni"),
    ("car", "The toy car"),
    ("spirits", "Spirits"),
    ("course", "The course"),
    ("garden", "The garden"),
    ("workshop", "The workshop"),
    ("storehouse", "The storehouse"),
];
const LONGEST_DEMO_GATHERING: f32 = 25.0;

/// The whole game.
pub fn app() -> App {
    let mut app = with_looks(App::new::<Onigokko>("Onigokko"));
    (app.version, app.about, app.guide) =
        (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"), GUIDE);
    app.title_screen = Some(TitleScreen {
        tagline: "Keep five lanterns lit until sunrise",
        items: &[
            MenuItem::Play("Keep the shrine", "shrine"),
            MenuItem::PlayEndless("Endless night", "shrine"),
            MenuItem::Difficulty("Difficulty"),
        ],
        demo,
        // By then the first watch's oni are well into the yard.
        head_start: 6.0,
        // Behind the bot, so that the menu does not hide it.
        vantage: Vec3::new(-1.9, 0.0, 3.2),
    });
    app.bot = Some(Bot {
        handicaps: &["drives", "moves"],
        start: |seed, never| {
            let handicap = never.map(|it| {
                if it == "drives" { Handicap::NeverDrives } else { Handicap::NeverMoves }
            });
            let mut bot = onigokko_bot::Bot::new(seed, handicap);
            Box::new(move |sim| bot.input(sim))
        },
    });
    (app.scoring, app.summary) = (Some(Scoring { name: "night", score }), summary);
    app.commands.push(bench::command());
    SCENE_LABELS.into_iter().fold(app, |app, (name, label)| {
        app.scene(name, label, SCENES.get(name).expect("the scene is in assets/scenes"))
    })
}

/// The night with no practice, and little gathering.
fn demo(scene: &Scene) -> Scene {
    let Some(mut rules) = scene.section::<Rules>().cloned() else { return scene.clone() };
    rules.watches.retain(|watch| watch.practice.is_none());
    rules
        .watches
        .iter_mut()
        .for_each(|watch| watch.gather = watch.gather.min(LONGEST_DEMO_GATHERING));
    rules.watches[0].gather = 0.0;
    scene.clone().with_section(rules)
}

fn score(sim: &Sim) -> Option<Score> {
    let (night, rules) = night::of(sim)?;
    let (endless, is_won) = (night.is_endless(rules), night.stage == Stage::Won);
    Some(Score { difficulty: night.difficulty, endless, is_won, points: night.score })
}

fn summary(sim: &Sim) -> Option<String> {
    let ((night, rules), lit) = (night::of(sim)?, flame::that_are(sim.world(), true).count());
    let (phase, watch) = (night.stage.phase(), night.watch_number(rules));
    Some(format!("{phase}: watch {watch}, {lit} lanterns lit, score {}", night.score))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_built_in_scene_is_on_offer() {
        let mut offered = super::SCENE_LABELS.map(|(name, _)| name);
        offered.sort_unstable();
        assert_eq!(offered[..], super::SCENES.names());
    }
}
