//! 64-bit ARM, under qemu.

use anyhow::Result;

use crate::machine::{Machine, System};

#[test]
fn the_scenarios_pass() -> Result<()> {
    Machine::start()?.check_scenarios(System::Arm)
}
