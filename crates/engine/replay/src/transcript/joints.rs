//! Recognises the operating of hinges and sliders, and the pressing of buttons.

use std::collections::BTreeMap;

use glam::Vec3;
use onigokko_world::activity::State;
use onigokko_world::joint::Opened;
use onigokko_world::navigation::RouteBlocker;
use onigokko_world::player::hands::foresight::{nearest_point, touching};
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::rules::Fired;
use onigokko_world::rules::condition::{Condition, Selector};
use onigokko_world::{Id, Input, Sim, World, ticks};

use super::draft::{Draft, Entry, Role};
use super::names::{Reference, hand_entry, number};
use super::outcomes::rules;
use crate::steps::JointState;

/// A fingertip within this many metres of a body may be pushing it.
const FINGERTIP_RANGE: f32 = 0.035;
/// The player's body may be pushing a door that is within this many metres of it.
const BODY_RANGE: f32 = 0.05;
/// A use of a joint is over when the player has left it alone for this long, and it has stopped.
const PAUSE_TICKS: u64 = ticks(0.25) as u64;
/// A joint that is still moving by itself is watched for at most this long.
const LONGEST_COAST_TICKS: u64 = ticks(2.0) as u64;
/// A movement counts if it is at least this fraction of the joint's span. Anything less is a tremor.
const LEAST_TRAVEL: f32 = 0.12;
/// The same for a joint with no limits, whose span is a whole turn or a metre.
const LEAST_FREE_TRAVEL: f32 = 0.03;
/// The check after a step allows this fraction of the movement for drift once the hand has let go.
const DRIFT_ALLOWANCE: f32 = 0.4;
/// A test checks that a rule has not fired at this fraction of the way to where the run set it off.
const SHORT_OF_THRESHOLD: f32 = 0.7;
/// A joint that is held still for this long is being kept there on purpose.
const KEEPING_TICKS: u64 = ticks(1.0) as u64;

#[derive(Default)]
pub struct Joints {
    in_use: BTreeMap<Id, Use>,
}

/// One spell during which the player moves a joint.
struct Use {
    joint: Reference,
    side: Option<Side>,
    was_held: bool,
    has_opened: bool,
    began_at: u64,
    /// The last tick at which the player touched the joint.
    touched_at: u64,
    /// The joint's position at the start, and then the furthest point of each movement.
    turning_points: Vec<TurningPoint>,
    previous_position: f32,
    /// The tick and the position at which the joint first set off a named rule.
    threshold: Option<(u64, f32)>,
}

#[derive(Clone, Copy)]
struct TurningPoint {
    position: f32,
    /// The tick at which the joint got there, give or take a tremor.
    tick: u64,
    /// The last tick at which the joint was still there.
    left_at: u64,
}

impl Joints {
    pub fn observe(&mut self, input: &Input, sim: &Sim, draft: &mut Draft) {
        let world = sim.world();
        for id in world.ids_where::<&RouteBlocker>(|_| true) {
            let Some(state) = JointState::of(world, id) else { continue };
            let Some(side) = contact(world, input, id) else { continue };
            let Some(joint) = Reference::to(sim, id) else { continue };
            let current = self
                .in_use
                .entry(id)
                .or_insert_with(|| Use::new(joint, sim.tick(), state.position));
            current.side = current.side.or(side);
            current.was_held |= world.activity(id).state == State::HELD;
            current.touched_at = sim.tick();
        }

        for (id, mut current) in std::mem::take(&mut self.in_use) {
            current.has_opened |= sim.events().contains(&Opened { id });
            if current.threshold.is_none() && has_set_off_a_rule(sim, id) {
                current.threshold =
                    JointState::of(world, id).map(|state| (sim.tick(), state.position));
            }
            match JointState::of(world, id) {
                Some(state) if !current.advance(&state, sim.tick()) => {
                    drop(self.in_use.insert(id, current))
                }
                state => current.write(state, sim.tick(), draft),
            }
        }
    }

    pub fn finish(&mut self, end: &Sim, draft: &mut Draft) {
        for (id, current) in std::mem::take(&mut self.in_use) {
            current.write(JointState::of(end.world(), id), end.tick(), draft);
        }
    }
}

