//! `onigokko bench`. It runs what `play` runs, with a scene and a stopwatch of its own.
//! docs/performance.md has the method.

mod horde;
mod meter;
mod night;
mod steady;
mod usage;

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use meter::Meter;
use onigokko_sim::{Input, Pacer, Sim};

use crate::failure::Result;
use crate::game::Game;
use crate::load::SceneSource;
use crate::options::{DEFAULT_SCENE, Outputs, Screen, ShotOptions};
use crate::output::{protect, report};
use crate::play::{self, Headless, Live};
use crate::record::EarlierRecording;
use crate::simulate::LastPicture;

#[derive(clap::Args, Clone)]
pub struct Bench {
    /// The glTF model of each oni [default: the game's own]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How many oni there are
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u32).range(1..=horde::LARGEST))]
    count: u32,
    /// How many frames are measured
    #[arg(long, value_name = "N", default_value = "300")]
    frames: NonZeroU64,
    /// How many frames come between the first and those
    #[arg(long, value_name = "N", default_value = "30")]
    warmup: u32,
    /// Use no headset, and do all that a frame does short of calling Vulkan
    #[arg(long)]
    headless: bool,
    /// In place of the horde, time the bot's whole night at the shrine, headless
    #[arg(long, conflicts_with_all = ["count", "frames", "warmup"])]
    night: bool,
    /// Make that the endless night
    #[arg(long, requires = "night")]
    endless: bool,
    /// The peer's choice of thread pools, which changes nothing here
    #[arg(long)]
    stock_pools: bool,
    #[command(flatten)]
    picture: ShotOptions,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(options: &Bench) -> Result<()> {
    let started = Instant::now();
    let models = Vec::from_iter(options.model.clone().map(|file| ("oni".to_owned(), file)));
    if options.night {
        let mut headless = Headless::new(start(
            SceneSource::new(DEFAULT_SCENE, Path::new(""), &models),
            options,
        )?)?;
        let line = night::time(&mut headless, options.endless)?;
        return finish(options, &headless.live.game, &line).and(headless.live.finish());
    }

    let mut live =
        start(SceneSource::written("horde", horde::scene(options.count), &models), options)?;
    let (mut meter, own) = (Meter::new(started, options.warmup, options.frames)?, options.clone());
    live.onlooker = Some(Box::new(move |game| {
        let Some(figures) = meter.note_frame(game.sim.tick())? else {
            return Ok(ControlFlow::Continue(()));
        };
        tracing::info!("{}", horde::end_state(&game.sim));
        finish(&own, game, &figures.line(own.count)).map(ControlFlow::Break)
    }));
    if !options.headless {
        return play::in_the_headset(live);
    }
    let (mut headless, mut elapsed) = (Headless::new(live)?, Duration::ZERO);
    while !headless.live.wants_to_quit() {
        headless.frame(std::mem::replace(&mut elapsed, Pacer::ONE_TICK), Input::default())?;
    }
    headless.live.finish()
}

fn start(source: SceneSource, options: &Bench) -> Result<Live> {
    let mut files = Vec::new();
    let stage = Arc::new(source.load(&mut files)?);
    protect(&files, &options.outputs.files(&[&options.picture.shot]))?;
    let game = Game::new(
        Sim::new(Arc::clone(&stage.scene), 0),
        &options.outputs,
        EarlierRecording::Replaced,
    )?;
    // The peer draws at full size, however late it is.
    let screen = Screen { lockstep: true, least_scale: Some(1.0), ..Screen::default() };
    let mut live = play::unsaved(source, game, stage, &screen, options.outputs.debug)?;
    // It also gives the runtime only colour, and shades the corners that the lenses hide.
    live.store.change(|settings| (settings.depth_layer, settings.visibility_mask) = (false, false));
    Ok(live)
}

fn finish(options: &Bench, game: &Game, line: &str) -> Result<()> {
    report(&options.outputs.files(&[&options.picture.shot]), &format!("{line}\n"))?;
    LastPicture::new(&options.picture, options.outputs.debug, false, game)?.save(game)
}

/// By nearest rank, in milliseconds.
fn percentile(sorted: &[Duration], percent: usize) -> f64 {
    let rank = (percent * sorted.len()).div_ceil(100).saturating_sub(1);
    sorted.get(rank).copied().map_or(0.0, milliseconds)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
