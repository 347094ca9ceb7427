//! Keeps the circles of a crowd apart.

use glam::Vec2;
use wide::f32x8;

use super::body::SEPARATION_SPEED;
use super::pairs::{Circle, Pairs};
use crate::math::heading;
use crate::{DT, Id};

/// Enough for overlaps to stay within a few centimetres in a crowd of a thousand.
const PASSES: usize = 4;
/// Of those that a member touches, it minds so many. No more than six of its own size fit round it.
const NEIGHBOURS: usize = 8;
/// Metres of overlap that are let be, so that a crowd at rest is not pushed about by rounding.
const SLOP: f32 = 2e-4;
/// The share of its pace at which a blocked member sidles round the one ahead.
const SIDLE: f32 = 0.8;
/// A way whose cosine with that to a neighbour is less than this passes it.
const SQUARE_ON: f32 = 0.05;

/// The direction from one body to another that is on the very same spot. Each pair has its own, so
/// that a heap opens into a ring and not a line.
pub(crate) fn way_apart(from: Id, to: Id) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let [from, to] = [from, to].map(|id| heading((id.0 % 4096) as f32 * GOLDEN_ANGLE));
    (to - from).normalize_or(Vec2::X)
}

/// One circle of a crowd.
#[derive(Clone, Copy)]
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
    /// Metres that it has left to go, which are finite.
    pub to_goal: f32,
}

impl Member {
    /// How far from its spot it can touch anything in this tick.
    fn reach(&self) -> f32 {
        self.radius * 1.1 + self.motion.length()
    }
}

/// What its pairs need of a member.
#[derive(Clone, Copy)]
struct AgentData {
    spot: Vec2,
    radius: f32,
    heights: [f32; 2],
    /// It yields to those whose `rank` is below this.
    yields_below: f32,
    rank: f32,
}

impl AgentData {
    fn of(&Member { spot, radius, heights, gives_way, insists, to_goal, .. }: &Member) -> Self {
        let (yields_below, rank) = match (gives_way, insists) {
            (false, _) => (f32::NEG_INFINITY, f32::NEG_INFINITY),
            (true, false) => (f32::INFINITY, to_goal),
            (true, true) => (to_goal.next_up(), to_goal),
        };
        Self { spot, radius, heights, yields_below, rank }
    }
}

/// A solver for circles that must not overlap. Keep it from tick to tick for its memory.
#[derive(Default)]
pub struct Crowd {
    /// In any order: nothing that comes of them depends on it.
    pub members: Vec<Member>,
    pairs: Pairs,
    /// The pairs that can touch in this tick. These and the rest go by places in the order of `pairs`.
    contacts: Vec<Contact>,
    sorted: Vec<AgentData>,
    ahead: Vec<Ahead>,
    spots: Vec<Vec2>,
    is_pushed: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Contact {
    places: [u32; 2],
    /// How far apart they must end this tick. Two that start inside each other take several.
    distance: f32,
    /// The first one's share of a push.
    share: f32,
}

type Lanes = [f32; NEIGHBOURS];

/// The ways to those that a member touches and must yield to. Lanes past `count` mean nothing.
#[derive(Clone, Copy, Default)]
struct Ahead {
    xs: Lanes,
    ys: Lanes,
    count: usize,
}

impl Ahead {
    fn add_if(&mut self, counts: bool, way: Vec2) {
        if counts && self.count < NEIGHBOURS {
            (self.xs[self.count], self.ys[self.count]) = way.into();
            self.count += 1;
        }
    }

