//! Finds a headset or a window, and starts its frame loop.

use std::path::Path;
use std::sync::Arc;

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
use crate::settings::Store;

pub enum Display {
    Headset(Box<Headset>),
    Window(Box<EventLoop<()>>),
}

/// A run with the default settings, which saves nothing but does all the work of recording.
pub fn unsaved(
    source: SceneSource,
    mut run: Run,
    loaded: Arc<LoadedScene>,
    screen: &Screen,
    debug: bool,
) -> Result<GameLoop> {
    if run.tapes.is_empty() {
        let nowhere = Path::new("the recording");
        let recording_file = RecordingFile::writing(std::io::sink(), nowhere, &run.sim);
        run.tapes.push(recording_file.map_err(|error| Failure::writing(nowhere, error))?);
    }
    let (app, store) = (run.app, run.app.unsaved_store());
    let player = Player::new(app, &WorldChoice::default(), source, Arc::clone(&loaded), Vec::new());
    Ok(GameLoop::new(loaded, run, Driver::Player(player), store, screen, debug))
}

pub fn in_the_headset(mut game_loop: GameLoop) -> Result<()> {
    let screen = Screen { xr: true, ..Screen::default() };
    Display::find(game_loop.run.app, &screen, &mut game_loop.store)?
        .map_or(Ok(()), |headset| headset.show(game_loop))
}

pub fn empty_frames(
    app: &App,
    store: &mut Store,
    on_frame: impl FnMut() -> Result<std::ops::ControlFlow<()>>,
) -> Result<()> {
    headset::submit_empty_frames(headset::connect(app.menus.title, store, false)?, on_frame)
}

/// Shows a run that has been played already.
pub fn watch(options: &Replay, run: Run, playback: Playback) -> Result<()> {
    let (screen, debug, mut store) =
        (&options.screen, options.outputs.debug, run.app.unsaved_store());
    store.settings.language = options.picture.language;
    let display = Display::find(run.app, screen, &mut store)?
        .ok_or_else(|| Failure::Device("there is nowhere to show it".into()))?;
    let loaded = Arc::new(run.loaded_scene()?);
    display.show(GameLoop::new(loaded, run, Driver::Replay(playback), store, screen, debug))
}

impl Display {
    pub fn find(app: &'static App, screen: &Screen, store: &mut Store) -> Result<Option<Self>> {
        app.looks.prepare_props();
        if !screen.desktop {
            match headset::connect(app.menus.title, store, screen.passthrough) {
                Ok(headset) => return Ok(Some(Self::Headset(Box::new(headset)))),
                Err(error) if screen.xr => {
                    return Err(Failure::Device(format!("{error}\n{}", advice::help(&error))));
                }
                Err(error) => tracing::info!(
                    "not playing in a headset: {error}. `{} doctor` says how to fix that",
                    app.id()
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

    pub fn show(self, game_loop: GameLoop) -> Result<()> {
        match self {
            Self::Headset(headset) => headset::play(*headset, game_loop),
            Self::Window(events) => window::play(*events, game_loop),
        }
    }
}
