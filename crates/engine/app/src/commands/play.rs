//! The command `play`: in the headset, else in a window, else as a picture.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use onigokko_document::plain;
use onigokko_world::{Command, Difficulty, NewGame, Sim};

use super::sim;
use crate::app::App;
use crate::assets::SceneSource;
use crate::failure::Result;
use crate::options::{Play, Screen, check_stage};
use crate::output::protect;
use crate::runtime::record::RecordingFile;
use crate::runtime::run::Run;
use crate::runtime::shot::{Camera, Shot, save};
use crate::runtime::{Display, Driver, GameLoop, Loading, Outcome, Player, unsaved};
use crate::settings::{Settings, Store};
use crate::ui::Request;

const DEMO_TICKS: u64 = 150;
/// A scene that takes longer to load has its progress shown, over a bare floor.
const PATIENCE: Duration = Duration::from_millis(500);
const WHILE_LOADING: &str = "sky = 'dusk'
entity = [{ kind = 'block', pos = [0, -0.1, 0], size = [200, 0.1, 200], surface = 'stone' }]";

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
    let mut game_loop = unsaved(floor, run, loaded, &Screen::default(), false)?;
    game_loop.store = store;
    game_loop.next = Some((
        loading,
        Box::new(move |outcome, store| begin(app, &options, source, outcome, store)),
    ));
    display.show(game_loop)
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
) -> Result<GameLoop> {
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
    let mut game_loop =
        GameLoop::new(loaded, run, Driver::Player(player), store, screen, outputs.debug);
    if has_a_title {
        game_loop.grant(Request::Title)?;
    }
    Ok(game_loop)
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
    sim::play(&mut run, bot, DEMO_TICKS, 90.0, |_| {})?;
    save(&camera.take(&run)?, Path::new(&file))?;
    tracing::info!("saved {file}");
    Ok(())
}
