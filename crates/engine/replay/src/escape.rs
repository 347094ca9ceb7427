//! Escapes text for XML and JSON output, since names from scene files may contain any character.

use std::io::{self, Write};

use onigokko_document::is_control;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

/// Escapes text for an XML attribute or element. Control characters other than a newline become spaces.
pub fn escape_xml(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' | '\n' => format!("&#{};", u32::from(character)),
        // XML does not allow U+FFFE or U+FFFF, even when they are escaped.
        _ if is_control(character) || matches!(character, '\u{fffe}' | '\u{ffff}') => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

/// Serializes `value` as one line of JSON, or as `null` if JSON cannot represent it.
///
/// Every control character is escaped. JSON itself allows some that terminals interpret, and some
/// that other programming languages treat as line breaks.
pub fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, ControlEscaper);
    if value.serialize(&mut serializer).is_err() {
        return "null".into();
    }
    String::from_utf8(bytes).unwrap_or("null".into())
}

/// A compact JSON formatter that writes control characters as `\u` escapes.
struct ControlEscaper;

impl Formatter for ControlEscaper {
    /// Writes part of a JSON string, replacing each control character with a `\u` escape.
    fn write_string_fragment<W>(&mut self, out: &mut W, mut text: &str) -> io::Result<()>
    where
        W: Write + ?Sized,
    {
        while let Some((at, control)) =
            text.char_indices().find(|&(_, character)| is_control(character))
        {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
