//! Local avoidance and separation for a crowd of circles.
//!
//! Each tick has two phases. Before the members move, [`Crowd::yield_to_neighbours`] steers each
//! one around those that it touches. After they move, [`Crowd::separate`] resolves the remaining
//! overlaps.

use glam::Vec2;
use wide::f32x8;

use super::pairs::{Circle, Pairs};
use crate::math::heading;
use crate::space::SEPARATION_SPEED;
use crate::{DT, Id};

/// The number of solver passes. It keeps overlaps within a few centimetres in a crowd of a
/// thousand.
const PASSES: usize = 4;
/// The most neighbours that a member steers around. At most six of its own size fit around it.
const MAX_NEIGHBOURS: usize = 8;
/// The overlap that is tolerated, in metres, so that rounding does not jostle a crowd at rest.
const SLOP: f32 = 2e-4;
/// A blocked member sidesteps at no less than this fraction of its speed.
const SIDESTEP_SPEED: f32 = 0.8;
/// A neighbour blocks a direction only if its own direction has at least this dot product with it.
const BLOCKING_DOT: f32 = 0.05;
/// The broad phase enlarges each member's radius by this factor, so that it finds near misses too.
const BROAD_PHASE_SCALE: f32 = 1.1;
/// For steering, two members count as touching within this multiple of the sum of their radii.
const TOUCHING_SCALE: f32 = 1.02;

/// The direction from one body to another when both are on exactly the same spot. Each pair gets a
/// different direction, so that a pile spreads into a ring instead of a line.
pub(crate) fn separation_direction(from: Id, to: Id) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    // The golden angle spreads consecutive ids evenly around a ring. The id is wrapped so that the
    // angle stays precise.
    let point_on_ring = |id: Id| heading((id.0 % 4096) as f32 * GOLDEN_ANGLE);
    (point_on_ring(to) - point_on_ring(from)).normalize_or(Vec2::X)
}

/// One circle of a crowd.
#[derive(Clone, Copy)]
pub struct Member {
    /// The member's entity.
    pub id: Id,
    /// The centre of the circle, seen from above.
    pub spot: Vec2,
    /// The radius, in metres.
    pub radius: f32,
    /// The heights of the member's feet and top.
    pub heights: [f32; 2],
    /// The displacement that the member wants in this tick, in metres.
    pub motion: Vec2,
    /// Whether other members block this one.
    pub is_blocked_by_others: bool,
    /// Whether the member is stuck, and so pushes past members that are farther from their goals.
    /// Without such a priority, three members at a gate can form an arch that never breaks.
    pub has_priority: bool,
    /// The remaining distance to the member's goal, in metres. It must be finite.
    pub to_goal: f32,
}

impl Member {
    /// The farthest from its spot that the member can touch anything in this tick.
    fn broad_phase_radius(&self) -> f32 {
        self.radius * BROAD_PHASE_SCALE + self.motion.length()
    }
}

/// The data of a member that the loop over pairs reads.
#[derive(Clone, Copy)]
struct AgentData {
    spot: Vec2,
    radius: f32,
    heights: [f32; 2],
    /// The member gives way to each member whose `rank` is below this.
    yields_below: f32,
    /// A lower rank has the right of way.
    rank: f32,
}

impl AgentData {
    /// Copies a member's shape, and encodes its right of way as two numbers, so that
    /// [`Self::yields_to`] is a single comparison.
    ///
    /// A member gives way to each member whose `rank` is below its own `yields_below`. The rank is
    /// normally the distance to the goal. A member that others cannot block has the lowest possible
    /// rank, so every ordinary member gives way to it.
    fn new(member: &Member) -> Self {
        const BELOW_EVERY_RANK: f32 = f32::NEG_INFINITY;
        const ABOVE_EVERY_RANK: f32 = f32::INFINITY;

        let &Member { spot, radius, heights, to_goal, .. } = member;
        let rank = if member.is_blocked_by_others { to_goal } else { BELOW_EVERY_RANK };
        let yields_below = if !member.is_blocked_by_others {
            // It gives way to no one.
            BELOW_EVERY_RANK
        } else if member.has_priority {
            // It gives way only to members that are at least as near to their goals.
            to_goal.next_up()
        } else {
            // It gives way to everyone.
            ABOVE_EVERY_RANK
        };
        Self { spot, radius, heights, yields_below, rank }
    }

    /// Whether this member must give way to `other`.
    fn yields_to(&self, other: &Self) -> bool {
        other.rank < self.yields_below
    }

    /// Whether the two members share any height, so that neither can pass over the other.
    fn overlaps_vertically(&self, other: &Self) -> bool {
        let [feet, top] = self.heights;
        let [other_feet, other_top] = other.heights;
        feet < other_top && other_feet < top
    }
}

