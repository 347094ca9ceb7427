//! Errors that say what is wrong, where it is, and how to fix it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{is_control, printable};

/// How many characters of the line are shown before the start of a fault.
const CHARS_SHOWN_BEFORE: usize = 60;
/// How many characters of the line are shown from the start of a fault onwards.
const CHARS_SHOWN_AFTER: usize = 60;
const MAX_MESSAGE_CHARS: usize = 400;

/// A problem at a span of the text that is being read. It becomes an [`Error`] once its file is
/// known.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    span: Range<usize>,
    message: String,
    help: Option<String>,
    /// The file that the span is in, if that is not the file being read.
    file: Option<Arc<Source>>,
}

/// A decoded file that another file refers to, such as an included scene.
#[derive(Debug, PartialEq)]
pub struct Source {
    /// The file's name in error messages.
    pub name: String,
    /// The file's text, with `\n` line endings.
    pub text: String,
}

impl Fault {
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, file: None }
    }

    /// Moves the span to begin at the byte offset `start`, keeping its length.
    pub(crate) fn moved_to(self, start: usize) -> Self {
        Self { span: start..start + self.span.len(), ..self }
    }

    pub(crate) fn start(&self) -> usize {
        self.span.start
    }

    /// Records which file the fault is in, unless one is already recorded.
    #[must_use]
    pub fn in_file(self, file: Option<&Arc<Source>>) -> Self {
        Self { file: self.file.or(file.cloned()), ..self }
    }

    /// A new fault at the same location, with another message and no help.
    #[must_use]
    pub fn with_message(&self, message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, ..self.clone() }
    }

    /// Adds advice on how to fix the fault.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Shows the message and the help, without the location.
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(out, "; {help}")?;
        }
        Ok(())
    }
}

/// A [`Fault`] that is formatted for display, with its file's name and an excerpt of the line.
#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    shown: String,
    line: Option<usize>,
}

impl Error {
    /// An error about a file as a whole, which has no line or excerpt.
    pub(crate) fn about_file(name: &str, fault: Fault) -> Self {
        Self { shown: format!("{}: {}", printable(name), fault.message), line: None }
    }

    /// The line that the error points at, counted from 1. `None` if it is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Formats `fault` as `file:line:column: message`, followed by an excerpt of the line and any
    /// help.
    ///
    /// `name` and `text` are the name and contents of the file being read. A fault that records
    /// another file, such as an included scene, is shown in that file instead.
    pub(crate) fn at(name: &str, text: &str, fault: Fault) -> Self {
        let (name, text) = match &fault.file {
            Some(file) => (file.name.as_str(), file.text.as_str()),
            None => (name, text),
        };
        let (text_before, text_after) = text.split_at(text.floor_char_boundary(fault.span.start));
        let line = text_before.matches('\n').count() + 1;
        // `before` and `after` are the fault's own line, split where the fault starts.
        let before = text_before.rsplit('\n').next().unwrap_or_default();
        let after = text_after.split('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;

        // Editors recognise a first line of this form as a link to the location.
        let message = controls_to_spaces(fault.message.chars().take(MAX_MESSAGE_CHARS));
        let mut shown = format!("{}:{line}:{column}: {message}", printable(name));

        let excerpt = render_excerpt(line, before, after, fault.span.len());
        // Leave out the rows that have only the gutter.
        for row in excerpt.lines().filter(|row| row.trim() != "|") {
            shown += &format!("\n  {row}");
        }
        if let Some(help) = &fault.help {
            shown += &format!("\n  help: {}", controls_to_spaces(help.chars()));
        }
        Self { shown, line: Some(line) }
    }
}

/// Draws a line of the file with carets under the fault, as a compiler does. A long line is cut
/// short at both ends.
///
/// `line` is the line's number, and `before` and `after` are its text on either side of the fault's
/// start. The fault covers the first `span_bytes` of `after`.
fn render_excerpt(line: usize, before: &str, after: &str, span_bytes: usize) -> String {
    let skipped = before.chars().count().saturating_sub(CHARS_SHOWN_BEFORE);
    let shown_before = controls_to_spaces(before.chars().skip(skipped));
    let shown_after = controls_to_spaces(after.chars().take(CHARS_SHOWN_AFTER));

    // Replacing control characters can change the length in bytes, so the span is measured again.
    let span_chars = after[..after.floor_char_boundary(span_bytes)].chars().count();
    let shown_span = controls_to_spaces(after.chars().take(span_chars.min(CHARS_SHOWN_AFTER)));
    let marked = shown_before.len()..shown_before.len() + shown_span.len();

    let snippet = Snippet::source(shown_before + &shown_after)
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(marked));
    // The line is already cut to length, so a huge width stops the renderer from cutting it again.
    Renderer::plain()
        .term_width(usize::MAX / 2)
        .render(&[Group::with_level(Level::ERROR).element(snippet)])
}

/// Replaces control characters with spaces, so that a file's text cannot control the terminal.
fn controls_to_spaces(text: impl Iterator<Item = char>) -> String {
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
