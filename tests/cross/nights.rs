//! A player's recording replays in anyone's CI.

use anyhow::Result;

use crate::machine::{Machine, System};

const SYSTEMS: [System; 3] = [System::Linux, System::Windows, System::Arm];

#[test]
fn a_whole_night_from_each_system_verifies_on_the_others() -> Result<()> {
    let machine = Machine::with_windows()?;
    for (recorder, seed) in SYSTEMS.into_iter().zip(["1", "2", "3"]) {
        let file = format!("{recorder:?}.onirec");
        // On normal the bot loses some nights, and those end early.
        let night = ["sim", "--bot", "--difficulty", "easy", "--seed", seed, "--record", &file];
        let summary = machine.run(recorder, &night)?;
        assert!(summary.contains("won"), "{summary}");
        for verifier in SYSTEMS.into_iter().filter(|&it| it != recorder) {
            let said = machine.run(verifier, &["replay", &file])?;
            assert!(said.contains("verified"), "{recorder:?} on {verifier:?}: {said}");
        }
    }
    Ok(())
}
