//! Saved states that let a replay seek backwards without playing again from the start.

use onigokko_world::{Checkpoint, Sim};

/// When the checkpoints use more memory than this, every second one is dropped.
const MAX_BYTES: usize = 128 << 20;

/// Checkpoints at even intervals, from a run's first tick to the furthest tick played so far.
pub struct Checkpoints {
    kept: Vec<Checkpoint>,
    first_tick: u64,
    /// The number of ticks between checkpoints.
    spacing: u64,
    max_bytes: usize,
}

impl Checkpoints {
    /// Takes the first checkpoint, of `start`. The later ones are due every `spacing` ticks.
    pub fn new(start: &Sim, spacing: u64) -> Self {
        let kept = vec![start.checkpoint()];
        Self { kept, first_tick: start.tick(), spacing, max_bytes: MAX_BYTES }
    }

    /// Takes a checkpoint if the next one is due. Call this after each tick.
    ///
    /// If the checkpoints then use too much memory, every second one is dropped, which doubles
    /// their spacing.
    pub fn save_if_due(&mut self, sim: &Sim) {
        let next_due_tick = self.first_tick + self.kept.len() as u64 * self.spacing;
        if sim.tick() != next_due_tick {
            return;
        }
        self.kept.push(sim.checkpoint());
        if self.kept.iter().map(Checkpoint::size_in_bytes).sum::<usize>() > self.max_bytes {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }

    /// The tick of the latest checkpoint at or before `tick`.
    pub fn tick_before(&self, tick: u64) -> u64 {
        self.first_tick + self.index_before(tick) as u64 * self.spacing
    }

    /// Restores that checkpoint.
    pub fn resume_before(&self, tick: u64) -> Sim {
        self.kept[self.index_before(tick)].resume()
    }

    fn index_before(&self, tick: u64) -> usize {
        (((tick - self.first_tick) / self.spacing) as usize).min(self.kept.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use onigokko_world::Input;

    use super::*;
    use crate::assets::SceneSource;

    #[test]
    fn a_long_run_keeps_fewer_of_them_and_can_still_go_back_anywhere() {
        let source = SceneSource::new(crate::app::for_tests(), "yard", Path::new(""), &[]);
        let mut sim = Sim::new(source.load(&mut Vec::new()).unwrap().scene, 0);
        let max_bytes = 10 * sim.checkpoint().size_in_bytes();
        let mut checkpoints = Checkpoints { max_bytes, ..Checkpoints::new(&sim, 5) };
        let mut hashes = vec![sim.hash()];
        for _ in 0..500 {
            sim.step(&Input::default());
            checkpoints.save_if_due(&sim);
            hashes.push(sim.hash());
        }
        assert!((2..=10).contains(&checkpoints.kept.len()));
        for tick in [0, 137, 499] {
            let earlier = checkpoints.resume_before(tick);
            assert!(earlier.tick() <= tick && tick < earlier.tick() + checkpoints.spacing);
            assert_eq!(earlier.hash(), hashes[earlier.tick() as usize]);
        }
    }
}
