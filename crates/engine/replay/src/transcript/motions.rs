//! Recognises a blow or a push that moves a loose body, and keeps it as a few poses.

use std::collections::{BTreeMap, VecDeque};

use glam::{EulerRot, Vec3};
use onigokko_world::activity::State;
use onigokko_world::joint::is_jointed;
use onigokko_world::math::rotation_between;
use onigokko_world::player::hands::foresight::touching;
use onigokko_world::player::hands::{Grabbed, Hold, Side};
use onigokko_world::rules::zone::Entered;
use onigokko_world::space::{Body, Mask, Motion};
use onigokko_world::{DT, Id, Input, Pose, Sim, World, seconds_at, ticks};

use super::draft::{Draft, Entry, Role};
use super::names::{Reference, hand_entry, number, position};
use crate::steps::motion_frame;

/// The poses of a motion start this long before its first touch, and end this long after its last.
const LEAD_TICKS: u64 = ticks(0.2) as u64;
const FOLLOW_TICKS: u64 = ticks(0.1) as u64;
/// A hand must move at least this many metres in that time for its touch to count as a blow.
const LEAST_LEAD: f32 = 0.02;
/// The most of a motion that is kept.
const LONGEST_MOTION_TICKS: u64 = ticks(3.0) as u64;
/// A struck body is watched for this long after the last touch.
const WATCH_TICKS: u64 = ticks(2.0) as u64;
/// A blow matters if it moves a body this many metres, or into a zone.
const LEAST_DISPLACEMENT: f32 = 0.4;
/// The kept poses follow the motion to within this many metres, if [`MOST_POSES`] are enough for that.
const PATH_TOLERANCE: f32 = 0.015;
const MOST_POSES: usize = 7;
/// A turn of one radian counts as this many metres of error.
const METRES_PER_RADIAN: f32 = 0.4;
/// A fingertip is a ball of this radius, in metres.
const FINGERTIP_RADIUS: f32 = 0.03;
/// A blow must be timed if its target was moving faster than this, in m/s.
const LEAST_TIMED_SPEED: f32 = 0.3;
/// The changes to a timed blow's timing that are tried, in ticks. The last restores the first form.
const TIMING_ERRORS: [i64; 7] = [1, -1, 2, -2, 3, -3, 0];

#[derive(Default)]
pub struct Motions {
    /// For each hand, its recent samples, the oldest first.
    recent: [VecDeque<Sample>; 2],
    blows: Vec<Blow>,
    /// Where each fast loose body was in the last tick.
    flying: BTreeMap<Id, Vec3>,
}

/// The pose of what a hand moves: the object that it holds, or else its fingertip.
#[derive(Clone, Copy)]
struct Sample {
    tick: u64,
    pose: Pose,
    held: Option<Id>,
}

impl Sample {
    /// How far this sample is from `pose`, in metres, counting a turn as a distance.
    fn distance_to(&self, pose: Pose) -> f32 {
        let turn = rotation_between(self.pose.rot, pose.rot).length();
        self.pose.pos.distance(pose.pos) + turn * METRES_PER_RADIAN
    }
}

struct Blow {
    side: Side,
    struck: Reference,
    /// The frame of the poses, from just before the first touch.
    frame: Pose,
    /// Whether the body was moving, so that the blow had to be timed.
    is_timed: bool,
    samples: Vec<Sample>,
    first_touch: u64,
    last_touch: u64,
    has_entered_a_zone: bool,
}

