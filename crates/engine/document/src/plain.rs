//! Escapes text from files so that it is safe to show in a terminal.

use std::fmt::Display;

/// Whether a character affects the text around it: a control character, a line break, or a
/// bidirectional formatting character.
pub fn is_control(character: char) -> bool {
    let is_line_or_paragraph_separator = matches!(character, '\u{2028}' | '\u{2029}');
    let is_direction_mark = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}');
    let is_direction_control =
        matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control()
        || is_line_or_paragraph_separator
        || is_direction_mark
        || is_direction_control
}

/// Formats `text` on one line, with each control character escaped, as in `\n` or `\u{1b}`.
pub fn printable(text: impl Display) -> String {
    let mut line = String::new();
    for character in text.to_string().chars() {
        if is_control(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// Formats `text` as a quoted TOML string on one line.
pub fn quoted(text: &str) -> String {
    let mut string = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\t' => string.extend(character.escape_default()),
            _ if is_control(character) => string += &format!("\\u{:04x}", u32::from(character)),
            _ => string.push(character),
        }
    }
    string + "\""
}

/// Like [`printable`], but line breaks are kept.
pub fn printable_lines(text: impl Display) -> String {
    text.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out_and_every_script_is_left_alone() {
        assert_eq!(printable("a\u{1b}[2J\r\n\u{9b}\u{202e}"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}");
        assert_eq!(printable_lines("a\r\nb\n"), "a\\r\nb\n");
        let name = "C:\\狐 \"é\" שד 👩\u{200d}🚀";
        assert_eq!(printable(name), name);
    }
}
