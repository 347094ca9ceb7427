//! A candidate run for the shrinker, in a form from which inputs and time can be removed.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use onigokko_world::rules::condition::When;
use onigokko_world::{Input, Registry, seconds_at, tick_at};

use crate::expectation::Expectation;
use crate::script::{ChangeTracker, SceneChoice, Setting};
use crate::{Inputs, Script};

/// The inputs of a run that has a single expectation.
#[derive(Clone)]
pub struct Trial {
    /// Sorted by tick.
    pub changes: Vec<TimedSetting>,
    /// The time of the expectation, which moves when time is removed from the run.
    pub when: When,
    pub last_tick: u64,
}

#[derive(Clone)]
pub struct TimedSetting {
    pub tick: u64,
    pub setting: Setting,
}

impl Trial {
    /// Creates a trial from the part of a run that lies in the range `ticks`.
    ///
    /// The run's `inputs` are split into single changes, such as one button going down, so that the
    /// shrinker can remove them one by one. `when` is the time at which the expectation is checked.
    /// Any part of that time after the range is moved to the range's end.
    pub fn new(inputs: &Inputs, ticks: Range<u64>, when: &When, registry: &Registry) -> Self {
        let last_tick = ticks.end;
        let mut tracker = ChangeTracker::new(registry);
        let mut changes = Vec::new();
        for tick in ticks {
            for setting in tracker.advance(&inputs.at(tick)) {
                changes.push(TimedSetting { tick, setting });
            }
        }
        Self { changes, when: when.map(|tick| tick.min(last_tick)), last_tick }
    }

    /// Builds a runnable script from this trial's input changes, with `expectation` as its only
    /// check. The check happens at `self.when`, since removing time from the run moves it.
    pub fn script(&self, expectation: &Expectation) -> Script {
        let mut inputs = Inputs::default();
        // `input` accumulates the changes, because each value holds until it is set again.
        let mut input = Input::default();
        for same_tick in self.changes.chunk_by(|a, b| a.tick == b.tick) {
            for change in same_tick {
                change.setting.apply(&mut input);
            }
            inputs.push(same_tick[0].tick, input.clone());
            // Commands and interruptions last only one tick, so they must not carry over to the
            // next.
            input.commands.clear();
            input.interrupted = false;
        }

        let expectations = vec![Expectation { when: self.when.clone(), ..expectation.clone() }];
        Script { inputs, expectations, end_tick: Some(self.last_tick), ..Script::default() }
    }

    /// A copy with only the changes that `keep` accepts. `keep` receives each change's index and setting.
    pub fn filtered(&self, keep: impl Fn(usize, &Setting) -> bool) -> Self {
        let indexed = self.changes.iter().enumerate();
        let kept = indexed.filter(|(index, change)| keep(*index, &change.setting));
        let changes = kept.map(|(_, change)| change.clone()).collect();
        Self { changes, when: self.when.clone(), last_tick: self.last_tick }
    }

    /// A copy of the same length in which the player does nothing.
    pub fn without_inputs(&self) -> Self {
        self.filtered(|_, _| false)
    }

    /// A copy that is shorter by the ticks in `gap`. Later changes happen that much earlier, and
    /// the changes inside the gap all move to its start.
    pub fn without_ticks(&self, gap: Range<u64>) -> Self {
        // How many of the removed ticks come before `tick`.
        let removed_before = |tick: u64| tick.clamp(gap.start, gap.end) - gap.start;
        self.retimed(|tick| tick - removed_before(tick), |_| true)
    }

    /// A copy for a run that continues from a saved state at `first_tick`.
    ///
    /// Held values that were set earlier, such as a pressed button, are set at `first_tick`
    /// instead. Earlier commands are dropped, because the saved state includes their effects.
    pub fn starting_at(&self, first_tick: u64) -> Self {
        self.retimed(
            |tick| tick.max(first_tick),
            // A setting with a key is a held value. One without lasts for a single tick.
            |change| change.tick >= first_tick || change.setting.key().is_some(),
        )
    }

