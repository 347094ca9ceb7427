//! A run's inputs, indexed by tick.

use std::sync::Arc;

use onigokko_world::{Command, Input, Scene};

/// The input of every tick of a run. Each stored input holds until the next one.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// Each tick at which the input changes, with the complete new input, in ascending order.
    changes: Vec<(u64, Input)>,
}

impl Inputs {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { changes: Vec::with_capacity(capacity) }
    }

    /// Returns the input for the step that starts at `tick`. Only changes are stored, so this is
    /// the latest stored input at or before `tick`, or the default input if there is none.
    pub fn at(&self, tick: u64) -> Input {
        let count_so_far = self.changes.partition_point(|&(from, _)| from <= tick);
        match self.changes[..count_so_far].last() {
            Some((from, input)) if *from == tick => input.clone(),
            // Commands and interruptions apply only to their own tick.
            Some((_, input)) => Input { commands: Vec::new(), interrupted: false, ..input.clone() },
            None => Input::default(),
        }
    }

    /// Appends an input. `tick` must not be earlier than the last tick that was pushed.
    ///
    /// If that tick already has an input, the two are merged. The new input's controls win, the
    /// earlier input's commands run first, and the tick is interrupted if either input is.
    pub(crate) fn push(&mut self, tick: u64, mut input: Input) {
        if let Some((_, mut earlier)) = self.changes.pop_if(|(from, _)| *from == tick) {
            earlier.commands.append(&mut input.commands);
            input.commands = earlier.commands;
            input.interrupted |= earlier.interrupted;
        }
        self.changes.push((tick, input));
    }

    /// Inserts `command` at `tick`, before that tick's other commands.
    pub(crate) fn prepend_command(&mut self, tick: u64, command: Command) {
        let index = self.changes.partition_point(|&(from, _)| from < tick);
        // If no input is stored for this tick, store the one that is held then, to carry the
        // command.
        if self.changes.get(index).is_none_or(|&(from, _)| from != tick) {
            self.changes.insert(index, (tick, self.at(tick)));
        }
        let (_, input) = &mut self.changes[index];
        input.commands.insert(0, command);
    }

    /// Whether any input moves or presses something, as opposed to only giving commands.
    pub(crate) fn has_controls(&self) -> bool {
        self.changes
            .iter()
            .any(|(_, input)| Input { commands: Vec::new(), ..input.clone() } != Input::default())
    }

    /// A copy that has the same commands, and no controls.
    pub(crate) fn only_commands(&self) -> Self {
        let with_commands = self.changes.iter().filter(|(_, input)| !input.commands.is_empty());
        let stripped = with_commands.map(|(tick, input)| {
            (*tick, Input { commands: input.commands.clone(), ..Input::default() })
        });
        Self { changes: stripped.collect() }
    }

    /// The scenes that the inputs' commands load.
    pub(crate) fn scenes(&self) -> impl Iterator<Item = &Arc<Scene>> {
        let commands = self.changes.iter().flat_map(|(_, input)| &input.commands);
        commands.filter_map(|command| match command {
            Command::Load(scene) => Some(scene),
            _ => None,
        })
    }

    /// The first tick that has a command.
    pub fn first_command(&self) -> Option<u64> {
        self.changes.iter().find(|(_, input)| !input.commands.is_empty()).map(|&(tick, _)| tick)
    }

    /// The last tick at which the input changes.
    pub(crate) fn last_change(&self) -> Option<u64> {
        self.changes.last().map(|&(tick, _)| tick)
    }
}
