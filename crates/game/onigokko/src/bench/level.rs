//! Benchmarks a glTF level: its loading time, and the ticks of a horde that chases a player through it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::Vec3;
use onigokko_engine::navigation::Routes;
use onigokko_engine::{App, Failure, Harness, Id, Result, SceneSource, Sim, routes};

use super::options::Bench;
use super::pilot::strolling_input;
use super::time::{milliseconds, percentile_ms, timed};

/// The spacing of the positions at which oni may start.
const SPACING_METRES: f32 = 0.7;

/// Scene rules that spawn or remove an obstacle once a second, which changes the navigation mesh.
const OBSTACLE_RULES: &str =
    "{ name = 'comes', when = { after = 2 }, repeat = true, then = { spawn = 'block' } },
    { waits_for = 'comes', when = { after = 1 }, repeat = true, then = { remove = 'block' } }";
/// The shortest run with the obstacle. It is long enough to spawn and remove the obstacle twice.
const OBSTACLE_RUN_TICKS: u64 = 720;
/// The number of oni in the run with the obstacle. Spread through the level, they search as much of
/// it as a whole horde does.
const OBSTACLE_RUN_ONI: usize = 20;

/// Runs the benchmark, and returns the results as a line of JSON.
pub fn measure(app: &'static App, level: &Path, options: &Bench) -> Result<String> {
    let load = |entities: &str, rules: &str| {
        new_sim(options.harness(app, level_source(app, level, entities, rules))?)
    };
    let count = options.count as usize;
    let warmup = u64::from(options.warmup);
    let ticks = options.frames.get();

    let positions = starting_positions(app, level, count)?;

    // First run: time the loading of the level with the whole horde, and then the horde's ticks.
    let horde = spread_oni(count, &positions);
    let started = Instant::now();
    let sim = load(&horde, "")?;
    let ready = milliseconds(started.elapsed());
    let times = sorted_tick_times(sim, warmup, ticks);
    let [p50, p99, max] = [50, 99, 100].map(|percent| percentile_ms(&times, percent));

    // Second run: a block appears and disappears among a few oni. The slowest tick shows the cost
    // of updating the navigation mesh.
    let oni_and_obstacle = format!(
        "{} {{ kind = 'block', count = 0, pos = {} }}",
        spread_oni(OBSTACLE_RUN_ONI, &positions),
        positions[positions.len() / 2]
    );
    let sim = load(&oni_and_obstacle, OBSTACLE_RULES)?;
    let obstacle_times = sorted_tick_times(sim, warmup, ticks.max(OBSTACLE_RUN_TICKS));
    let change = percentile_ms(&obstacle_times, 100);

    Ok(format!(
        "{{\"count\":{count},\"ready_ms\":{ready:.0},\"tick_ms_p50\":{p50:.3},\"tick_ms_p99\":{p99:.3},\"tick_ms_max\":{max:.3},\"change_ms\":{change:.3}}}"
    ))
}

/// The source of a scene that holds the glTF file `level`, with `count` oni spread through it.
pub fn horde_source(app: &'static App, level: &Path, count: usize) -> Result<SceneSource> {
    let positions = starting_positions(app, level, count)?;
    Ok(level_source(app, level, &spread_oni(count, &positions), ""))
}

/// Loads the level with one oni, to find the positions from which an oni can reach the player.
/// Fails if there are fewer than `count`.
fn starting_positions(app: &'static App, level: &Path, count: usize) -> Result<Vec<Vec3>> {
    let source = level_source(app, level, &oni_entity(Vec3::ZERO), "");
    let scout =
        new_sim(Harness::without_devices(app, source, Default::default(), Default::default())?)?;
    let player = scout.world().pose(Id::PLAYER).pos;
    let reachable = |routes: &Routes| routes.reachable(player, SPACING_METRES);
    let positions = routes(scout.world()).map(reachable).unwrap_or_default();
    if positions.len() < count {
        return Err(Failure::Input(format!(
            "the level has room for only {} oni with a way to the player",
            positions.len()
        )));
    }
    Ok(positions)
}

/// The source of a scene that holds the glTF file `level`. `entities` and `rules` are added to the
/// scene, and are comma-separated lists of inline TOML tables.
fn level_source(app: &'static App, level: &Path, entities: &str, rules: &str) -> SceneSource {
    let text = format!("entity = [{{ kind = 'level' }}, {entities}]\nrule = [{rules}]");
    SceneSource::from_text(app, "level", text, &[("level".into(), PathBuf::from(level))])
}

/// A new simulation of the scene that `harness` has loaded. Nothing else is kept from the harness.
fn new_sim(harness: Harness) -> Result<Sim> {
    let mut scene = None;
    harness.play_headless(|headless| {
        scene = Some(headless.sim().scene().clone());
        Ok(None)
    })?;
    Ok(Sim::new(scene.expect("the frames have been driven"), 0))
}

/// One oni at `pos`, as an inline TOML table with a trailing comma.
fn oni_entity(pos: Vec3) -> String {
    format!("{{ kind = 'oni', pos = {pos}, size = [0.5, 1.5, 0.5], speed = 1 }},")
}

/// Writes the entities of `count` oni that are spread evenly over `positions`.
fn spread_oni(count: usize, positions: &[Vec3]) -> String {
    (0..count).map(|index| oni_entity(positions[index * positions.len() / count])).collect()
}

/// Runs `warmup` untimed ticks and then `ticks` timed ones, while the player walks around. Returns
/// the times in ascending order.
fn sorted_tick_times(mut sim: Sim, warmup: u64, ticks: u64) -> Vec<Duration> {
    let mut times = Vec::new();
    for tick in 0..warmup + ticks {
        let (time, ()) = timed(|| sim.step(&strolling_input(&sim)));
        if tick >= warmup {
            times.push(time);
        }
    }
    times.sort_unstable();
    times
}
