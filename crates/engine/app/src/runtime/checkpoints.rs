//! The moments that a watcher can go back to without playing a run from its start.

use onigokko_world::{Checkpoint, Sim};

/// When they take more memory than this, every other one is dropped.
const MOST_BYTES: usize = 128 << 20;

/// Evenly spaced from a run's first tick, as far as it has been played.
pub struct Checkpoints {
    kept: Vec<Checkpoint>,
    first_tick: u64,
    /// In ticks.
    spacing: u64,
    most_bytes: usize,
}

impl Checkpoints {
    pub fn new(start: &Sim, spacing: u64) -> Self {
        let kept = vec![start.checkpoint()];
        Self { kept, first_tick: start.tick(), spacing, most_bytes: MOST_BYTES }
    }

    /// Call it after each step.
    pub fn observe(&mut self, sim: &Sim) {
        if sim.tick() != self.first_tick + self.kept.len() as u64 * self.spacing {
            return;
        }
        self.kept.push(sim.checkpoint());
        if self.kept.iter().map(Checkpoint::size_in_bytes).sum::<usize>() > self.most_bytes {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }

    /// The run at the latest of them that is not after `tick`.
    pub fn resume_before(&self, tick: u64) -> Sim {
        let number = ((tick - self.first_tick) / self.spacing) as usize;
        self.kept[number.min(self.kept.len() - 1)].resume()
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
        let most_bytes = 10 * sim.checkpoint().size_in_bytes();
        let mut checkpoints = Checkpoints { most_bytes, ..Checkpoints::new(&sim, 5) };
        let mut hashes = vec![sim.hash()];
        for _ in 0..500 {
            sim.step(&Input::default());
            checkpoints.observe(&sim);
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
