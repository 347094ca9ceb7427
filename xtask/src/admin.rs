//! Running commands as root, with the user's consent.

use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::Result;

use crate::shell;

#[derive(Debug, PartialEq)]
#[must_use]
pub enum Outcome {
    Done,
    Declined,
}

/// How this user becomes root.
#[derive(Clone, Copy, PartialEq)]
enum Elevation {
    AlreadyRoot,
    Sudo,
    /// Debian installs no sudo where root has a password.
    Su,
}

impl Elevation {
    fn detect() -> Self {
        if rustix::process::geteuid().is_root() {
            Self::AlreadyRoot
        } else if shell::has_program("sudo") {
            Self::Sudo
        } else {
            Self::Su
        }
    }

    /// Turns each list of words into a command that runs as root.
    fn as_root(self, commands: &[Vec<&str>]) -> Vec<Command> {
        match self {
            Self::AlreadyRoot => commands.iter().map(shell::command).collect(),
            Self::Sudo => {
                commands.iter().map(|words| shell::command(["sudo"].iter().chain(words))).collect()
            }
            // The commands are joined, since su asks for the password on each run.
            // `--login` gives them root's PATH.
            Self::Su => {
                let lines: Vec<_> =
                    commands.iter().map(|words| shell::show(&shell::command(words))).collect();
                vec![shell::command(["su", "--login", "--command", &lines.join(" && ")])]
            }
        }
    }
}

/// Shows the commands and runs them: at once for root, otherwise through sudo or su after asking.
/// `purpose` completes the phrase "To ...".
pub fn run(purpose: &str, commands: &[Vec<&str>]) -> Result<Outcome> {
    let elevation = Elevation::detect();
    let mut commands = elevation.as_root(commands);

    eprintln!("To {purpose}:");
    for command in &commands {
        eprintln!("    {}", shell::show(command));
    }
    if elevation != Elevation::AlreadyRoot && !user_agrees()? {
        return Ok(Outcome::Declined);
    }
    for command in &mut commands {
        // Standard output may be about to carry the game's trace.
        shell::run(command.stdout(io::stderr()))?;
    }
    Ok(Outcome::Done)
}

fn user_agrees() -> Result<bool> {
    if !io::stdin().is_terminal() {
        eprintln!("There is no terminal to ask on, so that was not run.");
        return Ok(false);
    }
    eprint!("Run that now? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(elevation: Elevation, expected: &[&str]) {
        let commands = elevation.as_root(&[vec!["sync"], vec!["rm", "/my cache"]]);
        assert_eq!(commands.iter().map(shell::show).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_way_to_root_keeps_the_words_apart() {
        check(Elevation::AlreadyRoot, &["sync", "rm '/my cache'"]);
        check(Elevation::Sudo, &["sudo sync", "sudo rm '/my cache'"]);
        check(Elevation::Su, &[r"su --login --command 'sync && rm '\''/my cache'\'''"]);
    }
}
