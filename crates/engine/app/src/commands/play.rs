//! The command `play`. It uses the headset, or else a window, or else saves a picture of a demo.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use onigokko_document::printable;
use onigokko_world::{Command, Difficulty, NewGame, Sim};

use super::sim;
use crate::app::App;
use crate::assets::SceneSource;
use crate::exported::Exported;
use crate::failure::Result;
use crate::options::{Play, check_stage};
use crate::output::check_outputs;
use crate::runtime::record::RecordingFile;
use crate::runtime::run::Run;
use crate::runtime::shot::{Camera, Shot, save};
use crate::runtime::{
    Demo, Display, Driver, FirstRun, GameLoop, Player, Progress, SceneAndFiles, load_scene,
    seed_from_clock, unsaved_game_loop,
};
use crate::settings::{Settings, Store};
use crate::task::Task;

const DEMO_TICKS: u64 = 150;
/// If a scene takes longer than this to load, its progress is shown in [`LOADING_SCENE`].
const QUICK_LOAD_TIME: Duration = Duration::from_millis(500);
const LOADING_SCENE: &str = "sky = 'dusk'
entity = [{ kind = 'block', pos = [0, -0.1, 0], size = [200, 0.1, 200], surface = 'stone' }]";

/// Runs `play`. The scene loads on another thread while a headset or a window is found.
///
/// If the user's own scene is slow to load, a loading screen is shown until it is ready. If there
/// is neither a headset nor a window, a picture of a demo is saved instead.
pub fn run(app: &'static App, options: &Play) -> Result<()> {
    let Play { world, screen, outputs, .. } = options;
    let own_scene = app.export.map(Exported::scene);
    let scene = own_scene.as_deref().or(world.scene.as_deref()).unwrap_or(app.default_scene());
    let source = SceneSource::new(app, scene, Path::new(""), &world.models);
    let progress = Progress::start();
    let loading = Task::spawn({
        let source = source.clone();
        let progress = progress.clone();
        move || load_scene(&source, &progress)
    });

    // Mistakes in the user's files are reported before the OpenXR runtime starts. A built-in scene
    // loads in parallel with the runtime's startup instead.
    let has_user_files = source.file.is_some() || !world.models.is_empty();
    // `Some` if the user's scene loaded quickly enough to need no loading screen.
    let loaded_early =
        if has_user_files { loading.wait_up_to(QUICK_LOAD_TIME).transpose()? } else { None };
    if let Some((_, files)) = &loaded_early {
        check_outputs(files, &outputs.files(None))?;
    }

    // Load the player's saved settings and scores, and apply the command line's options on top.
    let mut store = app.unsaved_store().open(app.id());
    override_settings(&mut store.settings, options);
    store.has_guest = options.guest;
    // A display is the headset or a window. With neither, wait for the scene and save a picture.
    let Some(display) = Display::find(app, screen, &mut store)? else {
        let loaded = loaded_early.map_or_else(|| loading.finish(), Ok)?;
        return save_demo_picture(create_run(app, options, &loaded)?, outputs.debug);
    };

    let game_loop = if let Some(loaded) = loaded_early {
        start_game(app, options, source, loaded, store)?
    } else if has_user_files {
        start_loading_screen(app, options, source, loading, progress, store)?
    } else {
        // A built-in scene loads quickly, so it needs no loading screen.
        start_game(app, options, source, loading.finish()?, store)?
    };
    display.show(game_loop)
}

/// Creates a game loop that shows a loading screen until `loading` has finished, and then plays the
/// scene from `source`.
fn start_loading_screen(
    app: &'static App,
    options: &Play,
    source: SceneSource,
    loading: Task<Result<SceneAndFiles>>,
    progress: Progress,
    store: Store,
) -> Result<GameLoop> {
    tracing::info!("loading {}", printable(&source.name));
    let floor = SceneSource::from_text(app, "loading", LOADING_SCENE.into(), &[]);
    let loaded = Arc::new(floor.load(&mut Vec::new())?);
    let run = Run::without_outputs(app, Sim::new(Arc::clone(&loaded.scene), 0));
    let mut game_loop =
        unsaved_game_loop(floor, run, loaded, &options.screen, options.outputs.debug)?;
    game_loop.store = store;

    let options = options.clone();
    let difficulty = game_loop.store.settings.difficulty;
    let prepare = move || first_run(app, &options, source, loading.finish()?, difficulty);
    game_loop.load_first_run(progress, prepare);
    Ok(game_loop)
}

