//! The command `play`: in the headset, else in a window, else as a picture.

mod checkpoints;
mod headless;
mod headset;
mod identity;
mod live;
mod loading;
mod playback;
mod player;
mod title;
mod window;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use headless::Headless;
use live::Driver;
pub use live::Live;
use loading::{Loading, Outcome};
use onigokko_document::plain;
use onigokko_world::Difficulty;
use onigokko_world::{Command, NewGame, Sim};
use onigokko_xr::Headset;
pub use playback::Playback;
use player::Player;
use winit::event_loop::EventLoop;

use crate::app::App;
use crate::doctor;
use crate::failure::{Failure, Result};
use crate::load::SceneSource;
use crate::loaded::LoadedScene;
use crate::menu::Request;
use crate::options::{Play, Replay, Screen, WorldChoice, check_stage};
use crate::output::protect;
use crate::record::RecordingFile;
use crate::run::Run;
use crate::shot::{Camera, Shot, save};
use crate::simulate;
use crate::store::{Settings, Store};

const DEMO_TICKS: u64 = 150;
/// A scene that takes longer to load has its progress shown, over a bare floor.
const PATIENCE: Duration = Duration::from_millis(500);
const WHILE_LOADING: &str = "sky = 'dusk'
entity = [{ kind = 'block', pos = [0, -0.1, 0], size = [200, 0.1, 200], surface = 'stone' }]";

enum Display {
    Headset(Box<Headset>),
    Window(Box<EventLoop<()>>),
}

pub fn run(app: &'static App, options: &Play) -> Result<()> {
    let Play { world, screen, outputs, .. } = options;
    let source = SceneSource::new(
        app,
        world.scene.as_deref().unwrap_or(app.default_scene()),
        Path::new(""),
        &world.models,
    );
    let loading = Loading::start(source.clone());
    let has_files = source.file.is_some() || !world.models.is_empty();
    // A file's mistakes are reported before a runtime is started. What is built in loads meanwhile.
    let outcome = if has_files { loading.within(PATIENCE)? } else { None };
    if let Some((_, files)) = &outcome {
        protect(files, &outputs.files(None))?;
    }
    let mut store = app.unsaved_store().open(app.id());
    overrule(&mut store.settings, options);
    let Some(display) = Display::find(app, screen, &mut store)? else {
        let outcome = outcome.map_or_else(|| loading.finish(), Ok)?;
        return demo(first_run(app, options, &outcome)?, outputs.debug);
    };
    if let Some(outcome) = if has_files { outcome } else { Some(loading.finish()?) } {
        return display.show(begin(app, options, source, outcome, store)?);
    }

    tracing::info!("loading {}", plain(&source.name));
    let (floor, options) =
        (SceneSource::written(app, "loading", WHILE_LOADING.into(), &[]), options.clone());
    let loaded = Arc::new(floor.load(&mut Vec::new())?);
    let run = Run::quiet(app, Sim::new(Arc::clone(&loaded.scene), 0));
    let mut live = unsaved(floor, run, loaded, &Screen::default(), false)?;
    live.store = store;
    live.next = Some((
        loading,
        Box::new(move |outcome, store| begin(app, &options, source, outcome, store)),
    ));
    display.show(live)
}

fn first_run(
    app: &'static App,
    Play { world, outputs, .. }: &Play,
    (loaded, files): &Outcome,
) -> Result<Run> {
    protect(files, &outputs.files(None))?;
    check_stage(&loaded.scene, world.stage)?;
    Run::new(app, Sim::new(loaded.scene.clone(), world.seed.unwrap_or(0)), outputs)
}

fn begin(
    app: &'static App,
    options: &Play,
    source: SceneSource,
    outcome: Outcome,
    store: Store,
) -> Result<Live> {
    let Play { world, screen, outputs, .. } = options;
    let (mut run, (loaded, files), seed) =
        (first_run(app, options, &outcome)?, outcome, world.seed.unwrap_or(0));
    run.tapes.extend(RecordingFile::flight_recorder(&run.sim));
    let (mut player, difficulty) =
        (Player::new(app, world, source, Arc::clone(&loaded), files), store.settings.difficulty);
    let has_a_title = world.scene.is_none() && world.stage.is_none() && app.title_screen.is_some();
    let is_chosen = world.difficulty.is_some() || app.score(&run.sim).is_some();
    if world.stage.is_some() || !has_a_title && is_chosen && difficulty != Difficulty::default() {
        player.commands.push(Command::Begin(NewGame {
            seed,
            difficulty,
            endless: false,
            stage: world.stage,
        }));
    }
    let mut live = Live::new(loaded, run, Driver::Player(player), store, screen, outputs.debug);
    if has_a_title {
        live.grant(Request::Title)?;
    }
    Ok(live)
}

