//! A long game on Monado under random faults. `cargo xtask soak` runs it.

#[expect(dead_code, reason = "the Monado tests use the rest of it")]
#[path = "../monado/game.rs"]
mod game;

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use game::{Game, small_rig};
use onigokko_rig::{Fault, Faults, Pose, Rig};
use onigokko_sim::Random;

/// Caches and allocator pools fill in the first part of the run, so it is left out.
const WARM_UP: f64 = 0.25;
const MOST_MEMORY_GROWTH: f64 = 1.1;
const CONNECTED: &str = "playing in ";

#[test]
fn a_long_game_under_random_faults_leaks_nothing() -> Result<()> {
    let length = Duration::from_secs_f64(env::var("ONIGOKKO_SOAK_MINUTES")?.parse::<f64>()? * 60.0);
    let (mut rig, mut random) = (small_rig()?, Random::new(1));
    let faults = rig.faults()?;
    let mut game = Game::afflicted(&rig, &faults, &["shrine", "--trace-every", "15", "--mirror"])?;
    let (started, mut samples) = (Instant::now(), Vec::new());
    while started.elapsed() < length {
        fidget(&mut rig, &mut random)?;
        afflict(&mut rig, &faults, &mut game, &mut random)?;
        game.after(90)?;
        samples.push(measure(game.process.id())?);
    }
    let (ticks, sessions) = (game.after(1)?.number(), game.times_said(CONNECTED)?);
    game.leave_headset()?;

    // Unlike `println!`, this gets past the capture that keeps the rig's logs for a failure.
    let mut out = io::stdout();
    writeln!(out, "soak: {} faults, {sessions} sessions, {ticks} ticks", samples.len())?;
    let settled = &samples[(samples.len() as f64 * WARM_UP) as usize..];
    let (early, late) = (&settled[..settled.len() / 3], &settled[settled.len() * 2 / 3..]);
    for (index, (name, most_growth)) in
        [("MiB resident", MOST_MEMORY_GROWTH), ("open files", 1.0), ("threads", 1.0)]
            .into_iter()
            .enumerate()
    {
        let [early, late] = [early, late].map(|samples| {
            let mut values: Vec<_> = samples.iter().map(|sample| sample[index]).collect();
            values.sort_unstable();
            values[values.len() / 2]
        });
        writeln!(out, "soak: {name}: {early} early, {late} late")?;
        assert!(late as f64 <= early as f64 * most_growth, "{name} grew");
    }
    Ok(())
}

fn fidget(rig: &mut Rig, random: &mut Random) -> Result<()> {
    rig.head = Pose {
        position: [random.within(0.5), 1.6, random.within(0.5)],
        yaw: random.within(180.0),
        pitch: random.within(30.0),
    };
    (rig.right.trigger, rig.right.velocity) =
        (random.range(0.0..1.4).min(1.0), [0.0, 1.0, random.within(5.0)]);
    (rig.left.stick, rig.left.squeeze) =
        ([random.within(0.6), random.within(0.6)], random.range(0.0..1.0));
    (rig.left.active, rig.left.hand_tracked) =
        (random.range(0.0..1.0) > 0.2, random.range(0.0..1.0) > 0.5);
    rig.send()
}

/// One fault, from its start to its end.
fn afflict(rig: &mut Rig, faults: &Faults, game: &mut Game, random: &mut Random) -> Result<()> {
    let passing = [
        Fault::ShouldNotRender,
        Fault::HeadLost,
        Fault::HeadZeroed,
        Fault::ControllersLost,
        Fault::Recentre("1000426000 0"),
        Fault::Pinch,
    ];
    match random.range(0.0..11.0) as usize {
        0 => game.hear_after(CONNECTED, || {
            rig.kill_runtime();
            rig.start_runtime()
        })?,
        1 => game.hear_after(CONNECTED, || faults.start(Fault::LossPending))?,
        2 => {
            game.hear_after("the session is IDLE", || faults.start(Fault::OffTheHead))?;
            faults.end(Fault::OffTheHead);
        }
        3 => rig.steal_focus()?.give_back(),
        4 => {
            let mut pad = None;
            game.hear_after("gamepad connected", || {
                rig.plug_gamepad().map(|plugged| pad = Some(plugged))
            })?;
        }
        other => {
            let fault = passing[other - 5];
            if matches!(fault, Fault::ShouldNotRender | Fault::HeadLost | Fault::HeadZeroed) {
                game.hear_after("faults: frame empty", || faults.start(fault))?;
            } else {
                faults.start(fault)?;
                game.after(45)?;
            }
            faults.end(fault);
        }
    }
    Ok(())
}

/// Resident MiB, open files and threads.
fn measure(process: u32) -> Result<[usize; 3]> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let resident =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
    let count = |folder| fs::read_dir(format!("/proc/{process}/{folder}")).map(Iterator::count);
    Ok([resident.context("no VmRSS")?.parse::<usize>()? >> 10, count("fd")?, count("task")?])
}
