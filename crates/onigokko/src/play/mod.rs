//! `onigokko play`: in the headset, else in a window, else as a picture.

mod headless;
mod headset;
mod identity;
mod live;
mod player;
mod title;
mod transport;
mod window;

use std::path::Path;
use std::sync::Arc;

pub use headless::Headless;
pub use live::Live;
use live::{Driver, Sample};
use onigokko_bot::Bot;
use onigokko_sim::night::Difficulty;
use onigokko_sim::{Command, Fresh, Sim};
use onigokko_xr::Headset;
use player::Player;
pub use transport::Transport;
use winit::event_loop::EventLoop;

use crate::doctor;
use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::load::{SceneSource, StagedScene};
use crate::menu::Request;
use crate::options::{DEFAULT_SCENE, Play, Screen, WorldChoice};
use crate::output::protect;
use crate::present::prepare_props;
use crate::record::{EarlierRecording, Tape};
use crate::shot::{Camera, Shot, save};
use crate::simulate;
use crate::store::{Settings, Store};

const DEMO_PICTURE: &str = "onigokko-demo.png";
const DEMO_TICKS: u64 = 150;

enum Display {
    Headset(Box<Headset>),
    Window(Box<EventLoop<()>>),
}

pub fn run(options: &Play) -> Result<()> {
    let Play { world, screen, outputs, .. } = options;
    let source = SceneSource::new(
        world.scene.as_deref().unwrap_or(DEFAULT_SCENE),
        Path::new(""),
        &world.models,
    );
    let mut files = Vec::new();
    let stage = Arc::new(source.load(&mut files)?);
    protect(&files, &outputs.files(&[]))?;
    let seed = world.seed.unwrap_or(0);
    let mut store = Store::open();
    overrule(&mut store.settings, options);
    let display = Display::find(screen, &mut store)?;
    let mut game =
        Game::new(Sim::new(stage.scene.clone(), seed), outputs, EarlierRecording::MovedAside)?;
    let Some(display) = display else { return demo(game, outputs.debug) };

    game.tapes.extend(Tape::flight_recorder(&game.sim));
    let (mut player, difficulty) =
        (Player::new(world, source, Arc::clone(&stage), files), store.settings.difficulty);
    if world.scene.is_some() && game.sim.night().is_some() && difficulty != Difficulty::default() {
        player.commands.push(Command::Begin(Fresh { seed, difficulty, endless: false }));
    }
    let mut live = Live::new(stage, game, Driver::Player(player), store, screen, outputs.debug);
    if world.scene.is_none() {
        live.grant(Request::Title)?;
    }
    display.show(live)
}

/// A run with the default settings, which saves nothing but does all the work of recording.
pub fn unsaved(
    source: SceneSource,
    mut game: Game,
    stage: Arc<StagedScene>,
    screen: &Screen,
    debug: bool,
) -> Result<Live> {
    if game.tapes.is_empty() {
        let nowhere = Path::new("the recording");
        let tape = Tape::writing(std::io::sink(), nowhere, &game.sim);
        game.tapes.push(tape.map_err(|error| Failure::writing(nowhere, error))?);
    }
    let player = Player::new(&WorldChoice::default(), source, Arc::clone(&stage), Vec::new());
    Ok(Live::new(stage, game, Driver::Player(player), Store::default(), screen, debug))
}

pub fn in_the_headset(mut live: Live) -> Result<()> {
    let screen = Screen { xr: true, ..Screen::default() };
    Display::find(&screen, &mut live.store)?.map_or(Ok(()), |headset| headset.show(live))
}

fn overrule(settings: &mut Settings, options: &Play) {
    settings.smooth_turn |= options.smooth_turn;
    settings.mirror |= options.mirror;
    settings.teleport |= options.teleport;
    settings.vignette &= !options.no_vignette;
    settings.digital |= options.digital;
    settings.dead_zone = options.dead_zone.map_or(settings.dead_zone, |share| share as f32);
    settings.difficulty = options.world.difficulty.unwrap_or(settings.difficulty);
}

/// Shows a run that has been played already.
pub fn watch(screen: &Screen, debug: bool, game: Game, transport: Transport) -> Result<()> {
    let mut store = Store::default();
    let display = Display::find(screen, &mut store)?
        .ok_or_else(|| Failure::Device("there is nowhere to show it".into()))?;
    let stage = Arc::new(game.stage()?);
    display.show(Live::new(stage, game, Driver::Replay(transport), store, screen, debug))
}

impl Display {
    fn find(screen: &Screen, store: &mut Store) -> Result<Option<Self>> {
        prepare_props();
        if !screen.desktop {
            match headset::connect(store, screen.passthrough) {
                Ok(headset) => return Ok(Some(Self::Headset(Box::new(headset)))),
                Err(error) if screen.xr => {
                    return Err(Failure::Device(format!("{error}\n{}", doctor::help(&error))));
                }
                Err(error) => tracing::info!(
                    "not playing in a headset: {error}. `onigokko doctor` says how to mend that"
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

fn demo(mut game: Game, debug: bool) -> Result<()> {
    tracing::info!("there is no display to open a window on, so here is a picture of a short demo");
    let shot = Shot { size: [1600, 800], stereo: true, debug, passthrough: false };
    let (mut camera, mut bot) = (Camera::new(shot, &game)?, Bot::new(0, None));
    simulate::play(&mut game, |sim| bot.input(sim), DEMO_TICKS, 90.0, |_| {})?;
    save(&camera.take(&game)?, Path::new(DEMO_PICTURE))?;
    tracing::info!("saved {DEMO_PICTURE}");
    Ok(())
}
