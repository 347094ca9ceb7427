//! The best scores in a game's scenes.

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

/// The best in one scene: of games that were won and of endless ones, by difficulty.
type Bests = [[u32; 3]; 2];

/// The scores file: the best for each scene and difficulty.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    /// The table of `earlier`. It is empty where no scores are kept.
    pub(crate) name: &'static str,
    version: u64,
    /// The first scene's from version 1, which were earned by other rules.
    earlier: Bests,
    scenes: Vec<(&'static str, Bests)>,
}

impl Scores {
    /// None yet. The arguments are the fields of [`Scoring`](crate::Scoring).
    pub fn new(name: &'static str, scenes: &[&'static str]) -> Self {
        let scenes = scenes.iter().map(|&scene| (scene, Bests::default())).collect();
        Self { name, version: Self::VERSION, earlier: Bests::default(), scenes }
    }

    pub(crate) fn scenes(&self) -> impl Iterator<Item = &'static str> {
        self.scenes.iter().map(|it| it.0)
    }

    fn of(&self, scene: &str) -> Bests {
        self.scenes.iter().find(|it| it.0 == scene).map_or(Bests::default(), |it| it.1)
    }

    fn earlier_of(&self, scene: &str) -> Bests {
        if self.scenes().next() == Some(scene) { self.earlier } else { Bests::default() }
    }

    pub(crate) fn best(&self, scene: &str, difficulty: Difficulty, endless: bool) -> u32 {
        self.of(scene)[usize::from(endless)][difficulty as usize]
    }

    pub(crate) fn earlier_best(&self, scene: &str, difficulty: Difficulty, endless: bool) -> u32 {
        self.earlier_of(scene)[usize::from(endless)][difficulty as usize]
    }

    pub(crate) fn has_a_win(&self, scene: &str) -> bool {
        [self.of(scene), self.earlier_of(scene)].iter().any(|[won, _]| *won != [0; 3])
    }

    /// Whether it is a new best.
    pub(crate) fn note(
        &mut self,
        scene: &str,
        Score { difficulty, endless, is_won, points }: Score,
    ) -> bool {
        let Some((_, bests)) = self.scenes.iter_mut().find(|it| it.0 == scene) else {
            return false;
        };
        let best = &mut bests[usize::from(endless)][difficulty as usize];
        let is_new = (endless || is_won) && points > *best;
        if is_new {
            (*best, self.version) = (points, Self::VERSION);
        }
        is_new
    }
}

fn read_row(table: &mut Table<'_>) -> Result<[u32; 3], Fault> {
    let mut row = [0; 3];
    for (key, best) in Difficulty::VARIANTS.iter().map(|it| it.name()).zip(&mut row) {
        table.update(key, best, |value| Ok(value.whole(0..=u32::MAX.into())? as u32))?;
    }
    Ok(row)
}

fn read_bests(table: &mut Table<'_>, won: &'static str) -> Result<Bests, Fault> {
    let mut read =
        |key| table.optional(key, |it| it.table(read_row)).map(Option::unwrap_or_default);
    Ok([read(won)?, read("endless")?])
}

impl Stored for Scores {
    const VERSION: u64 = 2;

    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault> {
        let (version, earlier) = (table.version(Self::VERSION)?, read_bests(table, self.name)?);
        let mut scenes = self.scenes.clone();
        for (scene, bests) in &mut scenes {
            table.update(scene, bests, |it| it.table(|it| read_bests(it, "won")))?;
        }
        Ok(Self { version, earlier, scenes, ..*self })
    }

    fn text(&self) -> String {
        let mut text = format!("version = {}\n", self.version);
        let own = self
            .scenes
            .iter()
            .map(|(scene, bests)| ([format!("{scene}.won"), format!("{scene}.endless")], bests));
        let earlier = (self.earlier != Bests::default())
            .then(|| ([self.name.into(), "endless".into()], &self.earlier));
        for (name, row) in
            own.chain(earlier).flat_map(|(names, bests)| names.into_iter().zip(bests))
        {
            writeln!(text, "\n[{name}]").ok();
            for (key, best) in Difficulty::VARIANTS.iter().map(|it| it.name()).zip(row) {
                writeln!(text, "{key} = {best}").ok();
            }
        }
        text
    }
}
