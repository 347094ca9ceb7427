//! What is wrong, where, and how to fix it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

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
    /// Where the span is, if not in the file that is being read.
    file: Option<Arc<Source>>,
}

/// A file that another one names, decoded.
#[derive(Debug, PartialEq)]
pub struct Source {
    /// What errors call it.
    pub name: String,
    /// With plain line ends.
    pub text: String,
}

impl Fault {
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, file: None }
    }

    /// The same fault, in a text where what was read starts at `start`.
    pub(crate) fn moved_to(self, start: usize) -> Self {
        Self { span: start..start + self.span.len(), ..self }
    }

    pub(crate) fn start(&self) -> usize {
        self.span.start
    }

    /// Says which file it is in, unless that has been said.
    #[must_use]
    pub fn in_file(self, file: Option<&Arc<Source>>) -> Self {
        Self { file: self.file.or(file.cloned()), ..self }
    }

    /// Another fault at the same place.
    #[must_use]
    pub fn saying(&self, message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, ..self.clone() }
    }

    /// Adds the way to fix it.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// What is wrong and how to fix it, without the place.
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

/// A [`Fault`] placed in its file, ready to show.
#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    shown: String,
    line: Option<usize>,
}

impl Error {
    pub(crate) fn about_file(name: &str, fault: Fault) -> Self {
        Self { shown: format!("{}: {}", plain(name), fault.message), line: None }
    }

    /// The line that it points at, counted from 1, unless it is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn at(name: &str, text: &str, fault: Fault) -> Self {
        let (name, text) = fault.file.as_deref().map_or((name, text), |it| (&it.name, &it.text));
        let (before, from) = text.split_at(text.floor_char_boundary(fault.span.start));
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let from = from.split('\n').next().unwrap_or_default();
        let column = before.chars().count();

        let lead = printable(before.chars().skip(column.saturating_sub(SHOWN_BEFORE)));
        let rest = printable(from.chars().take(SHOWN_FROM));
        let marked = from[..from.floor_char_boundary(fault.span.len())].chars().count();
        let marked =
            lead.len()..lead.len() + printable(from.chars().take(marked.min(SHOWN_FROM))).len();
        let snippet = Snippet::source(lead + &rest)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked));
        let snippet = Renderer::plain()
            .term_width(usize::MAX / 2)
            .render(&[Group::with_level(Level::ERROR).element(snippet)]);

        // Editors follow a first line of this form to the place.
        let message = printable(fault.message.chars().take(LONGEST_MESSAGE));
        let mut shown = format!("{}:{line}:{}: {message}", plain(name), column + 1);
        shown.extend(snippet.lines().filter(|it| it.trim() != "|").map(|it| format!("\n  {it}")));
        if let Some(help) = &fault.help {
            shown += &format!("\n  help: {}", printable(help.chars()));
        }
        Self { shown, line: Some(line) }
    }
}

fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|character| if is_control(character) { ' ' } else { character }).collect()
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_is_under_the_cause_after_wide_letters() {
        let text = "a = 1\nb = ['鬼ごっこ', oops]";
        let at = text.find("oops").unwrap();
        let shown = Error::at("it", text, Fault::new(at..at + 4, "no")).to_string();
        assert_eq!(
            shown,
            format!("it:2:14: no\n  2 | b = ['鬼ごっこ', oops]\n    | {:17}^^^^", "")
        );
    }
}
