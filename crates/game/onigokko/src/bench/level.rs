//! Benchmarks a glTF level: its loading time, and the ticks of a horde that chases a player through it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use onigokko_engine::navigation::Routes;
use onigokko_engine::{App, Failure, Id, Input, Pose, Result, SceneSource, Sim, routes};

use super::options::Bench;
use super::time::{milliseconds, percentile_ms, timed};

/// The spacing of the positions at which oni may start.
const SPACING_METRES: f32 = 0.7;
const TICKS_BETWEEN_TURNS: u64 = 180;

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
    let load = |entities: &str, rules: &str| load_level(app, level, entities, rules, options);
    let count = options.count as usize;
    let warmup = u64::from(options.warmup);
    let ticks = options.frames.get();

    // Load the level with one oni, to find the positions from which an oni can reach the player.
    let scout = load(&oni_entity(Vec3::ZERO), "")?;
    let player = scout.world().pose(Id::PLAYER).pos;
    let reachable = |routes: &Routes| routes.reachable(player, SPACING_METRES);
    let positions = routes(scout.world()).map(reachable).unwrap_or_default();
    if positions.len() < count {
        return Err(Failure::Input(format!(
            "the level has room for only {} oni with a way to the player",
            positions.len()
        )));
    }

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

/// Loads a scene that holds the glTF file `level`, and returns a new simulation of it. `entities`
/// and `rules` are added to the scene, and are comma-separated lists of inline TOML tables.
fn load_level(
    app: &'static App,
    level: &Path,
    entities: &str,
    rules: &str,
    options: &Bench,
) -> Result<Sim> {
    let text = format!("entity = [{{ kind = 'level' }}, {entities}]\nrule = [{rules}]");
    let source =
        SceneSource::from_text(app, "level", text, &[("level".into(), PathBuf::from(level))]);
    // The harness loads the level's model. Only the loaded scene is kept from it.
    let mut scene = None;
    options.harness(app, source)?.play_headless(|headless| {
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
        let (time, ()) = timed(|| step_walking(&mut sim));
        if tick >= warmup {
            times.push(time);
        }
    }
    times.sort_unstable();
    times
}

/// Runs one tick of a player who walks forward, and turns by a different angle every two seconds.
fn step_walking(sim: &mut Sim) {
    // `turns` counts the turns so far, and wraps at 1000 so that its square stays exact. Squaring
    // it gives an irregular sequence of headings, with no random generator.
    let turns = (sim.tick() / TICKS_BETWEEN_TURNS % 1000) as f32;
    let mut input = Input::default();
    input.head = Pose::new(input.head.pos, turns * turns * 0.37, 0.0);
    input.controls.walk = Vec2::Y;
    sim.step(&input);
}
