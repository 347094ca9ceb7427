//! `onigokko bench`. It runs what `play` runs, with a scene and a stopwatch of its own.
//! docs/performance.md has the method.

mod bodies;
mod horde;
mod level;
mod meter;
mod night;
mod scene;
mod steady;
mod time;
mod usage;

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, FromArgMatches};
use meter::Meter;
use onigokko_engine::{
    App, Failure, Harness, Outputs, Result, SceneSource, ShotOptions, Subcommand,
};
use onigokko_sim::{Input, Pacer};

#[derive(Args)]
struct Bench {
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
    /// Start the horde already pressed together round the head
    #[arg(long, conflicts_with_all = ["night", "bodies", "level"])]
    packed: bool,
    /// In place of the horde, time the bot's whole night, headless: shrine, terraces or bridge
    #[arg(long, value_name = "SCENE", num_args = 0..=1, default_missing_value = "shrine", conflicts_with_all = ["count", "frames", "warmup"])]
    night: Option<String>,
    /// In place of the horde, time the ticks of N loose bodies that two held ones stir
    #[arg(long, value_name = "N", conflicts_with_all = ["count", "night"], value_parser = clap::value_parser!(u32).range(1..=10_000))]
    bodies: Option<u32>,
    /// Time the loading of a level, and the ticks of a horde that chases a player through it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bodies", "night", "model"])]
    level: Option<PathBuf>,
    /// In place of the horde, time the frames of a scene and a hot reload of it, headless
    #[arg(long, value_name = "SCENE", conflicts_with_all = ["bodies", "night", "level", "count", "packed"])]
    scene: Option<String>,
    /// In place of the horde, submit empty frames to the headset: the least that any game could take
    #[arg(long, conflicts_with_all = ["bodies", "night", "level", "scene", "packed", "headless"])]
    empty: bool,
    /// Make the night the endless one
    #[arg(long, requires = "night")]
    endless: bool,
    /// Draw the night's view every ten seconds too, and count how often each pixel is shaded
    #[arg(long, requires = "night")]
    overdraw: bool,
    /// The peer's choice of thread pools, which changes nothing here
    #[arg(long)]
    stock_pools: bool,
    #[command(flatten)]
    picture: ShotOptions,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn command() -> Subcommand {
    let about =
        "Measure frames with a horde of oni, or through a whole night, and print one JSON line";
    Subcommand {
        command: Bench::augment_args(clap::Command::new("bench")).about(about),
        run: |app, matches| {
            run(app, Bench::from_arg_matches(matches).map_err(|it| Failure::Input(it.to_string()))?)
        },
    }
}

fn run(app: &'static App, options: Bench) -> Result<()> {
    let started = Instant::now();
    let Bench { count, model, outputs, picture, .. } = options;
    let models = Vec::from_iter(model.map(|file| ("oni".to_owned(), file)));
    if let Some(count) = options.bodies {
        println!("{}", bodies::time(app, count, options.warmup, options.frames.get())?);
        return Ok(());
    }
    if let Some(file) = options.level {
        let ticks = [options.warmup.into(), options.frames.get()];
        println!("{}", level::time(app, &file, count, ticks, &outputs, &picture)?);
        return Ok(());
    }
    if let Some(night) = &options.night {
        let scene = SceneSource::new(app, night, Path::new(""), &models);
        let harness = Harness::new(app, scene, outputs, picture)?;
        return harness.play_headless(|headless| {
            night::time(headless, options.endless, options.overdraw).map(Some)
        });
    }

    if let Some(scene) = &options.scene {
        let scene = SceneSource::new(app, scene, Path::new(""), &models);
        return Harness::new(app, scene, outputs, picture)?.play_headless(|headless| {
            scene::time(headless, options.warmup, options.frames.get()).map(Some)
        });
    }

    let mut meter = Meter::new(started, options.warmup, options.frames)?;
    if options.empty {
        let mut frames = 0..;
        return Harness::empty_frames(app, || {
            let Some(figures) = meter.note_frame(frames.next().unwrap_or_default())? else {
                return Ok(ControlFlow::Continue(()));
            };
            println!("{}", figures.line(0));
            Ok(ControlFlow::Break(()))
        });
    }
    let horde = SceneSource::written(
        app,
        "horde",
        horde::scene(
            count,
            if options.packed { horde::Start::Packed } else { horde::Start::Apart },
        ),
        &models,
    );
    let harness = Harness::new(app, horde, outputs, picture)?;
    let harness = harness.on_frame(move |sim| {
        Ok(meter.note_frame(sim.tick())?.map(|figures| {
            tracing::info!("{}", horde::end_state(sim));
            figures.line(count)
        }))
    });
    if !options.headless {
        return harness.play_in_the_headset();
    }
    harness.play_headless(|headless| {
        let mut elapsed = Duration::ZERO;
        while !headless.wants_to_quit() {
            headless.frame(std::mem::replace(&mut elapsed, Pacer::ONE_TICK), Input::default())?;
        }
        Ok(None)
    })
}
