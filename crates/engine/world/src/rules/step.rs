//! Runs a scene's rules for one tick, and decides which of them fire.

use super::condition::When;
use super::execute::{self, Executor};
use super::progress::{Expiring, Fired, Playing, Progress, RuleState};
use super::rule::{Clause, Rules};
use crate::{Id, PrefabId, Scratch, Tick};

/// Cycles of rules are refused when a scene loads. This limit stops a cycle that runs through a
/// game's own events, which the loader cannot see.
const MAX_FIRINGS_PER_TICK: usize = 100_000;

/// The state of one tick's evaluation of the rules.
struct Runner<'a, 't> {
    rules: &'a Rules,
    tick: &'a mut Tick<'t>,
    /// How many times rules have fired in this tick.
    firings: usize,
}

/// Advances clips, captions and the ending by one tick, and then fires the rules that are met.
pub(crate) fn step(tick: &mut Tick<'_>) {
    let Some(rules) = tick.scene.section::<Rules>() else { return };
    advance_effects(tick);

    // Restored state may have been saved for other rules, and its indices would then be wrong.
    let state_matches_rules = tick.world.resource::<Progress>().rules.len() == rules.all.len();
    if state_matches_rules {
        Runner { rules, tick, firings: 0 }.run();
    }
}

/// Ages the effects of earlier actions, and drops those that are over.
fn advance_effects(tick: &mut Tick<'_>) {
    let (clips, _) = tick.world.query_mut::<&mut Playing>();
    for playing in clips {
        playing.age = playing.age.saturating_add(1);
    }

    for (id, Expiring { ticks_left }) in tick.world.all() {
        match ticks_left {
            0 | 1 => execute::remove(tick, id),
            _ => tick.world.set(id, Expiring { ticks_left: ticks_left - 1 }),
        }
    }

    // The resource is taken out of the world, so that the world can be read while it is changed.
    let mut progress = std::mem::take(tick.world.resource_mut::<Progress>());
    progress.captions.retain_mut(|caption| {
        caption.age += 1;
        caption.age < caption.length
    });
    let exists = |id| tick.world.get::<PrefabId>(id).is_some();
    progress.loops.retain(|looping| looping.at.is_none_or(exists));
    if let Some(ending) = &mut progress.ending {
        ending.step(tick);
    }
    *tick.world.resource_mut() = progress;
}

impl Runner<'_, '_> {
    /// Evaluates the rules repeatedly until none fires, so that one rule's actions can fire another
    /// in the same tick, whatever their order.
    fn run(&mut self) {
        let mut next_event = 0;
        loop {
            let firings_before = self.firings;
            // First handle each new event, including those that rules have just sent. Then check
            // the rules against the state of the world.
            while let Some(event) = self.tick.events.get(next_event).filter(|_| self.can_fire()) {
                // Rules see only this tick's events, so they look up no earlier despawns.
                let earlier_despawns = &|_| None;
                for rule in
                    self.rules.listeners.candidates(event, self.tick.world, earlier_despawns)
                {
                    self.count_event(rule, next_event);
                }
                next_event += 1;
            }
            for rule in 0..self.rules.all.len() {
                self.poll(rule);
            }
            if self.firings == firings_before || !self.can_fire() {
                return;
            }
        }
    }

    /// The resource that holds the state of the scene's rules.
    fn progress(&mut self) -> &mut Progress {
        self.tick.world.resource_mut()
    }

    /// False once the run has ended, or this tick's limit of firings is reached.
    fn can_fire(&self) -> bool {
        self.firings < MAX_FIRINGS_PER_TICK
            && self.tick.world.resource::<Progress>().ending.is_none()
    }

    /// The run-time state of the rule at `index`.
    fn state(&self, index: usize) -> &RuleState {
        &self.tick.world.resource::<Progress>().rules[index]
    }

    /// Ticks since the rule at `index` became active, or `None` if it is not active.
    fn elapsed(&self, index: usize) -> Option<u64> {
        Some(self.tick.number.saturating_sub(self.state(index).active_since?))
    }

    /// Offers this tick's event number `event_index` to the rule at `index`. Each clause that
    /// matches the event adds one to its count.
    ///
    /// The rule then fires if one of those clauses is a trigger (see [`Clause::is_trigger`]), and
    /// all of the rule's clauses are met.
    fn count_event(&mut self, index: usize, event_index: usize) {
        let rule = &self.rules.all[index];
        let Some(elapsed) = self.elapsed(index) else { return };

        // The entities of the event that the clauses select, for the rule's actions to act on.
        let mut parties = Scratch::default();
        let mut is_triggered = false;
        for (clause_index, clause) in rule.when.iter().enumerate() {
            // A clause with a span counts only the events within it. Any other counts them all.
            let is_in_time = matches!(clause.when, When::End | When::At(_))
                || clause.when.ticks(0..=u64::MAX).contains(&elapsed);
            let earlier_parties = parties.len();
            if is_in_time && self.matches_event(clause, event_index, &mut parties) {
                let count = &mut self.progress().rules[index].event_counts[clause_index];
                *count = count.saturating_add(1);
                is_triggered |= clause.is_trigger();
            } else {
                // Discard the entities that a partial match has added.
                parties.truncate(earlier_parties);
            }
        }

        if is_triggered && rule.has_trigger() && self.is_met(index, elapsed) {
            self.fire(index, &parties);
        }
    }

