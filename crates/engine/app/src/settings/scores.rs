//! The best scores in a game's scenes.

use std::fmt::Write;

use onigokko_document::{Fault, Table};
use onigokko_world::Difficulty;
use strum::VariantArray;

use super::file::Stored;

/// The score of the current game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    /// Each difficulty has its own best scores.
    pub difficulty: Difficulty,
    /// Whether this is an endless game. Those have their own best scores, and count however they
    /// end.
    pub endless: bool,
    /// Whether the game has been won. Outside endless mode, only a win counts.
    pub is_won: bool,
    /// Higher is better.
    pub points: u32,
}

/// Who played a game. Each party has its own best scores.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Party {
    Alone,
    /// A guest took part.
    Together,
}

/// The first version of the file that has a table for each scene.
const VERSION_WITH_SCENES: u64 = 2;

/// A best score for each difficulty.
type ByDifficulty = [u32; 3];

/// The best scores in one scene.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Bests {
    won: ByDifficulty,
    endless: ByDifficulty,
}

impl Bests {
    fn get(&self, difficulty: Difficulty, endless: bool) -> u32 {
        let row = if endless { &self.endless } else { &self.won };
        row[difficulty as usize]
    }

    fn get_mut(&mut self, difficulty: Difficulty, endless: bool) -> &mut u32 {
        let row = if endless { &mut self.endless } else { &mut self.won };
        &mut row[difficulty as usize]
    }
}

/// The scores file: the best score for each scene and difficulty.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    /// The name of the table that holds the wins in `earlier`. It is empty if the game keeps no
    /// scores.
    version_1_table: &'static str,
    version: u64,
    /// The first scene's scores from a version 1 file. They are kept apart because they were earned
    /// under different rules.
    earlier: Bests,
    /// Each scene's scores, indexed by [`Party`].
    scenes: Vec<(&'static str, [Bests; 2])>,
}

impl Scores {
    /// Creates an empty set of best scores for `scenes`.
    ///
    /// `name` is [`Scoring::name`](crate::Scoring::name). Version 1 of the scores file kept its
    /// wins in a TOML table of that name, and such files are still read. An empty `name` means that
    /// the game keeps no scores.
    pub fn new(name: &'static str, scenes: &[&'static str]) -> Self {
        let scenes = scenes.iter().map(|&scene| (scene, Default::default())).collect();
        Self {
            version_1_table: name,
            version: VERSION_WITH_SCENES,
            earlier: Bests::default(),
            scenes,
        }
    }

    /// Whether the game keeps scores at all. A game that keeps none passes an empty table name to
    /// [`Self::new`].
    pub(super) fn are_kept(&self) -> bool {
        !self.version_1_table.is_empty()
    }

    /// The names of the scenes for which scores are kept.
    pub(crate) fn scenes(&self) -> impl Iterator<Item = &'static str> {
        self.scenes.iter().map(|&(name, _)| name)
    }

    /// The best scores in `scene`, which are all zero if it keeps none.
    fn bests_in(&self, scene: &str, party: Party) -> Bests {
        let found = self.scenes.iter().find(|&&(name, _)| name == scene);
        found.map_or(Bests::default(), |&(_, bests)| bests[party as usize])
    }

    /// The best scores in `scene` from a version 1 file, which held only those of the first scene.
    fn earlier_bests_in(&self, scene: &str) -> Bests {
        if self.scenes().next() == Some(scene) { self.earlier } else { Bests::default() }
    }

    /// The best score, or 0 if there is none.
    pub(crate) fn best(
        &self,
        scene: &str,
        party: Party,
        difficulty: Difficulty,
        endless: bool,
    ) -> u32 {
        self.bests_in(scene, party).get(difficulty, endless)
    }

    /// The best score from a version 1 file, or 0 if there is none.
    pub(crate) fn earlier_best(&self, scene: &str, difficulty: Difficulty, endless: bool) -> u32 {
        self.earlier_bests_in(scene).get(difficulty, endless)
    }

    /// Whether the player has won `scene` at any difficulty, counting wins from a version 1 file.
    pub(crate) fn has_a_win(&self, scene: &str) -> bool {
        // `won` has the best winning score at each of the three difficulties, or 0 for no win.
        let by_party = [Party::Alone, Party::Together].map(|party| self.bests_in(scene, party));
        by_party.into_iter().chain([self.earlier_bests_in(scene)]).any(|bests| bests.won != [0; 3])
    }

    /// Keeps `score` if it is a new best for `scene`, and returns whether it was. A game counts
    /// only if it was won or is endless.
    pub(crate) fn record(&mut self, scene: &str, party: Party, score: Score) -> bool {
        let Some((_, bests)) = self.scenes.iter_mut().find(|(name, _)| *name == scene) else {
            return false;
        };
        let best = bests[party as usize].get_mut(score.difficulty, score.endless);
        let is_new_best = (score.endless || score.is_won) && score.points > *best;
        if is_new_best {
            *best = score.points;
            // The file gets the oldest version that can hold its scores.
            let needed = if party == Party::Alone { VERSION_WITH_SCENES } else { Self::VERSION };
            self.version = self.version.max(needed);
        }
        is_new_best
    }
}