/// A solver for circles that must not overlap. Keep it between ticks to reuse its memory.
#[derive(Default)]
pub struct Crowd {
    /// The members, in any order. The results do not depend on the order.
    pub members: Vec<Member>,
    /// The broad phase. The fields below index members in its sorted order, `pairs.order`.
    pairs: Pairs,
    /// The pairs that can touch in this tick.
    contacts: Vec<Contact>,
    agents: Vec<AgentData>,
    blockers: Vec<Blockers>,
    spots: Vec<Vec2>,
    was_pushed: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Contact {
    /// The two members, as indices in sorted order.
    indices: [u32; 2],
    /// The distance that their centres must have at the end of this tick, in metres. Members that
    /// start deep inside each other take several ticks to separate.
    min_distance: f32,
    /// The fraction of a correction that the first member takes.
    first_share: f32,
}

/// The unit directions to the neighbours that a member touches and must yield to, laid out for
/// SIMD. Lanes from `count` onward hold stale values.
#[derive(Clone, Copy, Default)]
struct Blockers {
    xs: [f32; MAX_NEIGHBOURS],
    ys: [f32; MAX_NEIGHBOURS],
    count: usize,
}

impl Blockers {
    /// Adds the unit direction to one more blocking neighbour. Does nothing if there are already
    /// [`MAX_NEIGHBOURS`].
    fn push(&mut self, direction: Vec2) {
        if self.count < MAX_NEIGHBOURS {
            self.xs[self.count] = direction.x;
            self.ys[self.count] = direction.y;
            self.count += 1;
        }
    }

    /// Returns `motion` if no blocker is in its way, and otherwise a sidestep around the blockers.
    fn steer(&self, motion: Vec2) -> Vec2 {
        let speed = motion.length();
        // For each blocker, the speed at which the motion approaches it.
        let approach = f32x8::from(self.xs) * motion.x + f32x8::from(self.ys) * motion.y;

        // Each SIMD lane holds one blocker, and gives one bit. It is set if the motion heads into
        // that blocker.
        let blocking_lanes = approach.simd_ge(f32x8::splat(BLOCKING_DOT * speed)).to_bitmask();
        let is_way_clear = blocking_lanes & self.used_lanes() == 0;
        if is_way_clear && speed > 0.0 { motion } else { self.sidestep(motion, speed) }
    }

    /// Deflects `motion` so that it slides past one blocker without heading into another. Returns
    /// zero if every such way is blocked. `speed` is the length of `motion`.
    ///
    /// A *blocker* is a touching neighbour that this member must give way to. Each SIMD lane holds
    /// the unit direction to one blocker.
    #[inline]
    fn sidestep(&self, motion: Vec2, speed: f32) -> Vec2 {
        // The way past a blocker is along a tangent, at right angles to the direction to that
        // blocker. `sideways` is the motion's signed speed along that line. Its sign chooses which
        // of the two opposite tangents is nearer to the motion.
        let xs = f32x8::from(self.xs);
        let ys = f32x8::from(self.ys);
        let sideways = xs * motion.y - ys * motion.x;
        let tangent_xs = (-ys).flipsign(sideways);
        let tangent_ys = xs.flipsign(sideways);

        // A tangent is open if it heads into none of the blockers. All eight are tested at once.
        let mut worst_dot = f32x8::ZERO;
        for (&x, &y) in self.xs.iter().zip(&self.ys).take(self.count) {
            worst_dot = worst_dot.fast_max(tangent_xs * x + tangent_ys * y);
        }
        let unblocked_lanes = worst_dot.simd_lt(f32x8::splat(BLOCKING_DOT)).to_bitmask();
        let open_lanes = unblocked_lanes & self.used_lanes();
        if open_lanes == 0 {
            return Vec2::ZERO;
        }

        // Take the open tangent that keeps the most speed. Positive floats sort like their bits.
        let tangent_speeds = sideways.abs().to_array();
        let is_open = |lane: &usize| open_lanes & (1 << lane) != 0;
        let best_lane =
            (0..self.count).filter(is_open).max_by_key(|&lane| tangent_speeds[lane].to_bits());
        let Some(lane) = best_lane else { return Vec2::ZERO };
        let tangent = Vec2::new(tangent_xs.to_array()[lane], tangent_ys.to_array()[lane]);

        // A nearly head-on motion has little speed along the tangent, so a minimum applies.
        tangent * tangent_speeds[lane].max(SIDESTEP_SPEED * speed)
    }

