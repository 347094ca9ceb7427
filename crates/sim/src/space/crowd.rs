//! Keeps the circles of a crowd apart.

use glam::{IVec2, Vec2};

/// Enough for overlaps to stay within a few centimetres in a crowd of a thousand.
const PASSES: usize = 4;
/// The share of its pace at which a blocked member sidles round the one ahead.
const SIDLE: f32 = 0.8;

pub(crate) struct Member {
    pub spot: Vec2,
    pub radius: f32,
    pub heights: [f32; 2],
    /// How it wants to move in this tick.
    pub motion: Vec2,
    /// False for one that other members do not block.
    pub gives_way: bool,
    /// It is stuck, and shoulders past those that are farther from their goals. Some order is
    /// needed, or three at a gate form an arch that holds for ever.
    pub insists: bool,
    pub to_goal: f32,
}

impl Member {
    fn yields_to(&self, other: &Self) -> bool {
        self.gives_way && !(self.insists && other.gives_way && self.to_goal < other.to_goal)
    }
}

pub(crate) struct Crowd {
    pub members: Vec<Member>,
    /// The pairs that can touch in this tick, in a stable order.
    pairs: Vec<(usize, usize)>,
}

impl Crowd {
    pub fn new(members: Vec<Member>) -> Self {
        let reach = |member: &Member| member.radius * 1.1 + member.motion.length();
        let cell_size = 2.0 * members.iter().map(reach).fold(0.0, f32::max);
        let cell = |member: &Member| (member.spot / cell_size).floor().as_ivec2();
        let mut cells: Vec<_> =
            members.iter().map(|member| cell(member).to_array()).zip(0..).collect();
        cells.sort_unstable();

        let mut pairs = Vec::new();
        for (a, first) in members.iter().enumerate() {
            let IVec2 { x, y } = cell(first);
            for column in x - 1..=x + 1 {
                let start = cells.partition_point(|&(cell, _)| cell < [column, y - 1]);
                let near = cells[start..].iter().take_while(|&&(cell, _)| cell <= [column, y + 1]);
                pairs.extend(near.map(|&(_, b)| (a, b)).filter(|&(_, b): &(usize, usize)| {
                    let second = &members[b];
                    a < b
                        && (first.gives_way || second.gives_way)
                        && first.heights[0] < second.heights[1]
                        && second.heights[0] < first.heights[1]
                        && first.spot.distance(second.spot) < reach(first) + reach(second)
                }));
            }
        }
        Self { members, pairs }
    }

    /// Turns each member's motion aside from those that it touches, or stops it where both sides are
    /// taken. A crowd that does not push needs little pulling apart.
    pub fn yield_to_neighbours(&mut self) {
        let mut ahead = Vec::new();
        for &(a, b) in &self.pairs {
            let (direction, distance) =
                (self.members[b].spot - self.members[a].spot).normalize_and_length();
            if distance < (self.members[a].radius + self.members[b].radius) * 1.02 {
                let both = [(a, b, direction), (b, a, -direction)].into_iter();
                let yielding = both
                    .filter(|&(own, other, _)| self.members[own].yields_to(&self.members[other]));
                ahead.extend(yielding.map(|(own, _, direction)| (own, direction)));
            }
        }

        ahead.sort_by_key(|&(index, _)| index);
        for touching in ahead.chunk_by(|a, b| a.0 == b.0) {
            let motion = &mut self.members[touching[0].0].motion;
            let (wanted, pace) = motion.normalize_and_length();
            let is_open =
                |way: &Vec2| touching.iter().all(|&(_, neighbour)| way.dot(neighbour) < 0.05);
            if pace > 0.0 && !is_open(&wanted) {
                let sides = touching
                    .iter()
                    .map(|&(_, neighbour)| neighbour.perp() * neighbour.perp_dot(wanted).signum());
                let best =
                    sides.filter(is_open).max_by(|a, b| a.dot(wanted).total_cmp(&b.dot(wanted)));
                *motion = best.map_or(Vec2::ZERO, |side| side * pace * side.dot(wanted).max(SIDLE));
            }
        }
    }

    /// Pushes overlapping members apart. `confine` has the last word on where each may be.
    pub fn separate(&mut self, mut confine: impl FnMut(usize, Vec2) -> Vec2) {
        for _ in 0..PASSES {
            for &(a, b) in &self.pairs {
                let [first, second] =
                    self.members.get_disjoint_mut([a, b]).expect("a pair is two members");
                let (direction, distance) = (second.spot - first.spot).normalize_and_length();
                let overlap = (first.radius + second.radius - distance).max(0.0);
                let shares = [first.yields_to(second), second.yields_to(first)].map(f32::from);
                let push = direction * overlap / (shares[0] + shares[1]);
                first.spot -= push * shares[0];
                second.spot += push * shares[1];
            }
            for (index, member) in self.members.iter_mut().enumerate() {
                member.spot = confine(index, member.spot);
            }
        }
    }
}
