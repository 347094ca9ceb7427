//! Estimates the velocity of a throw from a hand's recent samples.
//!
//! Depending on the XR runtime, a reported velocity may be accurate, may spike for a frame, or may
//! always be zero. A missing velocity is therefore derived from the poses, and each sample is
//! compared with its neighbours to reject outliers.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::rotation_between;
use crate::{DT, Hand};

/// How long after the fastest moment of a swing the trigger may be released: 100 ms.
const SWING_TICKS: usize = 9;
/// How long it takes to open a hand.
const OPENING_TICKS: usize = 4;
/// The number of samples in the outlier filter's window. One bad frame can last two ticks, and so
/// can one bad pose.
const FILTER_WINDOW: usize = 5;
/// New poses may arrive this many ticks apart, with the same pose repeated in between.
const LONGEST_POSE_GAP: usize = 4;
const KEPT_TICKS: usize = SWING_TICKS + FILTER_WINDOW + LONGEST_POSE_GAP;

/// A hand that is slower than this, in metres per second, is pointing and not throwing.
const MIN_SWING_SPEED: f32 = 1.5;
/// A single velocity sample above this, in metres per second, is too fast for a human arm.
const MAX_ARM_SPEED: f32 = 15.0;
/// The top speed, in metres per second, at which a script may throw a held object.
const MAX_SCRIPTED_SPEED: f32 = 100.0;
/// Velocities within 45° of each other belong to the same swing.
const SAME_SWING_COSINE: f32 = 0.7;
/// A reported velocity agrees with the poses if they differ by less than this fraction of its
/// speed.
const POSE_AGREEMENT: f32 = 0.3;
/// A sample is an outlier beyond this many median deviations from the medoid. On a smooth curve,
/// the newest sample is two median deviations away.
const OUTLIER_DEVIATIONS: f32 = 3.0;

/// A hand's recent samples, one per tick, from which the velocity of a throw is estimated.
///
/// The samples are in the play space, newest first, so a sample's index is its age in ticks.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Swing(ArrayVec<Sample, KEPT_TICKS>);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Sample {
    pos: Vec3,
    #[serde(default)]
    rot: Quat,
    /// The velocity that the runtime reported, or zero if it reported none.
    velocity: Vec3,
}

impl Swing {
    /// Records this tick's sample. Call it every tick. `None` means that tracking is lost, and
    /// clears the history, so that the hand's next position does not count as movement.
    ///
    /// The hand's pose and velocity must be those of one point, as they are in the result of
    /// [`hand_at_grip`](crate::DeviceInput::hand_at_grip).
    pub fn record(&mut self, hand: Option<Hand>) {
        let Some(Hand { pose, velocity }) = hand else {
            self.0.clear();
            return;
        };
        self.0.truncate(KEPT_TICKS - 1);
        self.0.insert(0, Sample { pos: pose.pos, rot: pose.rot, velocity });
    }

    /// Returns the velocity of a throw: the swing's direction at release, at the swing's peak
    /// speed. Returns `None` if the hand is only pointing. `ahead` is the direction that the player
    /// faces.
    pub fn throw_velocity(&self, ahead: Vec3) -> Option<Vec3> {
        // The recent velocities, newest first.
        let velocities: ArrayVec<_, SWING_TICKS> =
            (0..self.0.len().min(SWING_TICKS)).map(|age| self.filtered_velocity(age)).collect();

        let is_fast = |velocity: &Vec3| velocity.length() >= MIN_SWING_SPEED;
        let is_forward_swing =
            |velocity: &Vec3| velocity.dot(ahead) >= 0.0 && velocity.dot(velocities[0]) >= 0.0;

        let at_release = velocities.first().copied().filter(is_fast);
        // The direction comes from the first of three sources that has one: the velocity now, the
        // latest fast velocity, and a velocity that a test script set.
        //
        // The second is for a hand that has already slowed down. It must be a forward swing, so
        // that a wind-up does not count.
        let earlier = || velocities.iter().copied().find(is_fast).filter(is_forward_swing);
        let scripted = || self.scripted_velocity(MAX_ARM_SPEED).filter(is_fast);
        let direction = at_release.or_else(earlier).or_else(scripted)?.normalize();

        // Take the highest recent speed among the velocities within about 45° of that direction.
        let peak_speed = velocities
            .iter()
            .filter(|velocity| velocity.dot(direction) >= velocity.length() * SAME_SWING_COSINE)
            .map(|velocity| velocity.length())
            .fold(0.0, f32::max);
        // There is no fast peak only if the direction came from a scripted velocity, which the
        // outlier filter rejects. Use that velocity's own speed.
        let speed =
            if peak_speed >= MIN_SWING_SPEED { peak_speed } else { self.0[0].velocity.length() };
        Some(direction * speed)
    }

