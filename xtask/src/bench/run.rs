//! One run of one contender, and the figures that it printed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::godot;
use crate::workspace::release_game;

/// Under the target folder, which a sandbox shares.
pub const FOLDER: &str = "bench";

pub const MODEL: &str = "bench/model.glb";

pub const ROUNDS: usize = 3;

/// The words before two figures of the end state, which is prose on standard error.
pub const DISTANCE: &str = "mean distance to head ";
pub const OVERLAP: &str = "deepest overlap ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Contender {
    Game,
    Bevy,
    BevyWithStockPools,
    Godot,
}

#[derive(Clone, Copy)]
pub struct Work {
    pub count: u32,
    pub warmup: u32,
    pub frames: u32,
    pub is_headless: bool,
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

    pub fn instruct<'a>(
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
            Self::Godot => godot::instruct(command, target, is_headless),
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
    pub fn of(who: Contender, command: &mut Command) -> Result<Self> {
        let output = command.output()?;
        Self::parse(who, &String::from_utf8_lossy(&[output.stderr, output.stdout].concat()))
    }

    /// `printed` is both of its outputs.
    pub fn parse(who: Contender, printed: &str) -> Result<Self> {
        let line =
            json_line(printed).with_context(|| format!("{who:?} gave no figures:\n{printed}"))?;
        eprintln!("{who:?}: {line}");
        let mut figures: BTreeMap<_, _> = serde_json::from_str(line)?;
        figures.extend([DISTANCE, OVERLAP].into_iter().filter_map(|words| {
            let number = printed.split_once(words)?.1.split(' ').next()?;
            Some((words.to_owned(), number.parse().ok()?))
        }));
        Ok(Self { who, figures })
    }
}

pub fn json_line(printed: &str) -> Option<&str> {
    printed.lines().find(|line| line.starts_with('{') && line.ends_with('}'))
}

pub fn median(runs: &[Run], who: Contender, figure: &str) -> Result<f64> {
    let own = runs.iter().filter(|run| run.who == who);
    let mut values: Vec<_> = own.filter_map(|run| run.figures.get(figure).copied()).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().with_context(|| format!("{who:?} gave no `{figure}`"))
}
