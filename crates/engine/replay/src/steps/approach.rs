//! Chooses where to stand in order to touch something, and the path that the hand takes to it.
//!
//! A hand's path has two straight parts. It goes level from the front of the body to an *entry
//! point*, and then straight down from there to the point to be touched. That takes it over the rim
//! of a drawer, or into a cupboard if the entry point is not raised at all.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_world::joint::is_jointed;
use onigokko_world::math::{heading, lift};
use onigokko_world::player::hands::foresight::first_obstacle;
use onigokko_world::space::{Body, Motion, Solid};
use onigokko_world::{Id, Sim, World};

use super::body::{HIGHEST_REACH, LOWEST_REACH, feet, horizontal_reach};
use super::legs::Legs;

/// The radius in metres of the opening that a hand needs.
const HAND_RADIUS: f32 = 0.02;
/// A hand may knock a movable thing that is within this many metres of its path.
const KNOCKING_RADIUS: f32 = 0.1;
/// The body would sooner walk this many more metres than risk that.
const KNOCKING_COST: f32 = 1.5;
/// The hand sets out this many metres in front of the body's axis.
const FRONT_OF_BODY: f32 = 0.15;
/// The distances in metres from a point at which the body tries standing.
const STANDING_DISTANCES: [f32; 5] = [0.35, 0.5, 0.62, 0.75, 0.9];
/// The number of directions from a point in which it tries standing.
const DIRECTIONS: u8 = 16;
/// The body prefers not to reach further than this many metres.
const COMFORTABLE_REACH: f32 = 0.62;
/// Each metre of reach beyond that is as bad as this many metres of walking.
const STRETCH_COST: f32 = 3.0;
/// The body never stands closer than this many metres to the point, which would be under its feet.
const SHORTEST_REACH: f32 = 0.25;
/// The body's axis stays this many metres from whatever a door will sweep through.
const SWEEP_CLEARANCE: f32 = 0.26;
/// The heights above the feet between which the body can be in a door's way.
const BODY_HEIGHTS: [f32; 2] = [0.0, 1.7];

/// A point that the hand could go to.
#[derive(Clone, Copy)]
pub struct Touch {
    pub point: Vec3,
    /// How much worse than the ideal this point is, as a number of metres of walking.
    pub cost: f32,
    /// Points that the hand will go on to, which are better reached without a step.
    pub later: [Vec3; 2],
}

impl Touch {
    pub fn new(point: Vec3, cost: f32) -> Self {
        Self { point, cost, later: [point; 2] }
    }
}

/// What a task needs of an approach.
pub struct Request<'a> {
    pub touches: &'a [Touch],
    /// The heights above a touch at which its entry point is tried, in metres, the best first.
    pub entry_heights: &'a [f32],
    /// The entities that are not in the hand's way.
    pub is_ignored: &'a dyn Fn(Id) -> bool,
    /// An entity that is not in the way below the entry point, as a peg is not for a ring.
    pub threaded: Option<Id>,
    /// Solids that the body must stand clear of.
    pub swept: &'a [Solid],
}

/// A way of getting a hand to a [`Touch`], in world space.
#[derive(Clone, Copy)]
pub struct Approach {
    pub stance: Vec3,
    /// The hand's path: the front of the body, the entry point, and the touch.
    pub path: [Vec3; 3],
}

/// Why there is no approach.
pub enum Hindrance {
    /// This entity is in the hand's way.
    Obstacle(Id),
    /// Every place within reach is in the way of the thing that is to be moved.
    NoRoom,
    /// The player cannot walk to any place that is within reach.
    NoRoute,
}

/// One place to stand for one touch.
struct Candidate {
    cost: f32,
    /// An index into the request's touches.
    touch: usize,
    /// `None` stands for where the player is.
    spot: Option<Vec2>,
}

/// Points on circles of the given radii round `centre`.
pub fn rings(centre: Vec2, radii: &[f32]) -> impl Iterator<Item = Vec2> {
    let direction = |index| heading(f32::from(index) / f32::from(DIRECTIONS) * TAU);
    radii.iter().flat_map(move |&radius| {
        (0..DIRECTIONS).map(move |index| centre + direction(index) * radius)
    })
}

/// Whether a body at `stance` can reach `point`, if nothing is in the way.
pub fn is_within_reach(stance: Vec3, point: Vec3) -> bool {
    let height = point.y - stance.y;
    (LOWEST_REACH..=HIGHEST_REACH).contains(&height)
        && stance.xz().distance(point.xz()) <= horizontal_reach(height)
}

