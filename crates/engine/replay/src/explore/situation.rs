//! Sums up a state in the few ways that matter to the search, so that it can tell what is new.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use glam::{IVec3, Vec3};
use onigokko_world::navigation::RouteBlocker;
use onigokko_world::player::guest;
use onigokko_world::player::hands::{Grab, Hold, Side, Socket};
use onigokko_world::player::patrol::Patrol;
use onigokko_world::rules::zone::Zone;
use onigokko_world::{Id, Sim};
use xxhash_rust::xxh3::Xxh3;

use super::purposes::{Hints, Purpose, list_purposes, name_of};
use crate::steps::JointState;

/// Two positions are the same place if they are in the same box of this size, in metres.
const PLACE_SIZE: Vec3 = Vec3::new(1.0, 0.7, 1.0);
/// A joint's range is divided into this many parts, or into fewer if no rule watches it.
const WATCHED_JOINT_PARTS: f32 = 6.0;
const OTHER_JOINT_PARTS: f32 = 1.0;
/// A joint that can turn for ever is new for only this many turns.
const MOST_TURNS: f32 = 5.0;

pub type Places = (IVec3, Option<IVec3>);

pub struct Situation {
    /// Identifies what has been achieved for good: the rules that have fired, the filled sockets, and
    /// the height at which each platform has stopped.
    pub stage: u64,
    /// The number of those achievements.
    pub progress: usize,
    /// Identifies the stage, together with the joints, what is held, and what is in each zone.
    pub arrangement: u64,
    /// How much of the arrangement looks like a step towards something, such as an open door.
    pub promise: f32,
    /// Where the player is, and where any guest's avatar is.
    pub place: Places,
    /// The purposeful moves that could be made from here.
    pub purposes: Vec<Purpose>,
}

/// The box of [`PLACE_SIZE`] that `point` is in.
pub fn place_of(point: Vec3) -> IVec3 {
    (point / PLACE_SIZE).round().as_ivec3()
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Situation {
    /// Sums up `sim`, in whose run the rules with the names in `fired` have fired.
    pub fn of(sim: &Sim, fired: &BTreeSet<String>, hints: &Hints) -> Self {
        let world = sim.world();
        let achievements = Vec::from_iter(fired.iter().filter(|name| !hints.is_a_timer(name)));
        let filled_sockets =
            Vec::from_iter(world.ids_where::<&Socket>(|socket| socket.holds.is_some()));
        let platform =
            |id| (world.velocity(id) == Vec3::ZERO).then(|| place_of(world.pose(id).pos).y);
        let platforms =
            Vec::from_iter(world.ids_where::<&Patrol>(|_| true).into_iter().map(platform));
        let stage = hash_of((&achievements, &filled_sockets, platforms));

        let joints = joint_settings(sim, hints);
        let contents = zone_contents(sim, hints);
        let held = [Side::Left, Side::Right]
            .map(|side| Hold::of(world, side).map(|hold| name_of(sim, hold.id)));
        let place = place_of(world.pose(Id::PLAYER).pos);
        let avatar = guest::avatar(world).filter(|_| world.guest().is_some());
        let guest_place = avatar.map(|id| place_of(world.pose(id).pos));

        let moved_joints = joints.iter().filter(|&&setting| setting != 0).count();
        let useful_contents =
            contents.iter().filter(|((zone, name), _)| hints.are_linked(zone, name));
        let useful_count: u32 = useful_contents.map(|(_, &count)| count).sum();
        let useful_held =
            held.iter().flatten().filter(|name| hints.is_awaited(name, fired)).count();
        Self {
            stage,
            progress: achievements.len() + filled_sockets.len(),
            promise: 0.5 * moved_joints as f32 + useful_count as f32 + useful_held as f32,
            arrangement: hash_of((stage, fired.len(), joints, contents, held, place.y)),
            place: (place, guest_place),
            purposes: list_purposes(sim, fired, hints),
        }
    }
}

/// The position of each joint, as a small whole number that is 0 where the joint starts.
fn joint_settings(sim: &Sim, hints: &Hints) -> Vec<i32> {
    let setting = |id: Id| {
        let joint = JointState::of(sim.world(), id)?;
        let parts =
            if hints.is_named(name_of(sim, id)) { WATCHED_JOINT_PARTS } else { OTHER_JOINT_PARTS };
        let spans =
            (joint.position / joint.span().max(f32::EPSILON)).clamp(-MOST_TURNS, MOST_TURNS);
        Some((spans * parts).round() as i32)
    };
    sim.world().ids_where::<&RouteBlocker>(|_| true).into_iter().filter_map(setting).collect()
}

/// For each zone's name and each name of a thing, how many of those things are in that zone. Only the
/// player and what can be carried count, and only in the zones that something watches.
fn zone_contents<'a>(sim: &'a Sim, hints: &Hints) -> BTreeMap<(&'a str, &'a str), u32> {
    let world = sim.world();
    let mut counts = BTreeMap::new();
    for (id, zone) in world.all::<Zone>() {
        let zone_name = name_of(sim, id);
        for &other in zone.inside.iter().filter(|_| hints.is_named(zone_name)) {
            if other == Id::PLAYER || world.read::<Grab>(other).is_some() {
                *counts.entry((zone_name, name_of(sim, other))).or_default() += 1;
            }
        }
    }
    counts
}