/// Reads a table that has a score for each difficulty. A missing score is 0.
fn read_row(table: &mut Table<'_>) -> Result<ByDifficulty, Fault> {
    let mut row = [0; 3];
    for (difficulty, best) in Difficulty::VARIANTS.iter().zip(&mut row) {
        table.update(difficulty.name(), best, |value| {
            Ok(value.whole(0..=u32::MAX.into())? as u32)
        })?;
    }
    Ok(row)
}

/// Appends a TOML table that has a score for each difficulty.
fn write_row(text: &mut String, table_name: &str, row: ByDifficulty) {
    writeln!(text, "\n[{table_name}]").ok();
    for (difficulty, best) in Difficulty::VARIANTS.iter().zip(row) {
        writeln!(text, "{} = {best}", difficulty.name()).ok();
    }
}

/// Reads the best scores of won games from the subtable `won_key`, and those of endless games from
/// the subtable `endless`.
fn read_bests(table: &mut Table<'_>, won_key: &'static str) -> Result<Bests, Fault> {
    let mut read =
        |key| table.optional(key, |value| value.table(read_row)).map(Option::unwrap_or_default);
    Ok(Bests { won: read(won_key)?, endless: read("endless")? })
}

impl Stored for Scores {
    const VERSION: u64 = 3;

    /// Reads the scores file. Each scene has two tables, `won` and `endless`, and from version 3
    /// may have two more under `together`. Scores from version 1
    /// of the format are in top-level tables instead, and are kept apart in `earlier`.
    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault> {
        let version = table.version(Self::VERSION)?;
        let earlier = read_bests(table, self.version_1_table)?;
        let mut scenes = self.scenes.clone();
        for (scene, bests) in &mut scenes {
            table.update(scene, bests, |value| {
                value.table(|table| {
                    let together = table.optional("together", |value| {
                        value.table(|table| read_bests(table, "won"))
                    })?;
                    Ok([read_bests(table, "won")?, together.unwrap_or_default()])
                })
            })?;
        }
        Ok(Self { version, earlier, scenes, ..*self })
    }

    /// Writes the two tables of each scene, and the version 1 scores if there are any.
    fn text(&self) -> String {
        let mut text = format!("version = {}\n", self.version);
        for (scene, [bests, together]) in &self.scenes {
            write_row(&mut text, &format!("{scene}.won"), bests.won);
            write_row(&mut text, &format!("{scene}.endless"), bests.endless);
            if *together != Bests::default() {
                write_row(&mut text, &format!("{scene}.together.won"), together.won);
                write_row(&mut text, &format!("{scene}.together.endless"), together.endless);
            }
        }
        if self.earlier != Bests::default() {
            write_row(&mut text, self.version_1_table, self.earlier.won);
            write_row(&mut text, "endless", self.earlier.endless);
        }
        text
    }
}
