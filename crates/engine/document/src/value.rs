//! Typed, range-checked access to one value.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::{Vec2, Vec3};
use strum::VariantArray;
use toml::Spanned;
use toml::de::DeValue;

use crate::{Fault, printable, quoted};

/// An `f64` represents every whole number below this exactly. A larger one may have been rounded.
const EXACT_INTEGER_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
/// Suggestions are truncated to this, since the known names may come from a file and be of any number
/// and length.
const MAX_SUGGESTION_BYTES: usize = 1000;
/// Only this many characters of an unknown word are compared, which limits the cost of a suggestion.
const MAX_COMPARED_CHARS: usize = 64;

/// A TOML value, together with its key for error messages.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    key: &'static str,
    pub(crate) value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn new(key: &'static str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key, value }
    }

    /// A fault that points at this value.
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault::new(self.value.span(), message)
    }

    /// Reads a number within `range`.
    pub fn number(self, range: RangeInclusive<f32>) -> Result<f32, Fault> {
        self.finite_float(range)
    }

    /// Like [`Self::number`], in double precision.
    pub fn precise(self, range: RangeInclusive<f64>) -> Result<f64, Fault> {
        self.finite_float(range)
    }

    /// Reads a whole number within `range`. It may be written as a float, such as `2.0` or `1e3`.
    pub fn whole(self, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let help = format!("use a whole number from {} to {}", range.start(), range.end());
        // A float counts only if it has no fraction, and is too small to have been rounded.
        let parse_whole_float = || {
            let number = self.parse::<f64>()?;
            ((0.0..EXACT_INTEGER_LIMIT).contains(&number) && number.fract() == 0.0)
                .then_some(number as u64)
        };
        match self.parse::<u64>().or_else(parse_whole_float) {
            Some(number) if range.contains(&number) => Ok(number),
            Some(number) => {
                Err(self.fault(format!("`{}` cannot be {number}", self.key)).help(help))
            }
            None => Err(self.expected("a whole number", &help)),
        }
    }

    /// Reads a list of `N` numbers, each within `range`.
    pub fn numbers<const N: usize>(self, range: RangeInclusive<f32>) -> Result<[f32; N], Fault> {
        let items = self.value.get_ref().as_array().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| {
            // The help shows an example of the right length, such as `[1, 1, 1]`.
            self.expected(&format!("a list of {N} numbers"), &format!("write it as {:?}", [1; N]))
        })?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items.iter()) {
            *number = Self::new(self.key, item).number(range.clone())?;
        }
        Ok(numbers)
    }

    /// Reads a list of two numbers, each within `range`.
    pub fn vec2(self, range: RangeInclusive<f32>) -> Result<Vec2, Fault> {
        self.numbers(range).map(Vec2::from)
    }

    /// Reads a list of three numbers, each within `range`.
    pub fn vec3(self, range: RangeInclusive<f32>) -> Result<Vec3, Fault> {
        self.numbers(range).map(Vec3::from)
    }

    /// The byte offset at which the value starts in the decoded text.
    pub fn offset(self) -> usize {
        self.value.span().start
    }

    /// Whether the value is a table.
    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Whether the value is an array.
    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    /// The value as a boolean, or `None` if it has another type.
    pub fn as_flag(self) -> Option<bool> {
        self.value.get_ref().as_bool()
    }

    /// Reads a boolean.
    pub fn flag(self) -> Result<bool, Fault> {
        self.as_flag().ok_or_else(|| self.expected("true or false", "write `true` or `false`"))
    }

    /// The value as a string, or `None` if it has another type.
    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    /// Reads a string.
    pub fn text(self) -> Result<&'a str, Fault> {
        self.as_text().ok_or_else(|| self.expected("text", "put it in quotes"))
    }

    /// Reads the name of one of `options` in any letter case, and returns that option's value.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T, Fault> {
        self.entry(options).map(|(_, option)| option)
    }

    /// Reads the name of an enum's variant.
    pub fn variant<T: Copy + VariantArray + Into<&'static str>>(self) -> Result<T, Fault> {
        self.choice(&Vec::from_iter(T::VARIANTS.iter().map(|&variant| (variant.into(), variant))))
    }

    /// Reads one of `names`, and returns it as it is spelt in `names`.
    pub fn word<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Result<&'n str, Fault> {
        self.choice(&Vec::from_iter(names.into_iter().map(|name| (name, name))))
    }

    /// Reads a string, and returns the `(name, value)` pair of `options` whose name matches it in
    /// any letter case. An unknown string is an error that suggests the closest name.
    pub fn entry<'n, T: Copy>(self, options: &[(&'n str, T)]) -> Result<(&'n str, T), Fault> {
        let word = self.text()?.trim();
        let found = options.iter().find(|(name, _)| same_word(word, name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
            self.fault(format!("unknown {} `{word}`", self.key)).help(suggest(word, &names))
        })
    }

    /// The items of a list. Any other value counts as a list of one item, so `[entity]` can be
    /// written for `[[entity]]`.
    pub fn items(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        let items: &[_] = match self.value.get_ref() {
            DeValue::Array(items) => items,
            _ => std::slice::from_ref(self.value),
        };
        items.iter().map(move |item| Self::new(self.key, item))
    }

    /// Iterates over the keys and values of a table, for a reader that cannot know the keys in
    /// advance. Fails if the value is not a table.
    pub fn fields(self) -> Result<impl Iterator<Item = (&'a str, Self)>, Fault> {
        let entries = self.value.get_ref().as_table();
        let entries =
            entries.ok_or_else(|| self.expected("a table", "write it as { key = value }"))?;
        Ok(entries.iter().map(move |(name, value)| (&**name.get_ref(), Self::new(self.key, value))))
    }

    /// Formats the value as TOML on one line.
    pub fn inline(self) -> String {
        match self.value.get_ref() {
            DeValue::String(text) => quoted(text),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(time) => time.to_string(),
            DeValue::Array(_) => {
                format!("[{}]", Vec::from_iter(self.items().map(Self::inline)).join(", "))
            }
            DeValue::Table(_) => format!("{{ {} }}", self.inline_entries(|_| true)),
        }
    }

    /// Formats a table's entries as `a = 1, b = 2`, in the file's order. Only the keys for which
    /// `include` returns true are written. A value that is not a table gives an empty string.
    pub fn inline_entries(self, include: impl Fn(&str) -> bool) -> String {
        let fields = self.fields().into_iter().flatten();
        let mut pairs = Vec::from_iter(fields.filter(|(key, _)| include(key)));
        pairs.sort_by_key(|(_, value)| value.offset());

        let format_pair = |(key, value): (&str, Self)| {
            // A key with any other character is written in quotes.
            let is_bare = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let key = if is_bare { key.to_owned() } else { quoted(key) };
            format!("{key} = {}", value.inline())
        };
        Vec::from_iter(pairs.into_iter().map(format_pair)).join(", ")
    }

    /// The value of `key` in this table, or `None` if the key is absent or this is not a table.
    /// Unlike [`Self::table`], this does not refuse the table's other keys as unknown.
    pub fn field(self, key: &'static str) -> Option<Self> {
        let mut entries = self.value.get_ref().as_table()?.iter();
        entries
            .find(|(name, _)| same_word(name.get_ref(), key))
            .map(|(_, value)| Self::new(key, value))
    }

    /// Reads a finite `f32` or `f64` within `range`.
    fn finite_float<T: FromStr + Display + PartialOrd + Copy + Into<f64>>(
        self,
        range: RangeInclusive<T>,
    ) -> Result<T, Fault> {
        let help = || format!("use a number from {} to {}", range.start(), range.end());
        let number = self.parse::<T>().ok_or_else(|| self.expected("a number", &help()))?;
        if !number.into().is_finite() {
            Err(self.fault(format!("`{}` must be a finite number", self.key)).help(help()))
        } else if !range.contains(&number) {
            Err(self.fault(format!("`{}` cannot be {number}", self.key)).help(help()))
        } else {
            Ok(number)
        }
    }

    /// Converts a TOML number to `T`. Returns `None` if the value is not a number, or if `T` cannot
    /// hold it.
    ///
    /// The digits are parsed straight to `T`, and not by way of `f64`, so that a printed `f32`
    /// reads back to the same bits.
    fn parse<T: FromStr>(self) -> Option<T> {
        match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => {
                // `FromStr` reads only decimal, so an integer such as `0xff` is converted to that
                // first.
                let value = i128::from_str_radix(integer.as_str(), integer.radix()).ok()?;
                value.to_string().parse().ok()
            }
            _ => None,
        }
    }

    /// The fault for a value of the wrong type. `what` describes the right type, such as "a
    /// number", and `help` says how to write it.
    ///
    /// If the value is a number or a boolean in quotes, the help says to remove the quotes instead.
    pub(crate) fn expected(self, what: &str, help: &str) -> Fault {
        let is_quoted_literal = self.as_text().is_some_and(|text| {
            text.parse::<f32>().is_ok_and(f32::is_finite) || text.parse::<bool>().is_ok()
        });
        let help = if is_quoted_literal { "remove the quotes" } else { help };
        self.fault(format!("`{}` must be {what}", self.key)).help(help)
    }
}

