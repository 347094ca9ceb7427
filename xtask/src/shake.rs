//! `cargo xtask shake`.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::shell;
use crate::workspace::{cargo, cargo_step, ensure_game_packages};

const TEST: &str = "test --workspace --locked --quiet --test shake";
/// The test is run again and again, each time with this many new seeds.
const SEEDS_PER_RUN: u64 = 50;

/// Plays random scenes at random, and fails if the physics breaks an invariant.
#[derive(clap::Args)]
pub struct Shake {
    /// How long it plays
    #[arg(long, default_value = "60")]
    minutes: u32,
    /// The seed of the first scene
    #[arg(long, default_value = "0")]
    seed: u32,
}

impl Shake {
    pub fn run(self) -> Result<()> {
        ensure_game_packages()?;
        cargo_step(&format!("{TEST} --no-run"))?;

        let deadline = Instant::now() + Duration::from_secs(u64::from(self.minutes) * 60);
        let mut first = u64::from(self.seed);
        loop {
            let seeds = format!("{first}..{}", first + SEEDS_PER_RUN);
            shell::run(cargo(TEST).env("ONIGOKKO_SHAKE_SEEDS", seeds))?;
            first += SEEDS_PER_RUN;
            if Instant::now() >= deadline {
                println!("seeds {} to {} broke no invariant", self.seed, first - 1);
                return Ok(());
            }
        }
    }
}
