//! `diff --events`: compares what happened in two runs, matching entities by name.

use onigokko_replay::{Narrator, event_differences};

use super::side::Side;
use crate::failure::{Failure, Result};
use crate::{output, stop};

/// The most differences that are printed. The rest are only counted.
const MOST_LISTED: usize = 20;

/// Plays both runs to their ends, and prints how their events differ. Runs that differ give a
/// [`Failure::Check`].
pub fn compare([a, b]: &mut [Side; 2]) -> Result<()> {
    let narrators = [collect(a)?, collect(b)?];
    let both = format!("{} and {}", a.name, b.name);
    if narrators.iter().all(|narrator| narrator.events.is_empty()) {
        return Err(Failure::NothingCompared(format!("{both} have no events")));
    }

    let differences = event_differences(narrators.each_ref(), [&a.name, &b.name]);
    if differences.is_empty() {
        let count = narrators[0].events.len();
        return output::report(&[], &format!("{both} have the same {count} events\n"));
    }
    let mut report =
        String::from_iter(differences.iter().take(MOST_LISTED).map(|line| format!("{line}\n")));
    if differences.len() > MOST_LISTED {
        report += &format!("and {} more\n", differences.len() - MOST_LISTED);
    }
    output::report(&[], &report).or_else(Failure::unless_reader_left)?;
    Err(Failure::Check("they differ".into()))
}

fn collect(side: &mut Side) -> Result<Narrator> {
    if side.recorded().is_some_and(|recorded| !recorded.is_exact) {
        tracing::warn!(
            "{} was recorded under other rules, so these are its events as it plays now",
            side.name
        );
    }
    let mut narrator = Narrator::default();
    while side.advance()? {
        stop::check(|| format!("{} was played only up to tick {}", side.name, side.tick))?;
        side.narrate(&mut narrator);
    }
    Ok(narrator)
}
