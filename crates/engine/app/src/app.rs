//! All that a game gives the engine besides its rules.

use glam::Vec3;
use onigokko_audio::{Bank, Mixer, Music};
use onigokko_world::{Game, Input, Registry, Scene, Sim};

use crate::assets::Content;
use crate::assets::embedded::Embedded;
use crate::failure::Result;
use crate::language::{Catalogue, Language};
use crate::present::{BuiltIn, Looks, Presenter};
use crate::settings::{Score, Scores, Settings, Store};
use crate::ui::{MenuItem, Menus};

/// A game as a program: its rules, scenes, models, sounds, presenters and menus.
///
/// [`App::run`] gives it the headset, the window, gamepads, sound, the pause menu, settings, hot
/// reload, the flight recorder, and the commands `play`, `sim`, `test`, `replay`, `film` and `doctor`.
///
/// ```no_run
/// use onigokko_engine::{App, Sandbox};
///
/// fn main() -> std::process::ExitCode {
///     let floor = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]";
///     App::new::<Sandbox>("My game").scene("floor", "A floor", floor).run()
/// }
/// ```
pub struct App {
    /// What `--version` says.
    pub version: &'static str,
    /// One line, for `--help` and the man page.
    pub about: &'static str,
    /// What `--help` ends with, before the exit statuses. Each section is a heading with a colon,
    /// and a blank line parts them.
    pub guide: &'static str,
    /// What the settings file and prompts call the `attack` button.
    pub attack_name: &'static str,
    /// What plays behind the game: the first piece, unless a presenter chooses another.
    pub music: &'static [Music],
    /// With one, `play` with no scene opens on it.
    pub title_screen: Option<TitleScreen>,
    /// With one, `sim --bot` plays, and so does the title screen.
    pub bot: Option<Bot>,
    /// With one, the best scores are kept.
    pub scoring: Option<Scoring>,
    /// How the game stands, in the summary that `sim` prints. The default lists its status.
    pub summary: fn(&Sim) -> Option<String>,
    /// Types and help for its own keys in `schema`, in the form of the engine's `assets/keys.toml`.
    /// The numbers of its components need none.
    pub keys: &'static str,
    /// Commands of its own.
    pub commands: Vec<Subcommand>,
    pub(crate) catalogue: Catalogue,
    pub(crate) registry: Registry,
    pub(crate) scenes: Embedded,
    pub(crate) sounds: Embedded,
    pub(crate) looks: Looks,
    pub(crate) menus: Menus,
}

/// A menu in front of a demo of the first scene.
pub struct TitleScreen {
    /// The line under the game's title.
    pub tagline: &'static str,
    /// Its rows, above Scenes, Settings and Quit.
    pub items: &'static [MenuItem],
    /// Makes the demo's scene from the real one.
    pub demo: fn(&Scene) -> Scene,
    /// Seconds of the demo that are skipped.
    pub head_start: f32,
    /// Where the watcher stands, from the player's start.
    pub vantage: Vec3,
}

/// Gives the input for the tick that comes next.
pub type InputSource = Box<dyn FnMut(&Sim) -> Input>;

/// A program that plays the game.
pub struct Bot {
    /// What `--never` takes: parts of the game that it can leave alone.
    pub handicaps: &'static [&'static str],
    /// What `--style` takes: other ways in which it can play.
    pub styles: &'static [&'static str],
    /// Starts one with a seed, and any one of `handicaps` or `styles`.
    pub start: fn(u64, Option<&str>) -> InputSource,
}

/// How a game is scored.
pub struct Scoring {
    /// The table in which version 1 of the scores file has the first scene's. Those are kept apart.
    pub name: &'static str,
    /// The built-in scenes whose scores are kept.
    pub scenes: &'static [&'static str],
    /// What the present game has earned, or `None` in a scene that keeps no score.
    pub score: fn(&Sim) -> Option<Score>,
}

/// A command of a game's own.
pub struct Subcommand {
    /// Its name, options and help.
    pub command: clap::Command,
    /// What it does.
    pub run: fn(&'static App, &clap::ArgMatches) -> Result<()>,
}

impl<'a> From<&'a App> for Content<'a> {
    fn from(app: &'a App) -> Self {
        let App { registry, scenes, sounds, looks, .. } = app;
        Self { registry, scenes, models: &looks.models, sounds }
    }
}

