//! Climbing: a hand that grips a climbable body stays there, so that moving the hand moves the player.
//!
//! This system only decides how the player should move. The character controller then moves them, so
//! a climber still meets walls and ceilings.

mod ledge;

use glam::Vec3;
pub use ledge::ledge_within_reach;
use serde::{Deserialize, Serialize};

use super::hands::{Grab, Hands, Hold, REACH, Side, arm_can_reach};
use super::on_foot::{Climbing, OnFoot};
use crate::scene::{Prefab, Tune};
use crate::space::{Body, Mask};
use crate::{DT, Id, Pose, Registry, Tick, World};

/// A hand loses its hold if the body is blocked while the hand goes this many metres from it.
const LONGEST_STRETCH: f32 = 0.6;
/// The fastest that a hand moves the body, and the fastest that the body flies on, in m/s.
const FASTEST_PULL: f32 = 6.0;
const FASTEST_FLING: f32 = 3.0;
/// A player with no tracked hand takes hold of what they look at within this many metres.
const GAZE_REACH: f32 = 1.2;
/// Their walk stick then climbs at this speed in m/s, and this many metres past the body's end.
const STICK_CLIMBING_SPEED: f32 = 1.2;
const STICK_OVERREACH: f32 = 0.4;

/// The component of a body that can be climbed.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Climb {}

impl Tune for Climb {
    const HELP: &str = "A hand that grips it stays there, and moves the player";
}

/// The event sent when a hand takes hold of a climbable body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Clung {
    /// The body.
    pub id: Id,
    /// The hand.
    pub hand: Side,
}

/// The event sent when the player lets go of a climbable body, and gets onto a ledge.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Climbed {
    /// The body.
    pub id: Id,
}

/// The player's holds, indexed by [`Side`].
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Handholds([Option<Handhold>; 2]);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Handhold {
    id: Id,
    /// Where the hand stays, in the body's own frame.
    point: Vec3,
    /// Where the hand was last tracked, in the play space.
    hand: Vec3,
    /// Whether the head stands in for the hand.
    by_head: bool,
    /// The tick in which the hand took hold. The hand that did so last moves the player.
    since: u64,
}

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Handholds>("handholds");
    game.component::<Climb>("climb")
        .only_on(Prefab::has::<Climb>)
        .needs_a_body()
        .needs("no `grab`, since a hand can do only one of the two", |prefab, _| {
            !prefab.has::<Grab>()
        });
    game.event_of::<Clung>("clung", Prefab::has::<Climb>);
    game.event_of::<Climbed>("climbed", Prefab::has::<Climb>);
}

/// The climbable body that one of the player's hands holds on to.
pub fn held_by(world: &World, side: Side) -> Option<Id> {
    Some(world.read::<Handholds>(Id::PLAYER)?.0[side as usize]?.id)
}

/// Takes and releases holds, and tells the character controller how they move the player.
pub(super) fn step(tick: &mut Tick<'_>) {
    let Some(mut on_foot) = tick.world.get::<OnFoot>(Id::PLAYER) else { return };
    let before = tick.world.get::<Handholds>(Id::PLAYER).unwrap_or_default();
    let mut holds = before;
    for side in [Side::Right, Side::Left] {
        let hold = &mut holds.0[side as usize];
        *hold = match *hold {
            Some(hold) => keep_hold(tick, hold, side),
            None => take_hold(tick, side),
        };
        // A grip that climbs must not also grab, or make a fist.
        if hold.is_some() {
            tick.intent.controls.buttons.grab[side as usize] = false;
            tick.intent.pressed.grab[side as usize] = false;
        }
    }

    let world = &mut *tick.world;
    if let Some(leader) = holds.leader() {
        let pull = leader.stretch(world).clamp_length_max(FASTEST_PULL * DT);
        on_foot.climbing = Some(Climbing::Pulled(pull));
        holds.let_the_other_hand_slide(world, pull);
    } else if let Some(last) = before.leader() {
        on_foot.velocity = on_foot.velocity.clamp_length_max(FASTEST_FLING);
        on_foot.climbing = ledge_within_reach(world).map(Climbing::OntoLedge);
        if on_foot.climbing.is_some() {
            tick.events.push(Climbed { id: last.id });
        }
    } else {
        return;
    }
    world.set(Id::PLAYER, holds);
    world.set(Id::PLAYER, on_foot);
}

impl Handholds {
    fn leader(&self) -> Option<Handhold> {
        self.0.into_iter().flatten().max_by_key(|hold| hold.since)
    }

    /// Moves the hold of the hand that does not lead to where that hand will be after `pull`. The
    /// player is then not jerked when it takes over.
    fn let_the_other_hand_slide(&mut self, world: &World, pull: Vec3) {
        let [Some(left), Some(right)] = &mut self.0 else { return };
        let other = if left.since > right.since { right } else { left };
        let hand = world.player().world_from_play.transform(other.hand) + pull;
        other.point = world.pose(other.id).inverse().transform(hand);
    }
}

