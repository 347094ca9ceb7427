//! Reads a file that has one very long list of tables, such as a script's inputs.
//!
//! A parsed tree takes about forty times as much memory as its text. So the list's items are
//! *lifted* out of the text and parsed one at a time, and only the rest of the file is parsed
//! whole.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::outline::{self, Part};
use crate::value::same_word;
use crate::{Error, Fault, Table, Value, syntax};

/// The limit on the size of the text that is parsed whole.
const MAX_REST_BYTES: usize = 32 << 20;

/// A list of tables that is read one at a time, so that a long file takes little memory.
pub struct LongList<'a> {
    name: &'a str,
    key: &'static str,
    text: Cow<'a, str>,
    /// The items that were lifted out of `text`, in order.
    lifted: Vec<Lifted>,
    /// The text without the lifted items.
    rest: String,
    /// The runs of `text` that make up `rest`, in order.
    pieces: Vec<Piece>,
    /// The byte offset of each line break in `text`.
    line_ends: Vec<usize>,
}

/// The location of a lifted item in the file's text.
enum Lifted {
    /// A `[[key]]` header and the lines after it, up to `end`.
    Section { header: Range<usize>, end: usize },
    /// An inline table in `key = [ … ]`.
    Inline(Range<usize>),
}

/// The byte offsets at which one run of unlifted text starts, in the rest and in the whole text.
#[derive(Clone, Copy)]
struct Piece {
    in_rest: usize,
    in_text: usize,
}

/// Splits a file's text into the lifted items and the rest.
struct Splitter<'t> {
    text: &'t str,
    lifted: Vec<Lifted>,
    /// The unlifted text up to `position`.
    rest: String,
    pieces: Vec<Piece>,
    /// The end of the last lifted item in `text`.
    position: usize,
}

impl<'t> Splitter<'t> {
    /// Splits a TOML file so that the items of its long top-level list, `key`, can be parsed one at
    /// a time. The items are *lifted* out of `text`, and everything else is copied to `rest`. The
    /// caller must append the text that follows the last lifted item.
    ///
    /// An item is either an inline table in `key = [ … ]`, or a `[[key]]` section. A section is
    /// lifted only if the next header is also `[[key]]`. Any other section stays in `rest`, so that
    /// a sub-table such as `[input.head]` finds its parent, and so that the parser still sees any
    /// clash with the list's key.
    fn split(text: &'t str, key: &str) -> Self {
        let mut splitter = Self {
            text,
            lifted: Vec::new(),
            rest: String::new(),
            pieces: vec![Piece { in_rest: 0, in_text: 0 }],
            position: 0,
        };
        // The `[[key]]` section being scanned, if any: its key as written, and its header's span.
        let mut open_section: Option<(Cow<'_, str>, Range<usize>)> = None;
        // Whether the latest `name = …` line is the one that holds the list.
        let mut is_in_the_list = false;

        outline::visit(text, |part| match part {
            Part::Header { key: written, is_item, span } => {
                // This header ends the open section. Lift that section if another item follows it.
                if let Some((previous_key, header)) = open_section.take()
                    && is_item
                    && previous_key == written
                {
                    let removed = header.start..span.start;
                    splitter.lift(Lifted::Section { header, end: span.start }, removed);
                }
                open_section = (is_item && same_word(&written, key)).then_some((written, span));
            }
            Part::Pair { key: written, .. } => is_in_the_list = same_word(&written, key),
            Part::Item { span, comma_end } if is_in_the_list => {
                splitter.lift(Lifted::Inline(span.clone()), span.start..comma_end);
            }
            Part::Item { .. } => {}
        });
        splitter
    }

    /// Records `item` for parsing later. The text between the previous item and this one is copied
    /// to `self.rest`, and the item's own byte range, `removed`, is skipped.
    ///
    /// The text after the item starts a new [`Piece`], which maps offsets in `self.rest` back to
    /// the whole text.
    fn lift(&mut self, item: Lifted, removed: Range<usize>) {
        self.lifted.push(item);

        // If only white space separates two items, that white space and its piece are dropped. A
        // long list then does not need a piece for each item.
        let kept = &self.text[self.position..removed.start];
        let is_blank = kept.trim_matches([' ', '\t', '\n']).is_empty();
        let follows_an_item = self.pieces.len() > 1;
        if is_blank && follows_an_item {
            self.pieces.pop();
        } else {
            self.rest += kept;
        }
        self.pieces.push(Piece { in_rest: self.rest.len(), in_text: removed.end });
        self.position = removed.end;
    }
}

impl<'a> LongList<'a> {
    /// Decodes a file whose long list is the top-level `key`. `name` is the file's name in error
    /// messages.
    ///
    /// The list's items are only located here, and are parsed later, one at a time. The rest of the
    /// file is parsed whole, so this fails if that part is too large.
    pub fn open(name: &'a str, bytes: &'a [u8], key: &'static str) -> Result<Self, Error> {
        let text = crate::text(name, bytes)?;
        let Splitter { lifted, mut rest, pieces, position, .. } = Splitter::split(&text, key);

        let tail = &text[position..];
        if rest.len() + tail.len() > MAX_REST_BYTES {
            let message = format!(
                "apart from its `{key}`, the file is larger than the limit of {} MiB",
                MAX_REST_BYTES >> 20
            );
            return Err(Error::about_file(name, Fault::new(0..0, message)));
        }
        rest += tail;

        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self { name, key, text, lifted, rest, pieces, line_ends })
    }