/// Whether `written` is the word `known`, ignoring ASCII case and treating `-` as `_`.
pub fn same_word(written: &str, known: &str) -> bool {
    written.len() == known.len()
        && written.bytes().map(fold_letter).eq(known.bytes().map(fold_letter))
}

/// Normalises a word, so that all the spellings which [`same_word`] accepts become equal.
pub fn fold_word(word: &str) -> String {
    word.to_ascii_lowercase().replace('-', "_")
}

/// Normalises one byte of a word for comparison: `-` becomes `_`, and an ASCII letter becomes lower
/// case.
pub fn fold_letter(byte: u8) -> u8 {
    if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() }
}

/// The name in `known` with the least edit distance from `word`, if it is close enough to be a
/// typo.
pub(crate) fn closest_name<'k>(
    word: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Option<&'k str> {
    let word: String = word.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    let distances =
        known.into_iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    // A typo may change up to a third of the name's letters.
    (distance <= name.len().div_ceil(3)).then_some(name)
}

/// Help text for an unknown `word`. It suggests the most similar name in `known`, or else lists
/// them all.
pub fn suggest(word: &str, known: &[&str]) -> String {
    let help = printable(match closest_name(word, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    });
    if help.len() > MAX_SUGGESTION_BYTES {
        format!("{}…", &help[..help.floor_char_boundary(MAX_SUGGESTION_BYTES)])
    } else {
        help
    }
}
