//! When a hand takes hold, and when it lets go.

use glam::{Vec3, Vec3Swizzles};

use super::grab::Grab;
use super::state::{Grabbed, Grip, Hands, Hold, LastTick, PALM, Released, Side, Target};
use super::{carry, nudge, reach, socket};
use crate::activity::{Activity, State};
use crate::math::{approach, lift, rotation_between};
use crate::player::on_foot::OnFoot;
use crate::prefab::Gait;
use crate::space::{Body, Mask, Motion};
use crate::{DT, GRAVITY, Hand, Id, Pose, Tick, World, ticks};

/// A hand that is lost keeps its hold for so long.
const LONGEST_GAP: u32 = ticks(1.0);
const CATCHING: u32 = ticks(0.12);
const FOLLOWING_THROUGH: u32 = ticks(0.4);
/// Metres. A thing is let go once it has been this far from the hand, and come no nearer, for so long.
const STUCK: (f32, u32) = (0.35, ticks(0.3));
/// Metres. A thing that is farther behind than this has not got the hand's motion.
const IN_HAND: f32 = 0.15;
/// Metres by which a hand's step can grow in a tick. More is a jump in tracking, and pushes nothing.
const QUICKEST_START: f32 = 0.03;
/// Metres round a car in which a grip that drives pulls nothing.
const DRIVING_GROUND: f32 = 3.0;
/// Metres to which the head can toss a thing.
const LONGEST_TOSS: f32 = 8.0;

pub(crate) fn step(tick: &mut Tick<'_>) {
    let mut hands = tick.world.get::<Hands>(Id::PLAYER).unwrap_or_default();
    // The main hand is first, and so leads if both take one thing at once.
    for side in [Side::Right, Side::Left] {
        let is_seen = track(tick, &mut hands.0[side as usize], side);
        if hands.0[side as usize].hold.is_some() {
            keep_or_let_go(tick, &mut hands, side, is_seen);
        } else {
            reach_out(tick, &mut hands, side, is_seen);
        }
    }
    socket::keep(tick.world);
    follow(tick, &mut hands);
    tick.world.set(Id::PLAYER, hands);
}

/// Whether the head stands in for this hand.
fn is_by_head(tick: &Tick<'_>, grip: &Grip, side: Side) -> bool {
    let aims = side == Side::Right && tick.intent.aiming_hand.is_none();
    grip.hold.map_or(aims, |hold| hold.by_head)
}

/// Notes where the hand is, and has it push what is in its way. False while it is lost.
fn track(tick: &mut Tick<'_>, grip: &mut Grip, side: Side) -> bool {
    let (input, player, by_head) = (tick.input, tick.world.player(), is_by_head(tick, grip, side));
    let hand = match by_head {
        true => Some(Hand { pose: Hold::hand_of(player.play_from_head), velocity: Vec3::ZERO }),
        false => [input.left, input.right][side as usize],
    };
    let hand = hand.filter(|_| input.tracked);
    // After a pause or a recentring the hand is somewhere else, and has not flown there.
    let is_unbroken = !input.interrupted && input.commands.is_empty();
    grip.swing.note(hand.filter(|_| is_unbroken));
    let touched = grip.touched.take();
    grip.catching = grip.catching.saturating_sub(1);
    grip.following_through = grip.following_through.saturating_sub(1);
    let Some(Hand { pose, .. }) = hand else {
        grip.unseen = grip.unseen.map(|ticks| ticks.saturating_add(1));
        return false;
    };

    let step = pose.pos.distance(grip.pose.pos);
    let is_moving =
        is_unbroken && grip.unseen == Some(0) && step <= grip.last_step + QUICKEST_START;
    if is_moving && !by_head && grip.hold.is_none() && grip.following_through == 0 {
        let way = [
            player.previous_world_from_play.transform(grip.pose.pos),
            player.world_from_play.transform(pose.pos),
        ];
        grip.touched = nudge::nudge(tick.world, tick.intent.head.pos, way, touched);
    }
    (grip.pose, grip.last_step, grip.unseen) =
        (pose, if grip.unseen == Some(0) { step } else { 0.0 }, Some(0));
    true
}

