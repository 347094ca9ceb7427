//! `cargo xtask balance`.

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
const NEVER_MOVES: &str = "--never moves";
/// Each row's name, the arguments that `onigokko sim --bot` takes for it, and its wins in 20.
const PLAYERS: [(&str, &str, RangeInclusive<usize>); 11] = [
    ("easy", "--difficulty easy", 19..=20),
    ("normal", "--difficulty normal", 14..=19),
    ("hard", "--difficulty hard", 4..=12),
    ("never drives", "--never drives", 0..=0),
    ("never moves", NEVER_MOVES, 0..=0),
    ("only mashes", "--style mashing", 0..=0),
    ("seated", "--style seated", 10..=20),
    ("one-handed", "--style one-handed", 10..=20),
    ("a gamepad alone", "--style gamepad", 10..=20),
    ("careless", "--style careless", 1..=20),
    ("expert", "--style expert", 14..=20),
];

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
        println!("| player | {} |\n| --- | --- | --- | --- |", NIGHTS.map(|it| it.0).join(" | "));
        let (mut faults, mut scores) = (Vec::new(), Vec::new());
        for (player, arguments, wanted) in PLAYERS {
            print!("| {player} |");
            for (night, places) in NIGHTS {
                let scenes = match arguments {
                    NEVER_MOVES => starting_at(workspace, night, places)?,
                    _ => vec![night.to_owned()],
                };
                let won = self.play_all(workspace, &scenes, arguments)?;
                let score = won.iter().sum::<u64>().checked_div(won.len() as u64);
                print!(" {}{} |", won.len(), score.map_or(String::new(), |it| format!(" ({it})")));
                if !wanted.contains(&(won.len() * 20).div_ceil(self.seeds)) {
                    faults.push(format!("{player} at {night} must win {wanted:?} in 20"));
                }
                scores.push(score.unwrap_or(0));
            }
            println!();
        }
        let (careless, expert) = scores[scores.len() - 2 * NIGHTS.len()..].split_at(NIGHTS.len());
        if careless.iter().zip(expert).any(|(careless, expert)| *expert < 2 * careless) {
            faults.push("an expert must score twice what a careless winner does".into());
        }
        ensure!(faults.is_empty(), faults.join("\n"));
        Ok(())
    }

    /// The score of each night that was won. The seeds take the scenes in turn.
    fn play_all(
        &self,
        workspace: &Workspace,
        scenes: &[String],
        arguments: &str,
    ) -> Result<Vec<u64>> {
        let next = AtomicUsize::new(1);
        let work = || {
            let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let play = |seed: usize| {
                play(workspace, &scenes[(seed - 1) % scenes.len()], arguments, seed).transpose()
            };
            seeds.take_while(|&seed| seed <= self.seeds).filter_map(play).collect::<Vec<_>>()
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

/// Writes a night with the player starting at each place, and gives the paths.
fn starting_at(workspace: &Workspace, night: &str, places: &[[f32; 3]]) -> Result<Vec<String>> {
    const PLAYER: &str = "kind = \"player\"\n";
    let scene = fs::read_to_string(workspace.root.join(format!("assets/scenes/{night}.toml")))?;
    ensure!(scene.contains(PLAYER), "{night} lists no player");
    let write = |(index, place): (usize, &[f32; 3])| {
        let file = workspace.target.join(format!("{night}-from-{index}.toml"));
        fs::write(&file, scene.replace(PLAYER, &format!("{PLAYER}pos = {place:?}\n")))?;
        Ok(shell::as_text(&file)?.to_owned())
    };
    places.iter().enumerate().map(write).collect()
}

/// The score, if it is won. One who never moves may be out of every fight, and so the time is limited.
fn play(workspace: &Workspace, scene: &str, arguments: &str, seed: usize) -> Result<Option<u64>> {
    let mut sim = Command::new(release_game(&workspace.target));
    sim.args(["sim", scene, "--bot"]).args(
        format!("{arguments} --seed {seed} --seconds 900 --trace - --trace-every 999999999")
            .split(' '),
    );
    let last: Value = serde_json::from_str(&shell::output(&mut sim)?)?;
    let game = &last["game"];
    Ok(Some(game["score"].as_u64().context("the trace has no score")?)
        .filter(|_| game["phase"] == "won"))
}
