//! Explains TOML syntax errors. The parser says only what it expected, so this guesses the likely
//! mistake.

use crate::{Fault, is_control};

const GENERAL_HELP: &str =
    "write `key = value`, with text in straight quotes, a point in decimals, and lists in [ ]";

/// Converts a parser's error in `text` into a fault with help.
pub(crate) fn fault(text: &str, error: &toml::de::Error) -> Fault {
    let span = error.span().unwrap_or(0..0);
    let (before, after) = text.split_at(text.floor_char_boundary(span.start));
    // Keep only the line that the error is on.
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after.split('\n').next().unwrap_or_default();
    let help = match error.message() {
        "duplicate key" => "keep one of them".into(),
        _ => help(before, after),
    };
    Fault::new(span, format!("this is not valid TOML: {}", error.message())).help(help)
}

/// Chooses help for a syntax error. `before` and `after` are the parts of the line on either side
/// of it.
fn help(before: &str, after: &str) -> String {
    let line = [before, after].concat();
    if line.contains('\0') {
        "text holds no zero bytes; save the file as UTF-8".into()
    } else if line.trim_start().starts_with("```") {
        "remove this line, which is a Markdown code fence".into()
    } else if before.matches('"').count() % 2 == 1 && before.contains('\\') {
        // An odd number of quotes before the error means that it is inside a string.
        r"in double quotes `\` starts an escape; write a path with `/`, or in single quotes".into()
    } else if after.starts_with('#') && before.trim_end().ends_with('=') {
        "`#` starts a comment; put a colour in quotes".into()
    } else if let Some(character) = unquoted(&line).find(|&character| is_lookalike(character)) {
        let shown = character.escape_debug();
        let code = u32::from(character);
        format!("`{shown}` (U+{code:04X}) is not ASCII; remove it, or type the plain character")
    } else {
        GENERAL_HELP.into()
    }
}

/// Whether a character is one that web pages, word processors and input methods substitute for
/// ASCII, or insert invisibly.
fn is_lookalike(character: char) -> bool {
    let is_full_width = ('\u{ff01}'..='\u{ff5e}').contains(&character);
    let is_symbol = !character.is_ascii() && !character.is_alphabetic() && !is_control(character);
    is_full_width || is_symbol
}

/// The characters of a line that are outside strings and comments. Closing quotes are included.
fn unquoted(line: &str) -> impl Iterator<Item = char> {
    // The quote character that opened the current string, or `None` outside a string.
    let mut open_quote = None;
    let is_outside = move |&character: &char| {
        match open_quote {
            None if matches!(character, '"' | '\'') => open_quote = Some(character),
            Some(quote) if character == quote => open_quote = None,
            _ => {}
        }
        open_quote.is_none()
    };
    line.chars().filter(is_outside).take_while(|&character| character != '#')
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_was_pasted_or_typed_is_named() {
        for (text, cause) in [
            ("```toml\nspeed = 1\n```", "code fence"),
            ("speed\u{a0}= 1", "U+00A0"),
            ("speed\u{3000}= 1", "U+3000"),
            ("speed = １", "`１` (U+FF11)"),
            ("yaw = −90", "`−` (U+2212)"),
            ("yaw = 90°", "`°`"),
            ("name = “aka”", "`“`"),
            ("yaw = 1\n\u{feff}[[entity]]", "U+FEFF"),
            (r#"model = "C:\Users\me\fox.glb""#, "single quotes"),
            ("color = #ff0000", "put a colour in quotes"),
            ("yaw = 1\nyaw = 2", "keep one of them"),
            ("name = 赤狐", "text in straight quotes"),
            ("it = { text = '90°', speed = 0,5 } # ±", "a point in decimals"),
        ] {
            let message = crate::read("a", text.as_bytes(), |_| Ok(())).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