    /// A mask with one bit set for each SIMD lane that holds a blocker: the lowest `count` bits.
    #[inline]
    fn used_lanes(&self) -> u32 {
        !(u32::MAX << self.count)
    }
}

impl Crowd {
    /// Steers each member's motion around the members that it touches, so that little overlap is
    /// left for [`Self::separate`] to resolve. Call it after filling `members` and before moving
    /// them.
    #[inline(never)]
    pub fn yield_to_neighbours(&mut self) {
        let Self { members, pairs, contacts, agents, blockers, .. } = self;

        // The broad phase finds the pairs of members that could touch in this tick.
        let circle = |member: &Member| Circle {
            spot: member.spot,
            radius: member.broad_phase_radius(),
            id: member.id,
        };
        pairs.find(members.iter().map(circle));

        // Reserve for the densest packing even while nothing touches, so that the crowd does not
        // allocate as it closes in.
        blockers.resize(members.len(), Blockers::default());
        contacts.clear();
        contacts.reserve(4 * members.len());
        agents.clear();
        agents.reserve(members.len());
        if pairs.found.is_empty() {
            return;
        }

        // From here on, members are in the broad phase's sorted order. `pairs.order` maps an index
        // in that order back to an index in `members`.
        agents.extend(pairs.order.iter().map(|&index| AgentData::new(&members[index as usize])));
        let blockers = &mut blockers[..agents.len()];
        collect_contacts(&pairs.found, agents, blockers, contacts);

        for (blockers, &index) in blockers.iter_mut().zip(&pairs.order) {
            if blockers.count == 0 {
                continue;
            }
            let motion = &mut members[index as usize].motion;
            if *motion != Vec2::ZERO {
                *motion = blockers.steer(*motion);
            }
            // Leave the list empty for the next tick.
            blockers.count = 0;
        }
    }

    /// Pushes overlapping members apart, in up to four passes.
    ///
    /// After each pass, `confine` keeps the pushed members out of walls. It is given a member's
    /// index and its proposed spot, and returns the spot that the member may take.
    #[inline(never)]
    pub fn separate(&mut self, mut confine: impl FnMut(usize, Vec2) -> Vec2) {
        let Self { members, pairs: Pairs { order, .. }, contacts, spots, was_pushed, .. } = self;

        // Work on a copy of the positions, in the sorted order by which `contacts` refers to
        // members. `order` maps an index in that order back to an index in `members`.
        spots.clear();
        spots.extend(order.iter().map(|&index| members[index as usize].spot));
        // Every member is confined in the first pass, whether or not it is pushed.
        was_pushed.clear();
        was_pushed.resize(members.len(), true);

        for pass in 0..PASSES {
            let mut any_pushed = pass == 0;
            for &Contact { indices, min_distance, first_share } in &*contacts {
                let a = indices[0] as usize;
                let b = indices[1] as usize;
                let offset = spots[b] - spots[a];
                let tolerated = min_distance - SLOP;
                if offset.length_squared() >= tolerated * tolerated {
                    continue;
                }

                let distance = offset.length();
                // `push` is how much the offset from `a` to `b` must grow to reach `min_distance`.
                let push = if distance == 0.0 {
                    let id_at = |index: usize| members[order[index] as usize].id;
                    separation_direction(id_at(a), id_at(b)) * min_distance
                } else {
                    offset * (min_distance / distance - 1.0)
                };
                spots[a] -= push * first_share;
                spots[b] += push * (1.0 - first_share);
                was_pushed[a] = true;
                was_pushed[b] = true;
                any_pushed = true;
            }
            if !any_pushed {
                break;
            }

            // Confine each member that was pushed, and clear its flag for the next pass.
            for ((spot, pushed), &index) in spots.iter_mut().zip(&mut *was_pushed).zip(&*order) {
                if std::mem::take(pushed) {
                    *spot = confine(index as usize, *spot);
                }
            }
        }

        for (&index, &spot) in order.iter().zip(&*spots) {
            members[index as usize].spot = spot;
        }
    }
}

/// The crowd's narrow phase. It examines each of the nearby `pairs`, which are indices into
/// `agents`, and fills two lists.
///
/// `contacts` gets each pair in which at least one member must give way. Those pairs are pushed
/// apart after they have moved.
///
/// `blockers` gets, for each member, the directions to the neighbours that it already touches and
/// must give way to. The member steers around those before it moves.
#[inline]
fn collect_contacts(
    pairs: &[[u32; 2]],
    agents: &[AgentData],
    blockers: &mut [Blockers],
    contacts: &mut Vec<Contact>,
) {
    for &indices in pairs {
        let a = indices[0] as usize;
        let b = indices[1] as usize;
        let first = &agents[a];
        let second = &agents[b];
        if !first.overlaps_vertically(second) {
            continue;
        }

        let first_yields = first.yields_to(second);
        let second_yields = second.yields_to(first);
        // The members that give way share the correction between them.
        let first_share = match (first_yields, second_yields) {
            (true, true) => 0.5,
            (true, false) => 1.0,
            (false, true) => 0.0,
            (false, false) => continue,
        };

        let offset = second.spot - first.spot;
        let distance = offset.length();
        let radius_sum = first.radius + second.radius;
        if distance < radius_sum * TOUCHING_SCALE {
            let direction = if distance > 0.0 { offset / distance } else { Vec2::X };
            if first_yields {
                blockers[a].push(direction);
            }
            if second_yields {
                blockers[b].push(-direction);
            }
        }

        // Each member may be pushed at only `SEPARATION_SPEED`, so a deep overlap takes several
        // ticks to resolve.
        let after_separating = distance + 2.0 * SEPARATION_SPEED * DT;
        let min_distance =
            if after_separating < radius_sum { after_separating } else { radius_sum };
        contacts.push(Contact { indices, min_distance, first_share });
    }
}
