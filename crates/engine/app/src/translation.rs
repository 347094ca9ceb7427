//! Lists a game's text, and finds what a translation of it lacks.

use onigokko_world::player::panel::KeyLabel;
use onigokko_world::rules::Rules;
use onigokko_xr::ActionLabels;

use crate::app::App;
use crate::assets::SceneSource;
use crate::input::action_labels;
use crate::language::Language;
use crate::present::Typesetter;

impl App {
    /// Lists what is missing from the translation into `language`, for use in a test. The list has
    /// untranslated messages, menu labels and texts of built-in scenes. It also has each letter in
    /// the messages that the font cannot draw.
    pub fn missing_from(&'static self, language: Language) -> Vec<String> {
        let mut missing = self.unmatched_messages(language);
        missing.extend(self.missing_glyphs(language));
        if language != Language::English {
            missing.extend(self.untranslated_labels(language));
            missing.extend(self.untranslated_scene_text(language));
        }
        missing
    }

    /// Lists all the English text that the game can show outside its scenes, for use in a test.
    /// That is every message, and the labels of the menus, of the keys on in-world panels, and of
    /// the OpenXR actions.
    pub fn english_text(&'static self) -> Vec<String> {
        let messages = self.catalogue.messages(Language::English);
        let ids = self.catalogue.ids(Language::English);
        let mut text = Vec::from_iter(ids.into_iter().map(|id| messages.get(id).to_string()));
        text.extend(self.menus.every_label(&self.unsaved_store()));

        let keys = self.registry.keys();
        for key in keys.scene.iter().chain(keys.wrist) {
            if let KeyLabel::Message(id) = key.label {
                text.push(messages.get(id).to_string());
            }
        }

        let ActionLabels { stick, trigger, squeeze, primary, secondary } =
            action_labels(self.registry.controls());
        text.extend([stick, trigger, squeeze, primary, secondary]);
        text
    }

    /// The messages that only one of English and `language` has.
    fn unmatched_messages(&self, language: Language) -> Vec<String> {
        let english_ids = self.catalogue.ids(Language::English);
        let translated_ids = self.catalogue.ids(language);
        let unmatched = english_ids.symmetric_difference(&translated_ids);
        unmatched.map(|id| format!("the message `{id}`")).collect()
    }

    /// Describes each letter that the fonts lack, in the messages and the name of `language`.
    fn missing_glyphs(&self, language: Language) -> Vec<String> {
        let mut typesetter = Typesetter::new();
        let letters = self.catalogue.files_in(language).flat_map(str::chars);
        letters
            .chain(language.own_name().chars())
            .filter(|&letter| !letter.is_whitespace() && !typesetter.has_glyph(letter))
            .map(|letter| format!("the letter `{letter}`"))
            .collect()
    }

    /// Describes each menu label that has an English word and stays the same in `language`.
    fn untranslated_labels(&'static self, language: Language) -> Vec<String> {
        let messages = self.catalogue.messages(language);
        let labels = self.menus.every_label(&self.unsaved_store());
        labels
            .into_iter()
            .filter(|label| has_english_word(label) && *messages.label(label) == **label)
            .map(|label| format!("the label `{label}`"))
            .collect()
    }

    /// The untranslated signs and captions of the built-in scenes, and any scene that fails to
    /// load.
    fn untranslated_scene_text(&'static self, language: Language) -> Vec<String> {
        let messages = self.catalogue.messages(language);
        let mut missing = Vec::new();
        for name in self.scenes.names() {
            let source = SceneSource::new(self, name, "".as_ref(), &[]);
            let Ok(loaded) = source.load(&mut Vec::new()) else {
                missing.push(format!("the scene `{name}`"));
                continue;
            };

            let signs =
                loaded.scene.prefabs.iter().filter_map(|prefab| prefab.look.text.as_deref());
            let captions = loaded.scene.section::<Rules>().into_iter().flat_map(Rules::all_words);
            for text in signs.chain(captions) {
                // Text that has no translation comes back unchanged.
                if *messages.translate_scene_text(text) == *text {
                    missing.push(format!("`{text}` in {name}"));
                }
            }
        }
        missing
    }
}

/// Whether `text` has three lowercase letters in a row. A label such as a number needs no
/// translation.
fn has_english_word(text: &str) -> bool {
    text.as_bytes().windows(3).any(|letters| letters.iter().all(u8::is_ascii_lowercase))
}