/// A run with the default settings, which saves nothing but does all the work of recording.
pub fn unsaved(
    source: SceneSource,
    mut run: Run,
    loaded: Arc<LoadedScene>,
    screen: &Screen,
    debug: bool,
) -> Result<Live> {
    if run.tapes.is_empty() {
        let nowhere = Path::new("the recording");
        let recording_file = RecordingFile::writing(std::io::sink(), nowhere, &run.sim);
        run.tapes.push(recording_file.map_err(|error| Failure::writing(nowhere, error))?);
    }
    let (app, store) = (run.app, run.app.unsaved_store());
    let player = Player::new(app, &WorldChoice::default(), source, Arc::clone(&loaded), Vec::new());
    Ok(Live::new(loaded, run, Driver::Player(player), store, screen, debug))
}

pub fn in_the_headset(mut live: Live) -> Result<()> {
    let screen = Screen { xr: true, ..Screen::default() };
    Display::find(live.run.app, &screen, &mut live.store)?
        .map_or(Ok(()), |headset| headset.show(live))
}

pub fn empty_frames(
    app: &App,
    store: &mut Store,
    on_frame: impl FnMut() -> Result<std::ops::ControlFlow<()>>,
) -> Result<()> {
    headset::submit_empty_frames(headset::connect(app.menus.title, store, false)?, on_frame)
}

fn overrule(settings: &mut Settings, options: &Play) {
    settings.smooth_turn |= options.smooth_turn;
    settings.language = options.language.or(settings.language);
    settings.mirror |= options.mirror;
    settings.teleport |= options.teleport;
    settings.vignette &= !options.no_vignette;
    settings.digital |= options.digital;
    settings.dead_zone = options.dead_zone.map_or(settings.dead_zone, |share| share as f32);
    settings.difficulty = options.world.difficulty.unwrap_or(settings.difficulty);
}

/// Shows a run that has been played already.
pub fn watch(options: &Replay, run: Run, playback: Playback) -> Result<()> {
    let (screen, debug, mut store) =
        (&options.screen, options.outputs.debug, run.app.unsaved_store());
    store.settings.language = options.picture.language;
    let display = Display::find(run.app, screen, &mut store)?
        .ok_or_else(|| Failure::Device("there is nowhere to show it".into()))?;
    let loaded = Arc::new(run.loaded_scene()?);
    display.show(Live::new(loaded, run, Driver::Replay(playback), store, screen, debug))
}

impl Display {
    fn find(app: &'static App, screen: &Screen, store: &mut Store) -> Result<Option<Self>> {
        app.looks.prepare_props();
        if !screen.desktop {
            match headset::connect(app.menus.title, store, screen.passthrough) {
                Ok(headset) => return Ok(Some(Self::Headset(Box::new(headset)))),
                Err(error) if screen.xr => {
                    return Err(Failure::Device(format!("{error}\n{}", doctor::help(&error))));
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

    fn show(self, live: Live) -> Result<()> {
        match self {
            Self::Headset(headset) => headset::play(*headset, live),
            Self::Window(events) => window::play(*events, live),
        }
    }
}

fn demo(mut run: Run, debug: bool) -> Result<()> {
    tracing::info!("there is no display to open a window on, so here is a picture of a short demo");
    let shot = Shot {
        size: [1600, 800],
        stereo: true,
        debug,
        passthrough: false,
        language: Default::default(),
    };
    let (mut camera, bot) = (Camera::new(shot, &run)?, run.app.demo_player(0));
    let file = format!("{}-demo.png", run.app.id());
    simulate::play(&mut run, bot, DEMO_TICKS, 90.0, |_| {})?;
    save(&camera.take(&run)?, Path::new(&file))?;
    tracing::info!("saved {file}");
    Ok(())
}
