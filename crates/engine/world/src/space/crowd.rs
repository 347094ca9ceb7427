//! Keeps the circles of a crowd apart.

use std::array;

use glam::Vec2;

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
    pairs: Pairs,
    /// The pairs that can touch in this tick. These and the rest go by places in the order of `pairs`.
    contacts: Vec<Contact>,
    sorted: Vec<Member>,
    /// For each pair: the way from the first to the second, and how far that is.
    gaps: Vec<(Vec2, f32)>,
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

/// The ways to those that a member touches and must yield to. The rest are zero.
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
        let (Self { xs, ys, count }, pace) = (self, motion.length());
        let toward: Lanes = array::from_fn(|it| xs[it] * motion.x + ys[it] * motion.y);
        if toward.into_iter().fold(0.0, greater) < SQUARE_ON * pace {
            return motion;
        }
        // There is a way round each neighbour. All are tried at once, which the compiler does in vectors.
        let across: Lanes = array::from_fn(|it| xs[it] * motion.y - ys[it] * motion.x);
        let side_xs: Lanes = array::from_fn(|it| -ys[it] * 1_f32.copysign(across[it]));
        let side_ys: Lanes = array::from_fn(|it| xs[it] * 1_f32.copysign(across[it]));
        let mut barred = [0.0; NEIGHBOURS];
        for (x, y) in xs.iter().zip(ys).take(*count) {
            barred = array::from_fn(|it| greater(barred[it], side_xs[it] * x + side_ys[it] * y));
        }
        let open = (0..*count).filter(|&it| barred[it] < SQUARE_ON);
        open.max_by_key(|&it| across[it].abs().to_bits()).map_or(Vec2::ZERO, |it| {
            Vec2::new(side_xs[it], side_ys[it]) * greater(across[it].abs(), SIDLE * pace)
        })
    }
}

/// Unlike `max` it does not look out for NaN, and so is one instruction.
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Crowd {
    /// Turns each member's motion aside from those that it touches. A crowd that does not push needs
    /// little pulling apart. Call it once the members are in place, and before they move.
    #[inline(never)]
    pub fn yield_to_neighbours(&mut self) {
        let Self { members, pairs, contacts, sorted, gaps, ahead, .. } = self;
        pairs.find(members.iter().map(|it| Circle { spot: it.spot, reach: it.reach(), id: it.id }));
        ahead.clear();
        ahead.reserve(members.len());
        contacts.clear();
        contacts.reserve(4 * members.len());
        sorted.clear();
        sorted.reserve(members.len());
        gaps.clear();
        gaps.reserve(4 * members.len());
        if pairs.found.is_empty() {
            return;
        }
        ahead.resize(members.len(), Ahead::default());
        sorted.extend(pairs.order.iter().map(|&it| members[it as usize]));
        // In a loop of their own, the square roots need not wait for each other.
        gaps.extend(pairs.found.iter().map(|&[a, b]| {
            let apart = sorted[b as usize].spot - sorted[a as usize].spot;
            let distance = apart.length();
            (if distance > 0.0 { apart / distance } else { Vec2::X }, distance)
        }));
        for (&places, &(way, distance)) in pairs.found.iter().zip(&*gaps) {
            let [a, b] = places.map(|it| it as usize);
            let (first, second) = (&sorted[a], &sorted[b]);
            if !first.can_touch(second) {
                continue;
            }
            let (girth, yields) =
                (first.radius + second.radius, [first.yields_to(second), second.yields_to(first)]);
            let touches = distance < girth * 1.02;
            ahead[a].add_if(touches && yields[0], way);
            ahead[b].add_if(touches && yields[1], -way);
            contacts.push(Contact {
                places,
                distance: girth.min(distance + 2.0 * SEPARATION_SPEED * DT),
                share: if yields[0] == yields[1] { 0.5 } else { f32::from(yields[0]) },
            });
        }
        for ((ahead, member), &place) in ahead.iter().zip(&*sorted).zip(&pairs.order) {
            if ahead.count > 0 && member.motion != Vec2::ZERO {
                members[place as usize].motion = ahead.steer(member.motion);
            }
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
                let [a, b] = places.map(|it| it as usize);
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
