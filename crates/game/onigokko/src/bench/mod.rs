//! The `onigokko bench` command, which times the same frame loop that `play` runs.
//!
//! The default benchmark is a horde of oni. It matches the workload of the *peers*, which are
//! equivalent programs written for other engines. docs/performance.md describes the method.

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
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u32).range(1..=horde::MAX_COUNT))]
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
            let options = Bench::from_arg_matches(matches)
                .map_err(|error| Failure::Input(error.to_string()))?;
            run(app, &options)
        },
    }
}

impl Bench {
    /// The `--model` option, as a list of entity kinds and the files that replace their models.
    fn model_overrides(&self) -> Vec<(String, PathBuf)> {
        Vec::from_iter(self.model.clone().map(|file| ("oni".to_owned(), file)))
    }

    fn harness(&self, app: &'static App, source: SceneSource) -> Result<Harness> {
        Harness::new(app, source, self.outputs.clone(), self.picture.clone())
    }

    /// A harness for a built-in scene or a scene file.
    fn harness_for_scene(&self, app: &'static App, scene: &str) -> Result<Harness> {
        self.harness(app, SceneSource::new(app, scene, Path::new(""), &self.model_overrides()))
    }
}

fn run(app: &'static App, options: &Bench) -> Result<()> {
    let started = Instant::now();
    let frames = options.frames.get();

    if let Some(count) = options.bodies {
        println!("{}", bodies::measure(app, count, options.warmup, frames)?);
        Ok(())
    } else if let Some(file) = &options.level {
        println!("{}", level::measure(app, file, options)?);
        Ok(())
    } else if let Some(night) = &options.night {
        options.harness_for_scene(app, night)?.play_headless(|headless| {
            night::measure(headless, options.endless, options.overdraw).map(Some)
        })
    } else if let Some(scene) = &options.scene {
        options
            .harness_for_scene(app, scene)?
            .play_headless(|headless| scene::measure(headless, options.warmup, frames).map(Some))
    } else {
        let meter = Meter::new(started, options.warmup, options.frames)?;
        if options.empty { run_empty_frames(app, meter) } else { run_horde(app, options, meter) }
    }
}

fn run_empty_frames(app: &'static App, mut meter: Meter) -> Result<()> {
    let mut frame = 0;
    Harness::empty_frames(app, || {
        let results = meter.end_frame(frame)?;
        frame += 1;
        let Some(results) = results else { return Ok(ControlFlow::Continue(())) };
        println!("{}", results.json_line(0));
        Ok(ControlFlow::Break(()))
    })
}

fn run_horde(app: &'static App, options: &Bench, mut meter: Meter) -> Result<()> {
    let count = options.count;
    let layout = if options.packed { horde::Layout::Packed } else { horde::Layout::Apart };
    let source =
        SceneSource::written(app, "horde", horde::scene(count, layout), &options.model_overrides());
    let harness = options.harness(app, source)?.on_frame(move |sim| {
        let Some(results) = meter.end_frame(sim.tick())? else { return Ok(None) };
        tracing::info!("{}", horde::end_state(sim));
        Ok(Some(results.json_line(count)))
    });

    if !options.headless {
        return harness.play_in_the_headset();
    }
    harness.play_headless(|headless| {
        // No time passes before the first frame, and exactly one tick passes before each later one.
        let mut elapsed = Duration::ZERO;
        while !headless.wants_to_quit() {
            headless.frame(elapsed, Input::default())?;
            elapsed = Pacer::ONE_TICK;
        }
        Ok(None)
    })
}
