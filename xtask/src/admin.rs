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

/// Shows the commands and runs them: at once for root, otherwise through sudo after asking.
/// `purpose` completes the phrase "To ...".
pub fn run(purpose: &str, commands: &[Vec<&str>]) -> Result<Outcome> {
    let is_root = rustix::process::geteuid().is_root();
    let sudo: &[&str] = if is_root { &[] } else { &["sudo"] };
    let mut commands: Vec<Command> =
        commands.iter().map(|words| shell::command(sudo.iter().chain(words))).collect();

    eprintln!("To {purpose}:");
    for command in &commands {
        eprintln!("    {}", shell::show(command));
    }
    if !is_root && !user_agrees()? {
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
