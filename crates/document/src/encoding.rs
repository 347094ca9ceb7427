//! From the bytes that editors save to plain text.

use crate::Fault;

/// Decodes UTF-8 or UTF-16 and unifies line ends. A failure carries the text that came before it.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, (String, Fault)> {
    let decoded = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // TOML starts with an ASCII character, whose other half in UTF-16 is zero.
        [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    let unify = |text: String| text.replace("\r\n", "\n").replace('\r', "\n");
    decoded.map(unify).map_err(unify).map_err(|before| {
        let fault = Fault::new(before.len()..before.len(), "this is not UTF-8 or UTF-16 text");
        (before, fault.help("save the file as UTF-8"))
    })
}

fn utf8(bytes: &[u8]) -> Result<String, String> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        Err(error) => Err(String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}
