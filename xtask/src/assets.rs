//! `cargo xtask assets`.

use anyhow::Result;

use crate::shell;
use crate::workspace::cargo;

/// Generates the models and sounds in assets from the code in assets/generators/art and assets/generators/foley.
#[derive(clap::Args)]
pub struct Assets {
    /// Write nothing, and fail if a file is not what the code gives
    #[arg(long)]
    check: bool,
}

impl Assets {
    pub fn run(self) -> Result<()> {
        let mut generate = cargo("run --locked --package onigokko-generate --");
        shell::run(generate.args(self.check.then_some("--check")))
    }
}
