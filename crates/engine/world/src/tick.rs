//! What a system is given.

use crate::play_space::Intent;
use crate::prefab::Prefab;
use crate::{Events, Id, Input, NewGame, Pose, PrefabId, Random, Scene, World, spawn};

/// All that a system can read and change in one tick.
///
/// For runs to replay, a system keeps all that it remembers in components and resources, takes all
/// its chance from `random`, and reads no clock or file.
pub struct Tick<'a> {
    /// The entities and resources.
    pub world: &'a mut World,
    /// What the world was made from.
    pub scene: &'a Scene,
    /// This tick's input as it came, in the play space.
    pub input: &'a Input,
    /// The same in the world's terms, with the buttons that have just gone down.
    pub intent: &'a mut Intent,
    /// The run's one source of chance.
    pub random: &'a mut Random,
    /// What has happened so far in this tick.
    pub events: &'a mut Events,
    /// The count of the present game's ticks, this one included.
    pub number: u64,
    /// How the present game was started.
    pub new_game: NewGame,
    /// A panel's switch has put the scene away.
    pub is_put_away: bool,
    pub(crate) next_id: &'a mut u32,
}

impl<'a> Tick<'a> {
    /// What an entity was made from.
    pub fn prefab(&self, id: Id) -> Option<&'a Prefab> {
        self.scene.prefabs.get(self.world.get::<PrefabId>(id)?.0)
    }

    /// Makes an entity at `pose`. [`Scene::find`] finds a prefab, and one with `count = 0` is there
    /// only for this.
    pub fn spawn(&mut self, prefab: PrefabId, pose: Pose) -> Id {
        let id = Id(*self.next_id);
        *self.next_id += 1;
        self.spawn_again(id, prefab, pose);
        id
    }

    /// Brings back an entity that was despawned, under its old id.
    pub fn spawn_again(&mut self, id: Id, prefab: PrefabId, pose: Pose) {
        self.world.despawn(id);
        spawn::at(self.world, self.scene, id, prefab, pose, self.random);
    }

    /// Where the scene would put one of `prefab`: at its `pos`, or at a free place in its `spread`.
    pub fn starting_pose(&mut self, prefab: PrefabId) -> Pose {
        spawn::starting_pose(self.world, &self.scene.prefabs[prefab.0], self.random)
    }
}
