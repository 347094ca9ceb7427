//! All the slow work of starting a scene, which a loading thread does before the game switches.

use std::sync::Arc;

use onigokko_world::{NewGame, PreparedGames, Scene, Sim};

use super::loading::{Progress, load_scene};
use super::player::{Player, WatchedSource};
use super::run::Run;
use super::title::Demo;
use crate::app::App;
use crate::assets::SceneSource;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;

/// A scene that the game can switch to within one frame, once it is on the GPU.
pub struct NextScene {
    pub loaded: Arc<LoadedScene>,
    /// The source to watch for hot reloads. `None` keeps the source that is being watched.
    pub source: Option<WatchedSource>,
    pub opening: Opening,
}

/// What happens when the game switches to a [`NextScene`].
pub enum Opening {
    /// The edited scene replaces the running one, and the player stays in place.
    Reload(PreparedGames),
    /// A new game begins.
    Game(NewGame, PreparedGames),
    /// The title menu opens. A game with no title screen has no demo.
    Title(Option<Box<Demo>>),
    /// The run that the command line asked for replaces the loading screen.
    FirstRun(Box<FirstRun>),
}

/// The run with which `play` starts.
pub struct FirstRun {
    pub run: Run,
    pub player: Player,
    /// `Some` if the game opens on its title screen.
    pub demo: Option<Demo>,
}

/// The scene that a menu has asked for.
pub enum WantedScene {
    Loaded(Arc<LoadedScene>),
    NotLoaded(SceneSource),
}

/// What a loading thread needs to know about the game that is running.
pub struct RunningGame {
    scene: Arc<Scene>,
    new_game: NewGame,
}

impl RunningGame {
    pub fn of(sim: &Sim) -> Self {
        Self { scene: Arc::clone(sim.scene()), new_game: sim.new_game() }
    }

    /// Builds in advance the world that a `Command::Load` of `scene` will need. If that scene is
    /// already running, no such command is sent, so this builds nothing.
    fn prepare_switch_to(&self, scene: &Arc<Scene>) -> PreparedGames {
        let mut prepared = PreparedGames::default();
        if !Arc::ptr_eq(scene, &self.scene) {
            prepared.prepare_load(scene, self.new_game);
        }
        prepared
    }
}

impl WantedScene {
    /// Loads the scene and starts watching its files, unless it is loaded already.
    fn load(self, progress: &Progress) -> Result<(Arc<LoadedScene>, Option<WatchedSource>)> {
        match self {
            Self::Loaded(loaded) => Ok((loaded, None)),
            Self::NotLoaded(source) => {
                let (loaded, files) = load_scene(&source, progress)?;
                Ok((loaded, Some(WatchedSource::new(source, files))))
            }
        }
    }
}

impl NextScene {
    /// Prepares a hot reload, in which `loaded` replaces the scene of the `running` game.
    pub fn reload(loaded: Arc<LoadedScene>, running: &RunningGame) -> Self {
        let opening = Opening::Reload(running.prepare_switch_to(&loaded.scene));
        Self { loaded, source: None, opening }
    }

    /// Prepares `new_game` in the `wanted` scene.
    pub fn game(
        wanted: WantedScene,
        new_game: NewGame,
        running: &RunningGame,
        progress: &Progress,
    ) -> Result<Self> {
        let (loaded, source) = wanted.load(progress)?;
        let mut prepared = running.prepare_switch_to(&loaded.scene);
        prepared.prepare_begin(&loaded.scene, new_game);
        Ok(Self { loaded, source, opening: Opening::Game(new_game, prepared) })
    }

    /// Prepares the title screen, with its demo in the `wanted` scene.
    pub fn title(app: &'static App, wanted: WantedScene, progress: &Progress) -> Result<Self> {
        let (loaded, source) = wanted.load(progress)?;
        let demo = Demo::new(app, Arc::clone(&loaded), 0)?;
        Ok(Self { loaded, source, opening: Opening::Title(demo.map(Box::new)) })
    }

    /// Wraps the run that replaces the loading screen at start-up.
    pub fn first_run(first_run: FirstRun) -> Self {
        let loaded = first_run.player.newest_scene();
        Self { loaded, source: None, opening: Opening::FirstRun(Box::new(first_run)) }
    }
}