fn reach_out(tick: &mut Tick<'_>, hands: &mut Hands, side: Side, is_seen: bool) {
    let (grip, intent, world) = (&mut hands.0[side as usize], &*tick.intent, &*tick.world);
    let (is_down, is_pressed) =
        (intent.controls.buttons.grab[side as usize], intent.pressed.grab[side as usize]);
    grip.catching = if is_pressed { CATCHING } else { grip.catching * u32::from(is_down) };
    let (by_head, player) = (is_by_head(tick, grip, side), world.player());
    let hand = player.world_from_play * grip.pose;

    let near =
        || reach::within_reach(world, player.world_from_head().pos, hand.pos).filter(|_| !by_head);
    let remote = || {
        let ray = if side == Side::Left { intent.left? } else { intent.aim };
        // This hand's grip also drives, and a driver looks toward the car.
        let drives = !by_head && (side == Side::Left || intent.pointing && intent.left.is_none());
        let rolls =
            |id| tick.prefab(id).and_then(|it| it.mover).is_some_and(|it| it.gait == Gait::Rolls);
        let is_by_a_car = |id| {
            let near = world.those::<(&Grab, &Pose)>(|(_, it)| {
                it.pos.distance(world.pose(id).pos) < DRIVING_GROUND
            });
            rolls(id) || !world.is_jointed(id) && near.into_iter().any(rolls)
        };
        reach::pointed_at(world, ray, by_head, |id| {
            world.activity(id).state != State::HELD && !(drives && is_by_a_car(id))
        })
    };
    grip.target = match (is_seen, is_down && !is_pressed) {
        (true, false) => near().or_else(remote),
        (true, true) if grip.catching > 0 => near(),
        _ => None,
    };
    grip.is_a_fist =
        is_down && (is_pressed || grip.is_a_fist) && grip.target.is_none() && is_seen && !by_head;
    let Some(target) = grip.target.take_if(|_| is_down) else { return };

    let is_shared = world.activity(target.id).state == State::HELD;
    let (hand_from_thing, point) = grip_on(world, target, hand, is_shared);
    let before =
        LastTick { wanted: hand * hand_from_thing, hand, play_space: player.world_from_play };
    let (id, since, lag) = (target.id, tick.number, (f32::MAX, 0));
    grip.hold =
        Some(Hold { id, by_head, freedom: 0.0, hand_from_thing, point, since, before, lag });
    grip.catching = 0;
    socket::take_out(tick.world, id);
    tick.world.update(id, |activity: &mut Activity| activity.enter(State::HELD));
    tick.events.push(Grabbed { id, hand: side });
}

/// How a thing lies in the hand that takes it, and the point of it that is held.
fn grip_on(
    world: &World,
    Target { id, point, is_remote, .. }: Target,
    hand: Pose,
    is_shared: bool,
) -> (Pose, Vec3) {
    let pose = world.pose(id);
    let (as_it_is, point) = (hand.inverse() * pose, pose.inverse().transform(point));
    match world.get::<Grab>(id).and_then(|it| it.handle).filter(|_| !is_shared) {
        Some(handle) => (Pose { pos: PALM, ..Pose::IDENTITY } * handle.inverse(), handle.pos),
        // What has a joint cannot come, and so is worked from where the player is.
        None if is_remote && !world.is_jointed(id) => {
            (Pose { pos: PALM / 2.0 - as_it_is.rot * point, ..as_it_is }, point)
        }
        None => (as_it_is, point),
    }
}

