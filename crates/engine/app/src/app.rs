//! [`App`]: everything that a game gives the engine besides its rules.

use glam::Vec3;
use onigokko_audio::{Bank, Mixer, Music};
use onigokko_gpu::GpuChoice;
use onigokko_world::player::panel::PanelKeys;
use onigokko_world::{
    ActionOptions, ControlScheme, Game, GuestInput, Input, Registry, Scene, Sim, Track,
};

use crate::assets::GameContent;
use crate::assets::embedded::Embedded;
use crate::exported::Exported;
use crate::failure::Result;
use crate::language::{Catalogue, Language};
use crate::present::{BuiltIn, Looks, Presenter};
use crate::settings::{Score, Scores, Settings, Store};
use crate::ui::{MenuItem, Menus};

/// A game as a program: its rules, scenes, models, sounds, presenters and menus.
///
/// [`App::run`] provides the headset, the window, gamepads, sound, the pause menu, settings, hot
/// reload, the flight recorder, and the commands `play`, `sim`, `test`, `replay`, `film`,
/// `export` and `doctor`.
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
    /// The version that `--version` prints.
    pub version: &'static str,
    /// A one-line description, for `--help` and the man page.
    pub about: &'static str,
    /// Text for the end of `--help`, before the exit statuses. Each section starts with a heading
    /// and a colon, and blank lines separate the sections.
    pub guide: &'static str,
    /// The background music. The first piece plays unless a presenter chooses another.
    pub music: &'static [Music],
    /// The title screen, which `play` opens when no scene is given.
    pub title_screen: Option<TitleScreen>,
    /// The bot that plays for `sim --bot` and behind the title screen.
    pub bot: Option<Bot>,
    /// Starts a bot for the second seat, from a seed. It plays whenever no person has that seat.
    pub guest_bot: Option<fn(u64) -> GuestSource>,
    /// Whether the scene's random start is a secret from the players. `play` then gives it a new seed
    /// each time, instead of 0.
    pub has_secret_start: fn(&Scene) -> bool,
    /// Whether a scene uses any of the game's own actions. An `export` of one that does not leaves them
    /// out of its menus, and off its wrist panel.
    pub uses_game_controls: fn(&Scene) -> bool,
    /// How the game is scored. Without this, no best scores are kept.
    pub scoring: Option<Scoring>,
    /// Returns the path of the fastest attempt in this run, in a game with a time trial. `play` keeps
    /// the shortest for each built-in scene, as [`Viewer::best_track`](crate::present::Viewer).
    pub best_track: fn(&Sim) -> Option<&Track>,
    /// Describes the state of the game for the summary that `sim` prints. The default lists the
    /// game's status fields.
    pub summary: fn(&Sim) -> Option<String>,
    /// Help for the `schema` command, as TOML, for keys that are declared without any: the
    /// [knobs](crate::scene::Tune::knobs) of components, and the keys of a [`Registry::section`].
    ///
    /// Each table is named after a component, or is `scene` for the top level. An entry is
    /// `key = "help"` or `key = ["type", "help"]`, and a key that ends in `!` is required. A type is
    /// `any`, `flag`, `text`, `number`, `whole`, `vec2`, `vec3`, `vec4` or the name of a table. Write
    /// `a b c` for one of those words, `a|b` for either type, and `a...` for a list.
    pub keys: &'static str,
    /// The game's own subcommands.
    pub commands: Vec<Subcommand>,
    pub(crate) catalogue: Catalogue,
    pub(crate) registry: Registry,
    pub(crate) scenes: Embedded,
    pub(crate) sounds: Embedded,
    pub(crate) looks: Looks,
    pub(crate) menus: Menus,
    /// The GPU that `--gpu` chose, for windows and pictures.
    pub(crate) gpu: GpuChoice,
    /// `Some` if this program is an export.
    pub(crate) export: Option<&'static Exported>,
}

/// A menu in front of a demo of the first scene.
pub struct TitleScreen {
    /// The line under the game's title.
    pub tagline: &'static str,
    /// The game's own menu rows, which go above Scenes, Settings and Quit.
    pub items: &'static [MenuItem],
    /// Makes the demo's scene from the real one.
    pub demo: fn(&Scene) -> Scene,
    /// The time that is skipped at the start of the demo, in seconds.
    pub head_start: f32,
    /// Where the viewer stands, as an offset from the player's start, in metres.
    pub vantage: Vec3,
}

