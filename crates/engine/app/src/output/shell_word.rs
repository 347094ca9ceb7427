//! Writes a path so that a printed command can be pasted into a shell.

use std::path::Path;

use onigokko_document::{is_control, printable};

/// Quotes `path` as one word for this system's shells, in a form that is never taken for an option.
pub fn shell_word(path: &Path) -> String {
    let starts_with_a_dash = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if starts_with_a_dash { &Path::new(".").join(path) } else { path };
    let is_printable = path.to_str().is_some_and(|text| !text.contains(is_control));
    let text = printable(path.display());

    let safe_punctuation = if cfg!(windows) { r"-_./\:" } else { "-_./" };
    if text.chars().all(|letter| letter.is_alphanumeric() || safe_punctuation.contains(letter)) {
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

/// Quotes `text` in a way that both cmd and PowerShell accept or, if there is no such way, for
/// PowerShell.
fn quoted_for_windows(text: &str) -> String {
    if !text.contains(['$', '`', '%', '“', '”', '„']) {
        return format!("\"{text}\"");
    }

    // These characters are special inside double quotes, which are the only quotes that cmd has. So
    // the name is single-quoted for PowerShell, where a quote is escaped by doubling it.
    let mut quoted = String::from("'");
    for letter in text.chars() {
        quoted.push(letter);
        if "'‘’‚‛".contains(letter) {
            quoted.push(letter);
        }
    }
    quoted + "'"
}
