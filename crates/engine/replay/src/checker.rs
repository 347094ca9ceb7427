//! Checks a run against a script's expectations, tick by tick.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use onigokko_world::rules::EventSources;
use onigokko_world::rules::condition::{
    Condition, EventCount, EventFilter, FilterIndex, Selector, When,
};
use onigokko_world::{Id, PrefabId, Scene, Sim, seconds_at};

use crate::Script;
use crate::expectation::{Expectation, Picture};
use crate::failure::{Failure, Subject};
use crate::invariants::Invariants;

/// The error for an expectation that could never fail, or whose time lies outside the run.
#[derive(Debug, Clone)]
pub struct InvalidExpectation {
    /// The line of the script on which the `[[expect]]` starts.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

/// One `[[expect]]` that has not yet passed or failed.
struct Case<'a> {
    /// The expectation's index in the script.
    index: usize,
    expectation: &'a Expectation,
    /// The expectation's condition, with its selectors bound to the current scene.
    condition: Condition,
    /// The ticks at which the case is checked.
    ticks: RangeInclusive<u64>,
    /// An index into [`Checker::counters`], if the condition counts events.
    counter: Option<usize>,
    /// A selector of the condition that matches nothing in any scene of the run.
    unknown_selector: Option<Selector>,
    /// For a `between`, whether the condition has held at some tick, ignoring its event count.
    has_held: bool,
}

/// Notes the tick of each event that matches a filter. Expectations with equal filters share a counter.
struct Counter {
    filter: EventFilter,
    ticks: Vec<u64>,
}

/// Checks a run against a script's expectations.
pub struct Checker<'a> {
    /// The cases whose first tick has not been reached. The next one to open is last.
    waiting: Vec<Case<'a>>,
    /// The cases that are being checked.
    open: Vec<Case<'a>>,
    counters: Vec<Counter>,
    /// Finds the counters whose filters might match an event.
    counters_by_event: FilterIndex,
    /// How many expectations have passed or failed.
    decided_count: usize,
    binder: SceneBinder,
    /// The prefabs of despawned entities, since a later event may still name such an entity.
    despawned: HashMap<Id, PrefabId>,
    /// The failure of one of the script's steps, until its tick has been reached.
    step_failure: Option<&'a Failure>,
    script: &'a Script,
    /// `None` if the script does not check the invariants, or once one has been broken.
    invariants: Option<Invariants>,
    first_tick: u64,
    /// The expectations and the step that have failed so far.
    pub failures: Vec<Failure>,
}

/// Resolves the names and kinds in a condition to the prefabs of one scene.
struct SceneBinder {
    scene: Arc<Scene>,
    event_sources: EventSources,
}

/// Renders the world and compares the picture with a file. The arguments are the file's name and,
/// optionally, the fraction of pixels that may differ. An error describes the difference.
type ComparePicture<'a> = &'a mut dyn FnMut(&str, Option<f32>) -> Result<(), String>;

/// The parts of a [`Failure`] that depend on which check failed.
struct Mismatch {
    tick: u64,
    expected: String,
    actual: String,
}

impl SceneBinder {
    fn new(scene: &Arc<Scene>) -> Self {
        Self { scene: Arc::clone(scene), event_sources: EventSources::of(scene) }
    }

    /// Creates a binder for each distinct scene of the run: first the scene of `start`, and then
    /// each scene that `script` loads. A binder resolves entity names to one scene's prefabs.
    fn for_each_scene(script: &Script, start: &Sim) -> Vec<Self> {
        let mut binders = vec![Self::new(start.scene())];
        for scene in script.inputs.scenes() {
            if !binders.iter().any(|binder| Arc::ptr_eq(&binder.scene, scene)) {
                binders.push(Self::new(scene));
            }
        }
        binders
    }
}

