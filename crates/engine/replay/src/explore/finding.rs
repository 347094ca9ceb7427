//! Cuts a run that has gone wrong down to a short test.

use glam::Vec3;
use onigokko_world::seconds_at;

use super::attempt::Attempt;
use super::playthrough::Playthrough;
use super::task::Task;
use super::watch::Breach;
use crate::shrink::steps::remove_steps;
use crate::shrink::trial::expect_list;

/// The ticks that the shrinking of one finding may simulate. Counting ticks instead of measuring time
/// gives every machine the same result.
const BUDGET_TICKS: u64 = 300_000;

/// A way of playing that breaks an invariant or an expectation.
pub struct Finding {
    /// What went wrong.
    pub description: String,
    /// The line of the expectation that was broken, or `None` for an invariant.
    pub line: Option<usize>,
    /// Where the player was.
    pub place: Vec3,
    /// The number of steps in the test.
    pub step_count: usize,
    /// A script that fails, without the keys that give its scene and starting state.
    pub text: String,
}

/// Plays `steps` from the start. If that causes a breach like `breach`, returns it with the steps that
/// were needed. Also returns the ticks that were played.
fn reproduce(
    task: &Task<'_>,
    breach: &Breach,
    steps: &[Attempt],
) -> (Option<(Breach, Vec<Attempt>)>, u64) {
    let mut playthrough = Playthrough::begin(task);
    let found = |playthrough: &Playthrough<'_>| {
        playthrough.breaches.iter().find(|other| other.is_like(breach)).cloned()
    };
    for step in steps {
        if found(&playthrough).is_none() {
            playthrough.attempt(step);
        }
    }
    if found(&playthrough).is_none() && !playthrough.has_failed_a_step {
        playthrough.play_the_end();
    }
    let ticks = playthrough.ticks_played();
    (found(&playthrough).map(|breach| (breach, playthrough.steps)), ticks)
}

impl Finding {
    /// Removes every one of `steps` that is not needed to cause `breach`.
    pub(super) fn shrink(
        task: &Task<'_>,
        breach: &Breach,
        mut steps: Vec<Attempt>,
        keep_going: &dyn Fn() -> bool,
    ) -> Self {
        let mut best = (breach.clone(), steps.clone());
        let mut budget_ticks = BUDGET_TICKS;
        remove_steps(&mut steps, |remaining, _| {
            // A script with no steps has no driver, and so would not play as this does.
            if remaining.is_empty() {
                return Some(false);
            }
            let (found, ticks) =
                (budget_ticks > 0 && keep_going()).then(|| reproduce(task, breach, remaining))?;
            budget_ticks = budget_ticks.saturating_sub(ticks);
            Some(found.map(|found| best = found).is_some())
        });

        let (breach, steps) = best;
        let expectation = breach.expectation.map(|index| &task.script.expectations[index]);
        let mut text = String::new();
        if let Some(tick) = task.script.stated_end_tick {
            text += &format!("seconds = {:.3}\n", seconds_at(tick));
        }
        if expectation.is_none() {
            text += "invariants = true\n";
        }
        if !steps.is_empty() {
            let lines = String::from_iter(steps.iter().map(|step| format!("    {{ {step} }},\n")));
            text += &format!("step = [\n{lines}]\n");
        }
        text.extend(expectation.map(|expectation| expect_list(expectation, &expectation.when)));
        Self {
            description: breach.description,
            line: expectation.map(|expectation| expectation.line),
            place: breach.place,
            step_count: steps.len(),
            text,
        }
    }
}
