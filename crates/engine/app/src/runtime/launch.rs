//! Finds a headset or a window, and starts its frame loop.

use std::path::Path;
use std::sync::Arc;

use onigokko_gpu::GpuChoice;
use onigokko_xr::Headset;
use winit::event_loop::EventLoop;

use super::game_loop::{Driver, GameLoop};
use super::playback::Playback;
use super::player::Player;
use super::record::RecordingFile;
use super::run::Run;
use super::{advice, headset, window};
use crate::app::App;
use crate::assets::SceneSource;
use crate::assets::loaded::LoadedScene;
use crate::failure::{Failure, Result};
use crate::options::{Replay, Screen, WorldChoice};
use crate::settings::{Bindings, Store};

/// Somewhere to show a game.
pub enum Display {
    Headset(Box<Headset>),
    Window(Box<EventLoop<()>>),
}

/// A game loop with the default settings. It saves nothing, but still does all the work of
/// recording, so that benchmarks include that cost.
pub fn unsaved_game_loop(
    source: SceneSource,
    mut run: Run,
    loaded: Arc<LoadedScene>,
    screen: &Screen,
    debug: bool,
) -> Result<GameLoop> {
    // If no recording was asked for, record to a sink that discards the bytes.
    if run.recordings.is_empty() {
        let name = Path::new("the recording");
        let recording_file = RecordingFile::to_writer(std::io::sink(), name, &run.sim);
        run.recordings.push(recording_file.map_err(|error| Failure::writing(name, error))?);
    }

    let app = run.app;
    let store = app.unsaved_store();
    let player = Player::new(app, &WorldChoice::default(), source, Arc::clone(&loaded), Vec::new());
    Ok(GameLoop::new(loaded, run, Driver::Player(player), store, screen, debug))
}

/// Plays in the headset, and fails if there is none.
pub fn in_the_headset(mut game_loop: GameLoop) -> Result<()> {
    let screen = Screen { xr: true, ..Screen::default() };
    Display::find(game_loop.run.app, &screen, &mut game_loop.store)?
        .map_or(Ok(()), |headset| headset.show(game_loop))
}

/// Connects to the headset, and submits empty frames until `on_frame` breaks.
pub fn empty_frames(
    app: &App,
    store: &mut Store,
    on_frame: impl FnMut() -> Result<std::ops::ControlFlow<()>>,
) -> Result<()> {
    headset::submit_empty_frames(headset::connect(app.menus.title, store, false)?, on_frame)
}

/// Shows a replay, in the headset or a window. The person watching gets the playback controls
/// instead of the game's, and no settings are saved.
pub fn watch(options: &Replay, run: Run, playback: Playback) -> Result<()> {
    let screen = &options.screen;
    let debug = options.outputs.debug;
    let mut store = run.app.unsaved_store();
    store.settings.language = options.picture.language;
    store.settings.bindings = Bindings::new(&super::playback::control_scheme());

    let display = Display::find(run.app, screen, &mut store)?
        .ok_or_else(|| Failure::Device("there is nowhere to show it".into()))?;
    let loaded = Arc::new(run.loaded_scene()?);
    display.show(GameLoop::new(loaded, run, Driver::Replay(playback), store, screen, debug))
}

impl Display {
    /// Finds somewhere to show the game. It tries the headset and then a window, and returns `None`
    /// if neither is available.
    ///
    /// `screen.xr` allows only the headset, and `screen.desktop` only a window. With either flag, a
    /// missing display is an error.
    pub fn find(app: &'static App, screen: &Screen, store: &mut Store) -> Result<Option<Self>> {
        app.looks.prepare_props();
        if !screen.desktop {
            match headset::connect(app.menus.title, store, screen.passthrough) {
                Ok(headset) => return Ok(Some(Self::Headset(Box::new(headset)))),
                Err(error) if screen.xr => {
                    return Err(Failure::Device(format!("{error}\n{}", advice::help(&error))));
                }
                Err(error) => tracing::info!(
                    "not playing in a headset: {error}. The command `doctor` says how to fix that"
                ),
            }
        }

        match EventLoop::new().inspect_err(|error| tracing::debug!("{error}")) {
            Err(_) if screen.desktop => {
                Err(Failure::Device("there is no display to open a window on".into()))
            }
            events => Ok(events.ok().map(|events| Self::Window(Box::new(events)))),
        }
    }

    /// Runs the frame loop until the game ends.
    pub fn show(self, game_loop: GameLoop) -> Result<()> {
        match self {
            Self::Headset(headset) => {
                if game_loop.run.app.gpu != GpuChoice::Best {
                    tracing::warn!(
                        "--gpu does not apply in a headset, whose runtime chooses the GPU"
                    );
                }
                headset::play(*headset, game_loop)
            }
            Self::Window(events) => window::play(*events, game_loop),
        }
    }
}
