//! The events of the game so far, which the conditions of steps count.

use std::collections::{HashMap, VecDeque};

use onigokko_world::rules::condition::{EventFilter, PastEvent};
use onigokko_world::{Id, PrefabId, Scene, Sim};

/// The most events, and the most despawned entities, that are remembered. The limit keeps the memory
/// of a very long run bounded.
const CAPACITY: usize = 100_000;

#[derive(Default, Clone)]
pub struct History {
    events: VecDeque<PastEvent>,
    /// The number of events that came before those in `events`.
    forgotten: usize,
    /// The prefabs of despawned entities, since a later event may still name such an entity.
    despawned: HashMap<Id, PrefabId>,
    /// The age of the game at the last observation, in ticks.
    game_age: u64,
}

/// A running count of the events that match one filter.
#[derive(Default)]
pub struct Tally {
    pub count: usize,
    /// The number of events that have been looked at, including any that were forgotten.
    seen: usize,
}

impl History {
    /// Notes the events of the tick that has just run. A new game starts a new history.
    pub fn observe(&mut self, sim: &Sim) {
        if sim.age() <= self.game_age {
            self.forgotten += self.events.len();
            self.events.clear();
            self.despawned.clear();
        }
        self.game_age = sim.age();

        if self.despawned.len() > CAPACITY {
            self.despawned.clear();
        }
        self.despawned.extend(sim.world().despawned().iter().copied());
        for event in sim.events().iter() {
            if self.events.len() == CAPACITY {
                self.events.pop_front();
                self.forgotten += 1;
            }
            let despawned_prefab = &|id| self.despawned.get(&id).copied();
            self.events.push_back(PastEvent::new(event, sim.world(), despawned_prefab));
        }
    }

    /// Adds to `tally` the matching events that it has not yet seen.
    pub fn count(&self, filter: &EventFilter, scene: &Scene, tally: &mut Tally) {
        let unseen = self.events.range(tally.seen.saturating_sub(self.forgotten)..);
        tally.count += unseen.filter(|event| filter.matches_past(event, scene)).count();
        tally.seen = self.forgotten + self.events.len();
    }
}
