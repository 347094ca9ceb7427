//! One run of one contender, and the figures that it printed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::godot;
use crate::workspace::release_game;

/// The benchmark's folder. It is inside the target folder, which the sandbox can also reach.
pub const FOLDER: &str = "bench";

/// The copy of the model that every contender draws, as a path from the target folder.
pub const MODEL: &str = "bench/model.glb";

/// How many times each measurement is taken. The median counts.
pub const ROUNDS: usize = 3;

/// A contender describes its end state in a sentence on standard error. These are the words before
/// two of its numbers, and also the names under which a [`Run`] keeps them.
pub const DISTANCE: &str = "mean distance to head ";
pub const OVERLAP: &str = "deepest overlap ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Contender {
    Game,
    Bevy,
    /// Bevy with its default thread pools, instead of a compute thread for each core.
    BevyWithStockPools,
    Godot,
}

#[derive(Clone, Copy)]
pub struct Work {
    /// The number of oni.
    pub count: u32,
    /// The number of frames before those that are measured.
    pub warmup: u32,
    pub frames: u32,
    pub is_headless: bool,
    /// Whether the oni start already pressed together around the head.
    pub is_packed: bool,
}

impl Contender {
    pub const ALL: [Self; 4] = [Self::Game, Self::Bevy, Self::BevyWithStockPools, Self::Godot];

    pub fn program(self, target: &Path) -> PathBuf {
        match self {
            Self::Game => release_game(target),
            Self::Bevy | Self::BevyWithStockPools => target.join("peer/release/peer-bevy"),
            Self::Godot => godot::program(target),
        }
    }

    /// Adds the arguments that make this contender do `work`. `command` runs its [`Self::program`].
    pub fn add_arguments<'a>(
        self,
        command: &'a mut Command,
        target: &Path,
        work: Work,
    ) -> &'a mut Command {
        let Work { count, warmup, frames, is_headless, is_packed } = work;
        match self {
            Self::Game => _ = command.arg("bench"),
            Self::Bevy => {}
            Self::BevyWithStockPools => _ = command.arg("--stock-pools"),
            Self::Godot => godot::add_arguments(command, target, is_headless),
        }
        command
            .args(is_headless.then_some("--headless"))
            .args(is_packed.then_some("--packed"))
            .args(format!("--count {count} --warmup {warmup} --frames {frames} --model").split(' '))
            .arg(target.join(MODEL))
    }
}

pub struct Run {
    who: Contender,
    figures: BTreeMap<String, f64>,
}

impl Run {
    /// Runs `command`, and reads the figures that it prints.
    pub fn measure(who: Contender, command: &mut Command) -> Result<Self> {
        let output = command.output()?;
        Self::parse(who, &String::from_utf8_lossy(&[output.stderr, output.stdout].concat()))
    }

    /// Reads the figures in `printed`, which holds a run's standard error and standard output.
    pub fn parse(who: Contender, printed: &str) -> Result<Self> {
        let line =
            json_line(printed).with_context(|| format!("{who:?} gave no figures:\n{printed}"))?;
        eprintln!("{who:?}: {line}");
        let mut figures: BTreeMap<_, _> = serde_json::from_str(line)?;
        for words in [DISTANCE, OVERLAP] {
            if let Some(number) = number_after(words, printed) {
                figures.insert(words.to_owned(), number);
            }
        }
        Ok(Self { who, figures })
    }
}

fn number_after(words: &str, printed: &str) -> Option<f64> {
    let (_, rest) = printed.split_once(words)?;
    rest.split(' ').next()?.parse().ok()
}

/// The line of figures among a contender's logs.
pub fn json_line(printed: &str) -> Option<&str> {
    printed.lines().find(|line| line.starts_with('{') && line.ends_with('}'))
}

/// The median of `figure` over the runs of `who`.
pub fn median(runs: &[Run], who: Contender, figure: &str) -> Result<f64> {
    let own = runs.iter().filter(|run| run.who == who);
    let mut values: Vec<_> = own.filter_map(|run| run.figures.get(figure).copied()).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().with_context(|| format!("{who:?} gave no `{figure}`"))
}
