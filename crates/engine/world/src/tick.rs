//! The context that is passed to every system.

use crate::play_space::{Intent, teleport_player};
use crate::prefab::Prefab;
use crate::{Events, Id, Input, NewGame, Pose, PrefabId, Random, Scene, World, spawn};

/// Everything that a system can read and change in one tick.
///
/// Runs replay exactly only if every system keeps its state in components and resources, takes its
/// random numbers from `random`, and never reads a clock or a file.
pub struct Tick<'a> {
    /// The entities and resources.
    pub world: &'a mut World,
    /// The scene that the world was created from.
    pub scene: &'a Scene,
    /// This tick's raw input, in the play space.
    pub input: &'a Input,
    /// This tick's input in world space, with the buttons that have just been pressed.
    pub intent: &'a mut Intent,
    /// The simulation's only random number generator.
    pub random: &'a mut Random,
    /// The events so far in this tick.
    pub events: &'a mut Events,
    /// The number of ticks since the current game started, including this one.
    pub number: u64,
    /// The options that the current game started with.
    pub new_game: NewGame,
    /// Whether a panel's switch has put the scene away, which despawns every entity that is not
    /// marked to stay.
    pub is_put_away: bool,
    pub(crate) next_id: &'a mut u32,
}

impl<'a> Tick<'a> {
    /// Returns the prefab that an entity was spawned from.
    pub fn prefab(&self, id: Id) -> Option<&'a Prefab> {
        self.scene.prefabs.get(self.world.get::<PrefabId>(id)?.0)
    }

    /// Spawns an entity at `pose`. Look the prefab up with [`Scene::find`]. To define a prefab that
    /// is only spawned this way, give it `count = 0` in the scene.
    pub fn spawn(&mut self, prefab: PrefabId, pose: Pose) -> Id {
        let id = Id(*self.next_id);
        *self.next_id += 1;
        self.spawn_again(id, prefab, pose);
        id
    }

    /// Spawns an entity under an id that was used before, replacing any entity that still has it.
    /// The player cannot be replaced, so [`Id::PLAYER`] is only moved to `pose`.
    pub fn spawn_again(&mut self, id: Id, prefab: PrefabId, pose: Pose) {
        if id == Id::PLAYER {
            teleport_player(self.world, pose);
            return;
        }
        self.world.despawn(id);
        spawn::at(self.world, self.scene, id, prefab, pose, self.random);
    }

    /// Returns where the scene would spawn `prefab`: at its `pos`, or at a random free place within
    /// its `spread`.
    pub fn starting_pose(&mut self, prefab: PrefabId) -> Pose {
        spawn::starting_pose(self.world, &self.scene.prefabs[prefab.0], self.random)
    }
}
