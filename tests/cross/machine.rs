//! One desktop, on which the game's builds for three systems all run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use onigokko_rig::{Options, Process, Rig, game_binary, sandbox};

/// An emulated processor takes minutes over a night.
pub const PATIENCE: Duration = Duration::from_secs(180);
const LONGEST_RUN: Duration = Duration::from_secs(1800);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    Windows,
    Arm,
}

pub struct Machine {
    pub rig: Rig,
}

impl Machine {
    /// With an X server and no OpenXR runtime.
    pub fn start() -> Result<Self> {
        Ok(Self { rig: Rig::start(Options { runtime: false, ..Options::default() })? })
    }

    /// Also with a Windows whose user has never played.
    pub fn with_windows() -> Result<Self> {
        let machine = Self::start()?;
        if !wine_prefix().exists() {
            machine.finish(machine.wine("wine").args(["wineboot", "--init"]), 0)?;
        }
        for folder in ["Local", "Roaming"].map(app_data).iter().filter(|it| it.exists()) {
            fs::remove_dir_all(folder)?;
        }
        Ok(machine)
    }

    /// The game, in the rig's folder.
    pub fn game(&self, system: System, arguments: &[&str]) -> Result<Command> {
        let mut command = match system {
            System::Linux => self.rig.unchecked_command(game_binary()?),
            System::Windows => self.wine("wine"),
            System::Arm => self.rig.unchecked_command("qemu-aarch64"),
        };
        if system != System::Linux {
            command.arg(binary(system)?);
        }
        command.args(arguments).current_dir(self.rig.folder());
        Ok(command)
    }

    pub fn wine(&self, program: &str) -> Command {
        let mut command = self.rig.unchecked_command(program);
        command.current_dir(self.rig.folder()).env("WINEPREFIX", wine_prefix());
        command.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        // Wine reads file names in the locale's encoding, and calls its user by this name.
        command.env("LC_ALL", "C.UTF-8").env("USER", "player");
        command
    }

    /// What the game prints in a run that must succeed.
    pub fn run(&self, system: System, arguments: &[&str]) -> Result<String> {
        self.finish(&mut self.game(system, arguments)?, 0)
    }

    /// What a command prints in a run that must end with `expected`.
    pub fn finish(&self, command: &mut Command, expected: i32) -> Result<String> {
        let mut process = self.rig.spawn(command)?;
        let (status, said) = (process.wait(LONGEST_RUN)?, process.output()?);
        ensure!(status.code() == Some(expected), "it ended with {status}:\n{said}");
        Ok(said)
    }

    /// Starts the game, and puts its window in the screen's corner, with the focus.
    pub fn open_window(&self, command: &mut Command) -> Result<Process> {
        let mut game = self.rig.spawn(command)?;
        game.wait_for_output("playing in a window")?;
        self.on_window("^Onigokko$", "windowmove 0 0 windowfocus --sync")?;
        Ok(game)
    }

    /// Waits for a window whose title matches `pattern`, and has xdotool do `actions` to it.
    pub fn on_window(&self, pattern: &str, actions: &str) -> Result<()> {
        let search = ["search", "--sync", "--onlyvisible", "--name", pattern].into_iter();
        self.rig.tool("xdotool", &Vec::from_iter(search.chain(actions.split(' ')))).map(drop)
    }

    /// Fails unless every one of the project's scenarios passes on `system`.
    pub fn check_scenarios(&self, system: System) -> Result<()> {
        let passes = |system| -> Result<String> {
            let mut test = self.game(system, &["test", "scenarios"])?;
            let said = self.finish(test.current_dir(env!("CARGO_MANIFEST_DIR")), 0)?;
            Ok(said.lines().rfind(|it| it.contains("passed")).context("no count")?.to_owned())
        };
        assert_eq!(passes(system)?, passes(System::Linux)?);
        Ok(())
    }
}

impl Drop for Machine {
    /// Wine's own programs would outlive this rig's X server, and be of no use with the next.
    fn drop(&mut self) {
        if wine_prefix().exists() {
            for flag in ["--kill", "--wait"] {
                _ = self.wine("wineserver").arg(flag).status();
            }
        }
    }
}

pub fn binary(system: System) -> Result<PathBuf> {
    let name = format!("ONIGOKKO_FOR_{system:?}").to_uppercase();
    Ok(env::var_os(name).context("only `cargo xtask cross` can run this")?.into())
}

/// The game's folder in the Windows user's `Local` or `Roaming`.
pub fn app_data(kind: &str) -> PathBuf {
    wine_prefix().join("drive_c/users/player/AppData").join(kind).join("onigokko")
}

/// Making one takes long, so the tests of a run share it.
fn wine_prefix() -> PathBuf {
    Path::new(sandbox::SCRATCH).join("wine")
}
