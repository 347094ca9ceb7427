//! `cargo xtask balance`.

use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::play::game_binary;
use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo_step, ensure_game_packages};

/// Each row's name, and the arguments that `onigokko sim` takes for it.
const PLAYERS: [(&str, &str); 7] = [
    ("the bot", "--bot"),
    ("it never drives", "--bot --never drives"),
    ("it never moves", "--bot --never moves"),
    ("it never moves, on the table", "--bot --never moves"),
    ("nobody plays", "--seconds 3600"),
    ("the bot, on easy", "--bot --difficulty easy"),
    ("the bot, on hard", "--bot --difficulty hard"),
];

/// Has the bot play whole nights, prints how they went, and fails if the game is out of balance.
#[derive(clap::Args)]
pub struct Balance {
    /// How many nights each row plays, with seeds from 1
    #[arg(long, default_value = "20")]
    seeds: u64,
}

struct Night {
    is_won: bool,
    minutes: f64,
    score: f64,
    lanterns_lost: f64,
}

impl Balance {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        ensure_game_packages()?;
        cargo_step(RELEASE_BUILD)?;
        println!(
            "| player | nights won | minutes | mean lanterns lost | mean score |\n| --- | --- | --- | --- | --- |"
        );
        let perched = on_the_table(workspace)?;
        let mut wins = Vec::new();
        for (name, arguments) in PLAYERS {
            let scene = if name.ends_with("on the table") { &perched } else { "shrine" };
            let nights = self.play_all(workspace, scene, arguments)?;
            let mean =
                |of: fn(&Night) -> f64| nights.iter().map(of).sum::<f64>() / nights.len() as f64;
            let minutes = || nights.iter().map(|night| night.minutes);
            println!(
                "| {name} | {} of {} | {:.1} to {:.1} | {:.1} | {:.0} |",
                nights.iter().filter(|night| night.is_won).count(),
                nights.len(),
                minutes().fold(f64::MAX, f64::min),
                minutes().fold(0.0, f64::max),
                mean(|night| night.lanterns_lost),
                mean(|night| night.score),
            );
            let in_time =
                nights.iter().filter(|night| night.is_won && (8.0..=12.0).contains(&night.minutes));
            wins.push((
                in_time.count() as f64 / nights.len() as f64,
                mean(|night| f64::from(night.is_won)),
            ));
        }
        ensure!(wins[0].0 >= 0.9, "the bot must win nine nights in ten, each in 8 to 12 minutes");
        ensure!(wins[1].1 <= 0.6 && wins[2].1 <= 0.6, "driving and moving must both matter");
        ensure!(wins[3].1 <= 0.6, "the table must be no refuge");
        ensure!(wins[4].1 == 0.0, "doing nothing must lose");
        Ok(())
    }

    fn play_all(&self, workspace: &Workspace, scene: &str, arguments: &str) -> Result<Vec<Night>> {
        let next = AtomicU64::new(1);
        let work = || {
            let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            seeds
                .take_while(|&seed| seed <= self.seeds)
                .map(|seed| play(workspace, scene, arguments, seed))
                .collect::<Vec<_>>()
        };
        thread::scope(|scope| {
            let workers: Vec<_> =
                (0..thread::available_parallelism()?.get()).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("a worker only returns errors"))
                .collect()
        })
    }
}

/// Writes the shrine with the player starting on its table, and gives the path.
fn on_the_table(workspace: &Workspace) -> Result<String> {
    const PLAYER: &str = "kind = \"player\"\n";
    let shrine = fs::read_to_string(workspace.root.join("assets/scenes/shrine.toml"))?;
    ensure!(shrine.contains(PLAYER), "the shrine lists no player");
    let file = workspace.target.join("on-the-table.toml");
    fs::write(&file, shrine.replace(PLAYER, &format!("{PLAYER}pos = [3.4, 0.91, 0.6]\n")))?;
    Ok(shell::as_text(&file)?.to_owned())
}

fn play(workspace: &Workspace, scene: &str, arguments: &str, seed: u64) -> Result<Night> {
    let mut sim = Command::new(game_binary(&workspace.target));
    sim.args(["sim", scene])
        .args(format!("{arguments} --seed {seed} --trace - --trace-every 999999999").split(' '));
    let last: Value = serde_json::from_str(&shell::output(&mut sim)?)?;
    let (game, events) =
        (&last["game"], last["events"].as_array().context("the trace has no events")?);
    Ok(Night {
        is_won: game["phase"] == "won",
        minutes: last["t"].as_f64().context("the trace has no time")? / 60.0,
        score: game["score"].as_f64().context("the trace has no score")?,
        lanterns_lost: events.iter().filter(|event| event["type"] == "lantern_out").count() as f64,
    })
}
