//! An in-memory copy of a simulation. It shares the scene's meshes instead of encoding them.

use std::sync::Arc;

use super::step::Sim;
use crate::Scene;
use crate::space::Physics;

/// A moment of a run that can be returned to exactly. Use [`Sim::save`] for one that can be written
/// to a file.
pub struct Checkpoint {
    scene: Arc<Scene>,
    /// The encoded state of everything except the physics.
    state: Vec<u8>,
    physics: Physics,
}

impl Sim {
    /// Captures the current state. The cost grows with the number of entities, but not with a
    /// level's triangles, which the checkpoint shares with the running simulation.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            scene: Arc::clone(&self.scene),
            // The physics is cloned instead of encoded, so `()` takes its place in the bytes.
            state: self.encode_with(&()),
            physics: self.world.space.physics.clone(),
        }
    }

    /// An independent copy that continues exactly as this simulation would.
    pub fn fork(&self) -> Self {
        if self.tick() == 0 {
            // No tick has run, so starting a new game gives the same state. That also reuses the
            // navmeshes that the scene has cached.
            Self::new(Arc::clone(&self.scene), self.seed())
        } else {
            self.checkpoint().resume()
        }
    }
}

impl Checkpoint {
    /// The simulation as it was, bit for bit.
    pub fn resume(&self) -> Sim {
        Sim::decode_with(Arc::clone(&self.scene), &self.state, |()| self.physics.clone())
            .expect("a checkpoint holds what this build encoded")
    }

    /// Roughly how much memory the checkpoint uses.
    #[doc(hidden)]
    pub fn size_in_bytes(&self) -> usize {
        self.state.len() + self.physics.size_in_bytes()
    }
}
