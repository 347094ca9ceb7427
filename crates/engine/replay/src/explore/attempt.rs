//! A step that the explorer tries, with the limits at which it is given up.

use std::fmt;

/// No step of the explorer's may take longer than this many seconds.
const TIMEOUT_SECONDS: u32 = 25;

/// How long a step waits while it is blocked, before it is given up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Patience {
    /// Most steps will be blocked, so they are given up soon.
    Short,
    /// A platform may be about to bring the target nearer.
    ForAPlatform,
}

/// One step. It is displayed as the entries of the step's TOML table.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Attempt {
    /// The entries that say what to do, such as `grab = "key"`.
    action: String,
    patience: Option<Patience>,
    has_timeout: bool,
}

impl Attempt {
    /// A step that cannot be blocked.
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), patience: None, has_timeout: false }
    }

    /// A step that is given up if it stays blocked.
    pub fn with_patience(action: String, patience: Patience) -> Self {
        Self { patience: Some(patience), ..Self::new(action) }
    }

    pub fn with_timeout(&self, has_timeout: bool) -> Self {
        Self { has_timeout, ..self.clone() }
    }

    pub fn without_limits(&self) -> Self {
        Self::new(&self.action)
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.action)?;
        if self.has_timeout {
            write!(out, ", timeout = {TIMEOUT_SECONDS}")?;
        }
        out.write_str(match self.patience {
            None => "",
            Some(Patience::Short) => ", patience = 0.3",
            Some(Patience::ForAPlatform) => ", patience = 12",
        })
    }
}
