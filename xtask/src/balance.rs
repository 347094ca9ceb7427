//! `cargo xtask balance`.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo_step, ensure_game_packages, release_game};

/// Each night, with places where a player who never moves might hope to be safe: the table's top,
/// far corners, behind what is solid, and other storeys. The first is the start.
const NIGHTS: [(&str, &[[f32; 3]]); 3] = [
    (
        "shrine",
        &[
            [0.0, 0.0, 0.0],
            [3.4, 0.91, 0.0],
            [5.2, 0.0, 0.6],
            [2.9, 0.0, 4.5],
            [0.0, 0.0, -7.5],
            [-16.5, 0.0, 0.0],
            [5.0, 0.0, -17.0],
            [0.0, 0.0, 16.5],
            [-7.4, 0.56, 1.0],
            [7.0, 0.0, 0.6],
        ],
    ),
    (
        "terraces",
        &[
            [0.0, 0.0, 0.0],
            [3.4, 0.91, 0.0],
            [5.2, 0.0, 0.6],
            [9.3, 0.0, 8.3],
            [0.0, 0.0, -9.3],
            [2.0, 2.0, -11.5],
            [2.2, 2.0, -23.0],
            [-6.0, 1.01, -8.0],
            [-20.0, -2.0, -7.0],
            [-10.0, -2.0, 2.5],
        ],
    ),
    (
        "bridge",
        &[
            [0.0, 0.0, 0.0],
            [3.4, 0.91, 1.8],
            [4.8, 0.0, 3.9],
            [-5.1, 0.0, -3.0],
            [0.0, 0.0, -5.0],
            [8.3, -0.8, -12.8],
            [0.0, -0.8, -20.0],
            [-8.3, -0.8, 20.3],
            [3.0, 0.0, 6.5],
            [0.0, -0.8, 16.0],
        ],
    ),
];
/// The bot's arguments for the row that is played from each of the places in [`NIGHTS`].
const NEVER_MOVES: &str = "--never moves";
/// Each row's name, the arguments that `onigokko sim --bot` takes for it, and how many nights
/// out of 20 it must win.
const PLAYERS: [(&str, &str, RangeInclusive<usize>); 13] = [
    ("easy", "--difficulty easy", 19..=20),
    ("normal", "--difficulty normal", 14..=19),
    ("hard", "--difficulty hard", 4..=12),
    ("never drives", "--never drives", 0..=0),
    ("never moves", NEVER_MOVES, 0..=0),
    ("only mashes", "--style mashing", 0..=0),
    ("only flicks", "--style flicking", 0..=0),
    ("seated", "--style seated", 10..=20),
    ("one-handed", "--style one-handed", 10..=20),
    ("a gamepad alone", "--style gamepad", 10..=20),
    ("careless", "--style careless", 1..=20),
    ("expert", "--style expert", 14..=20),
    ("with a guest", "--style together", 12..=19),
];
/// Like [`PLAYERS`], for the rounds of tag that the headset's player must win out of [`TAG_ROUNDS`].
const TAG_PLAYERS: [(&str, &str, RangeInclusive<usize>); 3] = [
    ("both careful", "--difficulty normal", 14..=26),
    ("the guest runs straight in", "--style rushing", 30..=40),
    ("the player throws at everything", "--style mashing", 0..=10),
];
const TAG_ROUNDS: usize = 40;

/// Has the bot play whole nights, prints how they went, and fails if the game is out of balance.
#[derive(clap::Args)]
pub struct Balance {
    /// How many nights each row plays, with seeds from 1
    #[arg(long, default_value = "20", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    seeds: usize,
}

impl Balance {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        ensure_game_packages()?;
        cargo_step(RELEASE_BUILD)?;
        let night_names = NIGHTS.map(|(night, _)| night);
        println!("| player | {} |\n| --- | --- | --- | --- |", night_names.join(" | "));

