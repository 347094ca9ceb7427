//! The runs that need no headset.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::run::{Contender, DISTANCE, OVERLAP, ROUNDS, Run, Work, median};
use super::table::Table;

/// The warm-up and the frames add up to the 330 steps after which the crowds are compared.
const APART: Work =
    Work { count: 1000, warmup: 30, frames: 300, is_headless: true, is_packed: false };
const PACKED: Work = Work { is_packed: true, ..APART };

fn game_median(runs: &[Run], figure: &str) -> Result<f64> {
    median(runs, Contender::Game, figure)
}

/// Has `contenders` do `work` in turns, for [`ROUNDS`] rounds.
fn run_rounds(target: &Path, contenders: &[Contender], work: Work) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for _ in 0..ROUNDS {
        for &who in contenders {
            let mut command = Command::new(who.program(target));
            runs.push(Run::measure(who, who.add_arguments(&mut command, target, work))?);
        }
    }
    Ok(runs)
}

/// Adds the rows for 1,000 oni on every contender, and for 10,000 on the game alone.
pub fn compare(target: &Path, table: &mut Table) -> Result<()> {
    let apart = run_rounds(target, &Contender::ALL, APART)?;
    let packed = run_rounds(target, &Contender::ALL, PACKED)?;
    table.ratio("1,000 oni apart, headless: CPU a frame, ms", &apart, "app_cpu_ms", 50.0)?;
    table.ratio("1,000 oni apart, headless: peak memory, MiB", &apart, "peak_rss_mb", 3.0)?;
    table.ratio("1,000 oni packed, headless: CPU a frame, ms", &packed, "app_cpu_ms", 50.0)?;
    // The crowds must end up alike, to show that the contenders did the same work. Godot may differ
    // more: the game's speed is set to match rapier's friction, which Bevy uses, and Godot uses Jolt.
    for (peer, most_percent) in [(Contender::Bevy, 1.0), (Contender::Godot, 2.0)] {
        let (ours, theirs) = (game_median(&apart, DISTANCE)?, median(&apart, peer, DISTANCE)?);
        let name =
            format!("1,000 oni: mean distance {ours:.4} m, {peer:?}'s {theirs:.4} m: % apart");
        table.limit(&name, (ours / theirs - 1.0).abs() * 100.0, most_percent);
    }

    // In a shorter run, work that comes once a second would fall just outside the 99th percentile.
    let run_horde =
        |work| run_rounds(target, &[Contender::Game], Work { count: 10_000, frames: 900, ..work });
    let apart = run_horde(APART)?;
    table.note("10,000 oni apart: CPU a frame, ms", game_median(&apart, "app_cpu_ms")?);
    let packed = run_horde(PACKED)?;
    table.note("10,000 oni packed: CPU a frame, ms", game_median(&packed, "app_cpu_ms")?);
    table.limit(
        "10,000 oni packed: 99th percentile, ms",
        game_median(&packed, "frame_ms_p99")?,
        4.0,
    );
    table.limit("10,000 oni packed: deepest overlap, m", game_median(&packed, OVERLAP)?, 0.05);
    Ok(())
}

/// Adds the rows for the game's own nights, which have no peer.
pub fn nights(target: &Path, table: &mut Table) -> Result<()> {
    let run_bench = |rounds: usize, arguments: &[&str]| -> Result<Vec<_>> {
        let mut game = Command::new(Contender::Game.program(target));
        game.arg("bench").args(arguments);
        (0..rounds).map(|_| Run::measure(Contender::Game, &mut game)).collect()
    };
    for night in ["shrine", "terraces", "bridge"] {
        let runs = run_bench(ROUNDS, &["--night", night])?;
        let figure = |name| game_median(&runs, name);
        table.note(
            &format!("{night}: 99th percentile of the busiest minute, ms"),
            figure("frame_ms_p99")?,
        );
        table.limit(&format!("{night}: longest frame, ms"), figure("longest_frame_ms")?, 3.0);
        table.limit(&format!("{night}: most draws"), figure("most_draws")?, 200.0);
        table.limit(&format!("{night}: most triangles"), figure("most_triangles")?, 1e6);

        let reloads = run_bench(ROUNDS, &["--scene", night])?;
        table.note(
            &format!("{night}: the frame of a hot reload, ms"),
            game_median(&reloads, "reload_ms")?,
        );
    }
    let endless = run_bench(1, &["--night", "--endless"])?;
    table.note("the endless night: longest frame, ms", game_median(&endless, "longest_frame_ms")?);
    Ok(())
}