impl Motions {
    pub fn observe(&mut self, input: &Input, sim: &Sim, draft: &mut Draft) {
        for (side, hand) in [(Side::Left, input.left), (Side::Right, input.right)] {
            let world = sim.world();
            let held = Hold::of(world, side).map(|hold| hold.id);
            let fingertip = hand.map(|hand| world.player().world_from_play * hand.pose);
            let recent = &mut self.recent[side as usize];
            let Some(pose) = held.map(|id| world.pose(id)).or(fingertip) else {
                recent.clear();
                continue;
            };

            recent.retain(|sample| sample.held == held && sample.tick + LEAD_TICKS >= sim.tick());
            let sample = Sample { tick: sim.tick(), pose, held };
            let struck = recent
                .back()
                .map(|&previous| struck_by(world, previous, sample))
                .unwrap_or_default();
            recent.push_back(sample);
            for id in struck {
                self.touch(sim, side, id);
            }
            for blow in self.blows.iter_mut().filter(|blow| blow.side == side) {
                blow.extend(sample);
            }
        }

        for mut blow in std::mem::take(&mut self.blows) {
            let id = blow.struck.id;
            blow.has_entered_a_zone |=
                sim.events().of::<Entered>().any(|entered| entered.other == id);
            // Nudging something while reaching for it is not a blow.
            let is_taken = sim.events().of::<Grabbed>().any(|grabbed| grabbed.id == id);
            let is_over = sim.prefab(id).is_none() || sim.tick() > blow.last_touch + WATCH_TICKS;
            if is_taken && !blow.has_entered_a_zone {
                continue;
            }
            if is_over || is_taken {
                blow.write(sim, draft);
            } else {
                self.blows.push(blow);
            }
        }

        let world = sim.world();
        let loose = world.ids_where::<&Body>(|body| body.motion == Motion::Dynamic).into_iter();
        let fast = loose.filter(|&id| world.velocity(id).length() > LEAST_TIMED_SPEED);
        self.flying = fast.map(|id| (id, world.pose(id).pos)).collect();
    }

    pub fn finish(&mut self, end: &Sim, draft: &mut Draft) {
        for blow in self.blows.drain(..) {
            blow.write(end, draft);
        }
    }

    /// Notes that the hand on `side`, or what it holds, is touching the loose body `id`.
    fn touch(&mut self, sim: &Sim, side: Side, id: Id) {
        if let Some(blow) = self.blows.iter_mut().find(|blow| blow.struck.id == id) {
            if blow.side == side && sim.tick() <= blow.last_touch + FOLLOW_TICKS {
                blow.last_touch = sim.tick();
            }
            return;
        }
        let samples = Vec::from(self.recent[side as usize].clone());
        // What lies on an object when that is picked up is its cargo, and has not been struck.
        let has_had_a_lead = samples.len() as u64 >= LEAD_TICKS;
        // Nor has something that appeared against the hand, or fell onto a hand that was still.
        let was_there = u64::from(sim.world().activity(id).age) > LEAD_TICKS;
        let travel =
            samples.first().zip(samples.last()).map_or(0.0, |(a, b)| a.distance_to(b.pose));
        if has_had_a_lead
            && was_there
            && travel > LEAST_LEAD
            && let Some((struck, mut frame)) = Reference::to(sim, id).zip(motion_frame(sim, id))
        {
            let flying_from = self.flying.get(&id).copied();
            frame.pos = flying_from.unwrap_or(frame.pos - sim.world().velocity(id) * DT);
            let tick = sim.tick();
            self.blows.push(Blow {
                side,
                struck,
                frame,
                is_timed: flying_from.is_some(),
                samples,
                first_touch: tick,
                last_touch: tick,
                has_entered_a_zone: false,
            });
        }
    }
}

/// The loose bodies that a hand's object or fingertip has met between two samples.
fn struck_by(world: &World, previous: Sample, current: Sample) -> Vec<Id> {
    let is_loose = |id: &Id| {
        world.read::<Body>(*id).is_some_and(|body| body.motion == Motion::Dynamic)
            && !is_jointed(world, *id)
            && world.activity(*id).state != State::HELD
    };
    match current.held {
        Some(held) if is_jointed(world, held) => Vec::new(),
        Some(held) => touching(world, held).into_iter().filter(is_loose).collect(),
        None if previous.pose.pos == current.pose.pos => Vec::new(),
        None => {
            let mask = Mask::SCENERY.past_held();
            let hit =
                world.cast_ball(previous.pose.pos, current.pose.pos, FINGERTIP_RADIUS, mask, true);
            hit.map(|hit| hit.id).into_iter().filter(is_loose).collect()
        }
    }
}

