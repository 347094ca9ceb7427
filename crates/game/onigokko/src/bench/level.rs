//! A level: how long it takes to be ready, and a horde's ticks as it chases a player through it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use glam::{Vec2, Vec3};
use onigokko_engine::space::navigation::Routes;
use onigokko_engine::{
    App, Failure, Harness, Id, Input, Outputs, Pose, Result, SceneSource, ShotOptions, Sim,
};

use super::time::{milliseconds, percentile, timed};

/// Metres between the places that the oni may start in.
const APART: f32 = 0.7;

/// Rules by which an obstacle comes or goes each second.
const COMES_AND_GOES: &str =
    "{ name = 'comes', when = { after = 2 }, repeat = true, then = { spawn = 'block' } },
    { waits_for = 'comes', when = { after = 1 }, repeat = true, then = { remove = 'block' } }";

/// Long enough for the obstacle to come and go twice.
const TICKS_OF_CHANGES: u64 = 720;
/// So many oni are spread through the level meanwhile. They search as much of it as a horde does.
const FEW: usize = 20;

/// A step of a walk that turns every two seconds, by an angle that never repeats.
fn stroll(sim: &mut Sim) {
    let turns = (sim.tick() / 180 % 1000) as f32;
    let mut input = Input::default();
    (input.head, input.controls.walk) =
        (Pose::new(input.head.pos, turns * turns * 0.37, 0.0), Vec2::Y);
    sim.step(&input);
}

fn load(
    app: &'static App,
    level: &Path,
    [others, rules]: [&str; 2],
    outputs: &Outputs,
    picture: &ShotOptions,
) -> Result<Sim> {
    let text = format!("entity = [{{ kind = 'level' }}, {others}]\nrule = [{rules}]");
    let source =
        SceneSource::written(app, "level", text, &[("level".into(), PathBuf::from(level))]);
    let mut scene = None;
    Harness::new(app, source, outputs.clone(), picture.clone())?.play_headless(|headless| {
        scene = Some(headless.sim().scene().clone());
        Ok(None)
    })?;
    Ok(Sim::new(scene.expect("the frames have been driven"), 0))
}

/// Gives the line of figures.
pub fn time(
    app: &'static App,
    level: &Path,
    count: u32,
    [warmup, ticks]: [u64; 2],
    outputs: &Outputs,
    picture: &ShotOptions,
) -> Result<String> {
    let oni =
        |pos: Vec3| format!("{{ kind = 'oni', pos = {pos}, size = [0.5, 1.5, 0.5], speed = 1 }},");
    let scout = load(app, level, [&oni(Vec3::ZERO), ""], outputs, picture)?;
    let (world, count) = (scout.world(), count as usize);
    let reachable = |routes: &Routes| routes.reachable(world.pose(Id::PLAYER).pos, APART);
    let places = world.routes().map(reachable).unwrap_or_default();
    if places.len() < count {
        return Err(Failure::Input(format!(
            "the level has room for only {} oni with a way to the player",
            places.len()
        )));
    }
    let spread = |count: usize| {
        String::from_iter((0..count).map(|it| oni(places[it * places.len() / count])))
    };
    let horde = spread(count);

    let times = |mut sim: Sim, ticks: u64| {
        let times = (0..warmup + ticks).map(|_| timed(|| stroll(&mut sim)).0);
        let mut times = Vec::from_iter(times).split_off(warmup as usize);
        times.sort_unstable();
        [50, 99, 100].map(|it| percentile(&times, it))
    };
    let started = Instant::now();
    let sim = load(app, level, [&horde, ""], outputs, picture)?;
    let ready = milliseconds(started.elapsed());
    let [median, late, worst] = times(sim, ticks);

    let few = format!(
        "{} {{ kind = 'block', count = 0, pos = {} }}",
        spread(FEW),
        places[places.len() / 2]
    );
    let changing = load(app, level, [&few, COMES_AND_GOES], outputs, picture)?;
    let [.., change] = times(changing, ticks.max(TICKS_OF_CHANGES));
    Ok(format!(
        "{{\"count\":{count},\"ready_ms\":{ready:.0},\"tick_ms_p50\":{median:.3},\"tick_ms_p99\":{late:.3},\"tick_ms_max\":{worst:.3},\"change_ms\":{change:.3}}}"
    ))
}
