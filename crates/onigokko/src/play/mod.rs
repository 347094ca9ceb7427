//! `onigokko play`: in the headset, else in a window, else as a picture.

mod headset;
mod live;
mod window;

use std::path::Path;

use live::Live;
use onigokko_replay::Script;
use onigokko_xr::Headset;
use winit::event_loop::EventLoop;

use crate::cli::{DEFAULT_SCENE, Play};
use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::load::{Source, Stage, protect};
use crate::shot::Shot;
use crate::{simulate, watch};

const DEMO_PICTURE: &str = "onigokko-demo.png";
const DEMO: &str = "input = [{ at = 0, drive = [0.6, 1], head = { pitch = -8 } }]";
const DEMO_TICKS: u64 = 150;

pub fn run(options: &Play) -> Result<()> {
    let run = &options.run;
    let source =
        Source::new(run.scene.as_deref().unwrap_or(DEFAULT_SCENE), Path::new(""), &run.models);
    let mut files = Vec::new();
    let stage = source.load(&mut files)?;
    protect(&files, &run.trace)?;
    let game = Game::new(&stage.scene, run.seed.unwrap_or(0), run)?;
    let live =
        |stage, game| Live::new(options, stage, game, watch::watch(source.clone(), files.clone()));

    if !options.desktop {
        match Headset::connect() {
            Ok(headset) => return headset::play(headset, live(stage, game)),
            Err(error) if options.xr => return Err(error.into()),
            Err(error) => tracing::info!("not playing in a headset: {error}"),
        }
    }
    match EventLoop::new() {
        Ok(events) => window::play(events, live(stage, game)),
        Err(error) => {
            tracing::debug!("{error}");
            let cause = "there is no display to open a window on";
            if options.desktop {
                return Err(Failure::Device(cause.into()));
            }
            tracing::info!("{cause}, so here is a picture of a short demo");
            demo(&stage, game, run.debug)
        }
    }
}

fn demo(stage: &Stage, mut game: Game, debug: bool) -> Result<()> {
    let input =
        simulate::play(&mut game, Script::parse("the demo", DEMO.as_bytes())?, DEMO_TICKS, 90.0)?;
    Shot { size: [1600, 800], stereo: true, debug }.save(
        Path::new(DEMO_PICTURE),
        stage,
        &game,
        &input,
    )?;
    tracing::info!("saved {DEMO_PICTURE}");
    Ok(())
}
