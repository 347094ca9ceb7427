//! A scene's replacements for the text that the night shows.

use strum::{EnumCount, VariantNames};

use super::lesson::Lesson;
use crate::scene::keys::{KeySchema, Schema, TableSchema};
use crate::scene::{Fault, Table};

/// The caption keys other than the names of lessons, each with its help.
const BANNERS: [(&str, &str); 7] = [
    ("gather", "The line that is shown as a gathering begins"),
    ("coming", "The line under the countdown to a watch"),
    ("watch", "The line that is shown as a watch begins"),
    ("won", "The line on the result screen after a win"),
    ("lost", "The line on the result screen after a loss"),
    ("chief", "The name on the health bar"),
    ("last_word", "What the chief says as it falls"),
];

/// Each lesson, with the topic that its help names.
const LESSONS: [(Lesson, &str); Lesson::COUNT] = [
    (Lesson::Throw, "throwing"),
    (Lesson::Dodge, "stepping aside"),
    (Lesson::Jump, "shockwaves"),
    (Lesson::Bell, "the bell"),
    (Lesson::Guard, "guarding a lantern"),
    (Lesson::Shield, "shields"),
    (Lesson::Drive, "driving"),
    (Lesson::Deliver, "delivering a load"),
    (Lesson::Catch, "catching spirits"),
    (Lesson::Lend, "natures"),
    (Lesson::Duck, "sweeps"),
    (Lesson::Return, "fireballs"),
    (Lesson::Parry, "parrying"),
    (Lesson::Head, "head shots"),
    (Lesson::Belt, "picking a ball"),
    (Lesson::Charm, "charms"),
    (Lesson::Ready, "the gong"),
    (Lesson::Arrange, "moving things for the car"),
    (Lesson::Barrage, "barrages"),
    (Lesson::Refill, "running out of balls"),
    (Lesson::Stunt, "the car's jumps and drifts"),
    (Lesson::Dedicate, "the altar"),
];

/// The keys that the scene sets, each with its text. A key that is set to `false` has empty text.
#[derive(Debug, Clone, Default)]
pub struct Captions(Vec<(&'static str, String)>);

impl Captions {
    /// Describes a scene's `captions` table. It has a key for each tutorial lesson and each banner,
    /// whose value is text or a flag.
    pub(super) fn schema() -> TableSchema {
        let caption = |key, help: String| KeySchema::new(key, Schema::Flag.or(Schema::Text), help);
        let lessons = LESSONS.map(|(lesson, topic)| {
            caption(Lesson::VARIANTS[lesson as usize], format!("The lesson on {topic}"))
        });
        let banners = BANNERS.map(|(key, help)| caption(key, help.to_owned()));
        TableSchema { name: "captions", keys: lessons.into() }.with(banners)
    }

    /// Reads a scene's `captions` table. Each value is replacement text, or `false` to hide the
    /// caption.
    pub(super) fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let mut captions = Vec::new();
        for KeySchema { name: key, .. } in Self::schema().keys {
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

    /// One bit for each lesson that the scene gives its own text.
    pub(super) fn rewritten_lessons(&self) -> u64 {
        let bit_of =
            |(key, _): &(&str, String)| Lesson::VARIANTS.iter().position(|name| name == key);
        self.0.iter().filter_map(bit_of).fold(0, |bits, bit| bits | 1 << bit)
    }

    /// The scene's text for a tutorial lesson, if it gives any. The key is the lesson's name.
    pub fn of_lesson(&self, lesson: Lesson) -> Option<&str> {
        self.get(Lesson::VARIANTS[lesson as usize])
    }
}
