//! Text formatting that menus and in-world panels share.

use std::fmt::{self, Display};

/// Displays `words` with a capital first letter, without allocating.
pub fn capitalised(words: &str) -> impl Display {
    fmt::from_fn(move |out| {
        let mut letters = words.chars();
        if let Some(first) = letters.next() {
            write!(out, "{}", first.to_uppercase())?;
        }
        out.write_str(letters.as_str())
    })
}

/// Formats the label of a button or a stick, which may be a name such as `new_round`.
pub fn label_text(label: &str) -> String {
    capitalised(&label.replace('_', " ")).to_string()
}
