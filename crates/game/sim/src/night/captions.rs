//! A scene's replacements for the text that the night shows.

use strum::VariantNames;

use super::lesson::Lesson;
use crate::scene::{Fault, Table};

/// The caption keys other than the names of lessons.
const BANNERS: [&str; 7] = ["gather", "coming", "watch", "won", "lost", "chief", "last_word"];

/// The keys that the scene sets, each with its text. A key that is set to `false` has empty text.
#[derive(Debug, Clone, Default)]
pub struct Captions(Vec<(&'static str, String)>);

impl Captions {
    pub(super) fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let mut captions = Vec::new();
        for &key in Lesson::VARIANTS.iter().chain(&BANNERS) {
            let Some(value) = table.get(key) else { continue };
            let is_hidden = value.as_flag() == Some(false);
            let text = if is_hidden { "" } else { value.text()? };
            captions.push((key, text.to_owned()));
        }
        Ok(Self(captions))
    }

    /// The scene's text for `key`, if it gives any. Empty text means that the caption is hidden.
    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, text) = self.0.iter().find(|(given_key, _)| *given_key == key)?;
        Some(text)
    }

    pub fn of_lesson(&self, lesson: Lesson) -> Option<&str> {
        self.get(Lesson::VARIANTS[lesson as usize])
    }
}
