//! A run's inputs, by tick.

use onigokko_sim::Input;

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

    pub(crate) fn last_change(&self) -> Option<u64> {
        self.0.last().map(|&(tick, _)| tick)
    }
}
