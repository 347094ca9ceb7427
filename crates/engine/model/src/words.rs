//! Splits the names of clips and nodes into words, whatever their naming style.

/// The lower-case words of a name. Digits, punctuation and camel case separate words, so
/// `mixamorig:LeftUpLeg.001` has four.
#[derive(Debug, Clone)]
pub(crate) struct Words(pub Vec<String>);

impl Words {
    /// Splits a name into lower-case words.
    pub fn of(name: &str) -> Self {
        let letters: Vec<_> = name.chars().collect();
        let are_in_one_word = |&a: &char, &b: &char| {
            let is_camel_case_break = a.is_lowercase() && b.is_uppercase();
            a.is_alphabetic() && b.is_alphabetic() && !is_camel_case_break
        };
        // Each digit or punctuation mark forms a group of its own, which is dropped.
        let words = letters.chunk_by(are_in_one_word).filter(|group| group[0].is_alphabetic());
        Self(words.map(|word| String::from_iter(word).to_lowercase()).collect())
    }

    /// Whether one of the words is exactly one of `wanted`.
    pub fn has_any(&self, wanted: &[&str]) -> bool {
        self.0.iter().any(|word| wanted.contains(&word.as_str()))
    }

    /// Whether the name contains `stem`. The stem may be anywhere in a word, or may span two words,
    /// as "windup" does in `WindUp`.
    ///
    /// A stem of under four letters must start a word instead, so that "die" does not match
    /// "soldier". The same goes for "dead", which must not match "undead".
    pub fn has_stem(&self, stem: &str) -> bool {
        if stem.len() < 4 || stem == "dead" {
            return self.0.iter().any(|word| word.starts_with(stem));
        }
        let spans_two_words = |pair: &[String]| pair.concat().starts_with(stem);
        self.0.iter().any(|word| word.contains(stem)) || self.0.windows(2).any(spans_two_words)
    }

    /// Whether [`Self::has_stem`] holds for one of `stems`.
    pub fn has_any_stem(&self, stems: &[&str]) -> bool {
        stems.iter().any(|stem| self.has_stem(stem))
    }
}

/// Returns the index of the name that matches `wanted`. An exact match wins. Otherwise case is
/// ignored, as is a prefix such as Blender's `Armature|`.
pub(crate) fn find<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Option<usize> {
    let matches_loosely = |name: &str| {
        std::iter::once(name)
            .chain(name.split('|'))
            .any(|segment| segment.to_lowercase() == wanted.to_lowercase())
    };
    let exact = names.clone().position(|name| name == wanted);
    exact.or_else(|| names.clone().position(matches_loosely))
}
