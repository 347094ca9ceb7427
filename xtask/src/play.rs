//! `cargo xtask play`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;

use anyhow::{Context, Result};
use onigokko_rig::Display;
use signal_hook::consts::SIGINT;

use crate::monado::Monado;
use crate::packages::{self, GAME, XVFB};
use crate::shell;
use crate::workspace::{RELEASE_BUILD, Workspace, cargo};

/// Installs what is missing, builds the game and plays it.
#[derive(clap::Args)]
pub struct Play {
    /// Play on Monado's simulated headset
    #[arg(long = "virtual")]
    simulated: bool,

    /// Passed on to `onigokko play`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Play {
    pub fn run(mut self, workspace: &Workspace) -> Result<ExitCode> {
        self.claim_own_flags();
        packages::ensure(&[GAME])?;
        // Any questions come before the long build.
        let monado = self.simulated.then(|| find_monado(workspace)).transpose()?;
        shell::run(&mut cargo(RELEASE_BUILD))?;

        let Some(monado) = monado else {
            let mut game = Command::new(game_binary(&workspace.target));
            return Err(game.arg("play").args(self.arguments).exec())
                .context("cannot start the game");
        };
        // The sandbox dies with us, so we must sit out Ctrl-C while the game ends its session.
        signal_hook::flag::register(SIGINT, Arc::default())?;
        let mut sandbox = shell::command(monado.sandboxed("play")?);
        shell::status(sandbox.arg("--").args(self.arguments)).map(shell::exit_code)
    }

    /// clap leaves all that follows the game's first argument to the game, as in `car --virtual`.
    fn claim_own_flags(&mut self) {
        self.simulated |= self.arguments.iter().any(|word| word == "--virtual");
        self.arguments.retain(|word| word != "--virtual" && word != "--");
    }
}

pub fn game_binary(target: &Path) -> PathBuf {
    target.join("release/onigokko")
}

fn find_monado(workspace: &Workspace) -> Result<Monado<'_>> {
    let companions = if Display::detect() == Display::Hidden { XVFB } else { &[] };
    Monado::find(workspace, &[companions], "try-simulated").context("there is no Monado to play on")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::Task;

    #[track_caller]
    fn check(line: &str, simulated: bool, arguments: &[&str]) {
        let Ok(Task::Play(mut play)) = Task::try_parse_from(line.split(' ')) else {
            panic!("`{line}` is not a play command");
        };
        play.claim_own_flags();
        assert_eq!(play.simulated, simulated);
        assert_eq!(play.arguments, arguments);
    }

    #[test]
    fn the_games_arguments_need_no_separator() {
        check("xtask play car --frames 9", false, &["car", "--frames", "9"]);
        check("xtask play --desktop", false, &["--desktop"]);
        check("xtask play --virtual -- car", true, &["car"]);
        check("xtask play car --virtual -- --seed 2", true, &["car", "--seed", "2"]);
    }
}
