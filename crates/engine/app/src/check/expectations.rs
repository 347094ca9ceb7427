//! Checks one script's expectations as its run goes, and words the verdict.

use std::path::Path;

use onigokko_document::plain;
use onigokko_replay::{Checker, Refusal, Script};
use onigokko_world::{Sim, seconds_at};

use super::picture::Pictures;
use crate::failure::{Failure, Result};
use crate::run::Run;

pub struct Expectations<'a> {
    program: &'static str,
    path: &'a Path,
    checker: Checker<'a>,
    pictures: &'a Pictures,
}

impl<'a> Expectations<'a> {
    pub fn new(
        path: &'a Path,
        script: &'a Script,
        start: &Sim,
        pictures: &'a Pictures,
    ) -> Result<Self> {
        let checker = Checker::new(script, start).map_err(|Refusal { line, cause, help }| {
            Failure::Input(format!(
                "{}:{line}: {}\n  help: {}",
                plain(path.display()),
                plain(cause),
                plain(help)
            ))
        })?;
        Ok(Self { program: start.scene().registry.game, path, checker, pictures })
    }

    /// Call it before the first step and after each. An error means that a picture could not be taken.
    pub fn observe(&mut self, run: &Run) -> Result<()> {
        let mut outcome = Ok(());
        self.checker.observe(&run.sim, &mut |file, within| {
            let reference = crate::load::relative_to(self.path.parent().unwrap_or(self.path), file);
            self.pictures.compare(run, &reference, within).unwrap_or_else(|failure| {
                outcome = Err(match failure {
                    Failure::Input(cause) => {
                        Failure::Input(format!("{}: {cause}", plain(self.path.display())))
                    }
                    other => other,
                });
                Ok(())
            })
        });
        outcome
    }

    /// The one that the verdict lists first.
    pub fn first_failure(&self) -> Option<&onigokko_replay::Failure> {
        self.checker.failures.first()
    }

    pub fn verdict(self) -> Result<()> {
        let shown = |onigokko_replay::Failure { line, tick, expected, actual, .. }: &_| {
            format!(
                "{}:{line}: at tick {tick}\n  expected: {expected}\n  actual:   {actual}\n  watch:    {}",
                plain(self.path.display()),
                watch_command(self.program, self.path, *tick)
            )
        };
        match &self.checker.failures[..] {
            [] => Ok(()),
            failures => {
                Err(Failure::Check(failures.iter().map(shown).collect::<Vec<_>>().join("\n")))
            }
        }
    }
}

/// The command that shows a script or recording, paused at `tick`.
pub fn watch_command(program: &str, path: &Path, tick: u64) -> String {
    let path = quoted(plain(path.display()));
    format!("{program} replay {path} --desktop --at {:.3}", seconds_at(tick))
}

/// As one word of this system's shells.
fn quoted(path: String) -> String {
    let marks = if cfg!(windows) { r"-_./\:" } else { "-_./" };
    if path.chars().all(|character| character.is_alphanumeric() || marks.contains(character)) {
        path
    } else if !cfg!(windows) {
        format!("'{}'", path.replace('\'', r"'\''"))
    } else if path.contains(['$', '`', '%', '“', '”', '„']) {
        // cmd knows only double quotes, within which these act. So such a name is written for PowerShell.
        let doubled = |it| std::iter::repeat_n(it, 1 + usize::from("'‘’‚‛".contains(it)));
        format!("'{}'", String::from_iter(path.chars().flat_map(doubled)))
    } else {
        format!("\"{path}\"")
    }
}
