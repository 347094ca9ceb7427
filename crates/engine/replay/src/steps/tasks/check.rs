//! The steps that have a condition: `expect`, and `wait` with a table.

use onigokko_world::rules::condition::Condition;
use onigokko_world::{Sim, StepStatus};

use super::task::Task;
use crate::steps::actor::Actor;
use crate::steps::history::Tally;

pub struct Check {
    condition: Condition,
    /// Whether the step waits for the condition, instead of failing at once.
    waits: bool,
    is_bound: bool,
    /// A name in the condition that the scene does not have.
    unknown_name: Option<String>,
    events: Tally,
}

impl Check {
    pub fn at_once(condition: Condition) -> Self {
        Self {
            condition,
            waits: false,
            is_bound: false,
            unknown_name: None,
            events: Tally::default(),
        }
    }

    pub fn waiting(condition: Condition) -> Self {
        Self { waits: true, ..Self::at_once(condition) }
    }

    /// Resolves the names in the condition to the entities of the current scene.
    fn bind(&mut self, sim: &Sim) {
        self.condition.bind(sim.scene());
        for (_, selector) in self.condition.selectors() {
            if selector.prefabs().is_empty() {
                self.unknown_name.get_or_insert_with(|| selector.word.clone());
            }
        }
        self.is_bound = true;
    }

    fn has_enough_events(&self) -> bool {
        let wanted = self.condition.events.as_ref();
        wanted.is_none_or(|wanted| wanted.count.contains(self.events.count as f32))
    }
}

impl Task for Check {
    fn act(&mut self, actor: &mut Actor, sim: &Sim) -> StepStatus {
        if !self.is_bound {
            self.bind(sim);
        }
        if let Some(wanted) = &self.condition.events {
            actor.history.count(&wanted.filter, sim.scene(), &mut self.events);
        }

        let can_hold = self.unknown_name.is_none();
        if can_hold && self.has_enough_events() && self.condition.holds(sim.world(), sim.scene()) {
            StepStatus::Done
        } else if can_hold && self.waits {
            StepStatus::Working
        } else {
            StepStatus::Failed("the condition does not hold".into())
        }
    }

    fn mismatch(&self, sim: &Sim) -> Option<(String, String)> {
        if let Some(name) = &self.unknown_name {
            let actual = format!("no such name or kind; {}", sim.scene().names().suggest(name));
            return Some((format!("the scene to have {name:?}"), actual));
        }
        self.condition.first_failure(sim.world(), sim.scene()).or_else(|| {
            let wanted = self.condition.events.as_ref()?;
            Some((format!("{} {}", wanted.count, wanted.filter), self.events.count.to_string()))
        })
    }
}
