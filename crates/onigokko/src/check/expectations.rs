//! Checks one script's expectations as its run goes, and words the verdict.

use std::path::Path;

use onigokko_document::plain;
use onigokko_replay::{Judge, Miss, Refusal, Script};
use onigokko_sim::{Sim, seconds_at};

use super::Pictures;
use crate::failure::{Failure, Result};
use crate::game::Game;

pub struct Expectations<'a> {
    path: &'a Path,
    judge: Judge<'a>,
    pictures: &'a Pictures,
}

impl<'a> Expectations<'a> {
    pub fn new(
        path: &'a Path,
        script: &'a Script,
        start: &Sim,
        pictures: &'a Pictures,
    ) -> Result<Self> {
        let judge = Judge::new(script, start).map_err(|Refusal { line, cause, help }| {
            Failure::Input(format!(
                "{}:{line}: {}\n  help: {}",
                plain(path.display()),
                plain(cause),
                plain(help)
            ))
        })?;
        Ok(Self { path, judge, pictures })
    }

    /// Call it before the first step and after each. An error means that a picture could not be taken.
    pub fn observe(&mut self, game: &Game) -> Result<()> {
        let mut outcome = Ok(());
        self.judge.observe(&game.sim, &mut |file, within| {
            let reference = crate::load::relative_to(self.path.parent().unwrap_or(self.path), file);
            self.pictures.compare(game, &reference, within).unwrap_or_else(|failure| {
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

    pub fn verdict(self) -> Result<()> {
        let shown = |Miss { line, tick, expected, actual }: &Miss| {
            format!(
                "{}:{line}: at tick {tick}\n  expected: {expected}\n  actual:   {actual}\n  watch:    {}",
                plain(self.path.display()),
                watch_command(self.path, *tick)
            )
        };
        match &self.judge.misses[..] {
            [] => Ok(()),
            misses => Err(Failure::Check(misses.iter().map(shown).collect::<Vec<_>>().join("\n"))),
        }
    }
}

/// The command that shows a script or recording, paused at `tick`.
pub fn watch_command(path: &Path, tick: u64) -> String {
    let path = quoted(plain(path.display()));
    format!("onigokko replay {path} --desktop --at {:.3}", seconds_at(tick))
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
