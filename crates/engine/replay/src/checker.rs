//! Holds a run to a script's expectations, tick by tick.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use onigokko_world::condition::{Condition, EventCount, EventFilter, FilterIndex, Selector, When};
use onigokko_world::rules::EventSources;
use onigokko_world::scene::NameIndex;
use onigokko_world::{Id, PrefabId, Scene, Sim, seconds_at};

use crate::Script;
use crate::script::Expectation;

/// An expectation that no run of its script could fail, or that lies outside the run.
#[derive(Debug, Clone)]
pub struct Refusal {
    /// Of its `[[expect]]`.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

/// An expectation that was not met.
#[derive(Debug, Clone)]
pub struct Failure {
    /// Its place among the script's expectations.
    pub index: usize,
    /// Of its `[[expect]]`.
    pub line: usize,
    /// When it failed.
    pub tick: u64,
    /// In words.
    pub expected: String,
    /// What was found.
    pub actual: String,
}

/// One `[[expect]]` that is not yet decided.
struct Case<'a> {
    index: usize,
    expectation: &'a Expectation,
    /// Bound to the present scene.
    condition: Condition,
    ticks: RangeInclusive<u64>,
    /// Into [`Checker::counters`].
    counter: Option<usize>,
    /// A word in it that no scene of the run has.
    unknown: Option<Selector>,
    /// A `between` has had a tick at which all held but its count of events.
    has_held: bool,
}

/// The tick of each event of one sort. Expectations of the same sort share one.
struct Counter {
    filter: EventFilter,
    ticks: Vec<u64>,
}

/// Holds a run to a script's expectations.
pub struct Checker<'a> {
    /// The next to begin is last.
    waiting: Vec<Case<'a>>,
    open: Vec<Case<'a>>,
    counters: Vec<Counter>,
    /// The counters that each event might add to.
    counters_by_event: FilterIndex,
    /// How many expectations have passed or failed.
    decided: usize,
    words: Words,
    /// The prefabs of entities that may be gone by the time an event names them.
    departed: HashMap<Id, PrefabId>,
    /// Those that have failed so far.
    pub failures: Vec<Failure>,
}

/// What each word means in one scene.
struct Words {
    scene: Arc<Scene>,
    names: NameIndex,
    sources: EventSources,
}

/// Compares the world's picture with a file, within a share of pixels if one is given. An error says
/// how it differs.
type Camera<'a> = &'a mut dyn FnMut(&str, Option<f32>) -> Result<(), String>;

impl Words {
    fn new(scene: &Arc<Scene>) -> Self {
        let names = NameIndex::new(&scene.prefabs);
        Self { scene: Arc::clone(scene), names, sources: EventSources::of(scene) }
    }

    fn bind(&self, selector: &mut Selector) {
        *selector = Selector::new(&selector.word, &self.names, "");
    }

    fn bound(&self, condition: &Condition) -> Condition {
        let mut condition = condition.clone();
        condition.selectors().for_each(|(_, it)| self.bind(it));
        condition
    }
}