/// Produces the input for the next tick.
pub type InputSource = Box<dyn FnMut(&Sim) -> Input>;

/// Produces the guest's input for the next tick, or `None` in a scene that needs no guest.
pub type GuestSource = Box<dyn FnMut(&Sim) -> Option<GuestInput>>;

/// A program that plays the game.
pub struct Bot {
    /// The values of `--never`: parts of the game that the bot can be told not to use.
    pub handicaps: &'static [&'static str],
    /// The values of `--style`: the bot's alternative ways of playing.
    pub styles: &'static [&'static str],
    /// Starts a bot from a seed and, optionally, one of `handicaps` or `styles`.
    pub start: fn(u64, Option<&str>) -> InputSource,
}

/// How a game is scored.
pub struct Scoring {
    /// The table that holds the first scene's scores in version 1 of the scores file. Those scores
    /// are kept apart from newer ones.
    pub name: &'static str,
    /// The built-in scenes whose scores are kept.
    pub scenes: &'static [&'static str],
    /// Returns the score of the current game, or `None` in a scene that keeps no score.
    pub score: fn(&Sim) -> Option<Score>,
}

/// A subcommand that a game adds to the command line.
pub struct Subcommand {
    /// The subcommand's name, options and help.
    pub command: clap::Command,
    /// Runs the subcommand.
    pub run: fn(&'static App, &clap::ArgMatches) -> Result<()>,
}

impl<'a> From<&'a App> for GameContent<'a> {
    fn from(app: &'a App) -> Self {
        let App { registry, scenes, sounds, looks, .. } = app;
        Self { registry, scenes, models: &looks.models, sounds }
    }
}

impl App {
    /// Creates an app for the game `G`. Windows, menus and the OpenXR runtime show `title` as its
    /// name.
    pub fn new<G: Game>(title: &'static str) -> Self {
        Self {
            version: "0.1.0",
            about: "A game for OpenXR headsets",
            guide: "",
            music: &[],
            title_screen: None,
            bot: None,
            guest_bot: None,
            has_secret_start: |_| false,
            uses_game_controls: |_| true,
            scoring: None,
            export: None,
            best_track: |_| None,
            summary: |sim| {
                let fields = sim.status().map(|(name, value)| format!("{name} {value}"));
                fields.reduce(|all, field| format!("{all}, {field}"))
            },
            keys: "",
            commands: Vec::new(),
            gpu: GpuChoice::Best,
            catalogue: Catalogue::default(),
            registry: Registry::of::<G>(),
            scenes: Embedded::default(),
            sounds: Embedded::engine_sounds(),
            looks: Looks::new(&BuiltIn),
            menus: Menus { title, ..Menus::default() },
        }
    }

    /// Adds a built-in scene, with a `name` for the command line and a `label` for the menu. The
    /// first scene added is the default.
    #[must_use]
    pub fn scene(mut self, name: &'static str, label: &'static str, toml: &'static [u8]) -> Self {
        self.scenes.add(name, toml);
        self.menus.scenes.push((name, label));
        self
    }

    /// Adds a built-in model that kinds and scenes can name. It must stand on its origin and face
    /// +Z.
    ///
    /// Models called `hand_left` and `hand_right` replace the engine's plain hands. A hand is in
    /// OpenXR's grip space instead, and its first clip goes from an open hand to a fist.
    #[must_use]
    pub fn model(mut self, name: &'static str, glb: &'static [u8]) -> Self {
        self.looks.models.add(name, glb);
        self
    }

    /// Loads a built-in model in every scene, for [`Frame::prop`](crate::present::Frame::prop).
    #[must_use]
    pub fn prop(mut self, name: &'static str) -> Self {
        self.looks.props.names.push(name);
        self
    }

    /// Adds a built-in sound that a [`Cue`](crate::audio::Cue) can name. `click`, `jump`,
    /// `teleport`, `bump` and `hurt` replace the engine's own.
    #[must_use]
    pub fn sound(mut self, name: &'static str, wav: &'static [u8]) -> Self {
        self.sounds.add(name, wav);
        self
    }

