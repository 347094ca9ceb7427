//! A run with one expectation, in a form that can be cut down.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use onigokko_world::condition::When;
use onigokko_world::{Input, Registry, seconds_at, tick_at};

use crate::script::{Changes, Expectation, SceneChoice, Setting};
use crate::{Inputs, Script};

#[derive(Clone)]
pub struct Trial {
    /// In the order of their ticks.
    pub changes: Vec<(u64, Setting)>,
    pub when: When,
    pub last: u64,
}

impl Trial {
    pub fn new(inputs: &Inputs, ticks: Range<u64>, when: &When, registry: &Registry) -> Self {
        let (mut changes, last) = (Changes::new(registry), ticks.end);
        let changes = ticks
            .flat_map(|tick| changes.next(&inputs.at(tick)).into_iter().map(move |it| (tick, it)));
        Self { changes: changes.collect(), when: when.map(|tick| tick.min(last)), last }
    }

    pub fn script(&self, expectation: &Expectation) -> Script {
        let (mut inputs, mut held) = (Inputs::default(), Input::default());
        for at_once in self.changes.chunk_by(|a, b| a.0 == b.0) {
            at_once.iter().for_each(|(_, setting)| setting.apply(&mut held));
            inputs.push(at_once[0].0, held.clone());
            (held.commands, held.interrupted) = (Vec::new(), false);
        }
        let expectations = vec![Expectation { when: self.when.clone(), ..expectation.clone() }];
        Script { inputs, expectations, ticks: Some(self.last), ..Script::default() }
    }

    /// With only the changes that `suit`, by their index.
    pub fn keeping(&self, suit: impl Fn(usize, &Setting) -> bool) -> Self {
        let kept = self.changes.iter().enumerate().filter(|(index, it)| suit(*index, &it.1));
        Self {
            changes: kept.map(|it| it.1.clone()).collect(),
            when: self.when.clone(),
            last: self.last,
        }
    }

    /// With a stretch of time taken out. What it set is still set when it would have ended.
    pub fn without(&self, gap: Range<u64>) -> Self {
        self.retimed(|tick| tick - (tick.clamp(gap.start, gap.end) - gap.start), |_| true)
    }

    /// For a run that goes on from a snapshot at `first`, which has had the commands before it.
    pub fn from(&self, first: u64) -> Self {
        self.retimed(|tick| tick.max(first), |(tick, it)| *tick >= first || it.key().is_some())
    }

    fn retimed(&self, change: impl Fn(u64) -> u64, keep: impl Fn(&(u64, Setting)) -> bool) -> Self {
        let (last, mut later) = (change(self.last), HashSet::new());
        let moved =
            self.changes.iter().rev().filter(|it| keep(it)).map(|(tick, it)| (change(*tick), it));
        let mut kept = Vec::from_iter(moved.filter(|&(tick, it)| {
            tick < last && it.key().is_none_or(|key| later.insert((tick, key)))
        }));
        kept.reverse();
        let mut held = HashMap::new();
        kept.retain(|&(_, it)| match it.key() {
            Some(key) => held.insert(key, it) != Some(it),
            None => {
                held.clear();
                true
            }
        });
        Self {
            changes: kept.into_iter().map(|(tick, it)| (tick, it.clone())).collect(),
            when: self.when.map(change),
            last,
        }
    }

    /// How many tables its inputs take.
    pub fn entries(&self) -> usize {
        self.tables().count()
    }

    fn tables(&self) -> impl Iterator<Item = &[(u64, Setting)]> {
        let is_a_command = |it: &Setting| matches!(it, Setting::Command(_));
        self.changes.chunk_by(move |a, b| a.0 == b.0 && !is_a_command(&a.1) && !is_a_command(&b.1))
    }

    /// All of a script but what it starts from.
    pub fn text(&self, expectation: &Expectation, registry: &Registry) -> String {
        let mut text = format!("seconds = {}\n", seconds(self.last));
        let table = |table: &[(u64, Setting)]| {
            let scene = &mut |origin: &_| SceneChoice::self_contained(origin).pairs();
            let pairs = Vec::from_iter(table.iter().flat_map(|(_, it)| it.pairs(registry, scene)));
            format!("    {{ at = {}, {} }},\n", seconds(table[0].0), pairs.join(", "))
        };
        if !self.changes.is_empty() {
            text += &format!("input = [\n{}]\n", String::from_iter(self.tables().map(table)));
        }
        let span = |key, it: &std::ops::RangeInclusive<u64>| {
            format!("{key} = [{}, {}], ", seconds(*it.start()), seconds(*it.end()))
        };
        let when = match &self.when {
            When::End => String::new(),
            &When::At(tick) => format!("at = {}, ", seconds(tick)),
            When::Between(it) => span("between", it),
            When::Throughout(it) => {
                it.as_ref().map_or("throughout = true, ".into(), |it| span("throughout", it))
            }
        };
        text + &format!("expect = [{{ {when}{} }}]\n", expectation.written)
    }
}

/// With the fewest digits that give this tick.
fn seconds(tick: u64) -> f64 {
    let rounded =
        [1.0, 10.0, 100.0, 1000.0].map(|grain| (seconds_at(tick) * grain).round() / grain);
    rounded.into_iter().find(|&it| tick_at(it) == tick).unwrap_or(seconds_at(tick))
}
