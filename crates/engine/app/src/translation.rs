//! Finds what a translation lacks.

use onigokko_world::rules::Rules;

use crate::app::App;
use crate::assets::SceneSource;
use crate::language::Language;
use crate::present::Typesetter;

impl App {
    /// For a test: each message, menu label and line of a built-in scene that `language` lacks, and
    /// each letter of its messages that the font lacks.
    pub fn missing_from(&'static self, language: Language) -> Vec<String> {
        let (catalogue, mut missing) = (&self.catalogue, Vec::new());
        let [english, own] = [Language::English, language].map(|it| catalogue.ids(it));
        missing.extend(english.symmetric_difference(&own).map(|id| format!("the message `{id}`")));

        let mut typesetter = Typesetter::new();
        let files = catalogue.files.iter().filter(|it| it.0 == language);
        let letters = files.flat_map(|it| it.1.chars()).chain(language.own_name().chars());
        let lacked = letters.filter(|&it| !it.is_whitespace() && !typesetter.has_glyph(it));
        missing.extend(lacked.map(|it| format!("the letter `{it}`")));
        if language == Language::English {
            return missing;
        }

        let messages = catalogue.messages(language);
        let has_words =
            |text: &str| text.as_bytes().windows(3).any(|it| it.iter().all(u8::is_ascii_lowercase));
        let labels = self.menus.every_label(&self.unsaved_store()).into_iter();
        let lacked = labels.filter(|it| has_words(it) && *messages.label(it) == **it);
        missing.extend(lacked.map(|it| format!("the label `{it}`")));
        for &(name, _) in &self.scenes.0 {
            let source = SceneSource::new(self, name, "".as_ref(), &[]);
            let Ok(loaded) = source.load(&mut Vec::new()) else {
                missing.push(format!("the scene `{name}`"));
                continue;
            };
            let signs = loaded.scene.prefabs.iter().filter_map(|it| it.look.text.as_deref());
            let said = loaded.scene.section::<Rules>().into_iter().flat_map(Rules::all_words);
            let lacked = signs.chain(said).filter(|it| *messages.of_a_scene(it) == **it);
            missing.extend(lacked.map(|it| format!("`{it}` in {name}")));
        }
        missing
    }
}
