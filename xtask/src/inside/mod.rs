//! `cargo xtask inside`: how xtask calls itself as the first process of a sandbox.

mod virtual_play;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};

use anyhow::Result;
use onigokko_rig::sandbox::{Hardware, Sandbox};
use onigokko_rig::{Display, Layer, Options, Rig, SimulatedHeadset, ensure_validated};

use crate::shell;

#[derive(clap::Args)]
pub struct Inside {
    /// The root of the system that has Monado
    system: PathBuf,
    workspace: PathBuf,
    target: PathBuf,
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Runs a test binary, as cargo's runner.
    Run {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<OsString>,
    },
    /// Runs `onigokko play` on the simulated headset.
    Play {
        #[arg(last = true)]
        arguments: Vec<OsString>,
    },
    /// Succeeds if this Monado can do all that the tests ask of it.
    TryRig,
    /// Succeeds if this Monado has a simulated headset.
    TrySimulated,
}

impl Inside {
    pub fn run(self) -> Result<ExitCode> {
        let Self { system, workspace, target, job } = &self;
        let hardware = match job {
            Job::Run { .. } | Job::TryRig => Hardware::Hidden,
            Job::Play { .. } | Job::TrySimulated => Hardware::Shared,
        };
        Sandbox { system, workspace, target, hardware }.enter()?;

        match job {
            // This starts a child instead of calling exec, since a namespace's first process ignores Ctrl-C.
            Job::Run { command } => {
                shell::status(&mut shell::command(command)).map(shell::exit_code)
            }
            Job::Play { arguments } => virtual_play::run(target, arguments).map(shell::exit_code),
            Job::TryRig => try_rig().map(|()| ExitCode::SUCCESS),
            Job::TrySimulated => {
                SimulatedHeadset::start(&Display::detect()).map(|_| ExitCode::SUCCESS)
            }
        }
    }
}

/// Uses each tool that the tests need, and runs Khronos' sample with both validation layers.
/// Monado's version number would not be enough, since distributions leave out drivers and layers.
fn try_rig() -> Result<()> {
    let rig = Rig::start(Options { scale_percent: 10, ..Options::default() })?;
    rig.tool("xdotool", &["getmouselocation"])?;
    rig.tool("monado-ctl", &[])?;

    let mut command = rig.command("hello_xr");
    let mut sample = rig.spawn(command.args(["-g", "Vulkan2"]).stdin(Stdio::piped()))?;
    sample.wait_for_output("->XR_SESSION_STATE_FOCUSED")?;
    ensure_validated(&sample.output()?, &[Layer::Vulkan, Layer::OpenXr])
}
