//! The time that a condition is about.

use std::ops::RangeInclusive;

use onigokko_document::{Fault, Table, Value};
use serde::Serialize;

use crate::read_tick;

/// The ticks at which a condition must hold.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum When {
    /// None was given. To a script that is the end of the run.
    End,
    /// At this one.
    At(u64),
    /// At some tick.
    Between(RangeInclusive<u64>),
    /// At every tick; `None` is the whole run.
    Throughout(Option<RangeInclusive<u64>>),
}

impl When {
    /// Its keys.
    pub const KEYS: [&str; 3] = ["at", "between", "throughout"];

    /// Its ticks in a `run`.
    pub fn ticks(&self, run: RangeInclusive<u64>) -> RangeInclusive<u64> {
        match self {
            Self::End => *run.end()..=*run.end(),
            &Self::At(tick) => tick..=tick,
            Self::Between(span) | Self::Throughout(Some(span)) => span.clone(),
            Self::Throughout(None) => run,
        }
    }

    /// The same, with each tick that it names changed.
    #[must_use]
    pub fn map(&self, change: impl Fn(u64) -> u64) -> Self {
        let span = |it: &RangeInclusive<u64>| change(*it.start())..=change(*it.end());
        match self {
            Self::End => Self::End,
            &Self::At(tick) => Self::At(change(tick)),
            Self::Between(it) => Self::Between(span(it)),
            Self::Throughout(it) => Self::Throughout(it.as_ref().map(span)),
        }
    }

    /// Reads whichever of its keys a table has.
    pub fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let span = |value: Value<'_>| match value
            .items()
            .map(read_tick)
            .collect::<Result<Vec<_>, _>>()?[..]
        {
            [from, to] if from <= to => Ok(from..=to),
            _ => {
                Err(value.fault("this is not a span of time").help("write [from, to], in seconds"))
            }
        };
        let whole_or_span = |value: Value<'_>| {
            if value.as_flag() == Some(true) { Ok(None) } else { span(value).map(Some) }
        };
        let given = [
            table.optional("at", read_tick)?.map(Self::At),
            table.optional("between", span)?.map(Self::Between),
            table.optional("throughout", whole_or_span)?.map(Self::Throughout),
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
