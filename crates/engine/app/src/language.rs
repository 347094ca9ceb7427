//! The player's language, and the messages in it. They are written in Fluent.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use strum::{IntoStaticStr, VariantArray};

/// Clocks and scores never repeat, so now and then all is forgotten.
const MOST_KEPT: usize = 2048;
/// The ids of the words in built-in scenes start with this.
const OF_SCENES: &str = "scene-";

/// A language that the engine speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, IntoStaticStr, VariantArray)]
pub enum Language {
    /// What stands in for a message that another language lacks.
    #[default]
    #[strum(serialize = "en")]
    English,
    /// Japanese.
    #[strum(serialize = "ja")]
    Japanese,
}

impl Language {
    /// As `--language` and the settings file write it.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// A tag such as `ja`, `ja-JP` or `ja_JP.UTF-8`.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let code = tag.trim().split(['-', '_', '.']).next()?;
        Self::VARIANTS.iter().copied().find(|it| it.code().eq_ignore_ascii_case(code))
    }

    /// The first of the user's languages that it speaks.
    pub(crate) fn of_the_system() -> Self {
        sys_locale::get_locales().find_map(|tag| Self::from_tag(&tag)).unwrap_or_default()
    }

    pub(crate) fn own_name(self) -> &'static str {
        ["English", "日本語"][self as usize]
    }
}

/// What is put into a message.
#[derive(Clone, Copy, Hash)]
pub enum Argument<'a> {
    /// It can choose a plural.
    Number(i64),
    /// It is shown as it is.
    Text(&'a str),
}

impl From<u32> for Argument<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Argument<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

/// The Fluent files of the engine and the game. A language's are parsed when it is first used.
pub(crate) struct Catalogue {
    pub files: Vec<(Language, &'static str)>,
    parsed: [OnceLock<Messages>; Language::VARIANTS.len()],
}

impl Default for Catalogue {
    fn default() -> Self {
        let files = vec![
            (Language::English, include_str!("../assets/messages/en.ftl")),
            (Language::Japanese, include_str!("../assets/messages/ja.ftl")),
        ];
        Self { files, parsed: Default::default() }
    }
}

impl Catalogue {
    pub fn messages(&self, language: Language) -> &Messages {
        self.parsed[language as usize].get_or_init(|| {
            let english = self.bundle(&[Language::English]);
            let plain = self.ids(Language::English).into_iter().filter_map(|id| {
                let (text, is_whole) = format(&english, id, None)?;
                is_whole.then_some(((id.starts_with(OF_SCENES), text), id))
            });
            let mut by_english = [BTreeMap::new(), BTreeMap::new()];
            plain.for_each(|((of_scenes, text), id)| {
                _ = by_english[usize::from(of_scenes)].insert(text, id)
            });
            let kept = Mutex::new(HashMap::with_capacity(MOST_KEPT));
            Messages { bundle: self.bundle(&[Language::English, language]), by_english, kept }
        })
    }

    /// Of the messages that are written in `language`.
    pub fn ids(&self, language: Language) -> BTreeSet<&'static str> {
        let lines = self.files.iter().filter(|it| it.0 == language).flat_map(|it| it.1.lines());
        let starts = lines.filter(|line| line.starts_with(char::is_alphabetic));
        starts.filter_map(|line| Some(line.split_once('=')?.0.trim())).collect()
    }

    /// A later language replaces an earlier one's messages.
    fn bundle(&self, languages: &[Language]) -> FluentBundle<FluentResource> {
        let locales = languages.iter().rev().filter_map(|it| it.code().parse().ok());
        let mut bundle = FluentBundle::new_concurrent(locales.collect());
        // The font would draw the marks that isolate right-to-left text.
        bundle.set_use_isolating(false);
        for &(_, text) in
            languages.iter().flat_map(|own| self.files.iter().filter(move |it| it.0 == *own))
        {
            match FluentResource::try_new(text.into()) {
                Ok(file) => bundle.add_resource_overriding(file),
                Err((_, errors)) => panic!("a game's messages are not Fluent: {errors:?}"),
            }
        }
        bundle
    }
}

/// The text, and whether it had all its arguments.
fn format(
    bundle: &FluentBundle<FluentResource>,
    id: &str,
    arguments: Option<&FluentArgs<'_>>,
) -> Option<(String, bool)> {
    let (pattern, mut errors) = (bundle.get_message(id)?.value()?, Vec::new());
    Some((bundle.format_pattern(pattern, arguments, &mut errors).into_owned(), errors.is_empty()))
}

/// All messages, in one language. One that is asked for again costs no allocation.
pub struct Messages {
    bundle: FluentBundle<FluentResource>,
    /// The ids of labels, and of the words in scenes, by their English.
    by_english: [BTreeMap<String, &'static str>; 2],
    /// By a hash of the id and the arguments.
    kept: Mutex<HashMap<u64, Arc<str>>>,
}

impl Messages {
    /// The message with this id. An id that no file has stands for itself.
    pub fn get(&self, id: &str) -> Arc<str> {
        self.with(id, &[])
    }

    /// As [`Self::get`], with its variables.
    pub fn with(&self, id: &str, arguments: &[(&str, Argument<'_>)]) -> Arc<str> {
        self.keep((id, arguments), || {
            let value = |it| match it {
                Argument::Number(number) => FluentValue::from(number),
                Argument::Text(text) => FluentValue::from(text),
            };
            let arguments =
                FluentArgs::from_iter(arguments.iter().map(|&(name, it)| (name, value(it))));
            format(&self.bundle, id, Some(&arguments)).map_or(id.into(), |it| it.0.into())
        })
    }

    /// A label of a menu or a key: the message whose English it is, or else itself.
    pub fn label(&self, english: &str) -> Arc<str> {
        self.by_its_english(false, english)
    }

    /// Words from a scene file. Only those of built-in scenes have a translation.
    pub fn of_a_scene(&self, words: &str) -> Arc<str> {
        self.by_its_english(true, words)
    }

    fn by_its_english(&self, of_scenes: bool, english: &str) -> Arc<str> {
        match self.by_english[usize::from(of_scenes)].get(english) {
            Some(id) => self.get(id),
            None => self.keep(english, || english.into()),
        }
    }

    fn keep(&self, key: impl std::hash::Hash, make: impl FnOnce() -> Arc<str>) -> Arc<str> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        let key = kept.hasher().hash_one(key);
        Arc::clone(kept.entry(key).or_insert_with(make))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_read_as_systems_write_it() {
        for tag in ["ja", "JA", "ja-JP", "ja_JP.UTF-8"] {
            assert_eq!(Language::from_tag(tag), Some(Language::Japanese));
        }
        assert_eq!(["C", "jam", ""].map(Language::from_tag), [None; 3]);
    }

    #[test]
    fn english_stands_in_and_a_users_words_stay_as_they_are() {
        let mut catalogue = Catalogue::default();
        catalogue.files.push((Language::English, "only = Only { $count }"));
        let japanese = catalogue.messages(Language::Japanese);
        assert_eq!(&*japanese.with("only", &[("count", 3.into())]), "Only 3");
        assert_eq!(&*japanese.label("Back"), "戻る");
        for words in ["Back", "only", "{ $count }"] {
            assert_eq!(&*japanese.of_a_scene(words), words);
        }
    }
}