    /// Returns the hand's linear and angular velocity as it lets go, however slowly it moves.
    pub fn velocities_at_release(&self) -> [Vec3; 2] {
        if self.0.is_empty() {
            return [Vec3::ZERO; 2];
        }
        [self.linear_velocity_at_release(), self.angular_velocity_at_release()]
    }

    /// The hand's highest velocity in the time that it takes to let go, however slow that is.
    pub fn fastest_recent_velocity(&self) -> Vec3 {
        let [at_release, _] = self.velocities_at_release();
        let earlier = (1..self.0.len().min(FILTER_WINDOW)).map(|age| self.filtered_velocity(age));
        earlier.fold(at_release, |a, b| if b.length() > a.length() { b } else { a })
    }

    /// The hand's latest direction of movement, at the highest speed that it reached while opening.
    fn linear_velocity_at_release(&self) -> Vec3 {
        let latest =
            self.scripted_velocity(MAX_SCRIPTED_SPEED).unwrap_or_else(|| self.filtered_velocity(0));

        // Fingers open a moment after the fastest part of a throw, so use the recent peak speed.
        let is_same_swing = |velocity: &Vec3| {
            velocity.dot(latest) > velocity.length() * latest.length() * SAME_SWING_COSINE
        };
        let recent = (1..self.0.len().min(OPENING_TICKS)).map(|age| self.filtered_velocity(age));
        let speed = recent.filter(is_same_swing).map(Vec3::length).fold(latest.length(), f32::max);
        latest.normalize_or_zero() * speed
    }

    /// The hand's angular velocity in radians per second. Of the last three ticks' values, the most
    /// central one (the medoid) is used, so that one bad pose has no effect.
    fn angular_velocity_at_release(&self) -> Vec3 {
        let rotation = |new: &Sample, old: &Sample| {
            if new.rot == old.rot { Vec3::ZERO } else { rotation_between(old.rot, new.rot) }
        };
        medoid(&[0, 1, 2].map(|age| self.rate_of_change(age, rotation)))
    }

    /// Returns the latest reported velocity if it looks as if a test script set it, and it is no
    /// faster than `max_speed`.
    ///
    /// A script may give a resting hand a velocity only in the last tick or two, which the outlier
    /// filter would reject. Such a velocity is recognised by the samples before it being exactly
    /// zero, as a real hand's never are.
    fn scripted_velocity(&self, max_speed: f32) -> Option<Vec3> {
        let latest = self.0.first()?.velocity;
        let window = self.0.iter().take(FILTER_WINDOW);
        let mut earlier = window.skip_while(|sample| sample.velocity == latest);
        let was_at_rest = earlier.all(|sample| sample.velocity == Vec3::ZERO);
        (was_at_rest && latest != Vec3::ZERO && latest.length() <= max_speed).then_some(latest)
    }

