//! A level: how long it takes to be ready, and a horde's ticks as it chases a player through it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use glam::Vec2;
use onigokko_engine::activity::State;
use onigokko_engine::{
    App, Harness, Id, Input, Outputs, Pose, Result, SceneSource, ShotOptions, Sim,
};

use super::time::{milliseconds, percentile};

/// The ticks between one oni's place and the next one's, on a walk that finds places for them.
const APART: u64 = 100;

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
    others: &str,
    outputs: &Outputs,
    picture: &ShotOptions,
) -> Result<Sim> {
    let text = format!("entity = [{{ kind = 'level' }}, {others}]");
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
    let (mut scout, mut horde) = (load(app, level, "", outputs, picture)?, String::new());
    for _ in 0..count {
        (0..APART).for_each(|_| stroll(&mut scout));
        while scout.world().activity(Id::PLAYER).state != State::GROUNDED {
            stroll(&mut scout);
        }
        let pos = scout.world().pose(Id::PLAYER).pos;
        write!(horde, "{{ kind = 'oni', pos = {pos}, size = [0.5, 1.5, 0.5], speed = 1 }},").ok();
    }

    let started = Instant::now();
    let mut sim = load(app, level, &horde, outputs, picture)?;
    let ready = milliseconds(started.elapsed());
    let tick = |_| {
        let started = Instant::now();
        stroll(&mut sim);
        started.elapsed()
    };
    let mut times = (0..warmup + ticks).map(tick).collect::<Vec<_>>().split_off(warmup as usize);
    times.sort_unstable();
    let [median, late, worst] = [50, 99, 100].map(|it| percentile(&times, it));
    Ok(format!(
        "{{\"count\":{count},\"ready_ms\":{ready:.0},\"tick_ms_p50\":{median:.3},\"tick_ms_p99\":{late:.3},\"tick_ms_max\":{worst:.3}}}"
    ))
}
