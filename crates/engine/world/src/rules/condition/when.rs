//! The time at which a condition must hold.

use std::ops::RangeInclusive;

use onigokko_document::{Fault, Table, Value};
use serde::Serialize;

use super::keys::TIMES;
use crate::read_tick;

/// The ticks at which a condition must hold.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum When {
    /// No time was given. In a script this means the end of the run.
    End,
    /// At exactly this tick.
    At(u64),
    /// At some tick in the span.
    Between(RangeInclusive<u64>),
    /// At every tick in the span. `None` is the whole run.
    Throughout(Option<RangeInclusive<u64>>),
}

impl When {
    /// The keys that give a time.
    pub const KEYS: [&str; 3] = [TIMES.at.name, TIMES.between.name, TIMES.throughout.name];

    /// The range of ticks at which the condition is checked. `run` is the whole run's range, from
    /// its first tick to its last.
    pub fn ticks(&self, run: RangeInclusive<u64>) -> RangeInclusive<u64> {
        match self {
            Self::End => *run.end()..=*run.end(),
            &Self::At(tick) => tick..=tick,
            Self::Between(span) | Self::Throughout(Some(span)) => span.clone(),
            Self::Throughout(None) => run,
        }
    }

    /// A copy with `change` applied to each tick that it names.
    #[must_use]
    pub fn map(&self, change: impl Fn(u64) -> u64) -> Self {
        let change_span = |span: &RangeInclusive<u64>| change(*span.start())..=change(*span.end());
        match self {
            Self::End => Self::End,
            &Self::At(tick) => Self::At(change(tick)),
            Self::Between(span) => Self::Between(change_span(span)),
            Self::Throughout(span) => Self::Throughout(span.as_ref().map(change_span)),
        }
    }

    /// Reads the table's `at`, `between` or `throughout` key. A table with none of them gives
    /// [`Self::End`], and a table with more than one is an error.
    pub fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        // `throughout = true` means the whole run, which is stored as `None`.
        let whole_run_or_span = |value: Value<'_>| {
            if value.as_flag() == Some(true) { Ok(None) } else { read_span(value).map(Some) }
        };
        let given = [
            TIMES.at.read(table)?.map(Self::At),
            table.optional(TIMES.between.name, read_span)?.map(Self::Between),
            table.optional(TIMES.throughout.name, whole_run_or_span)?.map(Self::Throughout),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (when, None) => Ok(when.unwrap_or(Self::End)),
            _ => Err(table
                .fault("this has two times")
                .help("keep one of `at`, `between` and `throughout`")),
        }
    }
}

/// Reads `[from, to]` in seconds as a range of ticks.
fn read_span(value: Value<'_>) -> Result<RangeInclusive<u64>, Fault> {
    let ticks = value.items().map(read_tick).collect::<Result<Vec<_>, _>>()?;
    match ticks[..] {
        [from, to] if from <= to => Ok(from..=to),
        _ => Err(value.fault("this is not a span of time").help("write [from, to], in seconds")),
    }
}
