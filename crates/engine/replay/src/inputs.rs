//! A run's inputs, by tick.

use std::sync::Arc;

use onigokko_world::{Command, Input, Scene};

/// The whole input from each tick at which it changes, in order.
#[derive(Debug, Clone, Default)]
pub struct Inputs(pub(crate) Vec<(u64, Input)>);

impl Inputs {
    /// The input for the step that starts at `tick`.
    pub fn at(&self, tick: u64) -> Input {
        match self.0[..self.0.partition_point(|&(from, _)| from <= tick)].last() {
            Some((from, input)) if *from == tick => input.clone(),
            Some((_, input)) => Input { commands: Vec::new(), interrupted: false, ..input.clone() },
            None => Input::default(),
        }
    }

    /// Ticks must not go backward. At one tick the last input wins, and every command happens.
    pub(crate) fn push(&mut self, tick: u64, mut input: Input) {
        if let Some((_, mut earlier)) = self.0.pop_if(|(from, _)| *from == tick) {
            earlier.commands.append(&mut input.commands);
            input.commands = earlier.commands;
            input.interrupted |= earlier.interrupted;
        }
        self.0.push((tick, input));
    }

    /// Has `command` happen at `tick`, before any other.
    pub(crate) fn put_first(&mut self, tick: u64, command: Command) {
        let place = self.0.partition_point(|&(from, _)| from < tick);
        if self.0.get(place).is_none_or(|it| it.0 != tick) {
            self.0.insert(place, (tick, self.at(tick)));
        }
        self.0[place].1.commands.insert(0, command);
    }

    /// Whether it ever moves or presses anything.
    pub(crate) fn has_controls(&self) -> bool {
        self.0
            .iter()
            .any(|(_, it)| Input { commands: Vec::new(), ..it.clone() } != Input::default())
    }

    /// The scenes that it switches to.
    pub(crate) fn scenes(&self) -> impl Iterator<Item = &Arc<Scene>> {
        self.0.iter().flat_map(|(_, input)| &input.commands).filter_map(|command| match command {
            Command::Load(scene) => Some(scene),
            _ => None,
        })
    }

    /// The first tick with something that happens once.
    pub fn first_command(&self) -> Option<u64> {
        self.0.iter().find(|(_, input)| !input.commands.is_empty()).map(|&(tick, _)| tick)
    }

    pub(crate) fn last_change(&self) -> Option<u64> {
        self.0.last().map(|&(tick, _)| tick)
    }
}