/// Whether the player is touching the jointed body `id`. The inner value is the hand that does so,
/// or `None` if it is the player's body or something that they hold.
fn contact(world: &World, input: &Input, id: Id) -> Option<Option<Side>> {
    let is_near = |point: Vec3, range| {
        nearest_point(world, id, point).is_some_and(|nearest| nearest.distance(point) < range)
    };
    let mut held_objects = Vec::new();
    for (side, hand) in [(Side::Right, input.right), (Side::Left, input.left)] {
        let held = Hold::of(world, side).map(|hold| hold.id);
        let fingertip = hand.map(|hand| world.player().world_from_play.transform(hand.pose.pos));
        if held == Some(id)
            || (held.is_none() && fingertip.is_some_and(|point| is_near(point, FINGERTIP_RANGE)))
        {
            return Some(Some(side));
        }
        held_objects.extend(held);
    }

    let body = world.player_body();
    let waist = world.pose(Id::PLAYER).pos.with_y(body.bottom.midpoint(body.top));
    let is_leaning_on_it = is_near(waist, body.body.size.x / 2.0 + BODY_RANGE);
    (is_leaning_on_it || touching(world, id).iter().any(|other| held_objects.contains(other)))
        .then_some(None)
}

/// Whether a named rule that watches the state of the entity `id` has just fired.
fn has_set_off_a_rule(sim: &Sim, id: Id) -> bool {
    let watches_it = |condition: &Condition| {
        let selects_it = |(_, selector): (_, &mut Selector)| {
            selector.find(sim.world()).any(|(other, _)| other == id)
        };
        condition.events.is_none() && condition.clone().selectors().any(selects_it)
    };
    sim.events().of().any(|Fired { rule: name }| {
        rules(sim)
            .any(|rule| rule.is_named && rule.name == *name && rule.conditions().any(watches_it))
    })
}

/// The smallest movement of a joint that counts.
fn least_travel(state: &JointState) -> f32 {
    state.span() * if state.limits.is_some() { LEAST_TRAVEL } else { LEAST_FREE_TRAVEL }
}

impl Use {
    fn new(joint: Reference, tick: u64, position: f32) -> Self {
        Self {
            joint,
            side: None,
            was_held: false,
            has_opened: false,
            began_at: tick,
            touched_at: tick,
            turning_points: vec![TurningPoint { position, tick, left_at: tick }],
            previous_position: position,
            threshold: None,
        }
    }

    /// Follows the joint for one tick, and returns whether this use of it is over.
    fn advance(&mut self, state: &JointState, tick: u64) -> bool {
        let position = state.position;
        let touched_at = self.touched_at;
        let direction = match self.turning_points[..] {
            [.., from, to] => (to.position - from.position).signum(),
            _ => 0.0,
        };
        let last = self.turning_points.len() - 1;
        let furthest = &mut self.turning_points[last];
        let progress = position - furthest.position;

        if progress.abs() <= state.tolerance() || progress * direction > 0.0 {
            furthest.left_at = tick;
        }
        // A joint that is flung goes further by itself. One that springs back has not been moved back.
        if progress * direction > 0.0 {
            if progress.abs() > state.tolerance() / 10.0 {
                furthest.tick = tick;
            }
            furthest.position = position;
        } else if progress.abs() > least_travel(state) && (touched_at == tick || direction == 0.0) {
            self.turning_points.push(TurningPoint { position, tick, left_at: tick });
        }

        let is_still = (position - self.previous_position).abs() < state.tolerance() / 100.0;
        self.previous_position = position;
        let left_alone_for = tick - touched_at;
        left_alone_for > PAUSE_TICKS && (is_still || left_alone_for > LONGEST_COAST_TICKS)
    }