    /// Turns `motion` aside, or stops it where both sides are taken.
    fn steer(&self, motion: Vec2) -> Vec2 {
        let (xs, ys, pace) = (f32x8::from(self.xs), f32x8::from(self.ys), motion.length());
        let toward = xs * motion.x + ys * motion.y;
        let used = !(u32::MAX << self.count);
        if toward.simd_ge(f32x8::splat(SQUARE_ON * pace)).to_bitmask() & used == 0 && pace > 0.0 {
            return motion;
        }
        // There is a way round each neighbour, and all are tried at once.
        let across = xs * motion.y - ys * motion.x;
        let (side_xs, side_ys) = ((-ys).flipsign(across), xs.flipsign(across));
        let mut barred = f32x8::ZERO;
        for (&x, &y) in self.xs.iter().zip(&self.ys).take(self.count) {
            barred = barred.fast_max(side_xs * x + side_ys * y);
        }
        let open = barred.simd_lt(f32x8::splat(SQUARE_ON)).to_bitmask() & used;
        if open == 0 {
            return Vec2::ZERO;
        }
        let (across, side_xs, side_ys) =
            (across.abs().to_array(), side_xs.to_array(), side_ys.to_array());
        let best =
            (0..self.count).filter(|it| open >> it & 1 == 1).max_by_key(|&it| across[it].to_bits());
        best.map_or(Vec2::ZERO, |it| {
            Vec2::new(side_xs[it], side_ys[it]) * across[it].max(SIDLE * pace)
        })
    }
}

impl Crowd {
    /// Turns each member's motion aside from those that it touches. A crowd that does not push needs
    /// little pulling apart. Call it once the members are in place, and before they move.
    #[inline(never)]
    pub fn yield_to_neighbours(&mut self) {
        let Self { members, pairs, contacts, sorted, ahead, .. } = self;
        pairs.find(members.iter().map(|it| Circle { spot: it.spot, reach: it.reach(), id: it.id }));
        ahead.resize(members.len(), Ahead::default());
        contacts.clear();
        contacts.reserve(4 * members.len());
        sorted.clear();
        sorted.reserve(members.len());
        if pairs.found.is_empty() {
            return;
        }
        sorted.extend(pairs.order.iter().map(|&it| AgentData::of(&members[it as usize])));
        let (sorted, ahead) = (&sorted[..], &mut ahead[..sorted.len()]);
        for &places in &pairs.found {
            let (a, b) = (places[0] as usize, places[1] as usize);
            let (first, second) = (&sorted[a], &sorted[b]);
            let yields = [second.rank < first.yields_below, first.rank < second.yields_below];
            let are_level =
                first.heights[0] < second.heights[1] && second.heights[0] < first.heights[1];
            let share = match yields {
                _ if !are_level => continue,
                [true, true] => 0.5,
                [true, false] => 1.0,
                [false, true] => 0.0,
                [false, false] => continue,
            };
            let (apart, girth) = (second.spot - first.spot, first.radius + second.radius);
            let distance = apart.length();
            if distance < girth * 1.02 {
                let way = if distance > 0.0 { apart / distance } else { Vec2::X };
                ahead[a].add_if(yields[0], way);
                ahead[b].add_if(yields[1], -way);
            }
            let parted = distance + 2.0 * SEPARATION_SPEED * DT;
            contacts.push(Contact {
                places,
                distance: if parted < girth { parted } else { girth },
                share,
            });
        }
        for (ahead, &place) in ahead.iter_mut().zip(&pairs.order).filter(|it| it.0.count > 0) {
            let motion = &mut members[place as usize].motion;
            if *motion != Vec2::ZERO {
                *motion = ahead.steer(*motion);
            }
            ahead.count = 0;
        }
    }

    /// Pushes overlapping members apart. `confine` has the last word on where each may be.
    #[inline(never)]
    pub fn separate(&mut self, mut confine: impl FnMut(usize, Vec2) -> Vec2) {
        let Self { members, pairs: Pairs { order, .. }, contacts, spots, is_pushed, .. } = self;
        spots.clear();
        spots.extend(order.iter().map(|&it| members[it as usize].spot));
        is_pushed.clear();
        is_pushed.resize(members.len(), true);
        for pass in 0..PASSES {
            let mut has_pushed = pass == 0;
            for &Contact { places, distance: together, share } in &*contacts {
                let (a, b) = (places[0] as usize, places[1] as usize);
                let (apart, nearest) = (spots[b] - spots[a], together - SLOP);
                if apart.length_squared() >= nearest * nearest {
                    continue;
                }
                let push = match apart.length() {
                    0.0 => {
                        let [from, to] = [a, b].map(|it| members[order[it] as usize].id);
                        way_apart(from, to) * together
                    }
                    distance => apart * (together / distance - 1.0),
                };
                spots[a] -= push * share;
                spots[b] += push * (1.0 - share);
                (is_pushed[a], is_pushed[b], has_pushed) = (true, true, true);
            }
            if !has_pushed {
                break;
            }
            for ((spot, is_pushed), &place) in spots.iter_mut().zip(&mut *is_pushed).zip(&*order) {
                if std::mem::take(is_pushed) {
                    *spot = confine(place as usize, *spot);
                }
            }
        }
        order.iter().zip(&*spots).for_each(|(&place, &spot)| members[place as usize].spot = spot);
    }
}