fn keep_or_let_go(tick: &mut Tick<'_>, hands: &mut Hands, side: Side, is_seen: bool) {
    let (grip, world) = (&mut hands.0[side as usize], &*tick.world);
    let Some(hold) = &mut grip.hold else { return };
    let (id, world_from_play) = (hold.id, world.player().world_from_play);
    let Some(body) = world.get::<Body>(id).filter(|_| world.activity(id).state == State::HELD)
    else {
        grip.hold = None;
        return tick.events.push(Released { id, hand: side });
    };

    let (pose, hand) = (world.pose(id), hold.before.hand);
    let (wanted, point) =
        ((hand * hold.hand_from_thing).transform(hold.point), pose.transform(hold.point));
    let (lag, (nearest, waited)) = (wanted.distance(point), hold.lag);
    hold.lag = match lag < STUCK.0 + wanted.distance(hand.pos) / 2.0 {
        true => (f32::MAX, 0),
        false if lag < nearest - 0.01 => (lag, 0),
        false => (nearest, waited + 1),
    };
    let is_open = is_seen && !tick.intent.controls.buttons.grab[side as usize];
    let tosses = hold.by_head && tick.intent.controls.buttons.throw && !world.is_jointed(id);
    let is_lost = hold.lag.1 > STUCK.1
        || grip.unseen > Some(LONGEST_GAP)
        || lifts_the_player(world, id, body);
    if !(is_open || tosses || is_lost) {
        return;
    }

    let (physics, [linear, spin]) =
        (&world.space.physics, grip.swing.motion().map(|it| world_from_play.rot * it));
    let centre = pose.transform(physics.centre_of_mass(body));
    let velocity = match () {
        _ if is_lost => [Vec3::ZERO; 2],
        _ if tosses => [toss(world, tick.intent.aim, centre), Vec3::ZERO],
        // It is not in the hand yet, or is held back.
        _ if hold.before.wanted.transform(hold.point).distance(point) > IN_HAND => {
            [physics.velocity(body)[0].clamp_length_max(linear.length()), Vec3::ZERO]
        }
        _ => [linear + spin.cross(centre - hand.pos), spin],
    };
    (grip.hold, grip.following_through) = (None, FOLLOWING_THROUGH);
    tick.events.push(Released { id, hand: side });
    if let Some(hold) = hands.0.iter_mut().filter_map(|it| it.hold.as_mut()).find(|it| it.id == id)
    {
        let target = Target {
            id,
            point: pose.transform(hold.point),
            is_remote: false,
            by_head: hold.by_head,
        };
        (hold.hand_from_thing, hold.point) = grip_on(world, target, hold.before.hand, false);
        hold.before.wanted = hold.before.hand * hold.hand_from_thing;
        return;
    }
    if !tick.world.is_jointed(id) {
        tick.world.space.physics.set_velocity(body, velocity);
    }
    tick.world.update(id, |activity: &mut Activity| activity.enter(State::IDLE));
    if !tosses {
        socket::offer(tick, id);
    }
}

/// A player weighs nothing to what they stand on, so they could lift it, and with it their own hand.
fn lifts_the_player(world: &World, id: Id, body: Body) -> bool {
    let Some(ground) = world.get::<OnFoot>(Id::PLAYER).and_then(|it| it.ground) else {
        return false;
    };
    let physics = &world.space.physics;
    let rises = |it: Body| it.motion == Motion::Dynamic && physics.velocity(it)[0].y > 0.1;
    world.get(ground).is_some_and(rises) && (ground == id || physics.is_touching(body))
}

/// The velocity of a lob from `from` onto what `aim` points at.
fn toss(world: &World, aim: Pose, from: Vec3) -> Vec3 {
    let far = aim.transform(Vec3::NEG_Z * LONGEST_TOSS);
    let hit = world.cast_ray(aim.pos, far, Mask::SCENERY);
    let way = hit.map_or(far, |hit| aim.pos.move_towards(far, hit.distance)) - from;
    // The time of the slowest throw that gets there.
    let seconds = (2.0 * way.length() / GRAVITY).sqrt().max(DT);
    lift(way.xz(), way.y + GRAVITY * seconds * seconds / 2.0) / seconds
}

/// Moves what is held after the hands.
fn follow(Tick { world, .. }: &mut Tick<'_>, hands: &mut Hands) {
    let (player, mut done) = (world.player(), None);
    let poses = [0, 1].map(|side| player.world_from_play * hands.0[side].pose);
    for side in 0..2 {
        let Some(mut hold) = hands.0[side].hold else { continue };
        let (id, LastTick { wanted: mut before, play_space: old_space, .. }) =
            (hold.id, hold.before);
        let (Some(body), Some(wanted)) = (world.get::<Body>(id), hands.wanted(id, poses)) else {
            continue;
        };
        let is_first = done.replace(id) != Some(id);
        // Walking and riding are no jump: the play space goes on from about where it was.
        let space = player.previous_world_from_play;
        if old_space.rot != space.rot || old_space.pos.distance(space.pos) > IN_HAND {
            let jump = space * old_space.inverse();
            before = jump * before;
            if is_first && !world.is_jointed(id) {
                carry::take_along(world, id, body, player.world_from_head().pos, jump);
            }
        }
        let pose = world.pose(id);
        let is_free = pose.pos.distance(before.pos) < 0.01
            && rotation_between(pose.rot, before.rot).length() < 0.05
            && !world.space.physics.is_touching(body)
            && !world.is_jointed(id);
        hold.freedom = approach(hold.freedom, f32::from(is_free), if is_free { 0.2 } else { 0.5 });
        hold.before = LastTick { wanted, hand: poses[side], play_space: player.world_from_play };
        hands.0[side].hold = Some(hold);
        if is_first {
            carry::drive(world, id, body, hold.point, [before, wanted]);
        }
    }
}