/// Finds the approach that takes the least walking and stretching. Survey the routes first.
pub fn plan(sim: &Sim, legs: &Legs, request: &Request<'_>) -> Result<Approach, Hindrance> {
    let world = sim.world();
    let mut obstacles = Vec::new();
    let mut lacked_room = false;

    let entries =
        Vec::from_iter(request.touches.iter().map(|touch| entry_points(world, request, touch)));
    // The best approach so far that works, but may knock something, and its cost.
    let mut risky: Option<(Approach, f32)> = None;
    for Candidate { touch, spot, cost } in candidates(world, request) {
        if risky.is_some_and(|(_, risky_cost)| cost > risky_cost + KNOCKING_COST) {
            break;
        }
        let point = request.touches[touch].point;
        let Some(stance) = stance_for(world, legs, point, spot) else { continue };
        if request.swept.iter().any(|solid| is_in_the_way_of(stance, solid)) {
            lacked_room = true;
            continue;
        }

        for &entry in &entries[touch] {
            match entry.and_then(|entry| path_from(world, request, stance, entry, point)) {
                Ok(path) if may_knock_something(world, request, path) => {
                    risky.get_or_insert((Approach { stance, path }, cost));
                }
                Ok(path) => return Ok(Approach { stance, path }),
                Err(obstacle) => obstacles.extend(obstacle),
            }
        }
    }

    if let Some((approach, _)) = risky {
        return Ok(approach);
    }
    Err(match most_to_blame(world, obstacles) {
        Some(obstacle) => Hindrance::Obstacle(obstacle),
        None if lacked_room => Hindrance::NoRoom,
        None => Hindrance::NoRoute,
    })
}

/// Every place to stand for every touch, the cheapest first.
fn candidates(world: &World, request: &Request<'_>) -> Vec<Candidate> {
    let here = feet(world).xz();
    let mut candidates = Vec::new();
    for (index, touch) in request.touches.iter().enumerate() {
        let around = rings(touch.point.xz(), &STANDING_DISTANCES).map(Some);
        for spot in std::iter::once(None).chain(around) {
            let standing_at = spot.unwrap_or(here);
            let stretch =
                |point: Vec3| (standing_at.distance(point.xz()) - COMFORTABLE_REACH).max(0.0);
            let worst_stretch =
                touch.later.map(stretch).into_iter().fold(stretch(touch.point), f32::max);
            let cost = touch.cost + here.distance(standing_at) + worst_stretch * STRETCH_COST;
            candidates.push(Candidate { cost, touch: index, spot });
        }
    }
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    candidates
}

/// Where the feet would be at `spot`, if the player can walk there and reach `point` from there.
fn stance_for(world: &World, legs: &Legs, point: Vec3, spot: Option<Vec2>) -> Option<Vec3> {
    /// A spot that is just off the mesh moves onto it by up to this many metres.
    const SNAP_DISTANCE: f32 = 0.07;

    let heights = [point.y - HIGHEST_REACH, point.y - LOWEST_REACH];
    let stance = match spot {
        Some(spot) => legs.standing_place(world, spot, SNAP_DISTANCE, heights)?,
        None => feet(world),
    };
    let is_far_enough = stance.xz().distance(point.xz()) >= SHORTEST_REACH || !legs.can_walk();
    (is_within_reach(stance, point) && is_far_enough).then_some(stance)
}

/// The entry point for each of the request's heights, or what is in the way below that point.
fn entry_points(
    world: &World,
    request: &Request<'_>,
    touch: &Touch,
) -> Vec<Result<Vec3, Option<Id>>> {
    let entry = |height: &f32| {
        let entry = touch.point + Vec3::Y * *height;
        // Even an entry point that is not raised is swept a little, to find what it is inside.
        let sweep = [entry + Vec3::Y * 0.001, touch.point];
        let is_ignored = |id| (request.is_ignored)(id) || Some(id) == request.threaded;
        match first_obstacle(world, sweep, HAND_RADIUS, &is_ignored) {
            Some(obstacle) => Err(Some(obstacle)),
            None => Ok(entry),
        }
    };
    request.entry_heights.iter().map(entry).collect()
}

/// The hand's path from a body at `stance` to `point`. The error is what is in its way, or `None`
/// if the entry point is out of reach.
fn path_from(
    world: &World,
    request: &Request<'_>,
    stance: Vec3,
    entry: Vec3,
    point: Vec3,
) -> Result<[Vec3; 3], Option<Id>> {
    if !is_within_reach(stance, entry) {
        return Err(None);
    }
    let axis = lift(stance.xz(), entry.y);
    match first_obstacle(world, [axis, entry], HAND_RADIUS, request.is_ignored) {
        Some(obstacle) => Err(Some(obstacle)),
        None => Ok([axis.move_towards(entry, FRONT_OF_BODY), entry, point]),
    }
}

/// Whether a hand on `path` would pass close to a lever, or anything else that it could move.
fn may_knock_something(world: &World, request: &Request<'_>, [start, entry, _]: [Vec3; 3]) -> bool {
    let is_safe = |id| {
        let is_movable = world.read::<Body>(id).is_some_and(|body| body.motion == Motion::Dynamic);
        !is_movable || (request.is_ignored)(id)
    };
    first_obstacle(world, [start, entry], KNOCKING_RADIUS, &is_safe).is_some()
}

/// Whether a body at `stance` would stop `solid` from being where it is.
fn is_in_the_way_of(stance: Vec3, solid: &Solid) -> bool {
    let [lowest, highest] = BODY_HEIGHTS.map(|height| stance.y + height);
    solid.top > lowest && solid.bottom < highest && solid.distance_to(stance.xz()) < SWEEP_CLEARANCE
}

/// Chooses the obstacle to name in a message. Something that opens, such as a lid, is the most useful
/// to name. Otherwise it is the one that was met most often.
fn most_to_blame(world: &World, mut obstacles: Vec<Id>) -> Option<Id> {
    obstacles.sort_unstable();
    let groups = obstacles.chunk_by(|a, b| a == b);
    groups.max_by_key(|group| (is_jointed(world, group[0]), group.len())).map(|group| group[0])
}