/// Starts a simulation of the loaded scene, with the trace and the recording that the options ask
/// for. It fails if one of those would overwrite a file of the scene, or if the scene does not have
/// the requested starting stage.
fn create_run(
    app: &'static App,
    Play { world, outputs, .. }: &Play,
    (loaded, files): &SceneAndFiles,
) -> Result<Run> {
    check_outputs(files, &outputs.files(None))?;
    check_stage(&loaded.scene, world.stage)?;
    let default_seed = if (app.has_secret_start)(&loaded.scene) { seed_from_clock() } else { 0 };
    Run::new(app, Sim::new(loaded.scene.clone(), world.seed.unwrap_or(default_seed)), outputs)
}

/// Creates the game loop in which the player plays the loaded scene.
fn start_game(
    app: &'static App,
    options: &Play,
    source: SceneSource,
    scene_and_files: SceneAndFiles,
    store: Store,
) -> Result<GameLoop> {
    let FirstRun { run, player, demo } =
        first_run(app, options, source, scene_and_files, store.settings.difficulty)?;
    let loaded = player.newest_scene();
    let driver = Driver::Player(player);
    let mut game_loop =
        GameLoop::new(loaded, run, driver, store, &options.screen, options.outputs.debug);
    if demo.is_some() {
        game_loop.open_title(demo);
    }
    Ok(game_loop)
}

/// Sets up the run of the loaded scene, at the `difficulty` of the player's settings. It opens on the
/// title screen if the game has one, and the command line names no scene or stage.
fn first_run(
    app: &'static App,
    options: &Play,
    source: SceneSource,
    scene_and_files: SceneAndFiles,
    difficulty: Difficulty,
) -> Result<FirstRun> {
    let world = &options.world;
    let mut run = create_run(app, options, &scene_and_files)?;
    // The flight recorder records every run, whether or not `--record` was given.
    run.recordings.extend(RecordingFile::flight_recorder(app.id(), &run.sim));
    let (loaded, files) = scene_and_files;
    let mut player = Player::new(app, world, source, Arc::clone(&loaded), files);

    // A new simulation is at its first stage and the default difficulty, so anything else needs a
    // `Begin` command. A difficulty from the command line applies to any scene, and the saved one
    // only to scenes that keep a score.
    let opens_title = world.scene.is_none() && world.stage.is_none() && app.title_screen.is_some();
    let difficulty_applies = world.difficulty.is_some() || app.score(&run.sim).is_some();
    let changes_difficulty =
        !opens_title && difficulty_applies && difficulty != Difficulty::default();
    if world.stage.is_some() || changes_difficulty {
        player.commands.push(Command::Begin(NewGame {
            seed: run.sim.seed(),
            difficulty,
            endless: false,
            stage: world.stage,
        }));
    }

    let demo = if opens_title { Demo::new(app, loaded, 0)? } else { None };
    Ok(FirstRun { run, player, demo })
}

/// Applies the command line's options on top of the saved settings.
fn override_settings(settings: &mut Settings, options: &Play) {
    // A flag that is absent leaves its setting as it was saved.
    settings.smooth_turn |= options.smooth_turn;
    settings.language = options.language.or(settings.language);
    settings.mirror |= options.mirror;
    settings.teleport |= options.teleport;
    if options.no_vignette {
        settings.vignette = false;
    }
    settings.digital |= options.digital;
    settings.dead_zone = options.dead_zone.map_or(settings.dead_zone, |share| share as f32);
    settings.difficulty = options.world.difficulty.unwrap_or(settings.difficulty);
}

/// Lets the bot play briefly, and saves a stereo picture as `GAME-demo.png`. This is what `play`
/// does when there is neither a headset nor a display.
fn save_demo_picture(mut run: Run, debug: bool) -> Result<()> {
    tracing::info!("there is no display to open a window on, so here is a picture of a short demo");
    let shot = Shot {
        size: [1600, 800],
        stereo: true,
        debug,
        passthrough: false,
        language: Default::default(),
        viewpoint: Default::default(),
    };
    let mut camera = Camera::new(shot, &run)?;
    let bot = run.app.demo_player(0);

    let file = format!("{}-demo.png", run.app.id());
    let frames_per_second = 90.0;
    sim::play(&mut run, bot, DEMO_TICKS, frames_per_second, |_| {})?;
    save(&camera.take(&run)?, Path::new(&file))?;
    tracing::info!("saved {file}");
    Ok(())
}
