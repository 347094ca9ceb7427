//! The project's own commands: `cargo xtask --help`.

#[cfg(target_os = "linux")]
mod admin;
mod assets;
mod balance;
#[cfg(target_os = "linux")]
mod bench;
#[cfg(target_os = "linux")]
mod bench_guest;
#[cfg(target_os = "linux")]
mod bench_loading;
#[cfg(target_os = "linux")]
mod bench_replay;
#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod cross;
#[cfg(target_os = "linux")]
mod debian_root;
#[cfg(target_os = "linux")]
mod dist;
mod film;
#[cfg(target_os = "linux")]
mod fuzz;
#[cfg(target_os = "linux")]
mod growth;
#[cfg(target_os = "linux")]
mod inside;
mod models;
#[cfg(target_os = "linux")]
mod monado;
#[cfg(target_os = "linux")]
mod packages;
mod pictures;
mod play;
#[cfg(target_os = "linux")]
mod readme;
mod shake;
mod shell;
#[cfg(target_os = "linux")]
mod soak;
mod target;
mod test;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::workspace::Workspace;

/// Sets the machine up, then plays or checks Onigokko.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Play(play::Play),
    Test(test::Test),
    Assets(assets::Assets),
    Balance(balance::Balance),
    Models(models::Models),
    Shake(shake::Shake),
    /// Films the bot at play, for the README
    Film,
    /// Draws the screenshots in the manual
    Pictures,
    /// Type-checks the workspace for Windows
    CheckWindows,
    #[cfg(target_os = "linux")]
    #[command(flatten)]
    Linux(LinuxTask),
}

#[cfg(target_os = "linux")]
#[derive(clap::Subcommand)]
enum LinuxTask {
    Fuzz(fuzz::Fuzz),
    Soak(soak::Soak),
    Cross(cross::Cross),
    Dist(dist::Dist),
    Browser(browser::Browser),
    Bench(bench::Bench),
    BenchGrowth(growth::Growth),
    BenchGuest(bench_guest::BenchGuest),
    BenchLoading(bench_loading::BenchLoading),
    /// Times the replay of a whole recorded night, and checks that release and debug builds give the same hashes
    BenchReplay,
    #[command(hide = true)]
    Inside(inside::Inside),
}

impl Task {
    fn run(self) -> Result<ExitCode> {
        let done = match self {
            Self::Play(play) => return play.run(&Workspace::locate()?),
            Self::Test(test) => test.run(),
            Self::Assets(assets) => assets.run(),
            Self::Balance(balance) => balance.run(&Workspace::locate()?),
            Self::Models(models) => models.run(&Workspace::locate()?),
            Self::Shake(shake) => shake.run(),
            Self::Film => film::run(&Workspace::locate()?),
            Self::Pictures => pictures::run(&Workspace::locate()?),
            Self::CheckWindows => target::check_windows(&Workspace::locate()?),
            #[cfg(target_os = "linux")]
            Self::Linux(task) => return task.run(),
        };
        done.map(|()| ExitCode::SUCCESS)
    }
}

#[cfg(target_os = "linux")]
impl LinuxTask {
    fn run(self) -> Result<ExitCode> {
        let done = match self {
            Self::Inside(inside) => return inside.run(),
            Self::Fuzz(task) => task.run(&Workspace::locate()?),
            Self::Soak(soak) => soak.run(&Workspace::locate()?),
            Self::Cross(cross) => cross.run(&Workspace::locate()?),
            Self::Dist(task) => task.run(&Workspace::locate()?),
            Self::Browser(task) => task.run(&Workspace::locate()?),
            Self::Bench(bench) => bench.run(),
            Self::BenchGrowth(task) => task.run(&Workspace::locate()?),
            Self::BenchGuest(task) => task.run(),
            Self::BenchLoading(task) => task.run(),
            Self::BenchReplay => bench_replay::run(&Workspace::locate()?),
        };
        done.map(|()| ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    Task::parse().run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
