//! Notices when a run that has no fixed end breaks one of a script's expectations.

use glam::Vec3;
use onigokko_world::rules::condition::{Condition, EventCount, When};
use onigokko_world::{Id, Pose, Scene, Sim};

use crate::Script;
use crate::expectation::Expectation;
use crate::failure::differ_only_in_digits;

/// Something that went wrong in a run.
#[derive(Clone)]
pub struct Breach {
    /// The index of the script's expectation, or `None` for a broken invariant or a panic.
    pub expectation: Option<usize>,
    pub description: String,
    /// Where the player was.
    pub place: Vec3,
}

impl Breach {
    pub fn new(expectation: Option<usize>, description: String, sim: &Sim) -> Self {
        let place = sim.world().get(Id::PLAYER).map_or(Vec3::ZERO, |pose: Pose| pose.pos);
        Self { expectation, description, place }
    }

    /// Whether two breaches are the same finding. Their measurements may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        self.expectation == other.expectation
            && (self.expectation.is_some()
                || differ_only_in_digits(&self.description, &other.description))
    }
}

/// A script's expectations, with their names resolved to one scene.
pub struct Watch(Vec<(When, Condition)>);

/// For each expectation, the number of events that it has counted in one run.
pub type EventCounts = Vec<u32>;

impl Watch {
    pub fn new(script: &Script, scene: &Scene) -> Self {
        let bind = |expectation: &Expectation| {
            (expectation.when.clone(), expectation.condition.bound_to(scene))
        };
        Self(script.expectations.iter().map(bind).collect())
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter().map(|(_, condition)| condition)
    }

    /// Checks the tick that `sim` has just run, and adds its events to `counts`. `may_end` says that
    /// the run could end here. Returns each expectation that is broken, with what was found.
    pub fn check(&self, sim: &Sim, counts: &mut EventCounts, may_end: bool) -> Vec<Breach> {
        counts.resize(self.0.len(), 0);
        let tick = sim.tick();
        let mut breaches = Vec::new();
        for (index, ((when, condition), count)) in self.0.iter().zip(counts).enumerate() {
            let span = when.ticks(0..=u64::MAX);
            let counts_events = match when {
                When::End | When::At(_) => tick <= *span.end(),
                When::Between(_) | When::Throughout(_) => span.contains(&tick),
            };
            let checks_state = match when {
                When::End => may_end,
                When::Between(_) => false,
                When::At(_) | When::Throughout(_) => span.contains(&tick),
            };

            let mut mismatch = None;
            if let Some(events) = condition.events.as_ref().filter(|_| counts_events) {
                *count += count_events(events, sim);
                if *count as f32 > events.count.max {
                    mismatch =
                        Some((format!("{} {}", events.count, events.filter), count.to_string()));
                }
            }
            if checks_state && mismatch.is_none() {
                mismatch = condition.first_failure(sim.world(), sim.scene());
            }
            if let Some((expected, actual)) = mismatch {
                breaches.push(Breach::new(Some(index), describe(&expected, &actual), sim));
            }
        }
        breaches
    }
}

/// The description of an expectation that was broken.
pub fn describe(expected: &str, actual: &str) -> String {
    format!("expected {expected}, but found {actual}")
}

/// The number of the last tick's events that `events` counts.
fn count_events(events: &EventCount, sim: &Sim) -> u32 {
    let matching = sim.events().iter().filter(|&event| {
        events.filter.matches(event, (sim.world(), sim.scene()), &|_| None, &mut |_, _| {})
    });
    matching.count() as u32
}
