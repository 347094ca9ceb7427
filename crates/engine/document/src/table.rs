//! A table that remembers which keys its reader knows.

use std::ops::Range;

use toml::de::DeTable;

use crate::value::{closest_name, same_word};
use crate::{Fault, Value, suggest};

/// A TOML table. Keys match in any letter case, with `-` for `_`.
pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    span: Range<usize>,
    /// The keys that the reader has asked for so far.
    known: Vec<&'static str>,
}

impl<'a> Table<'a> {
    /// Calls `reader` with the table, and then refuses any key that it did not ask for.
    pub(crate) fn read<T>(
        entries: &'a DeTable<'a>,
        span: Range<usize>,
        reader: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut table = Self { entries, span, known: Vec::new() };
        let value = reader(&mut table)?;
        table.refuse_unknown_keys()?;
        Ok(value)
    }

    /// Calls `reader` with an empty table, to get its defaults.
    pub fn empty<T>(reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>) -> Result<T, Fault> {
        Table::read(&DeTable::new(), 0..0, reader)
    }

    /// The value of `key`, if there is one. The key is marked as known.
    pub fn get(&mut self, key: &'static str) -> Option<Value<'a>> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.peek(key)
    }

    /// The value of `key`, if there is one. Unlike [`Self::get`], this does not mark the key as
    /// known, so the key is still reported as unknown unless the reader also asks for it.
    pub fn peek(&self, key: &'static str) -> Option<Value<'a>> {
        let mut entries = self.entries.iter();
        let (_, value) = entries.find(|(name, _)| same_word(name.get_ref(), key))?;
        Some(Value::new(key, value))
    }

    /// Returns the value of `key`, and marks the key as known. A missing key is an error.
    ///
    /// If the table has an unknown key that looks like a misspelling of `key`, the error points at
    /// that key instead.
    pub fn require(&mut self, key: &'static str) -> Result<Value<'a>, Fault> {
        self.get(key).ok_or_else(|| {
            let is_known = |name: &str| self.known.iter().any(|key| same_word(name, key));
            let mut unknown_names = self.entries.keys().filter(|name| !is_known(name.get_ref()));
            match unknown_names.find(|name| closest_name(name.get_ref(), [key]).is_some()) {
                Some(typo) => unknown_key(typo.get_ref(), typo.span(), &[key]),
                None => self.fault(format!("`{key}` is missing")).help(format!("add `{key} = …`")),
            }
        })
    }

    /// Converts the value at `key`, if there is one.
    pub fn optional<T>(
        &mut self,
        key: &'static str,
        convert: impl FnOnce(Value<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.get(key).map(convert).transpose()
    }

    /// Overwrites `target` with the value at `key`, if there is one.
    pub fn update<T>(
        &mut self,
        key: &'static str,
        target: &mut T,
        convert: impl FnOnce(Value<'a>) -> Result<T, Fault>,
    ) -> Result<(), Fault> {
        if let Some(value) = self.optional(key, convert)? {
            *target = value;
        }
        Ok(())
    }

    /// Reads `version`, which defaults to 1, and refuses one above `newest`. Call this first, so
    /// that a newer file's keys are not reported as typos.
    pub fn version(&mut self, newest: u64) -> Result<u64, Fault> {
        let Some(value) = self.get("version") else { return Ok(1) };
        match value.whole(1..=u64::MAX)? {
            version if version <= newest => Ok(version),
            version => Err(value
                .fault(format!("version {version} is newer than this program"))
                .help(format!("update the game, which reads up to version {newest}"))),
        }
    }

    /// Refuses a table with no keys at all. A failed save can leave a file like that.
    pub fn refuse_empty(&self) -> Result<(), Fault> {
        if self.entries.is_empty() {
            return Err(self.fault("this file is empty").help("save it again"));
        }
        Ok(())
    }

    /// A fault that points at the table as a whole.
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.span.clone(), message)
    }

    /// Fails on the first key that is unknown, or that repeats another in a different spelling.
    fn refuse_unknown_keys(&self) -> Result<(), Fault> {
        let mut names: Vec<_> = self.entries.keys().collect();
        names.sort_by_key(|name| name.span().start);

        let mut seen = Vec::new();
        for name in names {
            let Some(key) = self.known.iter().find(|key| same_word(name.get_ref(), key)) else {
                return Err(unknown_key(name.get_ref(), name.span(), &self.known));
            };
            if seen.contains(&key) {
                let fault = Fault::new(name.span(), format!("`{key}` is given twice"));
                return Err(fault.help("keep one of them"));
            }
            seen.push(key);
        }
        Ok(())
    }
}

/// The fault for the unknown key `name`, with a suggestion from the `known` keys.
fn unknown_key(name: &str, span: Range<usize>, known: &[&str]) -> Fault {
    Fault::new(span, format!("unknown key `{name}`")).help(suggest(name, known))
}

impl<'a> Value<'a> {
    /// Reads this value as a table: calls `reader` with it, and then refuses any key that `reader`
    /// did not ask for.
    pub fn table<T>(
        self,
        reader: impl FnOnce(&mut Table<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(entries) = self.value.get_ref().as_table() else {
            return Err(self.expected("a table", "write it as { key = value }"));
        };
        Table::read(entries, self.value.span(), reader)
    }
}
