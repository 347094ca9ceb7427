//! The top level of a file, found from its tokens alone: in constant memory, and even if it is broken.

use std::borrow::Cow;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// A part of the top level. Each key is the first of its path.
pub(crate) enum Part<'a> {
    /// `[key]`, `[key.more]` and the like; `is_item` is true of exactly `[[key]]`.
    Header { key: Cow<'a, str>, is_item: bool, span: Range<usize> },
    /// `key = …` before any header.
    Pair { key: Cow<'a, str>, holds_tables: bool },
    /// `{ … }` in the list of the last pair, and the end of the comma after it.
    Item { span: Range<usize>, comma_end: usize },
}

pub(crate) fn visit<'a>(text: &'a str, mut visit: impl FnMut(Part<'a>)) {
    use TokenKind::{
        Atom, BasicString, Comma, Comment, Dot, Equals, LiteralString, Newline, Whitespace,
    };
    use TokenKind::{LeftCurlyBracket, LeftSquareBracket, RightCurlyBracket, RightSquareBracket};
    let source = Source::new(text);
    let key = |token| {
        let mut key = Cow::Borrowed("");
        source.get(token).into_iter().for_each(|raw| raw.decode_key(&mut key, &mut ()));
        key
    };
    // The first tokens of the line, which are enough to tell what it is.
    let mut line = Vec::with_capacity(5);
    let (mut depth, mut is_past_a_header, mut item) = (0_usize, false, None::<Range<usize>>);
    let mut before = Newline;
    for token in source.lex().filter(|token| !matches!(token.kind(), Whitespace | Comment)) {
        let span = token.span().start()..token.span().end();
        if matches!(token.kind(), Newline | TokenKind::Eof) {
            if depth == 0 {
                line.clear();
            }
            continue;
        }
        if line.len() < 5 {
            line.push(token);
            let mut kinds = [Newline; 5];
            kinds.iter_mut().zip(&line).for_each(|(kind, token)| *kind = token.kind());
            let span = line[0].span().start()..span.end;
            match kinds[..line.len()] {
                [LeftSquareBracket, Atom | BasicString | LiteralString] => {
                    is_past_a_header = true;
                    visit(Part::Header { key: key(line[1]), is_item: false, span });
                }
                [LeftSquareBracket, LeftSquareBracket, _, Dot]
                | [LeftSquareBracket, LeftSquareBracket, _, RightSquareBracket, _] => {
                    is_past_a_header = true;
                    visit(Part::Header { key: key(line[2]), is_item: line.len() == 5, span });
                }
                [_, Dot] | [_, Equals, _] if !is_past_a_header && depth == 0 => {
                    let holds_tables =
                        matches!(token.kind(), Dot | LeftSquareBracket | LeftCurlyBracket);
                    visit(Part::Pair { key: key(line[0]), holds_tables });
                }
                _ => {}
            }
        }
        let is_in_a_list = !is_past_a_header
            && matches!(line[..], [_, equals, list, ..] if (equals.kind(), list.kind()) == (Equals, LeftSquareBracket));
        match (token.kind(), depth) {
            (LeftCurlyBracket, 1)
                if is_in_a_list && matches!(before, Comma | LeftSquareBracket) =>
            {
                item = Some(span)
            }
            (RightCurlyBracket, 2) => item = item.map(|item| item.start..span.end),
            (Comma, 1) => {
                item.take()
                    .into_iter()
                    .for_each(|item| visit(Part::Item { span: item, comma_end: span.end }));
            }
            (_, 0 | 1) => item = None,
            _ => {}
        }
        match token.kind() {
            LeftSquareBracket | LeftCurlyBracket => depth += 1,
            RightSquareBracket | RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        before = token.kind();
    }
}
