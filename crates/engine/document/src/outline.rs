//! Scans the top level of a TOML file from its tokens alone. This takes constant memory, and works even
//! if the file is not valid TOML.

use std::borrow::Cow;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::Token;
use toml_parser::lexer::TokenKind::{
    self, Atom, BasicString, Comma, Comment, Dot, Eof, Equals, LeftCurlyBracket, LeftSquareBracket,
    LiteralString, Newline, RightCurlyBracket, RightSquareBracket, Whitespace,
};

/// The first tokens of a line are enough to classify it. The longest case is `[[key]]`.
const LEADING_TOKENS: usize = 5;

/// A part of a file's top level. For a dotted key, `key` is only the first segment.
pub(crate) enum Part<'a> {
    /// A table header, such as `[key]` or `[key.more]`. `is_item` is true only for exactly `[[key]]`.
    Header { key: Cow<'a, str>, is_item: bool, span: Range<usize> },
    /// `key = …` before any header. `holds_tables` is true if the value is a table or a list.
    Pair { key: Cow<'a, str>, holds_tables: bool },
    /// An inline table in the list of the latest `Pair`. `comma_end` is the end of the comma after it.
    Item { span: Range<usize>, comma_end: usize },
}

/// Calls `visit` with each part of the top level, in the file's order.
///
/// A part is a table header, a key-value pair that comes before any header, or an inline table in
/// the list that such a pair holds.
pub(crate) fn visit<'a>(text: &'a str, mut visit: impl FnMut(Part<'a>)) {
    let source = Source::new(text);
    let mut scanner = Scanner {
        source,
        line: Vec::with_capacity(LEADING_TOKENS),
        depth: 0,
        is_past_a_header: false,
        current_item: None,
        previous: Newline,
    };

    for token in source.lex().filter(|token| !matches!(token.kind(), Whitespace | Comment)) {
        if matches!(token.kind(), Newline | Eof) {
            // A line break inside brackets does not end the line.
            if scanner.depth == 0 {
                scanner.line.clear();
            }
            continue;
        }
        if let Some(part) = scanner.classify_line(token) {
            visit(part);
        }
        if let Some(part) = scanner.track_item(token) {
            visit(part);
        }
        scanner.advance(token);
    }
}

struct Scanner<'a> {
    source: Source<'a>,
    /// Up to [`LEADING_TOKENS`] tokens from the start of the current line.
    line: Vec<Token>,
    /// How many square and curly brackets are open.
    depth: usize,
    is_past_a_header: bool,
    /// The span so far of the inline table that is being scanned in a top-level list.
    current_item: Option<Range<usize>>,
    /// The previous token, not counting white space, comments and line breaks.
    previous: TokenKind,
}

impl<'a> Scanner<'a> {
    /// Adds `token` to the tokens at the start of the current line. Returns a table header or a
    /// key-value pair as soon as those tokens are enough to recognise one.
    fn classify_line(&mut self, token: Token) -> Option<Part<'a>> {
        if self.line.len() == LEADING_TOKENS {
            return None;
        }
        self.line.push(token);

        // Copy the kinds of the tokens into an array, for matching. `Newline` only fills the unused
        // slots.
        let mut kinds = [Newline; LEADING_TOKENS];
        for (kind, token) in kinds.iter_mut().zip(&self.line) {
            *kind = token.kind();
        }
        let span = self.line[0].span().start()..token.span().end();
        match kinds[..self.line.len()] {
            // `[key`
            [LeftSquareBracket, Atom | BasicString | LiteralString] => {
                self.is_past_a_header = true;
                Some(Part::Header { key: self.decode_key(self.line[1]), is_item: false, span })
            }
            // `[[key.`
            [LeftSquareBracket, LeftSquareBracket, _, Dot] => {
                self.is_past_a_header = true;
                Some(Part::Header { key: self.decode_key(self.line[2]), is_item: false, span })
            }
            // `[[key]]`
            [LeftSquareBracket, LeftSquareBracket, _, RightSquareBracket, _] => {
                self.is_past_a_header = true;
                Some(Part::Header { key: self.decode_key(self.line[2]), is_item: true, span })
            }
            // `key.` or `key = value`
            [_, Dot] | [_, Equals, _] if !self.is_past_a_header && self.depth == 0 => {
                let holds_tables =
                    matches!(token.kind(), Dot | LeftSquareBracket | LeftCurlyBracket);
                Some(Part::Pair { key: self.decode_key(self.line[0]), holds_tables })
            }
            _ => None,
        }
    }

    /// Tracks the `{ … }` items of a top-level `key = [ … ]` list, one token at a time. Returns an
    /// item once `token` is the comma that follows it.
    fn track_item(&mut self, token: Token) -> Option<Part<'a>> {
        let span = token.span().start()..token.span().end();
        let can_start_an_item = matches!(self.previous, Comma | LeftSquareBracket);
        // The depth is that before this token: 1 inside the list, and 2 inside one of its tables.
        match (token.kind(), self.depth) {
            (LeftCurlyBracket, 1) if can_start_an_item && self.is_in_a_top_level_list() => {
                self.current_item = Some(span);
            }
            (RightCurlyBracket, 2) => {
                if let Some(item) = &mut self.current_item {
                    item.end = span.end;
                }
            }
            (Comma, 1) => {
                return Some(Part::Item { span: self.current_item.take()?, comma_end: span.end });
            }
            // Any other token outside a table means that no inline table is waiting for its comma.
            (_, 0 | 1) => self.current_item = None,
            _ => {}
        }
        None
    }

    /// Whether the current line starts with `key = [`, and comes before any header.
    fn is_in_a_top_level_list(&self) -> bool {
        let [_, second, third, ..] = self.line[..] else { return false };
        !self.is_past_a_header && second.kind() == Equals && third.kind() == LeftSquareBracket
    }

    /// Updates the bracket depth and the previous token, once `token` has been handled.
    fn advance(&mut self, token: Token) {
        match token.kind() {
            LeftSquareBracket | LeftCurlyBracket => self.depth += 1,
            RightSquareBracket | RightCurlyBracket => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.previous = token.kind();
    }

    /// The text of a key, without its quotes and escapes.
    fn decode_key(&self, token: Token) -> Cow<'a, str> {
        let mut key = Cow::Borrowed("");
        if let Some(raw) = self.source.get(token) {
            // The `()` discards decoding errors, since the file need not be valid TOML.
            raw.decode_key(&mut key, &mut ());
        }
        key
    }
}
