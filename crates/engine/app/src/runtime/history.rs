//! Keeps a game's inputs, so that they can be played again on its scene after that has been edited.

use std::collections::VecDeque;
use std::sync::Arc;

use onigokko_world::{Command, Input, Scene, ticks};

/// A longer game keeps only its start, to bound the memory and the wait.
pub const MOST_INPUTS: usize = ticks(20.0 * 60.0) as usize;

/// The inputs since a game began. The first of them begins that game.
///
/// Each save of the scene restarts it, and so divides the inputs into *attempts*. The offer to catch up
/// goes to the end of the longest attempt, so that two saves in a row lose nothing.
#[derive(Default)]
pub struct History {
    inputs: Vec<Input>,
    /// The index of the first input of the current attempt.
    attempt_start: usize,
    longest_attempt: usize,
    /// How many of the inputs lead to the end of the longest attempt.
    offered: usize,
}

impl History {
    /// Notes `input`, which is about to be played after `tick` ticks of a run that began with `seed`.
    pub fn note(&mut self, tick: u64, seed: u64, input: &Input) {
        let begins_a_game =
            |command: &Command| matches!(command, Command::Begin(_) | Command::Reset(_));
        let mut input = input.clone();
        if input.commands.iter().any(begins_a_game) {
            *self = Self::default();
        } else if tick == 0 {
            input.commands.insert(0, Command::Reset(seed));
        } else if self.inputs.is_empty() {
            // The run came from a snapshot, so its start cannot be played again.
            return;
        } else if input.commands.iter().any(|command| matches!(command, Command::Load(_))) {
            self.end_attempt();
        }

        // Pages that are only reserved cost nothing, whereas growing would copy during a frame.
        self.inputs.reserve_exact(MOST_INPUTS - self.inputs.len());
        if self.inputs.len() < MOST_INPUTS {
            self.inputs.push(input);
        }
    }

    fn end_attempt(&mut self) {
        let length = self.inputs.len() - self.attempt_start;
        if length > self.longest_attempt {
            self.longest_attempt = length;
            self.offered = self.inputs.len();
        }
        self.attempt_start = self.inputs.len();
    }

    /// The length in ticks of the attempt that can be played again, if a save has cut one short.
    pub fn offer(&self) -> Option<usize> {
        (self.offered > 0).then_some(self.longest_attempt)
    }

    /// How many ticks ago the current attempt began.
    pub fn attempt_age(&self) -> usize {
        self.inputs.len() - self.attempt_start
    }

    /// The inputs that repeat the offered attempt in `scene`.
    pub fn inputs_for(&self, scene: &Arc<Scene>) -> VecDeque<Input> {
        let mut inputs = VecDeque::from_iter(self.inputs[..self.offered].iter().cloned());
        for command in inputs.iter_mut().flat_map(|input| &mut input.commands) {
            if let Command::Load(loaded) = command {
                *loaded = Arc::clone(scene);
            }
        }
        inputs
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use onigokko_world::{Id, Registry, Sandbox, Sim};

    use super::*;

    fn floor(width: u32) -> Arc<Scene> {
        let text =
            format!("entity = [{{ kind = 'block', pos = [0, -1, 0], size = [{width}, 1, 40] }}]");
        let registry = Registry::of::<Sandbox>();
        Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), &registry).unwrap().into()
    }

    #[test]
    fn the_longest_attempt_is_repeated_in_the_newest_scene_even_after_two_saves() {
        let mut sim = Sim::new(floor(10), 3);
        let mut history = History::default();
        let mut play = |sim: &mut Sim, input: Input| {
            history.note(sim.tick(), sim.seed(), &input);
            sim.step(&input);
        };
        let mut walk = Input::default();
        walk.controls.walk = Vec2::Y;
        for _ in 0..200 {
            play(&mut sim, walk.clone());
        }
        let reached = sim.world().pose(Id::PLAYER);
        let newest = floor(30);
        for scene in [floor(20), Arc::clone(&newest)] {
            play(&mut sim, Input { commands: vec![Command::Load(scene)], ..walk.clone() });
            play(&mut sim, walk.clone());
        }

        assert_eq!(history.offer(), Some(200));
        for input in history.inputs_for(&newest) {
            sim.step(&input);
        }
        assert_eq!((sim.world().pose(Id::PLAYER), sim.age()), (reached, 200));
        assert!(Arc::ptr_eq(sim.scene(), &newest));
    }
}
