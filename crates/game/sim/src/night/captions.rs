//! A scene's own words for what its night says.

use strum::VariantNames;

use super::lesson::Lesson;
use crate::scene::{Fault, Table};

/// Those that are not lessons.
const BANNERS: [&str; 7] = ["gather", "coming", "watch", "won", "lost", "chief", "last_word"];

/// Each key that the scene gives, with its words. Those are empty for `false`.
#[derive(Debug, Clone, Default)]
pub struct Captions(Vec<(&'static str, String)>);

impl Captions {
    pub(super) fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let given =
            Lesson::VARIANTS.iter().chain(&BANNERS).filter_map(|&key| Some((key, table.get(key)?)));
        let words = given.map(|(key, it)| {
            Ok((key, if it.as_flag() == Some(false) { "" } else { it.text()? }.to_owned()))
        });
        words.collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|it| it.0 == key).map(|it| it.1.as_str())
    }

    pub fn of_lesson(&self, lesson: Lesson) -> Option<&str> {
        self.get(Lesson::VARIANTS[lesson as usize])
    }
}