impl<'a> Checker<'a> {
    /// Creates a checker for the run of `script` that begins at `start`. Each `[[expect]]` table
    /// becomes a case, which waits until its first tick. Fails if an expectation lies before the
    /// run, or could never fail.
    pub fn new(script: &'a Script, start: &Sim) -> Result<Self, InvalidExpectation> {
        let run = start.tick()..=script.last_tick(start.tick());
        let mut binders = SceneBinder::for_each_scene(script, start);

        let mut waiting = Vec::new();
        let mut counters = Vec::new();
        let mut counter_by_filter = HashMap::new();
        for (index, expectation) in script.expectations.iter().enumerate() {
            // A name may mean different entities in each scene of the run, so the condition is
            // resolved once for each scene.
            let mut condition_per_scene = Vec::from_iter(
                binders.iter().map(|binder| expectation.condition.bound_to(&binder.scene)),
            );
            validate_time(expectation, &run)?;
            validate_condition(expectation, &condition_per_scene, &binders)?;
            // A selector is an entity's name or kind. One that no scene has is kept, to be reported
            // as a failure when the case is checked.
            let unknown_selector = find_unknown_selector(&mut condition_per_scene);

            // The first scene is the one in which the run starts.
            let condition = condition_per_scene.swap_remove(0);
            // Expectations with equal filters share a counter. A filter's debug text serves as its
            // key.
            let counter = condition.events.as_ref().map(|EventCount { filter, .. }| {
                *counter_by_filter.entry(format!("{filter:?}")).or_insert_with(|| {
                    counters.push(Counter { filter: filter.clone(), ticks: Vec::new() });
                    counters.len() - 1
                })
            });
            waiting.push(Case {
                index,
                expectation,
                condition,
                ticks: expectation.when.ticks(run.clone()),
                counter,
                unknown_selector,
                has_held: false,
            });
        }
        for expectation in script.steps.iter().filter_map(|step| step.action.expectation()) {
            let bind = |binder: &SceneBinder| expectation.condition.bound_to(&binder.scene);
            validate_condition(expectation, &Vec::from_iter(binders.iter().map(bind)), &binders)?;
        }
        // The earliest case goes last, so that it can be popped.
        waiting.sort_by_key(|case| std::cmp::Reverse((*case.ticks.start(), case.index)));

        Ok(Self {
            waiting,
            open: Vec::new(),
            counters_by_event: index_by_event(&counters),
            counters,
            decided_count: 0,
            binder: binders.swap_remove(0),
            despawned: HashMap::new(),
            step_failure: script.step_failure.as_ref(),
            script,
            invariants: script.invariants_line.map(|_| Invariants::default()),
            first_tick: start.tick(),
            failures: Vec::new(),
        })
    }

