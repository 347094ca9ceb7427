//! A file with one very long list of tables, such as a script's inputs.
//!
//! A parsed tree takes some forty times the bytes of its text. So the list's items are lifted out of
//! the text and parsed one at a time, and only the rest is parsed whole.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::outline::{self, Part};
use crate::value::same_word;
use crate::{Error, Fault, Table, Value, syntax};

/// Of what is parsed whole.
const MOST_BYTES: usize = 32 << 20;

/// A list of tables that is read one at a time, so that a long file takes little memory.
pub struct LongList<'a> {
    name: &'a str,
    key: &'static str,
    text: Cow<'a, str>,
    lifted: Vec<Lifted>,
    /// The text without the lifted items.
    rest: String,
    /// Where each piece of `rest` starts in it, and in `text`.
    pieces: Vec<(usize, usize)>,
    line_ends: Vec<usize>,
}

enum Lifted {
    Section { header: Range<usize>, end: usize },
    Inline(Range<usize>),
}

impl<'a> LongList<'a> {
    /// `key` is the list's, at the top level. `name` is what errors call the file.
    pub fn open(name: &'a str, bytes: &'a [u8], key: &'static str) -> Result<Self, Error> {
        let text = crate::text(name, bytes)?;
        let (mut lifted, mut rest, mut pieces) = (Vec::new(), String::new(), vec![(0, 0)]);
        let mut kept_from = 0;
        let mut lift = |item, Range { start, end }| {
            lifted.push(item);
            // Blank space between items would only make pieces.
            let kept = &text[kept_from..start];
            match kept.trim_matches([' ', '\t', '\n']).is_empty() && pieces.len() > 1 {
                true => drop(pieces.pop()),
                false => rest += kept,
            }
            pieces.push((rest.len(), end));
            kept_from = end;
        };
        // An item is lifted only if the next header is another, so the last one stays: tables such
        // as `[input.head]` then find theirs, and the parser sees any clash with the list's key.
        let (mut open, mut is_in_the_list) = (None::<(Cow<'_, str>, Range<usize>)>, false);
        outline::visit(&text, |part| match part {
            Part::Header { key: written, is_item, span } => {
                if let Some((_, header)) =
                    open.take().filter(|(last, _)| is_item && *last == written)
                {
                    lift(
                        Lifted::Section { header: header.clone(), end: span.start },
                        header.start..span.start,
                    );
                }
                open = (is_item && same_word(&written, key)).then_some((written, span));
            }
            Part::Pair { key: written, .. } => is_in_the_list = same_word(&written, key),
            Part::Item { span, comma_end } if is_in_the_list => {
                lift(Lifted::Inline(span.clone()), span.start..comma_end);
            }
            Part::Item { .. } => {}
        });
        if rest.len() + text.len() - kept_from > MOST_BYTES {
            let message = format!(
                "apart from its `{key}`, the file is larger than the limit of {} MiB",
                MOST_BYTES >> 20
            );
            return Err(Error::about_file(name, Fault::new(0..0, message)));
        }
        rest += &text[kept_from..];
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self { name, key, text, lifted, rest, pieces, line_ends })
    }

    /// Hands `reader` the top level, in which the list is already taken care of.
    pub fn read<T>(
        &self,
        reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let read = |table: &mut Table<'_>| {
            table.get(self.key);
            reader(table)
        };
        Table::read(self.root()?.get_ref(), 0..0, read).map_err(|fault| self.in_the_rest(fault))
    }

