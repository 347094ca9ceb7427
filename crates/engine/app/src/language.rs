//! The player's language, and the messages in it. They are written in Fluent.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use strum::{IntoStaticStr, VariantArray};

/// The cache is cleared at this size, because clocks and scores produce new messages without end.
const MAX_CACHED_MESSAGES: usize = 2048;
/// The prefix of the ids of messages that translate the text in built-in scenes.
const SCENE_ID_PREFIX: &str = "scene-";

/// A language that the engine supports.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, IntoStaticStr, VariantArray)]
pub enum Language {
    /// English, which is also the fallback for messages that another language lacks.
    #[default]
    #[strum(serialize = "en")]
    English,
    /// Japanese.
    #[strum(serialize = "ja")]
    Japanese,
}

impl Language {
    /// The language's code, as `--language` and the settings file write it.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Parses a locale tag such as `ja`, `ja-JP` or `ja_JP.UTF-8`.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let code = tag.trim().split(['-', '_', '.']).next()?;
        Self::VARIANTS.iter().copied().find(|language| language.code().eq_ignore_ascii_case(code))
    }

    /// The first of the user's preferred languages that is supported, or else English.
    pub(crate) fn of_the_system() -> Self {
        sys_locale::get_locales().find_map(|tag| Self::from_tag(&tag)).unwrap_or_default()
    }

    /// The language's name in that language.
    pub(crate) fn own_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Japanese => "日本語",
        }
    }
}

/// The value of a variable in a message.
#[derive(Clone, Copy, Hash)]
pub enum Argument<'a> {
    /// A number, which can select a plural form.
    Number(i64),
    /// Text, which is inserted unchanged.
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

/// The Fluent files of the engine and the game. Each language is parsed on first use.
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
    /// The messages in `language`, which are parsed on the first call.
    pub fn messages(&self, language: Language) -> &Messages {
        self.parsed[language as usize].get_or_init(|| self.parse(language))
    }

    /// Parses the messages of `language`, with English for any that it lacks. It also indexes the
    /// message ids by their English text, which is how labels and scene text are translated.
    fn parse(&self, language: Language) -> Messages {
        let english = self.bundle(&[Language::English]);
        let mut label_ids = BTreeMap::new();
        let mut scene_text_ids = BTreeMap::new();
        for id in self.ids(Language::English) {
            // A message that needs arguments has no fixed English text to be looked up by.
            if let Some(Formatted { text, is_complete: true }) = format(&english, id, None) {
                let ids = if id.starts_with(SCENE_ID_PREFIX) {
                    &mut scene_text_ids
                } else {
                    &mut label_ids
                };
                ids.insert(text, id);
            }
        }

        Messages {
            bundle: self.bundle(&[Language::English, language]),
            label_ids,
            scene_text_ids,
            cache: Mutex::new(HashMap::with_capacity(MAX_CACHED_MESSAGES)),
        }
    }

    /// The text of each Fluent file in `language`.
    pub fn files_in(&self, language: Language) -> impl Iterator<Item = &'static str> {
        let files = self.files.iter().filter(move |(file_language, _)| *file_language == language);
        files.map(|&(_, text)| text)
    }

    /// The ids of the messages that are written in `language`.
    pub fn ids(&self, language: Language) -> BTreeSet<&'static str> {
        let lines = self.files_in(language).flat_map(str::lines);
        // In Fluent, a definition is an unindented `id = text`. Comments start with `#`.
        let definitions = lines.filter(|line| line.starts_with(char::is_alphabetic));
        definitions.filter_map(|line| line.split_once('=')).map(|(id, _)| id.trim()).collect()
    }

    /// Bundles the files of `languages`. A later language overrides the messages of an earlier one.
    fn bundle(&self, languages: &[Language]) -> FluentBundle<FluentResource> {
        let locales = languages.iter().rev().filter_map(|language| language.code().parse().ok());
        let mut bundle = FluentBundle::new_concurrent(locales.collect());
        // By default, Fluent puts invisible Unicode direction marks around each variable. The font
        // would draw them, so they are turned off.
        bundle.set_use_isolating(false);
        for text in languages.iter().flat_map(|&language| self.files_in(language)) {
            match FluentResource::try_new(text.into()) {
                Ok(file) => bundle.add_resource_overriding(file),
                Err((_, errors)) => panic!("a game's messages are not Fluent: {errors:?}"),
            }
        }
        bundle
    }
}

struct Formatted {
    text: String,
    /// Whether the message had all its arguments.
    is_complete: bool,
}

/// Formats the message `id`, or returns `None` if the bundle does not have it.
fn format(
    bundle: &FluentBundle<FluentResource>,
    id: &str,
    arguments: Option<&FluentArgs<'_>>,
) -> Option<Formatted> {
    let pattern = bundle.get_message(id)?.value()?;
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, arguments, &mut errors).into_owned();
    Some(Formatted { text, is_complete: errors.is_empty() })
}

/// All the messages in one language. They are cached, so a repeated request allocates nothing.
pub struct Messages {
    bundle: FluentBundle<FluentResource>,
    /// The message id of each label, keyed by its English text.
    label_ids: BTreeMap<String, &'static str>,
    /// The message id of each text in the built-in scenes, keyed by its English text.
    scene_text_ids: BTreeMap<String, &'static str>,
    /// Formatted messages, keyed by a hash of the id and the arguments.
    cache: Mutex<HashMap<u64, Arc<str>>>,
}

impl Messages {
    /// The message with this id. If no file defines the id, the id itself is returned.
    pub fn get(&self, id: &str) -> Arc<str> {
        self.with(id, &[])
    }

    /// Whether there is a message with this id.
    pub(crate) fn has(&self, id: &str) -> bool {
        self.bundle.has_message(id)
    }

    /// Like [`Self::get`], with values for the message's variables.
    pub fn with(&self, id: &str, arguments: &[(&str, Argument<'_>)]) -> Arc<str> {
        self.cached((id, arguments), || {
            let value = |argument| match argument {
                Argument::Number(number) => FluentValue::from(number),
                Argument::Text(text) => FluentValue::from(text),
            };
            let arguments = FluentArgs::from_iter(
                arguments.iter().map(|&(name, argument)| (name, value(argument))),
            );
            format(&self.bundle, id, Some(&arguments))
                .map_or(id.into(), |message| message.text.into())
        })
    }

    /// Translates the label of a menu row or a key. A label that matches no message is returned
    /// unchanged.
    pub fn label(&self, english: &str) -> Arc<str> {
        self.translate(&self.label_ids, english)
    }

    /// Translates text from a scene file. Only the built-in scenes have translations.
    pub fn translate_scene_text(&self, words: &str) -> Arc<str> {
        self.translate(&self.scene_text_ids, words)
    }

    /// The translation of the message whose English text is `english`, or that text unchanged if
    /// `ids_by_english` does not list it.
    fn translate(
        &self,
        ids_by_english: &BTreeMap<String, &'static str>,
        english: &str,
    ) -> Arc<str> {
        match ids_by_english.get(english) {
            Some(id) => self.get(id),
            None => self.cached(english, || english.into()),
        }
    }

    /// Returns the text cached under `key`, calling `make` for it if there is none. A full cache is
    /// emptied first.
    fn cached(&self, key: impl std::hash::Hash, make: impl FnOnce() -> Arc<str>) -> Arc<str> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.len() >= MAX_CACHED_MESSAGES {
            cache.clear();
        }
        let key = cache.hasher().hash_one(key);
        Arc::clone(cache.entry(key).or_insert_with(make))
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
            assert_eq!(&*japanese.translate_scene_text(words), words);
        }
    }
}
