//! Keeps names from files as text, in the formats that are written.

use std::io::{self, Write};

use onigokko_document::is_control;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

/// Text as XML can hold it, in an attribute or an element.
pub fn xml(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' | '\n' => format!("&#{};", u32::from(character)),
        _ if is_control(character) || matches!(character, '\u{fffe}' | '\u{ffff}') => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

/// One line of JSON, with every control escaped. JSON itself allows some that terminals apply_command, and
/// some at which other languages split lines. What JSON cannot hold is null.
pub fn json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let written = value.serialize(&mut Serializer::with_formatter(&mut bytes, Escaping)).ok();
    written.and_then(|()| String::from_utf8(bytes).ok()).unwrap_or("null".into())
}

struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W>(&mut self, out: &mut W, mut text: &str) -> io::Result<()>
    where
        W: Write + ?Sized,
    {
        while let Some((at, control)) = text.char_indices().find(|&(_, it)| is_control(it)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
