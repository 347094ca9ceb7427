//! Decodes the bytes that text editors save into UTF-8 with `\n` line endings.

use std::borrow::Cow;

use crate::{Error, Fault};

/// Decodes a file's bytes to text with `\n` line endings. Malformed text is an error that points at
/// the first bad character. `name` is the file's name in the message.
pub(crate) fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    let (text, is_malformed) = decode_lossily(bytes);
    if is_malformed {
        // The decoder has replaced each malformed sequence with U+FFFD.
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let fault = Fault::new(at..at, "this is not UTF-8 or UTF-16 text");
        return Err(Error::at(name, &text[..at], fault.help("save the file as UTF-8")));
    }
    Ok(text)
}

/// Decodes UTF-8, or the encoding that a byte order mark gives, and converts line endings to `\n`.
/// Also returns whether any bytes were malformed.
pub(crate) fn decode_lossily(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (mut text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    for line_end in ["\r\n", "\r"] {
        if text.contains(line_end) {
            text = text.replace(line_end, "\n").into();
        }
    }
    (text, is_malformed)
}
