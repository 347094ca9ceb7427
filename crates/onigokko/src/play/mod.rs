//! `onigokko play`: in the headset, else in a window, else as a picture.

mod headset;
mod live;
mod transport;
mod window;

use std::path::Path;

use live::{Driver, Live};
use onigokko_replay::Script;
use onigokko_sim::control::StickResponse;
use onigokko_sim::{Comfort, Command, Movement, Pacer, Sim, Turning};
use onigokko_xr::Headset;
pub use transport::Transport;
use winit::event_loop::EventLoop;

use crate::cli::{DEFAULT_SCENE, Play, Screen};
use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::load::{Source, Stage, protect};
use crate::record::Tape;
use crate::shot::{Shot, save};
use crate::simulate;

const DEMO_PICTURE: &str = "onigokko-demo.png";
const DEMO: &str = "input = [{ at = 0, drive = [0.6, 1], head = { yaw = -8, pitch = -8 } }]";
const DEMO_TICKS: u64 = 150;

enum Display {
    Headset(Box<Headset>),
    Window(Box<EventLoop<()>>),
}

pub fn run(options: &Play) -> Result<()> {
    let Play { world, screen, outputs, .. } = options;
    let source =
        Source::new(world.scene.as_deref().unwrap_or(DEFAULT_SCENE), Path::new(""), &world.models);
    let mut files = Vec::new();
    let stage = source.load(&mut files)?;
    protect(&files, outputs.files())?;
    let mut game = Game::new(Sim::new(stage.scene.clone(), world.seed.unwrap_or(0)), outputs)?;
    let Some(display) = Display::find(screen)? else { return demo(game, outputs.debug) };

    game.tapes.extend(Tape::flight_recorder(&game.sim));
    let comfort = Comfort {
        turning: if options.smooth_turn { Turning::Smooth } else { Turning::Snap },
        movement: if options.teleport { Movement::Teleport } else { Movement::Walk },
        vignette: !options.no_vignette,
    };
    let driver = Driver::Player {
        pacer: Pacer::default(),
        commands: vec![Command::Comfort(comfort)],
        reloads: crate::watch::watch(source, files),
    };
    let response = StickResponse { dead_zone: options.dead_zone as f32, digital: options.digital };
    display.show(Live::new(stage, game, driver, response, screen.frames, outputs.debug))
}

/// Shows a run that has been played already.
pub fn watch(screen: &Screen, debug: bool, game: Game, transport: Transport) -> Result<()> {
    let display = Display::find(screen)?
        .ok_or_else(|| Failure::Device("there is nowhere to show it".into()))?;
    let (stage, driver) = (Stage::of(game.sim.scene()), Driver::Replay(transport));
    display.show(Live::new(stage, game, driver, StickResponse::default(), screen.frames, debug))
}

impl Display {
    fn find(screen: &Screen) -> Result<Option<Self>> {
        if !screen.desktop {
            match Headset::connect() {
                Ok(headset) => return Ok(Some(Self::Headset(Box::new(headset)))),
                Err(error) if screen.xr => return Err(error.into()),
                Err(error) => tracing::info!("not playing in a headset: {error}"),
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
    let script =
        Script::parse("the demo", DEMO.as_bytes(), &mut |_| Err("it loads no scene".into()))?;
    simulate::play(&mut game, &script.inputs, DEMO_TICKS, 90.0, |_| {})?;
    save(&Shot { size: [1600, 800], stereo: true, debug }.take(&game)?, Path::new(DEMO_PICTURE))?;
    tracing::info!("saved {DEMO_PICTURE}");
    Ok(())
}
