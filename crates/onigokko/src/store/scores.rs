//! The best scores at the built-in shrine.

use std::fmt::Write;

use onigokko_document::{Fault, Table};
use onigokko_sim::Sim;
use onigokko_sim::night::{Difficulty, Stage};

use super::file::Stored;

/// Each by [`Difficulty`]. A night counts only if it was won.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Scores {
    pub night: [u32; 3],
    pub endless: [u32; 3],
}

impl Scores {
    /// What the night in `sim` has earned so far.
    pub fn of(sim: &Sim) -> Self {
        let mut scores = Self::default();
        match sim.night() {
            Some((night, rules)) if night.is_endless(rules) => {
                scores.endless[night.difficulty as usize] = night.score
            }
            Some((night, _)) if night.stage == Stage::Won => {
                scores.night[night.difficulty as usize] = night.score
            }
            _ => {}
        }
        scores
    }

    pub fn best(&self, difficulty: Difficulty, endless: bool) -> u32 {
        (if endless { self.endless } else { self.night })[difficulty as usize]
    }

    pub fn has_a_win(&self) -> bool {
        self.night != [0; 3]
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let pairs = self
            .night
            .iter_mut()
            .chain(&mut self.endless)
            .zip(other.night.iter().chain(&other.endless));
        pairs.for_each(|(best, &score)| *best = score.max(*best));
    }
}

impl Stored for Scores {
    const VERSION: u64 = 1;

    fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let row = |table: &mut Table<'_>| {
            let mut row = [0; 3];
            for ((key, _), best) in Difficulty::NAMED.into_iter().zip(&mut row) {
                table.update(key, best, |value| Ok(value.whole(0..=u32::MAX.into())? as u32))?;
            }
            Ok(row)
        };
        let mut read =
            |key| table.optional(key, |value| value.table(row)).map(Option::unwrap_or_default);
        Ok(Self { night: read("night")?, endless: read("endless")? })
    }

    fn text(&self) -> String {
        let mut text = format!("version = {}\n", Self::VERSION);
        for (name, row) in [("night", self.night), ("endless", self.endless)] {
            writeln!(text, "\n[{name}]").ok();
            for ((key, _), best) in Difficulty::NAMED.into_iter().zip(row) {
                writeln!(text, "{key} = {best}").ok();
            }
        }
        text
    }
}