impl Blow {
    /// Adds `sample` to the motion, if it is a part of it.
    fn extend(&mut self, sample: Sample) {
        let Some(last) = self.samples.last() else { return };
        let last_tick =
            (self.last_touch + FOLLOW_TICKS).min(self.first_touch + LONGEST_MOTION_TICKS);
        if sample.tick == last.tick + 1 && sample.tick <= last_tick && sample.held == last.held {
            self.samples.push(sample);
        }
    }

    /// Adds a `move` step, if the blow had any consequence.
    fn write(self, sim: &Sim, draft: &mut Draft) {
        let id = self.struck.id;
        let is_gone = sim.prefab(id).is_none();
        let has_gone_far =
            is_gone || sim.world().pose(id).pos.distance(self.frame.pos) > LEAST_DISPLACEMENT;
        // A bare hand often knocks something over by accident, so that counts only if the scene noticed.
        let is_deliberate =
            self.samples[0].held.is_some() || draft.has_rule_fired_since(self.first_touch - 1);
        if !(self.has_entered_a_zone || (has_gone_far && is_deliberate)) {
            return;
        }

        let first_tick = self.samples[0].tick;
        let entry = |sample: &Sample| {
            let Pose { pos, rot } = self.frame.inverse() * sample.pose;
            let [yaw, pitch, roll] = <[f32; 3]>::from(rot.to_euler(EulerRot::YXZ))
                .map(|angle| number(angle.to_degrees(), 0));
            let at = number(seconds_at(sample.tick - first_tick) as f32, 3);
            format!(
                "        {{ at = {at}, pos = {}, yaw = {yaw}, pitch = {pitch}, roll = {roll} }},\n",
                position(pos, 3)
            )
        };
        let poses = String::from_iter(
            key_samples(&self.samples).into_iter().map(|index| entry(&self.samples[index])),
        );
        let verb = self.struck.exactly("move") + hand_entry(self.side);
        let text = |options: &str| format!("{verb}{options}, poses = [\n{poses}    ]");
        let timed_text = |error: i64| {
            // The frame is where the body was one tick before the touch.
            let lead = (self.first_touch - 1 - first_tick).saturating_add_signed(error);
            let at = number(seconds_at(lead) as f32, 3);
            text(&format!(", meet = {{ near = {}, at = {at} }}", position(self.frame.pos, 2)))
        };

        let mut entry = Entry::optional(first_tick, Role::Act, text(""));
        if self.is_timed {
            entry.text = timed_text(0);
            entry.variations.extend(TIMING_ERRORS.map(timed_text));
        }
        draft.add(entry);
        draft.moved.push(id);
    }
}

/// Chooses the few samples that describe a motion best, and returns their indices in order. It starts
/// with the two ends, and adds the sample that is furthest from the motion so far until that is close.
fn key_samples(samples: &[Sample]) -> Vec<usize> {
    let mut keys = vec![0, samples.len() - 1];
    while keys.len() < MOST_POSES {
        let errors = keys.windows(2).flat_map(|pair| {
            let [from, to] = [pair[0], pair[1]];
            (from + 1..to).map(move |index| {
                let fraction = (index - from) as f32 / (to - from) as f32;
                let guess = samples[from].pose.lerp(samples[to].pose, fraction);
                (index, samples[index].distance_to(guess))
            })
        });
        match errors.max_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((index, error)) if error > PATH_TOLERANCE => {
                keys.insert(keys.partition_point(|&key| key < index), index)
            }
            _ => break,
        }
    }
    keys
}