    /// Call this if the run ends early. It records a failure for each undecided expectation that
    /// has already seen too many events, since the rest of the run could not have saved it.
    pub fn stop_early(&mut self) {
        for case in self.open.iter().chain(self.waiting.iter().rev()) {
            let Some((events, counted)) = case.counted_events(&self.counters) else { continue };
            // `counted` holds the tick of each matching event. At most `max` events are allowed, so
            // the one at index `max` is the first too many.
            if let Some(&tick) = counted.get(events.count.max as usize) {
                self.failures.push(Failure {
                    subject: Subject::Expectation(case.index),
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
        self.decided_count > 0 || self.script.invariants_line.is_some()
    }

    /// Checks the expectations that apply to the current tick. Call this before the first step and
    /// after each step.
    pub fn observe(&mut self, sim: &Sim, compare_picture: ComparePicture<'_>) {
        if !Arc::ptr_eq(&self.binder.scene, sim.scene()) {
            self.rebind(sim.scene());
        }
        self.count_events(sim);
        self.check_invariants(sim);

        let tick = sim.tick();
        // The run ends at a step that cannot be done. What the script expected of the steps after
        // that one is not checked, because it would only bury the cause.
        if let Some(failure) = self.step_failure.take_if(|failure| failure.tick <= tick) {
            self.stop_early();
            self.open.clear();
            self.waiting.clear();
            self.failures.push(failure.clone());
            self.decided_count += 1;
        }

        // Open the expectations whose time has come. Each is then checked in every tick, until it
        // fails or its time is over.
        while let Some(case) = self.waiting.pop_if(|case| *case.ticks.start() <= tick) {
            self.open.push(case);
        }
        self.open.retain_mut(|case| {
            let failure = case.check(sim, &self.counters, compare_picture);
            let stays_open = failure.is_none() && tick < *case.ticks.end();
            self.failures.extend(failure);
            if !stays_open {
                self.decided_count += 1;
            }
            stays_open
        });
    }

    /// Notes the first invariant that is broken. Later ones are likely to follow from it.
    fn check_invariants(&mut self, sim: &Sim) {
        let tick = sim.tick();
        if tick > self.first_tick
            && let Some((invariants, line)) =
                self.invariants.as_mut().zip(self.script.invariants_line)
            && let Err(actual) = invariants.check(sim, &self.script.inputs.at(tick - 1))
        {
            let expected = "the invariants to hold".into();
            self.failures.push(Failure {
                subject: Subject::Invariant,
                line,
                tick,
                expected,
                actual,
            });
            self.invariants = None;
        }
    }

    /// Resolves the entity names and kinds of every undecided expectation again, for a newly loaded
    /// scene.
    fn rebind(&mut self, scene: &Arc<Scene>) {
        self.binder = SceneBinder::new(scene);
        for case in self.waiting.iter_mut().chain(&mut self.open) {
            case.condition.bind(scene);
        }
        for counter in &mut self.counters {
            for (_, selector) in &mut counter.filter.parties {
                selector.bind(scene);
            }
        }
        self.counters_by_event = index_by_event(&self.counters);
    }

    /// Notes the current tick in each counter whose filter matches one of this tick's events.
    fn count_events(&mut self, sim: &Sim) {
        let world = sim.world();
        // An event may name an entity that no longer exists. Filters recognise an entity by its
        // prefab, so the prefabs of despawned entities are remembered.
        self.despawned.extend(world.despawned().iter().copied());
        let despawned_prefab = &|id| self.despawned.get(&id).copied();

        for event in sim.events().iter() {
            for counter in self.counters_by_event.candidates(event, world, despawned_prefab) {
                let Counter { filter, ticks } = &mut self.counters[counter];
                // The callback reports which entities matched, and counting does not need that.
                if filter.matches(event, (world, sim.scene()), despawned_prefab, &mut |_, _| {}) {
                    ticks.push(sim.tick());
                }
            }
        }
    }
}

/// Plays `script` from `start`, and returns its earliest failure. Pictures are not compared. A script
/// whose expectations are invalid gives an error.
pub fn first_failure(script: &Script, start: &Sim) -> Result<Option<Failure>, InvalidExpectation> {
    let mut sim = start.fork();
    let last_tick = script.last_tick(sim.tick());
    let mut checker = Checker::new(script, &sim)?;
    checker.observe(&sim, &mut |_, _| Ok(()));
    while sim.tick() < last_tick && checker.failures.is_empty() {
        sim.step(&script.inputs.at(sim.tick()));
        checker.observe(&sim, &mut |_, _| Ok(()));
    }
    Ok(checker.failures.into_iter().min_by_key(|failure| failure.tick))
}

/// Builds the index that finds, for an event, the counters whose filters might match it.
fn index_by_event(counters: &[Counter]) -> FilterIndex {
    let mut index = FilterIndex::default();
    for (number, counter) in counters.iter().enumerate() {
        index.insert(&counter.filter, number);
    }
    index
}

impl Case<'_> {
    /// The event count that the case expects, and the tick of each matching event so far. Returns
    /// `None` if it counts no events.
    ///
    /// An expectation for a single moment counts from the start of the run. One for a span of time
    /// counts from the start of that span.
    fn counted_events<'c>(&self, counters: &'c [Counter]) -> Option<(&EventCount, &'c [u64])> {
        let counts_from_the_start = matches!(self.expectation.when, When::At(_) | When::End);
        let from = if counts_from_the_start { 0 } else { *self.ticks.start() };
        let event_ticks = &counters[self.counter?].ticks;
        let first_counted = event_ticks.partition_point(|&tick| tick < from);
        Some((self.condition.events.as_ref()?, &event_ticks[first_counted..]))
    }

    /// Checks this expectation at the current tick. If it fails, returns the failure, with the
    /// expectation's span of time added to its description.
    fn check(
        &mut self,
        sim: &Sim,
        counters: &[Counter],
        compare_picture: ComparePicture<'_>,
    ) -> Option<Failure> {
        let Mismatch { tick, expected, actual } =
            self.find_mismatch(sim, counters, compare_picture)?;

        let from = seconds_at(*self.ticks.start());
        let to = seconds_at(*self.ticks.end());
        let expected = match self.expectation.when {
            When::Between(_) => format!("{expected}, between {from:.2} s and {to:.2} s"),
            When::Throughout(_) => format!("{expected}, throughout {from:.2} s to {to:.2} s"),
            When::At(_) | When::End => expected,
        };
        let subject = Subject::Expectation(self.index);
        Some(Failure { subject, line: self.expectation.line, tick, expected, actual })
    }

    /// Runs this expectation's checks for the current tick, and returns the first that fails. In
    /// order, they check its names, its condition, its picture and its event count.
    fn find_mismatch(
        &mut self,
        sim: &Sim,
        counters: &[Counter],
        compare_picture: ComparePicture<'_>,
    ) -> Option<Mismatch> {
        let world = sim.world();
        let scene: &Scene = sim.scene();
        let tick = sim.tick();
        let is_last_tick = tick >= *self.ticks.end();
        // A `between` expectation passes if its condition holds at any one tick of its span. Any
        // other expectation must hold at every tick at which it is checked.
        let is_between = matches!(self.expectation.when, When::Between(_));
        // Only a `between` remembers that its condition has held.
        self.has_held = is_between && (self.has_held || self.condition.holds(world, scene));

        if let Some(selector) = &self.unknown_selector {
            return Some(Mismatch {
                tick,
                expected: format!("the scene to have {:?}", selector.word),
                actual: format!("no such name or kind; {}", scene.names().suggest(&selector.word)),
            });
        }
        // A `between` may still come true later, so it cannot fail before its last tick.
        if is_between && !is_last_tick {
            return None;
        }

        if !self.has_held
            && let Some((expected, actual)) = self.condition.first_failure(world, scene)
        {
            return Some(Mismatch { tick, expected, actual });
        }

        if let Some(Picture { file, tolerance }) = &self.expectation.picture
            && let Err(actual) = compare_picture(file, *tolerance)
        {
            let allowance = tolerance.map_or(String::new(), |fraction| {
                format!(", but for {}% of its pixels", fraction * 100.0)
            });
            let expected = format!("the picture {file:?}{allowance}");
            return Some(Mismatch { tick, expected, actual });
        }

        // Events are counted over the whole span, so their count can be checked only at its end.
        if is_last_tick { self.event_count_mismatch(counters, tick) } else { None }
    }

    /// Compares the number of matching events with the number that this expectation allows. Returns
    /// `None` if it is in range, or if the expectation counts no events.
    ///
    /// Too many events are reported at the tick of the first extra one. Too few are reported at
    /// `last_tick`.
    fn event_count_mismatch(&self, counters: &[Counter], last_tick: u64) -> Option<Mismatch> {
        let (EventCount { filter, count }, counted) = self.counted_events(counters)?;
        if count.contains(counted.len() as f32) {
            return None;
        }
        let first_excess_tick = counted.get(count.max as usize).copied();
        Some(Mismatch {
            tick: first_excess_tick.unwrap_or(last_tick),
            expected: format!("{count} {filter}"),
            actual: counted.len().to_string(),
        })
    }
}

/// Finds an entity name or kind that no scene of the run has.
///
/// `condition_per_scene` holds the same condition as resolved in each scene, so every copy lists
/// the same selectors in the same order.
fn find_unknown_selector(condition_per_scene: &mut [Condition]) -> Option<Selector> {
    let selectors_per_scene = Vec::from_iter(condition_per_scene.iter_mut().map(selectors_of));
    let is_unknown = |&index: &usize| {
        selectors_per_scene.iter().all(|selectors| selectors[index].prefabs().is_empty())
    };
    let in_first_scene = &selectors_per_scene[0];
    (0..in_first_scene.len()).find(is_unknown).map(|index| in_first_scene[index].clone())
}

/// Copies the selectors, which are the entity names and kinds, out of `condition`.
fn selectors_of(condition: &mut Condition) -> Vec<Selector> {
    condition.selectors().map(|(_, selector)| selector.clone()).collect()
}

/// Refuses an expectation whose time is before the run, or so early that nothing can have happened.
fn validate_time(
    expectation: &Expectation,
    run: &RangeInclusive<u64>,
) -> Result<(), InvalidExpectation> {
    let Expectation { line, when, condition, .. } = expectation;
    let ticks = when.ticks(run.clone());
    let first_tick = *run.start();

    if *ticks.start().min(ticks.end()) < first_tick {
        let start_seconds = seconds_at(first_tick);
        return Err(InvalidExpectation {
            line: *line,
            cause: format!("this is before the run, whose `start` is at {start_seconds:.3} s"),
            help: "times count from tick 0, not from `start`".into(),
        });
    }

    let is_span = matches!(when, When::Between(_) | When::Throughout(_));
    // Checking the starting state is allowed. A span of time or an event count needs at least one
    // tick to have run.
    if *ticks.end() == first_tick && (is_span || condition.events.is_some()) {
        return Err(InvalidExpectation {
            line: *line,
            cause: "no tick has run by then, so nothing can happen".into(),
            help: "give it a later time, or raise `seconds`".into(),
        });
    }
    Ok(())
}

/// Refuses an expectation whose condition is meaningless, such as a count of zero for an event that
/// cannot happen.
///
/// A run may pass through several scenes, and `condition_per_scene` has the condition as each of
/// `binders` resolves it. The condition is accepted if it is valid in any one scene.
fn validate_condition(
    expectation: &Expectation,
    condition_per_scene: &[Condition],
    binders: &[SceneBinder],
) -> Result<(), InvalidExpectation> {
    let mut first_problem = None;
    for (condition, binder) in condition_per_scene.iter().zip(binders) {
        // An unknown name makes the expectation fail when it is checked, so it is not refused here.
        if condition.clone().selectors().any(|(_, selector)| selector.prefabs().is_empty()) {
            continue;
        }

        let SceneBinder { scene, event_sources, .. } = binder;
        // Returns a problem if the condition counts an event that this scene can never produce.
        let why_no_event_can_match = || {
            // Such a count is refused only if it allows zero, because it would then always pass. A
            // count that requires the event is accepted, and fails during the run. `may_be_vacuous`
            // exempts the tests that an earlier release generated.
            let events = condition.events.as_ref()?;
            if !events.count.contains(0.0) || expectation.may_be_vacuous {
                return None;
            }
            event_sources.why_never(&events.filter, &scene.prefabs)
        };
        let problem = condition
            .validate_selectors(&scene.prefabs, &scene.registry)
            .or_else(why_no_event_can_match);
        let Some(problem) = problem else { return Ok(()) };
        first_problem.get_or_insert(problem);
    }

    match first_problem {
        Some(problem) => Err(InvalidExpectation {
            line: expectation.line,
            cause: problem.cause,
            help: problem.help,
        }),
        None => Ok(()),
    }
}