impl Handhold {
    /// The way from the hand to its hold, in world space.
    fn stretch(&self, world: &World) -> Vec3 {
        world.pose(self.id).transform(self.point)
            - world.player().world_from_play.transform(self.hand)
    }
}

/// The distance from `point` to the body `id`, in metres.
fn distance_to(world: &World, id: Id, point: Vec3) -> Option<f32> {
    let body = world.get::<Body>(id).filter(|body| body.rigid.is_some())?;
    Some(world.space.physics.nearest_point(body, world.pose(id), point).distance(point))
}

/// The hold of a hand that has just closed on a climbable body.
fn take_hold(tick: &mut Tick<'_>, side: Side) -> Option<Handhold> {
    let world = &*tick.world;
    if !tick.intent.pressed.grab[side as usize] || Hold::of(world, side).is_some() {
        return None;
    }
    let by_head = side == Side::Right && tick.intent.aiming_hand.is_none();
    // An object that is at the hand, such as a key on a shelf, comes before the shelf.
    let target = world.read::<Hands>(Id::PLAYER).and_then(|hands| hands.0[side as usize].target);
    let head = tick.intent.head;
    let is_nearer = |point: Vec3| point.distance(head.pos) <= GAZE_REACH;
    if target.is_some_and(|target| !target.is_remote || (by_head && is_nearer(target.point))) {
        return None;
    }

    let world_from_play = world.player().world_from_play;
    let (id, point) = if by_head {
        looked_at(world, head)?
    } else {
        let hand = world_from_play.transform(tick.input.hand_at_grip(side)?.pose.pos);
        let fingertip = world_from_play.transform(tick.input.hand(side)?.pose.pos);
        let id = touched(world, head.pos, hand).or_else(|| touched(world, head.pos, fingertip))?;
        (id, hand)
    };
    tick.events.push(Clung { id, hand: side });
    Some(Handhold {
        id,
        point: world.pose(id).inverse().transform(point),
        hand: world_from_play.inverse().transform(point),
        by_head,
        since: tick.number,
    })
}

/// The nearest climbable body within reach of `hand`.
fn touched(world: &World, head: Vec3, hand: Vec3) -> Option<Id> {
    let in_reach = world.ids_where::<&Climb>(|_| true).into_iter().filter_map(|id| {
        let distance = distance_to(world, id, hand)?;
        (distance <= REACH && arm_can_reach(world, head, hand, Some(id))).then_some((id, distance))
    });
    in_reach.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(id, _)| id)
}

/// The climbable body that `head` looks at, and the point at which it does. The gaze is wide, so
/// that it cannot slip between two rungs.
fn looked_at(world: &World, head: Pose) -> Option<(Id, Vec3)> {
    const GAZE_RADIUS: f32 = 0.15;
    let end = head.transform(Vec3::NEG_Z * GAZE_REACH);
    let hit = world.cast_ball(head.pos, end, GAZE_RADIUS, Mask::SCENERY.past_held(), true)?;
    world.read::<Climb>(hit.id)?;
    Some((hit.id, head.pos.move_towards(end, hit.distance + GAZE_RADIUS)))
}

/// The hold after this tick, or `None` if the hand has let go or lost it.
fn keep_hold(tick: &Tick<'_>, mut hold: Handhold, side: Side) -> Option<Handhold> {
    let world = &*tick.world;
    world.read::<Climb>(hold.id)?;
    let mut is_tracked = tick.input.tracked;
    if hold.by_head {
        climb_with_stick(world, &mut hold, tick.intent.controls.walk.y);
    } else if let Some(hand) = tick.input.hand_at_grip(side) {
        // After a pause the hand is somewhere else, which must not move the player.
        if !tick.input.is_continuous {
            let hand = world.player().world_from_play.transform(hand.pose.pos);
            hold.point = world.pose(hold.id).inverse().transform(hand);
        }
        hold.hand = hand.pose.pos;
    } else {
        is_tracked = false;
    }

    // A hand that has lost tracking holds on, since a fall is worse than a wait.
    let is_open = is_tracked && !tick.intent.controls.buttons.grab[side as usize];
    let point = world.pose(hold.id).transform(hold.point);
    let has_slid_off = distance_to(world, hold.id, point)? > LONGEST_STRETCH;
    let is_torn_off = hold.stretch(world).length() > LONGEST_STRETCH;
    (!is_open && !has_slid_off && !is_torn_off).then_some(hold)
}

/// Moves a hold that was taken with the gaze up or down its body, as far as the player can follow.
fn climb_with_stick(world: &World, hold: &mut Handhold, stick: f32) {
    let pose = world.pose(hold.id);
    let rise = Vec3::Y * stick * STICK_CLIMBING_SPEED * DT;
    let point = pose.transform(hold.point) + rise;
    let is_on_the_body =
        distance_to(world, hold.id, point).is_some_and(|distance| distance <= STICK_OVERREACH);
    let is_blocked = hold.stretch(world).dot(rise.normalize_or_zero()) > REACH;
    if is_on_the_body && !is_blocked {
        hold.point = pose.inverse().transform(point);
    }
}