    /// Calls `reader` with the file's top-level table, without most of the long list's items. Use
    /// [`Self::read_items`] for those.
    pub fn read<T>(
        &self,
        reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let read = |table: &mut Table<'_>| {
            // Asking for the list's key marks it as known, so that it is not reported as a typo.
            table.get(self.key);
            reader(table)
        };
        Table::read(self.parse_rest()?.get_ref(), 0..0, read)
            .map_err(|fault| self.error_in_rest(fault))
    }

    /// The line number, counted from 1, of a value that came from [`Self::read`].
    pub fn line(&self, value: Value<'_>) -> usize {
        // The value was parsed from text that lacks the list's items, so first find its offset in
        // the whole file. Then count the line breaks before it.
        let offset = self.offset_in_text(value.offset());
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// Calls `reader` with each item of the list, in the file's order.
    pub fn read_items(
        &self,
        mut reader: impl FnMut(Value<'_>) -> Result<(), Fault>,
    ) -> Result<(), Error> {
        let root = self.parse_rest()?;
        let list = root.get_ref().iter().find(|(name, _)| same_word(name.get_ref(), self.key));
        // Most items were lifted out of the text, to be parsed one at a time. These are the others,
        // which were parsed together with the rest of the file.
        let mut unlifted =
            list.into_iter().flat_map(|(_, list)| Value::new(self.key, list).items()).peekable();

        // To keep the file's order, read the unlifted items that precede each lifted item first.
        for item in &self.lifted {
            let (Lifted::Section { header: span, .. } | Lifted::Inline(span)) = item;
            while let Some(earlier) =
                unlifted.next_if(|value| self.offset_in_text(value.offset()) < span.start)
            {
                reader(earlier).map_err(|fault| self.error_in_rest(fault))?;
            }
            self.read_lifted(item, &mut reader).map_err(|fault| {
                // The fault's span is relative to the item, so convert it to the whole file.
                let start = span.start + fault.start();
                Error::at(self.name, &self.text, fault.moved_to(start))
            })?;
        }
        unlifted.try_for_each(reader).map_err(|fault| self.error_in_rest(fault))
    }

    /// Parses the text of one list item on its own, and calls `reader` with the result. A fault's
    /// span counts from the start of the item, and not of the file.
    fn read_lifted(
        &self,
        item: &Lifted,
        reader: impl FnOnce(Value<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match item {
            Lifted::Section { header, end } => {
                let text = &self.text[header.start..*end];
                let root = DeTable::parse(text).map_err(|error| syntax::fault(text, &error))?;
                // On its own, a `[[key]]` section parses as a list that has exactly one item.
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

    /// Parses the text that remains once the items are lifted out.
    fn parse_rest(&self) -> Result<Spanned<DeTable<'_>>, Error> {
        DeTable::parse(&self.rest)
            .map_err(|error| self.error_in_rest(syntax::fault(&self.rest, &error)))
    }

    /// Converts `fault` into an error. The fault's span refers to `self.rest`, which lacks the
    /// list's items, so the span is first moved to the matching place in the whole file.
    fn error_in_rest(&self, fault: Fault) -> Error {
        let start = self.offset_in_text(fault.start());
        Error::at(self.name, &self.text, fault.moved_to(start))
    }

    /// Converts a byte offset in the rest (the text without the list's items) to one in the whole
    /// text. It finds the last piece of the rest that starts at or before `offset`.
    fn offset_in_text(&self, offset: usize) -> usize {
        let index = self.pieces.partition_point(|piece| piece.in_rest <= offset) - 1;
        let Piece { in_rest, in_text } = self.pieces[index];
        in_text + offset - in_rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads the list in `text`. Returns each item's `n`, and the line of the key `last`.
    fn read(text: &str) -> Result<(Vec<u64>, Option<usize>), String> {
        let attempt = || {
            let file = LongList::open("a", text.as_bytes(), "it")?;
            let mut numbers = Vec::new();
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
