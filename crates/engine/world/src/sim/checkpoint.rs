//! A copy of a simulation in memory, which shares its scene's meshes instead of encoding them.

use std::sync::Arc;

use super::step::Sim;
use crate::Scene;
use crate::space::Physics;

/// A moment of a run that can be returned to exactly. [`Sim::save`] gives one that can be stored.
pub struct Checkpoint {
    scene: Arc<Scene>,
    /// All but the physics, encoded.
    state: Vec<u8>,
    physics: Physics,
}

impl Sim {
    /// Keeps the present moment. The cost does not depend on the size of a level.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            scene: Arc::clone(&self.scene),
            state: self.encode_with(&()),
            physics: self.world.space.physics.clone(),
        }
    }

    /// A copy that goes on just as it would.
    pub fn fork(&self) -> Self {
        match self.tick() {
            // A new game has its routes from the scene.
            0 => Self::new(Arc::clone(&self.scene), self.seed()),
            _ => self.checkpoint().resume(),
        }
    }
}

impl Checkpoint {
    /// The simulation as it was, bit for bit.
    pub fn resume(&self) -> Sim {
        Sim::decode_with(Arc::clone(&self.scene), &self.state, |()| self.physics.clone())
            .expect("a checkpoint holds what this build encoded")
    }

    /// Roughly how much memory it holds.
    pub fn size_in_bytes(&self) -> usize {
        self.state.len() + self.physics.size_in_bytes()
    }
}
