//! The "horde" benchmark on Bevy. docs/performance.md defines the workload and the measuring method.

mod app;
mod args;
mod horde;
mod usage;

use std::{
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use bevy::{
    asset::RecursiveDependencyLoadState, ecs::system::RunSystemOnce, gltf::Gltf, prelude::*,
};
use bevy_mod_openxr::resources::OxrFrameState;
use bevy_mod_xr::session::{XrRequestExitMessage, XrState};

use crate::{
    app::{FirstShown, build_app},
    args::Args,
    horde::{Animating, describe_end_state, places, spawn_horde},
    usage::{CpuSample, peak_rss_mb},
};

const STEP: f64 = 1.0 / 90.0;
const LOAD_TIMEOUT: Duration = Duration::from_secs(300);

type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let started = Instant::now();
    match Args::parse().and_then(|args| run(&args, started)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("peer-bevy: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args, started: Instant) -> Fallible<()> {
    let shown = FirstShown::default();
    let mut app = build_app(args, &shown)?;

    // The simulation stands still while loading, so every run measures the same steps.
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let file = args.model.file_name().ok_or("the model is not a file")?;
    let assets = app.world().resource::<AssetServer>().clone();
    let gltf: Handle<Gltf> = assets.load(PathBuf::from(file));
    let update_until = |app: &mut App, what: &str, done: &dyn Fn(&World) -> bool| -> Fallible<()> {
        while !done(app.world()) {
            if started.elapsed() > LOAD_TIMEOUT {
                return Err(format!("timed out waiting for {what}").into());
            }
            update(app)?;
        }
        Ok(())
    };
    update_until(&mut app, "the model to load", &|_| {
        let state = assets.recursive_dependency_load_state(&gltf);
        state.is_loaded() || state.is_failed()
    })?;
    if let RecursiveDependencyLoadState::Failed(e) = assets.recursive_dependency_load_state(&gltf) {
        return Err(e.to_string().into());
    }
    spawn_horde(app.world_mut(), &gltf, &places(args.count, args.packed))?;
    update_until(&mut app, "every copy to animate", &|world| {
        world.resource::<Animating>().0 >= args.count
    })?;
    if args.headless {
        shown.0.get_or_init(Instant::now);
    }
    update_until(&mut app, "a frame that shows the models", &|_| shown.0.get().is_some())?;
    let first_frame = *shown.0.wait() - started;
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();

    for _ in 0..args.warmup {
        update(&mut app)?;
    }
    let mut frame_ms = Vec::with_capacity(args.frames);
    let before = CpuSample::take()?;
    let mut previous = Instant::now();
    for _ in 0..args.frames {
        update(&mut app)?;
        let frame = app.world().get_resource::<OxrFrameState>();
        if !args.headless && !frame.is_some_and(|frame| frame.should_render) {
            return Err("the runtime stopped asking for frames during the measurement".into());
        }
        let now = Instant::now();
        frame_ms.push(ms(now - previous));
        previous = now;
    }
    let after = CpuSample::take()?;

    let per_frame = |time: Duration| ms(time) / args.frames as f64;
    let process = after.process - before.process;
    let mut driver = Duration::ZERO;
    for (id, thread) in &after.threads {
        let used = thread.cpu - before.threads.get(id).map_or(Duration::ZERO, |t| t.cpu);
        let owner = if thread.is_driver { "driver" } else { "app" };
        eprintln!("thread {:<15} {owner:<6} {:9.3} ms/frame", thread.name, per_frame(used));
        if thread.is_driver {
            driver += used;
        }
    }
    app.world_mut().run_system_once(describe_end_state).map_err(|e| e.to_string())?;
    frame_ms.sort_by(f64::total_cmp);
    let percentile = |p: usize| frame_ms[(p * frame_ms.len()).div_ceil(100) - 1];
    println!(
        "{{\"count\":{},\"frames\":{},\"frame_ms_p50\":{:.3},\"frame_ms_p99\":{:.3},\
         \"app_cpu_ms\":{:.3},\"process_cpu_ms\":{:.3},\"peak_rss_mb\":{:.1},\
         \"first_frame_ms\":{:.1}}}",
        args.count,
        args.frames,
        percentile(50),
        percentile(99),
        per_frame(process.saturating_sub(driver)),
        per_frame(process),
        peak_rss_mb()?,
        ms(first_frame),
    );

    if !args.headless {
        app.world_mut().write_message(XrRequestExitMessage);
        let deadline = Instant::now() + Duration::from_secs(30);
        while *app.world().resource::<XrState>() != XrState::Available && Instant::now() < deadline
        {
            app.update();
        }
    }
    Ok(())
}

fn update(app: &mut App) -> Fallible<()> {
    app.update();
    match app.should_exit() {
        Some(exit) => Err(format!("the app quit early: {exit:?}").into()),
        None => Ok(()),
    }
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
