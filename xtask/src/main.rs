//! The project's own commands: `cargo xtask --help`.

mod admin;
mod assets;
mod balance;
mod bench;
mod bench_replay;
mod dist;
mod film;
mod fuzz;
mod inside;
mod models;
mod monado;
mod packages;
mod play;
mod shell;
mod test;
mod windows;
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
    Fuzz(fuzz::Fuzz),
    Soak(test::Soak),
    /// Type-checks the game for Windows
    CheckWindows,
    Assets(assets::Assets),
    Balance(balance::Balance),
    Dist(dist::Dist),
    Models(models::Models),
    Bench(bench::Bench),
    /// Films the bot at play, for the README
    Film,
    /// Times the verifying of a whole recorded night, and holds a release build to a debug one's hashes
    BenchReplay,
    #[command(hide = true)]
    Inside(inside::Inside),
}

impl Task {
    fn run(self) -> Result<ExitCode> {
        let done = match self {
            Self::Play(play) => return play.run(&Workspace::locate()?),
            Self::Inside(inside) => return inside.run(),
            Self::Test(test) => test.run(&Workspace::locate()?),
            Self::Assets(assets) => assets.run(&Workspace::locate()?),
            Self::Balance(balance) => balance.run(&Workspace::locate()?),
            Self::Dist(task) => task.run(&Workspace::locate()?),
            Self::Models(models) => models.run(&Workspace::locate()?),
            Self::Fuzz(task) => task.run(&Workspace::locate()?),
            Self::Soak(soak) => soak.run(&Workspace::locate()?),
            Self::CheckWindows => windows::check(&Workspace::locate()?),
            Self::Bench(bench) => bench.run(),
            Self::Film => film::run(&Workspace::locate()?),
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
