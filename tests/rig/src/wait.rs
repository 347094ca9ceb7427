//! Waiting on a condition, since nothing on a software driver happens on time.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// Long enough for anything to start or stop on two busy cores.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Calls `poll` until it gives a value or an error, or `timeout` has passed. `what` completes the
/// phrase "waiting for".
pub fn wait_for<T>(
    what: &str,
    timeout: Duration,
    mut poll: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(value) = poll().with_context(|| format!("while waiting for {what}"))? {
            return Ok(value);
        }
        ensure!(start.elapsed() < timeout, "waited {timeout:?} in vain for {what}");
        thread::sleep(POLL_INTERVAL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polls_until_there_is_a_value() {
        let mut answers = [None, None, Some(7)].into_iter();
        let found = wait_for("a number", PATIENCE, || Ok(answers.next().flatten()));
        assert_eq!(found.unwrap(), 7);
    }

    #[test]
    fn a_timeout_names_what_never_came() {
        let error = wait_for::<()>("the oni", Duration::ZERO, || Ok(None)).unwrap_err();
        assert!(error.to_string().ends_with("for the oni"), "{error}");
    }
}