    /// The hand's velocity `age` ticks ago, with outliers rejected. An outlier is replaced by the
    /// next older velocity that is not one.
    ///
    /// Outliers are judged by their distance from the medoid, which is the most central velocity in
    /// a window of neighbouring samples.
    fn filtered_velocity(&self, age: usize) -> Vec3 {
        // Two samples in a row that agree with the poses and with each other need no filtering.
        if self.agrees_with_poses(age) && self.agrees_with_poses(age + 1) {
            let new = self.velocity(age);
            let old = self.velocity(age + 1);
            if new.dot(old) >= new.length() * old.length() * SAME_SWING_COSINE {
                return new;
            }
        }

        // The window starts at `age`, unless it must start earlier to hold enough samples.
        let window_start = age.min(self.0.len().saturating_sub(FILTER_WINDOW));
        let window_end = self.0.len().min(window_start + FILTER_WINDOW);
        let window: ArrayVec<_, FILTER_WINDOW> =
            (window_start..window_end).map(|age| self.velocity(age)).collect();

        let medoid = medoid(&window);

        // A velocity is an outlier if it is much farther from the medoid than the median one is.
        let mut deviations: ArrayVec<_, FILTER_WINDOW> =
            window.iter().map(|velocity| velocity.distance(medoid)).collect();
        deviations.sort_unstable_by(f32::total_cmp);
        let median_deviation = deviations[(deviations.len() - 1) / 2];
        let tolerance = median_deviation * OUTLIER_DEVIATIONS;

        let mut newest_first = window[age - window_start..].iter().copied();
        newest_first.find(|velocity| velocity.distance(medoid) <= tolerance).unwrap_or(medoid)
    }

    /// Returns whether the runtime reported a velocity at `age`, and the poses confirm it.
    fn agrees_with_poses(&self, age: usize) -> bool {
        self.0.get(age).is_some_and(|Sample { velocity, .. }| {
            velocity.distance(self.velocity_from_poses(age)) < velocity.length() * POSE_AGREEMENT
        })
    }

    /// Returns the unfiltered velocity: the reported one, or else one derived from the poses.
    fn velocity(&self, age: usize) -> Vec3 {
        let reported = self.0[age].velocity;
        if reported == Vec3::ZERO { self.velocity_from_poses(age) } else { reported }
    }

    /// The velocity at `age` that the change in the hand's position implies.
    fn velocity_from_poses(&self, age: usize) -> Vec3 {
        self.rate_of_change(age, |new, old| new.pos - old.pos)
    }

    /// Returns how fast the hand's position or rotation was changing `age` ticks ago, per second.
    /// `difference(newer, older)` gives the change between two consecutive samples.
    ///
    /// Poses may arrive less often than ticks, so that some samples repeat the one before. The
    /// latest real change is therefore divided by the interval between poses, and not by one tick.
    fn rate_of_change(&self, age: usize, difference: impl Fn(&Sample, &Sample) -> Vec3) -> Vec3 {
        let change_at = |age: usize| difference(&self.0[age], &self.0[age + 1]);

        // The ages at which a new pose arrived, starting at `age` and going back in time.
        let mut change_ages = (age..self.0.len() - 1).filter(|&age| change_at(age) != Vec3::ZERO);
        let Some(latest) = change_ages.next() else { return Vec3::ZERO };

        // The gap between the last two changes shows how often new poses arrive. If the next one is
        // overdue, the hand has stopped.
        let gap = change_ages.next().map(|previous| previous - latest);
        let interval = gap.filter(|&ticks| ticks <= LONGEST_POSE_GAP).unwrap_or(1);
        let has_stopped = latest - age >= interval;
        if has_stopped { Vec3::ZERO } else { change_at(latest) / (interval as f32 * DT) }
    }
}

/// Returns the vector with the smallest total distance to all the others.
fn medoid(vectors: &[Vec3]) -> Vec3 {
    let total_distance =
        |from: &Vec3| vectors.iter().map(|other| other.distance(*from)).sum::<f32>();
    let nearest = vectors.iter().min_by(|a, b| total_distance(a).total_cmp(&total_distance(b)));
    nearest.copied().unwrap_or_default()
}