impl<'a> Checker<'a> {
    /// For the run of `script` from `start`.
    pub fn new(script: &'a Script, start: &Sim) -> Result<Self, Refusal> {
        let run = start.tick()..=script.last_tick(start.tick());
        let mut scenes = vec![Words::new(start.scene())];
        for scene in script.inputs.scenes() {
            if !scenes.iter().any(|known| Arc::ptr_eq(&known.scene, scene)) {
                scenes.push(Words::new(scene));
            }
        }
        let (mut waiting, mut counters, mut sorts) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, expectation) in script.expectations.iter().enumerate() {
            let mut bound =
                Vec::from_iter(scenes.iter().map(|words| words.bound(&expectation.condition)));
            refuse_vacuous(expectation, &run, &bound, &scenes)?;
            let unknown = unknown_word(&mut bound);
            let condition = bound.swap_remove(0);
            let counter = condition.events.as_ref().map(|EventCount { filter, .. }| {
                *sorts.entry(format!("{filter:?}")).or_insert_with(|| {
                    counters.push(Counter { filter: filter.clone(), ticks: Vec::new() });
                    counters.len() - 1
                })
            });
            let ticks = expectation.when.ticks(run.clone());
            waiting.push(Case {
                index,
                expectation,
                condition,
                ticks,
                counter,
                unknown,
                has_held: false,
            });
        }
        waiting.sort_by_key(|case| std::cmp::Reverse((*case.ticks.start(), case.index)));
        Ok(Self {
            waiting,
            open: Vec::new(),
            counters_by_event: index_of(&counters),
            counters,
            decided: 0,
            words: scenes.swap_remove(0),
            departed: HashMap::new(),
            failures: Vec::new(),
        })
    }

    /// Call it if the run stops before its end. A count of events that is already too high then fails.
    pub fn stop_early(&mut self) {
        for case in self.open.iter().chain(self.waiting.iter().rev()) {
            let Some((events, counted)) = case.counted_events(&self.counters) else { continue };
            if let Some(&tick) = counted.get(events.count.max as usize) {
                self.failures.push(Failure {
                    index: case.index,
                    line: case.expectation.line,
                    tick,
                    expected: format!("{} {}", events.count, events.filter),
                    actual: format!("{} so far", counted.len()),
                });
            }
        }
    }

    /// Whether any expectation has passed or failed so far.
    pub fn has_decided_any(&self) -> bool {
        self.decided > 0
    }

    /// Call it before the first step and after each.
    pub fn observe(&mut self, sim: &Sim, camera: Camera<'_>) {
        if !Arc::ptr_eq(&self.words.scene, sim.scene()) {
            self.words = Words::new(sim.scene());
            let cases = self.waiting.iter_mut().chain(&mut self.open);
            let parties =
                self.counters.iter_mut().flat_map(|it| &mut it.filter.parties).map(|it| &mut it.1);
            cases
                .flat_map(|it| it.condition.selectors().map(|it| it.1))
                .chain(parties)
                .for_each(|it| self.words.bind(it));
            self.counters_by_event = index_of(&self.counters);
        }
        self.departed.extend(sim.world().despawned().iter().copied());
        let (tick, departed) = (sim.tick(), &|id| self.departed.get(&id).copied());
        for event in sim.events().iter() {
            for counter in self.counters_by_event.candidates(event, sim.world(), departed) {
                let Counter { filter, ticks } = &mut self.counters[counter];
                if filter.matches(event, (sim.world(), sim.scene()), departed, &mut |_, _| {}) {
                    ticks.push(tick);
                }
            }
        }
        while let Some(case) = self.waiting.pop_if(|it| *it.ticks.start() <= tick) {
            self.open.push(case);
        }
        self.open.retain_mut(|case| {
            let failure = case.judge(sim, &self.counters, camera);
            let is_open = failure.is_none() && tick < *case.ticks.end();
            self.failures.extend(failure);
            self.decided += usize::from(!is_open);
            is_open
        });
    }
}

fn index_of(counters: &[Counter]) -> FilterIndex {
    let mut index = FilterIndex::default();
    for (number, counter) in counters.iter().enumerate() {
        index.insert(&counter.filter, number);
    }
    index
}

