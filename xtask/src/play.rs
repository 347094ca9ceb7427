//! `cargo xtask play`.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::shell;
use crate::workspace::{PLAY_BUILD, Workspace, cargo, dev_game, ensure_game_packages};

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
        ensure_game_packages()?;
        if self.simulated {
            return on_simulated_headset(workspace, &self.arguments);
        }
        build()?;
        hand_over(Command::new(dev_game(&workspace.target)).arg("play").args(self.arguments))
    }

    /// Takes `--virtual` and `--` out of the game's arguments. clap puts everything after the game's
    /// first argument among them, as in `car --virtual`.
    fn claim_own_flags(&mut self) {
        self.simulated |= self.arguments.iter().any(|word| word == "--virtual");
        self.arguments.retain(|word| word != "--virtual" && word != "--");
    }
}

fn build() -> Result<()> {
    let mut build = cargo(PLAY_BUILD);
    // Nothing on Windows supplies an OpenXR loader.
    if cfg!(windows) && shell::has_program("cmake") {
        build.args(["--features", "onigokko/static-loader"]);
    } else if cfg!(windows) {
        eprintln!(
            "warning: this build will find no headset, since the OpenXR loader is built with cmake: \
             winget install Kitware.CMake"
        );
    }
    shell::run(&mut build)
}

/// The game takes this process's place, so that signals reach it.
#[cfg(unix)]
fn hand_over(game: &mut Command) -> Result<ExitCode> {
    Err(anyhow::Error::new(std::os::unix::process::CommandExt::exec(game))
        .context("cannot start the game"))
}

#[cfg(not(unix))]
fn hand_over(game: &mut Command) -> Result<ExitCode> {
    shell::status(game).map(shell::exit_code)
}

#[cfg(target_os = "linux")]
fn on_simulated_headset(workspace: &Workspace, arguments: &[OsString]) -> Result<ExitCode> {
    use anyhow::Context;
    use onigokko_rig::Display;

    // Any questions come before the long build.
    let companions = if Display::detect() == Display::Hidden { crate::packages::XVFB } else { &[] };
    let monado = crate::monado::Monado::find(workspace, &[companions], "try-simulated")
        .context("there is no Monado to play on")?;
    build()?;
    // The sandbox dies with this process. So ignore Ctrl-C here, to let the game end its session.
    signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default())?;
    let mut sandbox = shell::command(monado.sandboxed("play")?);
    shell::status(sandbox.arg("--").args(arguments)).map(shell::exit_code)
}

#[cfg(not(target_os = "linux"))]
fn on_simulated_headset(_: &Workspace, _: &[OsString]) -> Result<ExitCode> {
    anyhow::bail!("--virtual needs Monado, which is set up only on Linux: try --desktop")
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
