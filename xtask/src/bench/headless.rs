//! The runs that need no headset.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::run::{Contender, DISTANCE, OVERLAP, ROUNDS, Run, Work, median};
use super::table::Table;

/// Its warm-up and frames make the 330 steps after which the crowds are compared.
const APART: Work =
    Work { count: 1000, warmup: 30, frames: 300, is_headless: true, is_packed: false };
const PACKED: Work = Work { is_packed: true, ..APART };

fn own(runs: &[Run], figure: &str) -> Result<f64> {
    median(runs, Contender::Game, figure)
}

pub fn compare(target: &Path, table: &mut Table) -> Result<()> {
    let rounds = |contenders: &[Contender], work| -> Result<Vec<_>> {
        let run = |&who: &Contender| {
            Run::of(who, who.instruct(&mut Command::new(who.program(target)), target, work))
        };
        (0..ROUNDS).flat_map(|_| contenders).map(run).collect()
    };
    let (apart, packed) = (rounds(&Contender::ALL, APART)?, rounds(&Contender::ALL, PACKED)?);
    table.ratio("1,000 oni apart, headless: CPU a frame, ms", &apart, "app_cpu_ms", 50.0)?;
    table.ratio("1,000 oni apart, headless: peak memory, MiB", &apart, "peak_rss_mb", 3.0)?;
    table.ratio("1,000 oni packed, headless: CPU a frame, ms", &packed, "app_cpu_ms", 50.0)?;
    // Jolt's friction is not quite rapier's, which the game's speed is set to.
    for (peer, most) in [(Contender::Bevy, 1.0), (Contender::Godot, 2.0)] {
        let (ours, theirs) = (own(&apart, DISTANCE)?, median(&apart, peer, DISTANCE)?);
        let name =
            format!("1,000 oni: mean distance {ours:.4} m, {peer:?}'s {theirs:.4} m: % apart");
        table.limit(&name, (ours / theirs - 1.0).abs() * 100.0, most);
    }

    // In a shorter run, work that comes once a second would fall just outside the 99th percentile.
    let many = |work| rounds(&[Contender::Game], Work { count: 10_000, frames: 900, ..work });
    table.note("10,000 oni apart: CPU a frame, ms", own(&many(APART)?, "app_cpu_ms")?);
    let many = many(PACKED)?;
    table.note("10,000 oni packed: CPU a frame, ms", own(&many, "app_cpu_ms")?);
    table.limit("10,000 oni packed: 99th percentile, ms", own(&many, "frame_ms_p99")?, 4.0);
    table.limit("10,000 oni packed: deepest overlap, m", own(&many, OVERLAP)?, 0.05);
    Ok(())
}

pub fn nights(target: &Path, table: &mut Table) -> Result<()> {
    let rounds = |count: usize, words: String| -> Result<Vec<_>> {
        let mut game = Command::new(Contender::Game.program(target));
        game.arg("bench").args(words.split(' '));
        (0..count).map(|_| Run::of(Contender::Game, &mut game)).collect()
    };
    for night in ["shrine", "terraces", "bridge"] {
        let runs = rounds(ROUNDS, format!("--night {night}"))?;
        table.note(
            &format!("{night}: 99th percentile of the busiest minute, ms"),
            own(&runs, "frame_ms_p99")?,
        );
        table.limit(&format!("{night}: longest frame, ms"), own(&runs, "longest_frame_ms")?, 3.0);
        table.limit(&format!("{night}: most draws"), own(&runs, "most_draws")?, 200.0);
        table.limit(&format!("{night}: most triangles"), own(&runs, "most_triangles")?, 1e6);
        let runs = rounds(ROUNDS, format!("--scene {night}"))?;
        table.note(&format!("{night}: the frame of a hot reload, ms"), own(&runs, "reload_ms")?);
    }
    let endless = rounds(1, "--night --endless".into())?;
    table.note("the endless night: longest frame, ms", own(&endless, "longest_frame_ms")?);
    Ok(())
}