    /// Whether `clause` counts an event. The event's entities that match are appended to `parties`,
    /// even if the event as a whole does not match.
    fn matches_event(
        &self,
        clause: &Clause,
        event_index: usize,
        parties: &mut Scratch<(Id, PrefabId)>,
    ) -> bool {
        let Tick { world, scene, events, .. } = &*self.tick;
        let Some(counted) = &clause.condition.events else { return false };
        let Some(event) = events.get(event_index) else { return false };
        let mut add_party = |id, prefab| parties.push((id, prefab));
        // Rules see only this tick's events, so they look up no earlier despawns.
        let earlier_despawns = &|_| None;
        counted.filter.matches(event, (world, scene), earlier_despawns, &mut add_party)
    }

    /// Checks the rule at `index` against the current state of the world.
    ///
    /// If one of its `throughout` clauses has just failed, the rule restarts or is marked as
    /// lapsed. Otherwise, a rule that no event triggers fires when its condition changes from false
    /// to true.
    fn poll(&mut self, index: usize) {
        let rule = &self.rules.all[index];
        let Some(elapsed) = self.elapsed(index) else { return };
        let Tick { world, scene, .. } = &*self.tick;
        // A `throughout` clause lapses if its condition fails at any tick of its span.
        let lapses = |clause: &Clause| {
            matches!(&clause.when, When::Throughout(Some(span)) if span.contains(&elapsed))
                && !clause.condition.holds(world, scene)
        };

        if rule.when.iter().any(lapses) {
            let now = self.tick.number;
            let state = &mut self.progress().rules[index];
            // A repeating rule that waits for no other restarts at once, since nothing else would
            // restart it.
            if rule.repeats && rule.waits_for.is_empty() {
                state.start(now);
            } else {
                state.has_lapsed = true;
            }
        } else if let Some(period) = rule.every {
            // A rule with no condition has nothing to start it but its timer.
            let has_started = !rule.when.is_empty() || elapsed >= period;
            let is_due = self.tick.number >= self.state(index).next_due;
            if has_started && is_due && self.is_met(index, elapsed) {
                self.fire(index, &[]);
            }
        } else if !rule.has_trigger() {
            let is_met = self.is_met(index, elapsed);
            let was_met = std::mem::replace(&mut self.progress().rules[index].is_still_met, is_met);
            if is_met && !was_met {
                self.fire(index, &[]);
            }
        }
    }

    /// Whether every clause of the rule at `index` is met, `elapsed` ticks after it became active.
    fn is_met(&self, index: usize, elapsed: u64) -> bool {
        let state = self.state(index);
        let Tick { world, scene, .. } = &*self.tick;
        let is_clause_met = |(clause, &count): (&Clause, &u32)| {
            // `poll` has already checked a `throughout` clause in every tick of its span.
            let is_already_checked = matches!(clause.when, When::Throughout(_));
            let events = clause.condition.events.as_ref();
            let is_in_time = (clause.delay()..=clause.deadline()).contains(&elapsed);
            let has_right_event_count =
                events.is_none_or(|events| events.count.contains(count as f32));
            is_in_time
                && has_right_event_count
                && (is_already_checked || clause.condition.holds(world, scene))
        };
        !state.has_lapsed
            && self.can_fire()
            && self.rules.all[index].when.iter().zip(&state.event_counts).all(is_clause_met)
    }

    /// Fires the rule at `index`. `parties` are the entities of the event that triggered it.
    fn fire(&mut self, index: usize, parties: &[(Id, PrefabId)]) {
        let rules = self.rules;
        let rule = &rules.all[index];
        self.firings += 1;
        self.update_states_after_firing(index);
        self.tick.events.push(Fired { rule: rule.name.as_str().try_into().unwrap_or_default() });

        for (action_index, action) in rule.then.iter().enumerate() {
            let can_end = self.can_fire();
            let mut executor = Executor { rules, tick: self.tick, parties, can_end };
            executor.execute(action, [index as u32, action_index as u32]);
        }
    }

    /// Restarts or retires the rule at `index`, and activates the rules that were waiting for it.
    fn update_states_after_firing(&mut self, index: usize) {
        let rule = &self.rules.all[index];
        let now = self.tick.number;
        let states = &mut self.progress().rules;

        let state = &mut states[index];
        match rule.every {
            Some(period) => state.next_due = now.saturating_add(period),
            None => state.active_since = None,
        }
        state.is_spent = !rule.can_fire_again();
        state.awaited_has_fired.fill(false);
        // Normally a rule's condition must become false before the rule can fire again. A rule that
        // must first wait, for other rules or for a delay, is exempt from that.
        if !rule.waits_for.is_empty() || rule.has_delay() {
            state.is_still_met = false;
        }
        // A repeating rule with nothing to wait for becomes active again at once.
        if rule.repeats && rule.waits_for.is_empty() {
            state.start(now);
        }

        // A rule that can fire again stops the others only until what they wait for starts them again.
        for &stopped in &rule.stops {
            let stopped = &mut states[stopped];
            stopped.active_since = None;
            stopped.is_spent |= !rule.can_fire_again();
        }

        // Tick this rule off in each rule that waits for it. `slot` is its place in that rule's
        // `waits_for`. A waiting rule becomes active once all its entries have fired.
        for &[waiter, slot] in &rule.awaited_by {
            let waiter = &mut states[waiter];
            waiter.awaited_has_fired[slot] = true;
            if !waiter.is_spent && waiter.awaited_has_fired.iter().all(|&has_fired| has_fired) {
                waiter.start(now);
            }
        }
    }
}