        let mut faults = Vec::new();
        let mut mean_scores = BTreeMap::new();
        for (player, arguments, wanted_wins) in PLAYERS {
            print!("| {player} |");
            for (night, places) in NIGHTS {
                let scenes = match arguments {
                    NEVER_MOVES => write_scenes_starting_at(workspace, night, places)?,
                    _ => vec![night.to_owned()],
                };
                let scores = self.winning_scores(workspace, &scenes, arguments)?;
                let wins = scores.len();
                let mean_score = scores.iter().sum::<u64>().checked_div(wins as u64);
                match mean_score {
                    Some(score) => print!(" {wins} ({score}) |"),
                    None => print!(" {wins} |"),
                }
                let wins_in_20 = (wins * 20).div_ceil(self.seeds);
                if !wanted_wins.contains(&wins_in_20) {
                    faults.push(format!("{player} at {night} must win {wanted_wins:?} in 20"));
                }
                mean_scores.insert((player, night), mean_score.unwrap_or(0));
            }
            println!();
        }

        let skill_pays =
            |night| mean_scores[&("expert", night)] >= 2 * mean_scores[&("careless", night)];
        if !night_names.into_iter().all(skill_pays) {
            faults.push("an expert must score twice what a careless winner does".into());
        }

        println!("\n| tag | rounds won by the headset, of {TAG_ROUNDS} |\n| --- | --- |");
        for (players, arguments, wanted_wins) in TAG_PLAYERS {
            let rounds = Self { seeds: TAG_ROUNDS };
            let wins = rounds.winning_scores(workspace, &["tag".into()], arguments)?.len();
            println!("| {players} | {wins} |");
            if !wanted_wins.contains(&wins) {
                faults.push(format!("in tag with {players}, the headset must win {wanted_wins:?}"));
            }
        }
        ensure!(faults.is_empty(), faults.join("\n"));
        Ok(())
    }

    /// Plays one night for each seed, on all cores, and returns the scores of the nights that were
    /// won. The seeds cycle through `scenes`.
    fn winning_scores(
        &self,
        workspace: &Workspace,
        scenes: &[String],
        arguments: &str,
    ) -> Result<Vec<u64>> {
        let next_seed = AtomicUsize::new(1);
        let play_remaining_seeds = || -> Result<Vec<u64>> {
            let mut scores = Vec::new();
            loop {
                let seed = next_seed.fetch_add(1, Ordering::Relaxed);
                if seed > self.seeds {
                    return Ok(scores);
                }
                let scene = &scenes[(seed - 1) % scenes.len()];
                if let Some(score) = play(workspace, scene, arguments, seed)? {
                    scores.push(score);
                }
            }
        };
        let cores = thread::available_parallelism()?.get();
        thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(play_remaining_seeds)).collect();
            let mut scores = Vec::new();
            for worker in workers {
                scores.extend(
                    worker.join().expect("a worker returns its errors, and does not panic")?,
                );
            }
            Ok(scores)
        })
    }
}

/// Writes a copy of a night's scene for each of `places`, with the player starting there.
/// Returns the paths of the copies.
fn write_scenes_starting_at(
    workspace: &Workspace,
    night: &str,
    places: &[[f32; 3]],
) -> Result<Vec<String>> {
    const PLAYER: &str = "kind = \"player\"\n";
    let scene = fs::read_to_string(workspace.root.join(format!("assets/scenes/{night}.toml")))?;
    ensure!(scene.contains(PLAYER), "{night} lists no player");
    let mut paths = Vec::new();
    for (index, place) in places.iter().enumerate() {
        let file = workspace.target.join(format!("{night}-from-{index}.toml"));
        fs::write(&file, scene.replace(PLAYER, &format!("{PLAYER}pos = {place:?}\n")))?;
        paths.push(shell::as_text(&file)?.to_owned());
    }
    Ok(paths)
}

/// Has the bot play one night, and returns its score if it won.
fn play(workspace: &Workspace, scene: &str, arguments: &str, seed: usize) -> Result<Option<u64>> {
    let mut sim = Command::new(release_game(&workspace.target));
    sim.args(["sim", scene, "--bot"]).args(arguments.split(' '));
    sim.args(["--seed", &seed.to_string()]);
    // A bot that never moves may stay out of every fight, and then its night would never end.
    sim.args(["--seconds", "900"]);
    // With so long an interval, the trace has only the last tick.
    sim.args(["--trace", "-", "--trace-every", "999999999"]);

    let last_tick: Value = serde_json::from_str(&shell::output(&mut sim)?)?;
    let status = &last_tick["game"];
    let phase = status["phase"].as_str().context("the trace has no phase")?;
    // A game of tag keeps no score.
    Ok((phase == "won").then(|| status["score"].as_u64().unwrap_or(0)))
}