    /// Adds a presenter of visuals, sounds and haptics. Presenters run in the order that they are
    /// added.
    #[must_use]
    pub fn presenter(mut self, presenter: &'static dyn Presenter) -> Self {
        self.looks.presenters.push(presenter);
        self
    }

    /// Adds a Fluent file of messages.
    ///
    /// A menu label is translated by finding the message with the same English text. Text in scenes
    /// is translated in the same way, using the messages whose ids start with `scene-`.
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

    /// The registry of the game's rules.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The game's settings and controls, before the player has changed any.
    pub fn default_settings(&self) -> Settings {
        let scheme = self.registry.controls();
        if self.export.is_none_or(|export| export.manifest.has_game_controls) {
            return Settings::for_game(scheme);
        }
        // The simulation knows the off hand's trigger by the game's action, so only its names change.
        let plain = ControlScheme::default();
        let action = scheme.off_hand_select.action;
        let off_hand_select = ActionOptions { action, ..plain.off_hand_select };
        Settings::for_game(&ControlScheme { off_hand_select, ..plain })
    }

    /// Makes this the program of `export`, which shows only its own scene and name.
    pub(crate) fn become_export(&mut self, export: &'static Exported) {
        self.export = Some(export);
        self.menus = Menus { title: &export.manifest.name, ..Menus::default() };
        self.about = &export.manifest.name;
        self.guide = "";
        self.music = &[];
        self.title_screen = None;
        self.scoring = None;
        self.commands.clear();
        for (name, glb) in Embedded::engine_models().0 {
            if name.starts_with("hand_") {
                self.looks.models.add(name, glb);
            }
        }

        if !export.manifest.has_game_controls {
            self.bot = None;
            let wrist = PanelKeys::default().wrist;
            self.registry.panel_keys(PanelKeys { wrist, ..self.registry.keys() });
            for (name, wav) in Embedded::engine_sounds().0 {
                self.sounds.add(name, wav);
            }
        }
    }

    /// A mixer with the game's sounds that plays to memory instead of a device.
    pub fn offline_mixer(&self) -> Mixer {
        Mixer::offline(self.sound_bank(), self.music)
    }

    /// A bank of all the built-in sounds, both the engine's and the game's.
    pub(crate) fn sound_bank(&self) -> Bank {
        Bank::new(self.sounds.0.iter().copied())
    }

    /// The game's name on the command line and in the paths of its files.
    pub(crate) fn id(&self) -> &'static str {
        self.export.map_or(self.registry.game, |export| &export.manifest.program)
    }

    /// The name of the first built-in scene. A game with none reads `scene.toml` instead.
    pub(crate) fn default_scene(&self) -> &'static str {
        self.scenes.0.first().map_or("scene.toml", |&(name, _)| name)
    }

    /// The score of the game in `sim`, or `None` if the game or the scene keeps no score.
    pub(crate) fn score(&self, sim: &Sim) -> Option<Score> {
        (self.scoring.as_ref()?.score)(sim)
    }

    /// A [`Store`] of the player's settings and best scores that is kept only in memory. It starts
    /// with the default settings and no scores.
    pub(crate) fn unsaved_store(&self) -> Store {
        let scores = match &self.scoring {
            Some(scoring) => Scores::new(scoring.name, scoring.scenes),
            // A game without scoring has no scenes whose scores are kept.
            None => Scores::new("", &[]),
        };
        let mut store = Store::new(self.default_settings(), scores);
        if self.export.is_none_or(|export| export.manifest.has_game_controls) {
            store.progress.lesson_names = self.registry.lessons();
        }
        store
    }

    /// The source of input for a demo: the game's bot, or a player who stands still if the game has
    /// no bot.
    pub(crate) fn demo_player(&self, seed: u64) -> InputSource {
        match &self.bot {
            Some(bot) => (bot.start)(seed, None),
            None => Box::new(|_| Input::default()),
        }
    }
}

/// A sandbox app with two built-in scenes, for unit tests.
#[cfg(test)]
pub(crate) fn for_tests() -> &'static App {
    let yard = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [40, 1, 40] }, { kind = 'block', pos = [3, 900, 0], body = 'dynamic' }]";
    let app = App::new::<onigokko_world::Sandbox>("Sandbox").scene("yard", "The yard", yard);
    Box::leak(Box::new(app.scene("void", "The void", b"version = 1")))
}