    /// A copy with the changes that `keep` accepts, each moved to the tick that `new_tick` maps it
    /// to. The run's end and the expectation's time move in the same way. Changes that no longer
    /// have any effect are dropped.
    ///
    /// A setting's *key* identifies the held value that it sets, such as one button. A command is a
    /// one-off event, and has no key.
    fn retimed(&self, new_tick: impl Fn(u64) -> u64, keep: impl Fn(&TimedSetting) -> bool) -> Self {
        let last_tick = new_tick(self.last_tick);

        // First pass: move the changes. If a key is now set several times in one tick, only the
        // last value matters. Going backward meets that value first, so `kept` ends up newest
        // first.
        let mut already_set = HashSet::new();
        let mut kept = Vec::new();
        for change in self.changes.iter().rev().filter(|change| keep(change)) {
            let tick = new_tick(change.tick);
            if tick >= last_tick {
                continue;
            }
            // A command has no key, and is never overridden.
            let is_overridden =
                change.setting.key().is_some_and(|key| !already_set.insert((tick, key)));
            if !is_overridden {
                kept.push((tick, &change.setting));
            }
        }

        // Second pass, oldest first: drop each setting that repeats the value that its key already
        // holds.
        let mut held = HashMap::new();
        let mut changes = Vec::new();
        for (tick, setting) in kept.into_iter().rev() {
            if let Some(key) = setting.key() {
                let previous = held.insert(key, setting);
                if previous == Some(setting) {
                    continue;
                }
            } else {
                // A command may reset the held values.
                held.clear();
            }
            changes.push(TimedSetting { tick, setting: setting.clone() });
        }
        Self { changes, when: self.when.map(new_tick), last_tick }
    }

    /// The number of `[[input]]` tables that a script needs for this trial.
    pub fn entry_count(&self) -> usize {
        self.tables().count()
    }

    /// Groups the changes as a script's `[[input]]` tables would hold them. Consecutive changes in
    /// the same tick share a table, but each command has a table of its own.
    fn tables(&self) -> impl Iterator<Item = &[TimedSetting]> {
        let is_command = |change: &TimedSetting| matches!(change.setting, Setting::Command(_));
        self.changes.chunk_by(move |a, b| a.tick == b.tick && !is_command(a) && !is_command(b))
    }

    /// Formats the trial as a script, without the keys that give its scene and starting state.
    pub fn text(&self, expectation: &Expectation, registry: &Registry) -> String {
        let mut text = format!("seconds = {}\n", shortest_seconds(self.last_tick));
        text += &self.input_list(registry);
        text + &expect_list(expectation, &self.when)
    }

    /// Formats the trial's changes as a script's `input` list, or as nothing if there are none.
    pub fn input_list(&self, registry: &Registry) -> String {
        if self.changes.is_empty() {
            return String::new();
        }
        let lines = String::from_iter(self.tables().map(|table| input_line(table, registry)));
        format!("input = [\n{lines}]\n")
    }
}

/// Formats a script's `expect` list, with `expectation` checked at `when` as its only entry.
pub fn expect_list(expectation: &Expectation, when: &When) -> String {
    format!("expect = [{{ {}{} }}]\n", time_entry(when), expectation.untimed_toml)
}

/// Formats the changes of one table as a line of the `input` array.
fn input_line(table: &[TimedSetting], registry: &Registry) -> String {
    // A command that loads a scene calls this to write the keys that identify the scene.
    let scene_entries = &mut |origin: &_| SceneChoice::self_contained(origin).toml_entries();
    let entries = Vec::from_iter(
        table.iter().flat_map(|change| change.setting.toml_entries(registry, scene_entries)),
    );
    format!("    {{ at = {}, {} }},\n", shortest_seconds(table[0].tick), entries.join(", "))
}

/// Formats an expectation's time as a `key = value` entry with a trailing comma, if it needs a key.
fn time_entry(when: &When) -> String {
    let span_entry = |key, ticks: &RangeInclusive<u64>| {
        let from = shortest_seconds(*ticks.start());
        let to = shortest_seconds(*ticks.end());
        format!("{key} = [{from}, {to}], ")
    };
    match when {
        When::End => String::new(),
        When::At(tick) => format!("at = {}, ", shortest_seconds(*tick)),
        When::Between(ticks) => span_entry("between", ticks),
        When::Throughout(Some(ticks)) => span_entry("throughout", ticks),
        When::Throughout(None) => "throughout = true, ".into(),
    }
}

/// The time in seconds with the fewest decimals that still rounds to `tick`.
fn shortest_seconds(tick: u64) -> f64 {
    let exact = seconds_at(tick);

    // The exact time rounded to 0, 1, 2 and 3 decimal places.
    let candidates = [1.0, 10.0, 100.0, 1000.0].map(|scale| (exact * scale).round() / scale);
    candidates.into_iter().find(|&seconds| tick_at(seconds) == tick).unwrap_or(exact)
}