    /// Adds the steps that describe this use. `state` is the joint at its end, if it still exists.
    fn write(self, state: Option<JointState>, now: u64, draft: &mut Draft) {
        let hand = self.side.map_or("", hand_entry);
        let &[start, ref moves @ ..] = &self.turning_points[..] else { return };
        let Some(last) = moves.last() else {
            // Even taking hold of a joint can break a rule.
            if self.was_held && draft.has_rule_fired_since(self.began_at - 1) {
                draft.add(Entry::optional(
                    self.began_at,
                    Role::Act,
                    self.joint.exactly("grab") + hand,
                ));
                draft.add(Entry::optional(
                    self.touched_at + 1,
                    Role::Act,
                    format!("release = true{hand}"),
                ));
            }
            return;
        };

        let touched_at = self.touched_at;
        let has_gone_back = state
            .is_none_or(|state| (state.position - start.position).abs() < least_travel(&state));
        if !self.was_held && self.has_opened && has_gone_back {
            let pressed_at = moves[0].tick;
            let is_kept = self.side.is_some() && touched_at > pressed_at + KEEPING_TICKS;
            self.write_strokes(
                &[(self.began_at, self.joint.exactly("press"))],
                is_kept.then_some(pressed_at),
                draft,
            );
            return;
        }
        // The player's body may brush a door that matters to nothing.
        let Some(state) = state.filter(|_| self.side.is_some() || !has_gone_back) else { return };

        let decimals = if state.is_hinge { 0 } else { 3 };
        let starts = std::iter::once(self.began_at).chain(moves.iter().map(|point| point.left_at));
        let stroke = |(began_at, point): (u64, &TurningPoint)| {
            let to = number(snap_to_stop(&state, point.position), decimals);
            (began_at, format!("{}, to = {to}", self.joint.exactly("operate")))
        };
        let has_stayed = (state.position - last.position).abs() < least_travel(&state);
        let is_kept = !has_stayed && touched_at > last.tick + KEEPING_TICKS;
        let mut strokes = Vec::from_iter(starts.zip(moves).map(stroke));
        // The stroke that set off a rule pauses on the way, and the rule's guard is checked there.
        if let Some((tick, threshold)) = self.threshold.filter(|_| self.was_held)
            && let Some(index) = strokes.iter().rposition(|&(began_at, _)| began_at + 1 < tick)
            && let from = self.turning_points[index].position
            && (threshold - from).abs() > 2.0 * least_travel(&state)
        {
            let to = number(from + (threshold - from) * SHORT_OF_THRESHOLD, decimals);
            let text = format!("{}, to = {to}, keep = true{hand}", self.joint.exactly("operate"));
            draft.add(Entry::optional(strokes[index].0, Role::Act, text));
            strokes[index].0 += 1;
        }
        self.write_strokes(&strokes, is_kept.then_some(last.tick), draft);

        if has_stayed {
            let from = self.turning_points[moves.len() - 1].position;
            let margin = ((last.position - from).abs().min(state.span()) * DRIFT_ALLOWANCE)
                .max(2.0 * state.tolerance());
            let [min, max] =
                [-margin, margin].map(|margin| number(state.position + margin, decimals));
            let key = if state.is_hinge { "hinge" } else { "slider" };
            let text = format!(
                "expect = {{ entity = {}, {key} = {{ position = {{ min = {min}, max = {max} }} }} }}",
                self.joint.name
            );
            draft.add(Entry::optional(last.tick.min(now), Role::Confirm, text));
        }
    }

    /// Adds a step for each of `strokes`, which have the ticks at which they began. If the hand stayed
    /// at the end of the last one, `kept_from` is the tick at which it got there.
    fn write_strokes(&self, strokes: &[(u64, String)], kept_from: Option<u64>, draft: &mut Draft) {
        let hand = self.side.map_or("", hand_entry);
        let touched_at = self.touched_at;
        // Keeping hold matters only if something happened meanwhile.
        let is_kept = kept_from.is_some_and(|tick| {
            draft.has_rule_fired_since(tick) || draft.last_action_tick() > tick
        });
        for (index, (tick, text)) in strokes.iter().enumerate() {
            let is_last = index + 1 == strokes.len();
            let keep = if is_kept && is_last { ", keep = true" } else { "" };
            let mut entry = Entry::optional(*tick, Role::Act, format!("{text}{keep}{hand}"));
            // A lid that falls shut by itself must be held open until the next stroke.
            if self.was_held && !is_last {
                entry.variations.push(format!("{text}, keep = true{hand}"));
            }
            // The recorded hand may be carrying something in the test, and then the other one will do.
            draft.add(entry.or(format!("{text}{keep}")));
        }
        if is_kept {
            let side = self.side.unwrap_or(Side::Right);
            let name = if side == Side::Left { "left" } else { "right" };
            draft.add(Entry::optional(
                touched_at,
                Role::Act,
                format!("release = true, hand = \"{name}\""),
            ));
        }
    }
}

/// Moves a position that is nearly at the joint's start or at one of its limits to exactly there.
fn snap_to_stop(state: &JointState, position: f32) -> f32 {
    let mut stops = state.limits.into_iter().flatten().chain([0.0]);
    stops.find(|stop| (stop - position).abs() <= state.tolerance()).unwrap_or(position)
}
