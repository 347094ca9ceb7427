//! Checks one script's expectations during its run, and reports those that were not met.

use std::path::Path;

use onigokko_document::printable;
use onigokko_replay::{Checker, InvalidExpectation, Script, Subject};
use onigokko_world::{Sim, seconds_at};

use super::picture::Pictures;
use crate::failure::{Failure, Result};
use crate::output::shell_word::shell_word;
use crate::runtime::run::Run;

pub struct Expectations<'a> {
    program: &'static str,
    path: &'a Path,
    script: &'a Script,
    checker: Checker<'a>,
    pictures: &'a Pictures,
}

impl<'a> Expectations<'a> {
    /// Prepares to check the script at `path`, whose run begins at `start`. Fails if the script has
    /// an input that would never be played, or an invalid expectation.
    pub fn new(
        path: &'a Path,
        script: &'a Script,
        start: &Sim,
        pictures: &'a Pictures,
    ) -> Result<Self> {
        if let Some(late) = &script.late_input {
            return Err(late.clone().into());
        }
        let checker =
            Checker::new(script, start).map_err(|InvalidExpectation { line, cause, help }| {
                Failure::Input(format!(
                    "{}:{line}: {}\n  help: {}",
                    printable(path.display()),
                    printable(cause),
                    printable(help)
                ))
            })?;
        Ok(Self { program: start.scene().registry.game, path, script, checker, pictures })
    }

    /// Checks the expectations that apply to the current tick. Call this before the first step and
    /// after each step.
    ///
    /// An unmet expectation is kept for [`Self::verdict`]. This fails only if a picture could not
    /// be taken or compared.
    pub fn observe(&mut self, run: &Run) -> Result<()> {
        let mut outcome = Ok(());
        // The checker calls back for each expectation that compares a picture with the reference
        // `file`. The callback can report only a mismatch, so any other failure is kept in
        // `outcome`.
        self.checker.observe(&run.sim, &mut |file, tolerance| {
            let reference =
                crate::assets::resolve_path(self.path.parent().unwrap_or(self.path), file);
            self.pictures.compare(run, &reference, tolerance).unwrap_or_else(|failure| {
                outcome = Err(match failure {
                    Failure::Input(cause) => {
                        Failure::Input(format!("{}: {cause}", printable(self.path.display())))
                    }
                    other => other,
                });
                Ok(())
            })
        });
        outcome
    }

    /// The failures so far. In a script of steps they are in order of time, so that the first is the
    /// likeliest cause of the others.
    pub fn failures(&self) -> Vec<onigokko_replay::Failure> {
        let mut failures = self.checker.failures.clone();
        if !self.script.steps.is_empty() {
            failures.sort_by_key(|failure| failure.tick);
        }
        failures
    }

    /// Tells the checker that the run has stopped before the script's end, as it does with `--at`.
    /// Call this before [`Self::verdict`].
    pub fn stop_early(&mut self) {
        self.checker.stop_early();
    }

    /// Whether any expectation has passed or failed so far.
    pub fn has_decided_any(&self) -> bool {
        self.checker.has_decided_any()
    }

    /// Fails with a description of every unmet expectation.
    pub fn verdict(&self) -> Result<()> {
        let describe = |failure| describe_failure(self.program, self.path, self.script, failure);
        let failures = self.failures();
        if failures.is_empty() {
            return Ok(());
        }
        Err(Failure::Check(Vec::from_iter(failures.iter().map(describe)).join("\n")))
    }
}

/// Describes one failure of the script at `path`, on several lines.
pub fn describe_failure(
    program: &str,
    path: &Path,
    script: &Script,
    failure: &onigokko_replay::Failure,
) -> String {
    let [expected_label, actual_label] = failure.labels();
    let mut rows = vec![
        (expected_label, printable(&failure.expected)),
        (actual_label, printable(&failure.actual)),
    ];
    if failure.subject != Subject::Action
        && let Some(step) = script.action_before(failure)
    {
        rows.push(("after", format!("{}, on line {}", printable(&step.text), step.line)));
    }
    rows.push(("watch", watch_command(program, path, failure.tick)));

    let mut text =
        format!("{}:{}: at tick {}", printable(path.display()), failure.line, failure.tick);
    for (label, value) in rows {
        text += &format!("\n  {:<9} {value}", format!("{label}:"));
    }
    text
}

/// The command that shows a script or recording, paused at `tick`.
pub fn watch_command(program: &str, path: &Path, tick: u64) -> String {
    format!("{program} replay {} --desktop --at {:.3}", shell_word(path), seconds_at(tick))
}