impl Case<'_> {
    /// The events that it asks for, and the tick of each that has counted so far.
    fn counted_events<'c>(&self, counters: &'c [Counter]) -> Option<(&EventCount, &'c [u64])> {
        let counts_from_the_start = matches!(self.expectation.when, When::At(_) | When::End);
        let from = if counts_from_the_start { 0 } else { *self.ticks.start() };
        let all = &counters[self.counter?].ticks;
        Some((self.condition.events.as_ref()?, &all[all.partition_point(|&tick| tick < from)..]))
    }

    fn judge(&mut self, sim: &Sim, counters: &[Counter], camera: Camera<'_>) -> Option<Failure> {
        let (Expectation { line, when, picture, .. }, mut tick) = (self.expectation, sim.tick());
        let (world, scene, is_last) = (sim.world(), &**sim.scene(), tick >= *self.ticks.end());
        let is_between = matches!(when, When::Between(_));
        self.has_held = is_between && (self.has_held || self.condition.holds(world, scene));
        let (expected, actual) = if let Some(unknown) = &self.unknown {
            (
                format!("the scene to have {:?}", unknown.word),
                format!("no such name or kind; {}", unknown.help(&scene.prefabs)),
            )
        } else if is_between && !is_last {
            return None;
        } else if let Some(miss) =
            (!self.has_held).then(|| self.condition.first_miss(world, scene)).flatten()
        {
            miss
        } else if let Some((file, within, Err(actual))) =
            picture.as_ref().map(|(file, within)| (file, within, camera(file, *within)))
        {
            let allowance = within.map_or(String::new(), |share| {
                format!(", but for {}% of its pixels", share * 100.0)
            });
            (format!("the picture {file:?}{allowance}"), actual)
        } else {
            // Events are counted over the whole span, so they can be judged only at its end.
            let (EventCount { filter, count }, counted) =
                self.counted_events(counters).filter(|_| is_last)?;
            (!count.hold(counted.len() as f32)).then_some(())?;
            tick = counted.get(count.max as usize).copied().unwrap_or(tick);
            (format!("{count} {filter}"), counted.len().to_string())
        };
        let [from, to] = [*self.ticks.start(), *self.ticks.end()].map(seconds_at);
        let expected = match when {
            When::Between(_) => format!("{expected}, between {from:.2} s and {to:.2} s"),
            When::Throughout(_) => format!("{expected}, throughout {from:.2} s to {to:.2} s"),
            When::At(_) | When::End => expected,
        };
        Some(Failure { index: self.index, line: *line, tick, expected, actual })
    }
}

/// `bound` is one condition, in each scene of the run.
fn unknown_word(bound: &mut [Condition]) -> Option<Selector> {
    let words = Vec::from_iter(
        bound.iter_mut().map(|it| Vec::from_iter(it.selectors().map(|it| it.1.clone()))),
    );
    let is_unknown = |&index: &usize| words.iter().all(|it| it[index].prefabs().is_empty());
    (0..words[0].len()).find(is_unknown).map(|index| words[0][index].clone())
}

fn refuse_vacuous(
    Expectation { line, when, condition, may_be_vacuous, .. }: &Expectation,
    run: &RangeInclusive<u64>,
    bound: &[Condition],
    scenes: &[Words],
) -> Result<(), Refusal> {
    let refuse = |cause: String, help: &str| Err(Refusal { line: *line, cause, help: help.into() });
    let (ticks, first) = (when.ticks(run.clone()), *run.start());
    if *ticks.start().min(ticks.end()) < first {
        let cause =
            format!("this is before the run, whose `start` is at {:.3} s", seconds_at(first));
        return refuse(cause, "times count from tick 0, not from `start`");
    }
    let is_a_span = matches!(when, When::Between(_) | When::Throughout(_));
    if *ticks.end() == first && (is_a_span || condition.events.is_some()) {
        return refuse(
            "no tick has run by then, so nothing can happen".into(),
            "give it a later time, or raise `seconds`",
        );
    }
    // A name that nothing has fails, and is not refused.
    let has_its_words =
        |it: &&Condition| Condition::clone(it).selectors().all(|it| !it.1.prefabs().is_empty());
    let judged = bound.iter().zip(scenes).filter(|it| has_its_words(&it.0));
    let objections = judged.map(|(condition, Words { scene, sources, .. })| {
        // One that needs such an event fails, which is the right verdict on a scene that has lost it.
        let satisfied_by_none =
            condition.events.as_ref().filter(|events| events.count.hold(0.0) && !may_be_vacuous);
        let never = || sources.why_never(&satisfied_by_none?.filter, &scene.prefabs);
        condition.objection(&scene.prefabs, &scene.registry).or_else(never)
    });
    // It is refused only if every scene of the run objects.
    match objections.collect::<Option<Vec<_>>>().unwrap_or_default().into_iter().next() {
        Some(objection) => refuse(objection.cause, &objection.help),
        None => Ok(()),
    }
}
