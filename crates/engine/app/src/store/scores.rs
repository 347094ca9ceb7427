//! The best scores in a game's first scene.

use std::fmt::Write;

use onigokko_document::{Fault, Table};
use onigokko_world::Difficulty;
use strum::VariantArray;

use super::file::Stored;

/// What a game has earned so far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    /// Scores are kept apart by this and by `endless`.
    pub difficulty: Difficulty,
    /// It is an endless game, whose score counts however it ends.
    pub endless: bool,
    /// Any other game's score counts only once this is true.
    pub is_won: bool,
    /// Higher is better.
    pub points: u32,
}

/// The scores file: the best for each difficulty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scores {
    /// What a game is called. It is empty where no scores are kept.
    pub(crate) name: &'static str,
    pub(crate) won: [u32; 3],
    pub(crate) endless: [u32; 3],
}

impl Scores {
    /// None yet. `name` is [`Scoring::name`](crate::Scoring::name).
    pub fn new(name: &'static str) -> Self {
        Self { name, won: [0; 3], endless: [0; 3] }
    }

    pub(crate) fn with(mut self, Score { difficulty, endless, is_won, points }: Score) -> Self {
        let best =
            &mut (if endless { &mut self.endless } else { &mut self.won })[difficulty as usize];
        *best = if endless || is_won { points.max(*best) } else { *best };
        self
    }

    pub(crate) fn best(&self, difficulty: Difficulty, endless: bool) -> u32 {
        (if endless { self.endless } else { self.won })[difficulty as usize]
    }

    pub(crate) fn has_a_win(&self) -> bool {
        self.won != [0; 3]
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let pairs = self
            .won
            .iter_mut()
            .chain(&mut self.endless)
            .zip(other.won.iter().chain(&other.endless));
        pairs.for_each(|(best, &score)| *best = score.max(*best));
    }
}

impl Stored for Scores {
    const VERSION: u64 = 1;

    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault> {
        let row = |table: &mut Table<'_>| {
            let mut row = [0; 3];
            for (key, best) in Difficulty::VARIANTS.iter().map(|it| it.name()).zip(&mut row) {
                table.update(key, best, |value| Ok(value.whole(0..=u32::MAX.into())? as u32))?;
            }
            Ok(row)
        };
        let mut read =
            |key| table.optional(key, |value| value.table(row)).map(Option::unwrap_or_default);
        Ok(Self { won: read(self.name)?, endless: read("endless")?, ..*self })
    }

    fn text(&self) -> String {
        let mut text = format!("version = {}\n", Self::VERSION);
        for (name, row) in [(self.name, self.won), ("endless", self.endless)] {
            writeln!(text, "\n[{name}]").ok();
            for (key, best) in Difficulty::VARIANTS.iter().map(|it| it.name()).zip(row) {
                writeln!(text, "{key} = {best}").ok();
            }
        }
        text
    }
}