    /// The line of a value that [`Self::read`] gave.
    pub fn line(&self, value: Value<'_>) -> usize {
        let offset = self.offset_in_text(value.offset());
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// Hands `reader` each item of the list, in the file's order.
    pub fn read_items(
        &self,
        mut reader: impl FnMut(Value<'_>) -> Result<(), Fault>,
    ) -> Result<(), Error> {
        let root = self.root()?;
        let list = root.get_ref().iter().find(|(name, _)| same_word(name.get_ref(), self.key));
        let mut stayed =
            list.into_iter().flat_map(|(_, list)| Value::new(self.key, list).items()).peekable();
        for item in &self.lifted {
            let (Lifted::Section { header: span, .. } | Lifted::Inline(span)) = item;
            while let Some(earlier) =
                stayed.next_if(|it| self.offset_in_text(it.offset()) < span.start)
            {
                reader(earlier).map_err(|fault| self.in_the_rest(fault))?;
            }
            self.read_lifted(item, &mut reader).map_err(|fault| {
                let start = span.start + fault.start();
                Error::at(self.name, &self.text, fault.moved_to(start))
            })?;
        }
        stayed.try_for_each(reader).map_err(|fault| self.in_the_rest(fault))
    }

    fn read_lifted(
        &self,
        item: &Lifted,
        reader: impl FnOnce(Value<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match item {
            Lifted::Section { header, end } => {
                let text = &self.text[header.start..*end];
                let root = DeTable::parse(text).map_err(|error| syntax::fault(text, &error))?;
                let mut items =
                    root.get_ref().values().flat_map(|list| Value::new(self.key, list).items());
                items.next().map_or(Ok(()), reader)
            }
            Lifted::Inline(span) => {
                let text = &self.text[span.clone()];
                let item = DeValue::parse(text).map_err(|error| syntax::fault(text, &error))?;
                reader(Value::new(self.key, &item))
            }
        }
    }

    fn root(&self) -> Result<Spanned<DeTable<'_>>, Error> {
        DeTable::parse(&self.rest)
            .map_err(|error| self.in_the_rest(syntax::fault(&self.rest, &error)))
    }

    fn in_the_rest(&self, fault: Fault) -> Error {
        let start = self.offset_in_text(fault.start());
        Error::at(self.name, &self.text, fault.moved_to(start))
    }

    fn offset_in_text(&self, offset: usize) -> usize {
        let (in_rest, in_text) = self.pieces[self.pieces.partition_point(|it| it.0 <= offset) - 1];
        in_text + offset - in_rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each item's `n`, and the line of `last`.
    fn read(text: &str) -> Result<(Vec<u64>, Option<usize>), String> {
        let attempt = || {
            let (file, mut numbers) = (LongList::open("a", text.as_bytes(), "it")?, Vec::new());
            let line = file.read(|table| Ok(table.get("last").map(|value| file.line(value))))?;
            file.read_items(|item| {
                item.table(|table| {
                    table.get("more");
                    table.require("n")?.whole(0..=9).map(|n| numbers.push(n))
                })
            })?;
            Ok((numbers, line))
        };
        attempt().map_err(|error: Error| error.to_string())
    }

    #[test]
    fn items_come_in_order_however_they_are_written() {
        for (text, line) in [
            ("[[it]]\nn = 1\n[[it]]\nn = 2\n[[it]]\nn = 3\n[last]", 7),
            (
                "[[it]]\nn = 1\n[it.more]\n[[it]]\nn = 2\n  [[ it ]] # c\nn = 3\n[last]\n[it.more]",
                8,
            ),
            ("[['IT']]\nn = 1\nmore = '''\n[[IT]]\n'''\n[[IT]]\nn = 2\n[last]\n[[IT]]\nn = 3", 8),
            ("[[it]]\nn = 1\nmore = [\n[['it']]\n]\n[[it]]\nn = 2\n[[it]]\nn = 3\n[last]", 10),
            (
                "it = [{ n = 1, more = [{}, {}] }, # {\n  { n = 2 },\n  { n = 3 }]\nlast = [{}, {}]",
                4,
            ),
            ("it = [\n{ n = 1 },\n{ n = 2 },\n{ n = 3 },\n]\nlast = 1", 6),
        ] {
            assert_eq!(read(text), Ok((vec![1, 2, 3], Some(line))), "{text}");
        }
    }

    #[test]
    fn a_fault_is_placed_in_the_whole_file() {
        for (text, place) in [
            ("[[it]]\nn = 1\n[[it]]\nn = 10\n[[it]]\nn = 3", "a:4:5: `n` cannot be 10"),
            ("[[it]]\nn = 1\n[[it]]\n[[it]]\nn = 3", "a:3:1: `n` is missing"),
            ("[[it]]\nn = 1\n[[it]]\nn = = 2\n[[it]]\nn = 3", "a:4:5: this is not valid TOML"),
            ("[[it]]\nn = 1\n[[it]]\nn = 2\n[[it]]\nn = 3\n[lost]", "a:7:2: unknown key `lost`"),
            ("it = []\n[[it]]\nn = 1\n[[it]]\nn = 2", "duplicate key"),
            ("it = [{ n = 1 }, { n = 10 }, { n = 3 }]", "a:1:24: `n` cannot be 10"),
            ("it = [{ n = 1 }, { n = 2 }, { n = 10 }]", "a:1:35: `n` cannot be 10"),
            ("it = [{ n = 1 } { n = 2 }, { n = 3 }]", "this is not valid TOML"),
            ("it = [{ n = 1 },, { n = 3 }]", "this is not valid TOML"),
        ] {
            let message = read(text).unwrap_err();
            assert!(message.contains(place), "{text}: {message}");
        }
    }
}
