//! Reads TOML files in the encodings and spellings that people really use, with errors that point
//! at the cause.
//!
//! A reader function asks a [`Table`] for the keys that it knows. Any key that it did not ask for
//! is reported as unknown, and the most similar key that it did ask for is suggested instead.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod encoding;
mod error;
mod long_list;
mod outline;
mod plain;
mod syntax;
mod table;
mod value;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use error::{Error, Fault, Source};
pub use long_list::LongList;
use outline::Part;
pub use plain::{is_control, printable, printable_lines, quoted};
pub use table::Table;
use toml::de::DeTable;
pub use value::{Value, fold_letter, fold_word, same_word, suggest};

/// The size of the largest file that is read. A script made from seven hours of headset play is
/// about this large.
pub const MAX_BYTES: usize = 1 << 30;
const BYTES_PER_MIB: usize = 1 << 20;

/// Decodes and parses `bytes`, and calls `reader` with the top-level table. `name` is the file's
/// name in error messages.
pub fn read<T>(
    name: &str,
    bytes: &[u8],
    reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>,
) -> Result<T, Error> {
    let text = text(name, bytes)?;
    read_text(&text, reader).map_err(|fault| Error::at(name, &text, fault))
}

/// Like [`read`], for text that is already decoded. It returns a bare [`Fault`], which the caller
/// must place in a file.
pub fn read_text<T>(
    text: &str,
    reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let root = DeTable::parse(text).map_err(|error| syntax::fault(text, &error))?;
    // The top-level table has no header to point at, so its span is the start of the file.
    Table::read(root.get_ref(), 0..0, reader)
}

/// Decodes `bytes` to text with `\n` line endings.
pub fn text<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    check_size(name, bytes, MAX_BYTES)?;
    encoding::decode(name, bytes)
}

/// Refuses a file of more than `max_bytes`.
pub fn check_size(name: &str, bytes: &[u8], max_bytes: usize) -> Result<(), Error> {
    if bytes.len() > max_bytes {
        let message =
            format!("the file is larger than the limit of {} MiB", max_bytes / BYTES_PER_MIB);
        return Err(Error::about_file(name, Fault::new(0..0, message)));
    }
    Ok(())
}

/// Maps each top-level key, in lower case, to whether it holds a table or a list.
///
/// The file is only tokenised, so its values take no memory, and a broken file still gives the keys
/// that can be found.
pub fn top_level_keys(bytes: &[u8]) -> BTreeMap<String, bool> {
    const MAX_KEYS: usize = 1000;
    let mut keys = BTreeMap::new();
    let (text, _) = encoding::decode_lossily(bytes);
    outline::visit(&text, |part| {
        let (key, holds_tables) = match part {
            Part::Header { key, .. } => (key, true),
            Part::Pair { key, holds_tables } => (key, holds_tables),
            Part::Item { .. } => return,
        };
        if keys.len() < MAX_KEYS {
            keys.insert(key.to_ascii_lowercase(), holds_tables);
        }
    });
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speed(bytes: &[u8]) -> Result<f32, String> {
        let reader = |table: &mut Table<'_>| {
            table.version(1)?;
            table.require("top_speed")?.number(0.0..=100.0)
        };
        read("a.toml", bytes, reader).map_err(|error| error.to_string())
    }

    #[test]
    fn ordinary_spellings_read_the_same() {
        let clean = "version = 1\n# 狐\ntop_speed = 2.0\n";
        let utf16 = |mark: &[u8], bytes: fn(u16) -> [u8; 2]| {
            [mark, &clean.encode_utf16().flat_map(bytes).collect::<Vec<_>>()].concat()
        };
        for variant in [
            clean.into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            format!("\u{feff}{clean}").into(),
            clean.replace("2.0", "2").into(),
            clean.replace("= 1", "= 1.0").into(),
            clean.replace("top_speed", "Top-Speed").into(),
            utf16(&[0xff, 0xfe], u16::to_le_bytes),
            utf16(&[0xfe, 0xff], u16::to_be_bytes),
        ] {
            assert_eq!(speed(&variant), Ok(2.0), "{variant:?}");
        }
    }

    #[test]
    fn an_error_shows_the_file_the_line_and_the_text() {
        let expected = "a.toml:2:1: unknown key `top_sped`
  2 | top_sped = 3
    | ^^^^^^^^
  help: did you mean `top_speed`?";
        assert_eq!(speed(b"top_speed = 1\ntop_sped = 3"), Err(expected.into()));
    }

    #[test]
    fn each_fault_names_its_cause() {
        let cases: [(&[u8], &str); 10] = [
            (b"top_speed = nan", "a.toml:1:13: `top_speed` must be a finite number"),
            (b"top_speed = -1", "from 0 to 100"),
            (b"top_speed = \"2\"", "remove the quotes"),
            (b"top_sped = 2", "did you mean `top_speed`?"),
            (b"", "`top_speed` is missing"),
            (b"version = 2", "newer than this program"),
            (b"top_speed = 1\nTOP_SPEED = 2", "given twice"),
            (b"t\0o\0p\0", "save the file as UTF-8"),
            (b"top_speed = 1,5", "a.toml:1:14: this is not valid TOML"),
            (b"top_speed = 1\n# \x8b\x53", "a.toml:2:3: this is not UTF-8 or UTF-16"),
        ];
        for (text, cause) in cases {
            let message = speed(text).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_whole_number_is_never_rounded_to_fit() {
        let seed = |number: &str| {
            let text = format!("seed = {number}");
            read("a.toml", text.as_bytes(), |table| table.require("seed")?.whole(0..=u64::MAX)).ok()
        };
        assert_eq!(["1e3", "18446744073709551615"].map(seed), [Some(1000), Some(u64::MAX)]);
        assert_eq!(["1e30", "18446744073709551616", "9007199254740993.0"].map(seed), [None; 3]);
    }

    #[test]
    fn a_huge_file_is_refused_unread() {
        assert!(speed(&vec![0; MAX_BYTES + 1]).unwrap_err().contains("1024 MiB"));
    }

    #[test]
    fn a_file_cannot_drive_the_terminal_or_flood_it() {
        let message = speed(b"top_speed = 1\n\"\\u001b[2J\" = 1 # \x7f").unwrap_err();
        assert!(!message.contains(['\u{1b}', '\u{7f}']), "{message:?}");
        let message =
            read("a\n\u{1b}.toml", "\"\u{202e}\" = 1".as_bytes(), |_| Ok(())).unwrap_err();
        let message = message.to_string();
        assert!(message.starts_with(r"a\n\u{1b}.toml:1:1") && !message.contains('\u{202e}'));
        assert!(suggest("x", &["a long name"; 100_000]).len() < 2000);
        let long = format!("top_speed = 1\n{} = 1", "k".repeat(10_000));
        assert!(speed(long.as_bytes()).unwrap_err().len() < 1000);
    }
}
