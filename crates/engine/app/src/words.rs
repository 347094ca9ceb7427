//! Wording that menus and the world share.

use std::fmt::{self, Display, Write};

/// `words`, with a capital first letter.
pub fn capitalised(words: &str) -> impl Display {
    fmt::from_fn(move |out| {
        let mut letters = words.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .try_for_each(|it| out.write_char(it))?;
        out.write_str(letters.as_str())
    })
}
