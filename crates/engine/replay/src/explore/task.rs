//! What stays the same throughout a search.

use onigokko_world::Sim;

use super::purposes::Hints;
use super::watch::{self, Breach, Watch};
use crate::checker::Checker;
use crate::{Script, Subject};

pub struct Task<'a> {
    pub script: &'a Script,
    pub start: &'a Sim,
    pub watch: Watch,
    pub hints: Hints,
}

impl Task<'_> {
    /// The script's expectations that fail if the player does nothing at all.
    pub fn breaches_of_idling(&self) -> impl Iterator<Item = Breach> + use<> {
        let mut sim = self.start.fork();
        let mut failures = Vec::new();
        if let Ok(mut checker) = Checker::new(self.script, &sim) {
            checker.observe(&sim, &mut |_, _| Ok(()));
            while sim.tick() < self.script.last_tick(self.start.tick()) {
                sim.step(&self.script.inputs.at(sim.tick()));
                checker.observe(&sim, &mut |_, _| Ok(()));
            }
            failures = checker.failures;
        }
        failures.into_iter().filter_map(move |failure| {
            let Subject::Expectation(index) = failure.subject else { return None };
            Some(Breach::new(
                Some(index),
                watch::describe(&failure.expected, &failure.actual),
                &sim,
            ))
        })
    }
}