impl App {
    /// `title` is what windows, menus and the runtime call it.
    pub fn new<G: Game>(title: &'static str) -> Self {
        Self {
            version: "0.1.0",
            about: "A game for OpenXR headsets",
            guide: "",
            attack_name: "attack",
            music: &[],
            title_screen: None,
            bot: None,
            scoring: None,
            summary: |sim| {
                let fields = sim.status().map(|(name, value)| format!("{name} {value}"));
                fields.reduce(|all, field| format!("{all}, {field}"))
            },
            keys: "",
            commands: Vec::new(),
            catalogue: Catalogue::default(),
            registry: Registry::of::<G>(),
            scenes: Embedded::default(),
            sounds: Embedded::engine_sounds(),
            looks: Looks::new(&BuiltIn),
            menus: Menus { title, ..Menus::default() },
        }
    }

    /// Builds in a scene, under a name for the command line and a label for the menu. The first is
    /// the default.
    #[must_use]
    pub fn scene(mut self, name: &'static str, label: &'static str, toml: &'static [u8]) -> Self {
        self.scenes.add(name, toml);
        self.menus.scenes.push((name, label));
        self
    }

    /// Builds in a model that stands on its origin and faces +Z, for kinds and scenes to name.
    #[must_use]
    pub fn model(mut self, name: &'static str, glb: &'static [u8]) -> Self {
        self.looks.models.add(name, glb);
        self
    }

    /// Keeps a built-in model ready in every scene, for [`Frame::prop`](crate::present::Frame::prop).
    #[must_use]
    pub fn prop(mut self, name: &'static str) -> Self {
        self.looks.props.names.push(name);
        self
    }

    /// Builds in a sound, for a [`Cue`](crate::audio::Cue) to name. `click`, `jump`, `teleport`,
    /// `bump` and `hurt` replace the engine's own.
    #[must_use]
    pub fn sound(mut self, name: &'static str, wav: &'static [u8]) -> Self {
        self.sounds.add(name, wav);
        self
    }

    /// Adds to how the world looks, sounds and feels. Presenters run in the order that they are added.
    #[must_use]
    pub fn presenter(mut self, presenter: &'static dyn Presenter) -> Self {
        self.looks.presenters.push(presenter);
        self
    }

    /// Adds a Fluent file of messages. A menu's label is translated as the message whose English it
    /// is, and so are a scene's words if that message's id starts with `scene-`.
    #[must_use]
    pub fn messages(mut self, language: Language, ftl: &'static str) -> Self {
        self.catalogue.files.push((language, ftl));
        self
    }

    /// Adds a row to the pause menu.
    #[must_use]
    pub fn menu_item(mut self, item: MenuItem) -> Self {
        self.menus.pause.push(item);
        self
    }

    /// Its rules.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Its settings and controls, before the player has changed any.
    pub fn default_settings(&self) -> Settings {
        Settings::for_game(self.attack_name, self.registry.actions())
    }

    /// A mixer with its sounds, which plays to memory and not to a device.
    pub fn offline_mixer(&self) -> Mixer {
        Mixer::offline(self.bank(), self.music)
    }

    pub(crate) fn bank(&self) -> Bank {
        Bank::new(self.sounds.0.iter().copied())
    }

    pub(crate) fn id(&self) -> &'static str {
        self.registry.game
    }

    pub(crate) fn default_scene(&self) -> &'static str {
        self.scenes.0.first().map_or("scene.toml", |&(name, _)| name)
    }

    pub(crate) fn score(&self, sim: &Sim) -> Option<Score> {
        (self.scoring.as_ref()?.score)(sim)
    }

    /// With the default settings, and nothing on disk.
    pub(crate) fn unsaved_store(&self) -> Store {
        Store::new(
            self.default_settings(),
            self.scoring
                .as_ref()
                .map_or(Scores::new("", &[]), |it| Scores::new(it.name, it.scenes)),
        )
    }

    /// The bot, or a player who stands still if there is none.
    pub(crate) fn demo_player(&self, seed: u64) -> InputSource {
        self.bot.as_ref().map_or(Box::new(|_| Input::default()), |bot| (bot.start)(seed, None))
    }
}

#[cfg(test)]
pub(crate) fn for_tests() -> &'static App {
    let yard = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [40, 1, 40] }, { kind = 'block', pos = [3, 900, 0], body = 'dynamic' }]";
    let app = App::new::<onigokko_world::Sandbox>("Sandbox").scene("yard", "The yard", yard);
    Box::leak(Box::new(app.scene("void", "The void", b"version = 1")))
}
