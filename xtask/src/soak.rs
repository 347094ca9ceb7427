//! `cargo xtask soak`.

use anyhow::Result;

use crate::monado::Monado;
use crate::packages::{self, GAME, VULKAN_VALIDATION};
use crate::workspace::{BUILD, Workspace, cargo_step};

/// Plays on Monado under random faults, and fails on a crash, a validation message or a leak.
#[derive(clap::Args)]
pub struct Soak {
    /// How long it plays
    #[arg(long, default_value = "30")]
    minutes: f64,
}

impl Soak {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        packages::ensure(&[GAME, VULKAN_VALIDATION])?;
        cargo_step(BUILD)?;
        let monado = Monado::for_rig(workspace)?;
        let minutes = self.minutes.to_string();
        monado.run_tests("--test soak", &[""], &[("ONIGOKKO_SOAK_MINUTES", minutes.as_ref())])
    }
}
