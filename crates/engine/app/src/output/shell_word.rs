//! Writes a path so that a printed command can be pasted into a shell.

use std::path::Path;

use onigokko_document::{is_control, plain};

/// `path` as one word of this system's shells, which no command takes for an option.
pub fn shell_word(path: &Path) -> String {
    let starts_with_a_dash = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if starts_with_a_dash { &Path::new(".").join(path) } else { path };
    let is_printable = path.to_str().is_some_and(|text| !text.contains(is_control));
    let text = plain(path.display());

    let plain_marks = if cfg!(windows) { r"-_./\:" } else { "-_./" };
    if text.chars().all(|letter| letter.is_alphanumeric() || plain_marks.contains(letter)) {
        text
    } else if cfg!(windows) {
        quoted_for_windows(&text)
    } else if is_printable {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        // Within $'…', a shell reads the same escapes that Rust writes.
        format!("$'{}'", path.as_os_str().as_encoded_bytes().escape_ascii())
    }
}

fn quoted_for_windows(text: &str) -> String {
    if !text.contains(['$', '`', '%', '“', '”', '„']) {
        return format!("\"{text}\"");
    }
    // cmd knows only double quotes, within which these act. So such a name is written for PowerShell.
    let doubled = |letter| std::iter::repeat_n(letter, 1 + usize::from("'‘’‚‛".contains(letter)));
    format!("'{}'", String::from_iter(text.chars().flat_map(doubled)))
}
