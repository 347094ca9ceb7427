//! What is wrong, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use crate::{is_control, plain};

const SHOWN_BEFORE: usize = 60;
const SHOWN_FROM: usize = 60;
const LONGEST_MESSAGE: usize = 400;

/// Something wrong at a span of the text being read.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Fault {
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    /// The same fault, in a text where what was read starts at `start`.
    pub(crate) fn moved_to(self, start: usize) -> Self {
        Self { span: start..start + self.span.len(), ..self }
    }

    pub(crate) fn start(&self) -> usize {
        self.span.start
    }

    /// Adds the way to mend it.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// A [`Fault`] placed in its file, ready to show.
#[derive(Debug, Clone, PartialEq)]
pub struct Error(String);

impl Error {
    pub(crate) fn about_file(name: &str, fault: Fault) -> Self {
        Self(format!("{}: {}", plain(name), fault.message))
    }

    pub(crate) fn at(name: &str, text: &str, fault: Fault) -> Self {
        let (before, from) = text.split_at(text.floor_char_boundary(fault.span.start));
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let from = from.split('\n').next().unwrap_or_default();
        let column = before.chars().count();

        let lead = printable(before.chars().skip(column.saturating_sub(SHOWN_BEFORE)));
        let rest = printable(from.chars().take(SHOWN_FROM));
        let marked = from[..from.floor_char_boundary(fault.span.len())].chars().count();
        let gutter = " ".repeat(line.to_string().len());
        let mut shown = format!(
            "{}:{line}:{}: {}\n  {line} | {lead}{rest}\n  {gutter} | {}{}",
            plain(name),
            column + 1,
            printable(fault.message.chars().take(LONGEST_MESSAGE)),
            " ".repeat(lead.chars().count()),
            "^".repeat(marked.clamp(1, SHOWN_FROM)),
        );
        if let Some(help) = fault.help {
            shown += &format!("\n  help: {}", printable(help.chars()));
        }
        Self(shown)
    }
}

fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|character| if is_control(character) { ' ' } else { character }).collect()
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
