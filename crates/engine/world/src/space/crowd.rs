//! Keeps the circles of a crowd apart.

use glam::Vec2;

use super::body::SEPARATION_SPEED;
use super::grid::Grid;
use crate::math::heading;
use crate::{DT, Id};

/// Enough for overlaps to stay within a few centimetres in a crowd of a thousand.
const PASSES: usize = 4;
const NEIGHBOURS: usize = 6;
/// The share of its pace at which a blocked member sidles round the one ahead.
const SIDLE: f32 = 0.8;

/// The direction from one body to another that is on the very same spot. Each pair has its own, so
/// that a heap opens into a ring and not a line.
pub(crate) fn way_apart(from: Id, to: Id) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let [from, to] = [from, to].map(|id| heading((id.0 % 4096) as f32 * GOLDEN_ANGLE));
    (to - from).normalize_or(Vec2::X)
}

/// One circle of a crowd.
pub struct Member {
    /// Its entity.
    pub id: Id,
    /// Its centre, as seen from above.
    pub spot: Vec2,
    /// In metres.
    pub radius: f32,
    /// Of its feet and its top.
    pub heights: [f32; 2],
    /// How it wants to move in this tick.
    pub motion: Vec2,
    /// False for one that other members do not block.
    pub gives_way: bool,
    /// It is stuck, and shoulders past those that are farther from their goals. Some order is
    /// needed, or three at a gate form an arch that holds for ever.
    pub insists: bool,
    /// Metres that it has left to go.
    pub to_goal: f32,
}

impl Member {
    /// How far from its spot it can touch anything in this tick.
    fn reach(&self) -> f32 {
        self.radius * 1.1 + self.motion.length()
    }

    fn can_touch(&self, other: &Self) -> bool {
        (self.gives_way || other.gives_way)
            && self.heights[0] < other.heights[1]
            && other.heights[0] < self.heights[1]
    }

    fn yields_to(&self, other: &Self) -> bool {
        self.gives_way && !(self.insists && other.gives_way && self.to_goal < other.to_goal)
    }
}

/// A solver for circles that must not overlap. Keep it from tick to tick for its memory.
#[derive(Default)]
pub struct Crowd {
    /// In any order: nothing that comes of them depends on it.
    pub members: Vec<Member>,
    /// The pairs that can touch in this tick, in the order of their ids.
    pairs: Vec<Pair>,
    grid: Grid,
    /// Each member's spot and reach, packed closely for the search.
    circles: Vec<(Vec2, f32)>,
    /// A member, the place in `pairs` of one that it must yield to, and the way to that one.
    ahead: Vec<(u32, u32, Vec2)>,
    is_pushed: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Pair {
    ids: u64,
    places: [u32; 2],
    /// How far apart they must end this tick. Two that start inside each other take several.
    distance: f32,
}

impl Crowd {
    /// Call it once the members are in place, and before the rest.
    pub fn find_pairs(&mut self) {
        let Self { members, pairs, grid, circles, .. } = self;
        circles.clear();
        circles.extend(members.iter().map(|member| (member.spot, member.reach())));
        let all_reaches: f32 = circles.iter().map(|&(_, reach)| reach).sum();
        grid.reset(circles.len(), 4.0 * all_reaches / circles.len() as f32);
        circles.iter().for_each(|&(spot, _)| grid.push(spot));

        // Room for the closest packing, so that a crowd does not allocate as it closes in.
        pairs.clear();
        pairs.reserve(NEIGHBOURS / 2 * circles.len());
        // The larger of two finds the pair, so one giant does not widen everyone's search.
        for (a, &(spot, reach)) in circles.iter().enumerate() {
            grid.visit(spot - 2.01 * reach, spot + 2.01 * reach, |b| {
                let (other, its_reach) = circles[b];
                let together = reach + its_reach;
                if spot.distance_squared(other) < together * together
                    && (its_reach, b) < (reach, a)
                    && members[a].can_touch(&members[b])
                {
                    let places = if members[a].id < members[b].id { [a, b] } else { [b, a] };
                    let [first, second] = places.map(|place| u64::from(members[place].id.0));
                    pairs.push(Pair {
                        ids: first << 32 | second,
                        places: places.map(|it| it as u32),
                        distance: (members[a].radius + members[b].radius)
                            .min(spot.distance(other) + 2.0 * SEPARATION_SPEED * DT),
                    });
                }
            });
        }
        pairs.sort_unstable_by_key(|pair| pair.ids);
    }

    /// Turns each member's motion aside from those that it touches, or stops it where both sides are
    /// taken. A crowd that does not push needs little pulling apart.
    pub fn yield_to_neighbours(&mut self) {
        let Self { members, pairs, ahead, .. } = self;
        ahead.clear();
        ahead.reserve(NEIGHBOURS * members.len());
        for (pair, &Pair { places: [a, b], .. }) in (0..).zip(&*pairs) {
            let (first, second) = (&members[a as usize], &members[b as usize]);
            let (direction, distance) = (second.spot - first.spot).normalize_and_length();
            if distance < (first.radius + second.radius) * 1.02 {
                ahead.extend(first.yields_to(second).then_some((a, pair, direction)));
                ahead.extend(second.yields_to(first).then_some((b, pair, -direction)));
            }
        }

        ahead.sort_unstable_by_key(|&(member, pair, _)| u64::from(member) << 32 | u64::from(pair));
        for touching in ahead.chunk_by(|a, b| a.0 == b.0) {
            let motion = &mut members[touching[0].0 as usize].motion;
            let (wanted, pace) = motion.normalize_and_length();
            let is_open =
                |way: &Vec2| touching.iter().all(|&(.., neighbour)| way.dot(neighbour) < 0.05);
            if pace > 0.0 && !is_open(&wanted) {
                let sides = touching
                    .iter()
                    .map(|&(.., neighbour)| neighbour.perp() * neighbour.perp_dot(wanted).signum());
                let best =
                    sides.filter(is_open).max_by(|a, b| a.dot(wanted).total_cmp(&b.dot(wanted)));
                *motion = best.map_or(Vec2::ZERO, |side| side * pace * side.dot(wanted).max(SIDLE));
            }
        }
    }

    /// Pushes overlapping members apart. `confine` has the last word on where each may be.
    pub fn separate(&mut self, mut confine: impl FnMut(usize, Vec2) -> Vec2) {
        let Self { members, pairs, is_pushed, .. } = self;
        is_pushed.clear();
        is_pushed.resize(members.len(), true);
        for _ in 0..PASSES {
            for pair in &*pairs {
                let [a, b] = pair.places.map(|place| place as usize);
                let [first, second] =
                    members.get_disjoint_mut([a, b]).expect("a pair is two members");
                let (apart, together) = (second.spot - first.spot, pair.distance);
                if apart.length_squared() >= together * together {
                    continue;
                }
                let (direction, distance) = match apart.normalize_and_length() {
                    (_, 0.0) => (way_apart(first.id, second.id), 0.0),
                    apart => apart,
                };
                let shares = [first.yields_to(second), second.yields_to(first)].map(f32::from);
                let push = direction * (together - distance) / (shares[0] + shares[1]);
                first.spot -= push * shares[0];
                second.spot += push * shares[1];
                (is_pushed[a], is_pushed[b]) = (true, true);
            }
            for (index, is_pushed) in is_pushed.iter_mut().enumerate().filter(|(_, it)| **it) {
                (members[index].spot, *is_pushed) = (confine(index, members[index].spot), false);
            }
        }
    }
}
