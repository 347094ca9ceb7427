//! Typed, range-checked access to one value.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::{Vec2, Vec3};
use strum::VariantArray;
use toml::Spanned;
use toml::de::DeValue;

use crate::{Fault, plain, quoted};

/// From here up, an `f64` may not be the whole number that was written.
const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
/// In bytes. The names may be a file's own, of any number and length.
const LONGEST_SUGGESTION: usize = 1000;

/// A value and the key that it stands under.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    key: &'static str,
    pub(crate) value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn new(key: &'static str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key, value }
    }

    /// A fault that points at it.
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault::new(self.value.span(), message)
    }

    /// A number within `range`.
    pub fn number(self, range: RangeInclusive<f32>) -> Result<f32, Fault> {
        self.real(range)
    }

    /// As [`Self::number`], in double precision.
    pub fn precise(self, range: RangeInclusive<f64>) -> Result<f64, Fault> {
        self.real(range)
    }

    /// A whole number within `range`.
    pub fn whole(self, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let help = format!("use a whole number from {} to {}", range.start(), range.end());
        let written_with_a_point = || {
            let number = self.parse::<f64>()?;
            ((0.0..EXACT_BELOW).contains(&number) && number.fract() == 0.0).then_some(number as u64)
        };
        match self.parse::<u64>().or_else(written_with_a_point) {
            Some(number) if range.contains(&number) => Ok(number),
            Some(number) => {
                Err(self.fault(format!("`{}` cannot be {number}", self.key)).help(help))
            }
            None => Err(self.expected("a whole number", &help)),
        }
    }

    /// A list of `N` numbers, each within `range`.
    pub fn numbers<const N: usize>(self, range: RangeInclusive<f32>) -> Result<[f32; N], Fault> {
        let items = self.value.get_ref().as_array().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| {
            self.expected(&format!("a list of {N} numbers"), &format!("write it as {:?}", [1; N]))
        })?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items.iter()) {
            *number = Self::new(self.key, item).number(range.clone())?;
        }
        Ok(numbers)
    }

    /// Two numbers, each within `range`.
    pub fn vec2(self, range: RangeInclusive<f32>) -> Result<Vec2, Fault> {
        self.numbers(range).map(Vec2::from)
    }

    /// Three numbers, each within `range`.
    pub fn vec3(self, range: RangeInclusive<f32>) -> Result<Vec3, Fault> {
        self.numbers(range).map(Vec3::from)
    }

    /// Where it starts in the decoded text, in bytes.
    pub fn offset(self) -> usize {
        self.value.span().start
    }

    /// Whether it has keys of its own.
    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Whether it is written in square brackets.
    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    /// `None` unless it is true or false.
    pub fn as_flag(self) -> Option<bool> {
        self.value.get_ref().as_bool()
    }

    /// True or false.
    pub fn flag(self) -> Result<bool, Fault> {
        self.as_flag().ok_or_else(|| self.expected("true or false", "write `true` or `false`"))
    }

    /// `None` unless it is a string.
    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    /// A string.
    pub fn text(self) -> Result<&'a str, Fault> {
        self.as_text().ok_or_else(|| self.expected("text", "put it in quotes"))
    }

    /// One of `options`, named in any letter case.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T, Fault> {
        self.entry(options).map(|(_, option)| option)
    }

    /// One of the variants of an enum, by its name.
    pub fn variant<T: Copy + VariantArray + Into<&'static str>>(self) -> Result<T, Fault> {
        self.choice(&Vec::from_iter(T::VARIANTS.iter().map(|&it| (it.into(), it))))
    }

    /// One of `names`, as it is spelt there.
    pub fn word<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Result<&'n str, Fault> {
        self.choice(&Vec::from_iter(names.into_iter().map(|name| (name, name))))
    }

    /// As [`Self::choice`], with the name as `options` spell it.
    pub fn entry<'n, T: Copy>(self, options: &[(&'n str, T)]) -> Result<(&'n str, T), Fault> {
        let word = self.text()?.trim();
        let found = options.iter().find(|(name, _)| same_word(word, name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
            self.fault(format!("unknown {} `{word}`", self.key)).help(suggest(word, &names))
        })
    }

    /// The items of a list. A lone value is a list of one, so `[entity]` does for `[[entity]]`.
    pub fn items(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        let items: &[_] = match self.value.get_ref() {
            DeValue::Array(items) => items,
            _ => std::slice::from_ref(self.value),
        };
        items.iter().map(move |item| Self::new(self.key, item))
    }

    /// Each key of a table and its value, for a reader that cannot know the keys.
    pub fn fields(self) -> Result<impl Iterator<Item = (&'a str, Self)>, Fault> {
        let entries = self.value.get_ref().as_table();
        let entries =
            entries.ok_or_else(|| self.expected("a table", "write it as { key = value }"))?;
        Ok(entries.iter().map(move |(name, value)| (&**name.get_ref(), Self::new(self.key, value))))
    }

    /// As TOML, on one line.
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
            DeValue::Table(_) => format!("{{ {} }}", self.pairs(|_| true)),
        }
    }

    /// The pairs of a table whose keys `suit`, in the file's order, as they would stand in braces.
    pub fn pairs(self, suit: impl Fn(&str) -> bool) -> String {
        let mut pairs = Vec::from_iter(self.fields().into_iter().flatten().filter(|it| suit(it.0)));
        pairs.sort_by_key(|(_, value)| value.offset());
        let pair = |(key, value): (&str, Self)| {
            let is_bare = key.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            format!("{} = {}", if is_bare { key.to_owned() } else { quoted(key) }, value.inline())
        };
        Vec::from_iter(pairs.into_iter().map(pair)).join(", ")
    }

    /// Looks into a table ahead of reading it.
    pub fn field(self, key: &'static str) -> Option<Self> {
        let mut entries = self.value.get_ref().as_table()?.iter();
        entries
            .find(|(name, _)| same_word(name.get_ref(), key))
            .map(|(_, value)| Self::new(key, value))
    }

    fn real<T: FromStr + Display + PartialOrd + Copy + Into<f64>>(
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

    /// Parses the digits straight to `T`, so that a printed `f32` reads back to the same bits.
    fn parse<T: FromStr>(self) -> Option<T> {
        match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => {
                let value = i128::from_str_radix(integer.as_str(), integer.radix()).ok()?;
                value.to_string().parse().ok()
            }
            _ => None,
        }
    }

    pub(crate) fn expected(self, what: &str, help: &str) -> Fault {
        let is_quoted_literal = self.as_text().is_some_and(|text| {
            text.parse::<f32>().is_ok_and(f32::is_finite) || text.parse::<bool>().is_ok()
        });
        let help = if is_quoted_literal { "remove the quotes" } else { help };
        self.fault(format!("`{}` must be {what}", self.key)).help(help)
    }
}

/// Whether a key or a fixed word is `known`, in any letter case and with `-` for `_`.
pub fn same_word(written: &str, known: &str) -> bool {
    written.len() == known.len()
        && written.bytes().map(fold_letter).eq(known.bytes().map(fold_letter))
}

/// The form that all spellings which are the [`same_word`] share.
pub fn fold_word(word: &str) -> String {
    word.to_ascii_lowercase().replace('-', "_")
}

/// As [`fold_word`], for one byte.
pub fn fold_letter(byte: u8) -> u8 {
    if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() }
}

pub(crate) fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distances =
        known.into_iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= name.len().div_ceil(3)).then_some(name)
}

/// Help for an unknown `word`: the nearest of `known`, or else all of them.
pub fn suggest(word: &str, known: &[&str]) -> String {
    let help = plain(match nearest(word, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    });
    match help.len() > LONGEST_SUGGESTION {
        true => format!("{}…", &help[..help.floor_char_boundary(LONGEST_SUGGESTION)]),
        false => help,
    }
}
