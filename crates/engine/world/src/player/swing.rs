//! The velocity of a throw, from the hand's last samples.
//!
//! Runtimes give velocities that are right, wild for a frame, or always zero. So a missing one comes
//! from the poses, and each is held against its neighbours before it is believed.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::rotation_between;
use crate::{DT, Hand};

/// The ticks in 100 ms: how long after the fastest moment of a swing a trigger may come up.
const SWING_TICKS: usize = 9;
/// The ticks that it takes to open a hand.
const OPENING_TICKS: usize = 4;
/// A sample is judged among this many. One wild frame can last two ticks, and so can one wild pose.
const NEIGHBOURHOOD: usize = 5;
/// Poses may come this many ticks apart, and stand still between.
const LONGEST_POSE_GAP: usize = 4;
const KEPT_TICKS: usize = SWING_TICKS + NEIGHBOURHOOD + LONGEST_POSE_GAP;
/// A hand slower than this, in metres a second, is pointing and not throwing.
const SLOWEST_SWING: f32 = 1.5;
/// A lone velocity above this is no arm's.
const FASTEST_ARM: f32 = 15.0;
/// A script may throw a thing harder than that.
const FASTEST_STATED: f32 = 100.0;
/// The cosine of 45°. Velocities that agree so well belong to one swing.
const SAME_WAY: f32 = 0.7;

/// A hand's last samples, in the play space and newest first, from which a throw is worked out.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Swing(ArrayVec<Sample, KEPT_TICKS>);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Sample {
    pos: Vec3,
    #[serde(default)]
    rot: Quat,
    /// Zero where the runtime gave none.
    velocity: Vec3,
}

impl Swing {
    /// Call it every tick. A hand that is lost starts afresh, wherever it is found.
    pub fn note(&mut self, hand: Option<Hand>) {
        let Some(Hand { pose, velocity }) = hand else { return self.0.clear() };
        self.0.truncate(KEPT_TICKS - 1);
        self.0.insert(0, Sample { pos: pose.pos, rot: pose.rot, velocity });
    }

    /// The direction of the swing at the release, at that swing's peak speed. `None` for a
    /// hand that is only pointing. `ahead` is where the player faces.
    pub fn release(&self, ahead: Vec3) -> Option<Vec3> {
        let believed: ArrayVec<_, SWING_TICKS> =
            (0..self.0.len().min(SWING_TICKS)).map(|age| self.believed(age)).collect();
        let is_fast = |velocity: &Vec3| velocity.length() >= SLOWEST_SWING;
        // A hand that has slowed still throws, unless what it has slowed from was its wind-up.
        let was_a_throw = |it: &Vec3| it.dot(ahead) >= 0.0 && it.dot(believed[0]) >= 0.0;
        let at_release = believed.first().copied().filter(is_fast);
        let earlier = || believed.iter().copied().find(is_fast).filter(was_a_throw);
        let way = at_release
            .or_else(earlier)
            .or_else(|| self.stated_at_release(FASTEST_ARM).filter(is_fast))?
            .normalize();
        let along = believed.iter().filter(|it| it.dot(way) >= it.length() * SAME_WAY);
        let peak = along.map(|it| it.length()).fold(0.0, f32::max);
        Some(way * if peak >= SLOWEST_SWING { peak } else { self.0[0].velocity.length() })
    }

    /// The hand's velocity and spin as it lets go, however slow.
    pub fn motion(&self) -> [Vec3; 2] {
        if self.0.is_empty() {
            return [Vec3::ZERO; 2];
        }
        let now = self.stated_at_release(FASTEST_STATED).unwrap_or_else(|| self.believed(0));
        // Fingers open a moment after the fastest part of a throw.
        let recent = (1..self.0.len().min(OPENING_TICKS)).map(|age| self.believed(age));
        let along = recent.filter(|it| it.dot(now) > it.length() * now.length() * SAME_WAY);
        let speed = along.map(Vec3::length).fold(now.length(), f32::max);
        let turn = |new: &Sample, old: &Sample| {
            if new.rot == old.rot { Vec3::ZERO } else { rotation_between(old.rot, new.rot) }
        };
        let spins = [0, 1, 2].map(|age| self.rate(age, turn));
        [now.normalize_or_zero() * speed, medoid(&spins)]
    }

    /// A script may give a resting hand its velocity only as it lets go, or a tick before. A real
    /// hand never rests at exactly zero.
    fn stated_at_release(&self, fastest: f32) -> Option<Vec3> {
        let stated = self.0.first()?.velocity;
        let mut before = self.0.iter().take(NEIGHBOURHOOD).skip_while(|it| it.velocity == stated);
        let was_at_rest = before.all(|it| it.velocity == Vec3::ZERO);
        (was_at_rest && stated != Vec3::ZERO && stated.length() <= fastest).then_some(stated)
    }

    /// The newest velocity from `age` back that is no outlier among those before it.
    fn believed(&self, age: usize) -> Vec3 {
        let first = age.min(self.0.len().saturating_sub(NEIGHBOURHOOD));
        let ages = first..self.0.len().min(first + NEIGHBOURHOOD);
        let velocities: ArrayVec<_, NEIGHBOURHOOD> = ages.map(|age| self.velocity(age)).collect();
        if self.is_borne_out(age) && self.is_borne_out(age + 1) {
            let (new, old) = (self.velocity(age), self.velocity(age + 1));
            if new.dot(old) >= new.length() * old.length() * SAME_WAY {
                return new;
            }
        }
        let medoid = medoid(&velocities);
        let mut deviations: ArrayVec<_, NEIGHBOURHOOD> =
            velocities.iter().map(|it| it.distance(medoid)).collect();
        deviations.sort_unstable_by(f32::total_cmp);
        // In a smooth curve the newest is twice the median deviation from the middle.
        let tolerance = deviations[(deviations.len() - 1) / 2] * 3.0;
        let mut newest_first = velocities[age - first..].iter().copied();
        newest_first.find(|it| it.distance(medoid) <= tolerance).unwrap_or(medoid)
    }

    /// Whether the runtime gave a velocity, and the poses say the same.
    fn is_borne_out(&self, age: usize) -> bool {
        self.0.get(age).is_some_and(|Sample { velocity, .. }| {
            velocity.distance(self.velocity_of_poses(age)) < velocity.length() * 0.3
        })
    }

    fn velocity(&self, age: usize) -> Vec3 {
        match self.0[age].velocity {
            Vec3::ZERO => self.velocity_of_poses(age),
            given => given,
        }
    }

    fn velocity_of_poses(&self, age: usize) -> Vec3 {
        self.rate(age, |new, old| new.pos - old.pos)
    }

    /// How fast something changes, given its `change` from one sample to the next.
    fn rate(&self, age: usize, change: impl Fn(&Sample, &Sample) -> Vec3) -> Vec3 {
        let change = |age: usize| change(&self.0[age], &self.0[age + 1]);
        let mut moves = (age..self.0.len() - 1).filter(|&age| change(age) != Vec3::ZERO);
        let Some(last) = moves.next() else { return Vec3::ZERO };
        let gap = moves.next().map(|before| before - last).filter(|&gap| gap <= LONGEST_POSE_GAP);
        match gap.unwrap_or(1) {
            ticks if last - age < ticks => change(last) / (ticks as f32 * DT),
            _ => Vec3::ZERO,
        }
    }
}

/// The one that is nearest to all the others.
fn medoid(vectors: &[Vec3]) -> Vec3 {
    let spread = |middle: &Vec3| vectors.iter().map(|it| it.distance(*middle)).sum::<f32>();
    vectors.iter().copied().min_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or_default()
}
