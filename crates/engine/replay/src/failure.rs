//! Describes an expectation that was not met, or a step that could not be done.

/// An expectation that was not met, or a step that could not be done.
#[derive(Debug, Clone)]
pub struct Failure {
    /// What failed.
    pub subject: Subject,
    /// The line of the script on which the expectation or the step starts.
    pub line: usize,
    /// The tick at which it failed.
    pub tick: u64,
    /// A description of what was expected. For [`Subject::Action`], it is the step itself.
    pub expected: String,
    /// A description of what was found instead. For [`Subject::Action`], it is the cause.
    pub actual: String,
}

/// The part of a script that has failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The `[[expect]]` with this index.
    Expectation(usize),
    /// A step that waits for a condition, or checks one.
    Condition,
    /// A step that does something.
    Action,
    /// One of the checks that the key `invariants` turns on.
    Invariant,
}

impl Subject {
    /// Whether it is a step, at which the run then ends.
    pub fn is_a_step(self) -> bool {
        matches!(self, Self::Condition | Self::Action)
    }
}

impl Failure {
    /// The failure of a step that does something. `text` is the step as TOML.
    pub(crate) fn of_step(line: usize, tick: u64, text: &str, cause: String) -> Self {
        Self { subject: Subject::Action, line, tick, expected: text.to_owned(), actual: cause }
    }

    /// The labels under which a report shows `expected` and `actual`.
    pub fn labels(&self) -> [&'static str; 2] {
        if self.subject == Subject::Action { ["step", "cause"] } else { ["expected", "actual"] }
    }
}

/// The message of a panic, from the payload that `catch_unwind` returned.
pub fn panic_message(payload: &Box<dyn std::any::Any + Send>) -> &str {
    let literal = || payload.downcast_ref::<&str>().copied();
    payload.downcast_ref::<String>().map(String::as_str).or_else(literal).unwrap_or("no message")
}

/// Whether two descriptions of a failure are the same, apart from their measurements.
pub(crate) fn differ_only_in_digits(a: &str, b: &str) -> bool {
    let is_kept = |letter: &char| !letter.is_ascii_digit();
    a.chars().filter(is_kept).eq(b.chars().filter(is_kept))
}
