//! The `onigokko bench` command, which times the same frame loop that `play` runs.
//!
//! The default benchmark is a horde of oni. It matches the workload of the *peers*, which are
//! equivalent programs written for other engines. docs/performance.md describes the method.

mod bodies;
mod horde;
mod level;
mod meter;
mod night;
mod offscreen;
mod options;
mod pilot;
mod scene;
mod steady;
mod time;
mod usage;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches};
use meter::Meter;
use onigokko_engine::{App, Failure, Harness, Result, SceneSource, Subcommand};
use onigokko_sim::{Input, Pacer};
use options::Bench;

/// The `bench` subcommand.
pub fn command() -> Subcommand {
    let about =
        "Measure frames with a horde of oni, or through a whole night, and print one JSON line";
    Subcommand {
        command: Bench::augment_args(clap::Command::new("bench")).about(about),
        run: |app, matches| {
            let options = Bench::from_arg_matches(matches)
                .map_err(|error| Failure::Input(error.to_string()))?;
            check_length_options(&options, matches)?;
            run(app, &options)
        },
    }
}

/// Refuses `--frames` and `--warmup` for a night that is not drawn, because all of it is timed.
fn check_length_options(options: &Bench, matches: &ArgMatches) -> Result<()> {
    let times_a_whole_night = options.night.is_some() && options.offscreen.is_none();
    for name in ["frames", "warmup"] {
        if times_a_whole_night && matches.value_source(name) == Some(ValueSource::CommandLine) {
            return Err(Failure::Input(format!(
                "--{name} cannot be used with --night, unless --offscreen is given too"
            )));
        }
    }
    Ok(())
}

/// Runs the benchmark that `options` selects, and prints its results. The default is the horde.
fn run(app: &'static App, options: &Bench) -> Result<()> {
    let started = Instant::now();
    let frames = options.frames.get();

    if let Some(eye_size) = options.offscreen {
        offscreen::run(app, options, eye_size)
    } else if let Some(count) = options.bodies {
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

/// Submits empty frames to the headset, to measure the cost of the OpenXR runtime alone.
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

/// Runs the horde benchmark, in the headset or headless, until `meter` has measured enough frames.
fn run_horde(app: &'static App, options: &Bench, mut meter: Meter) -> Result<()> {
    let count = options.count;
    let layout = if options.packed { horde::Layout::Packed } else { horde::Layout::Apart };
    let source = SceneSource::from_text(
        app,
        "horde",
        horde::scene(count, layout),
        &options.model_overrides(),
    );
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
