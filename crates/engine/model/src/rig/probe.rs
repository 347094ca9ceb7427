//! Measures clips by watching some of the vertices, so it needs no bone to have any given name.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::clip::{Channel, Property};
use crate::{Clip, Model, Skeleton, Vertex};

const STEPS: usize = 48;
const MOST_WATCHED: usize = 512;
/// These are shares of the model's height.
const SOLE: f32 = 0.03;
const SHORTEST_STRIDE: f32 = 0.15;
/// A loop that ends nearer its start is only a little untidy.
const LEAST_TRAVEL: f32 = 0.05;
/// How far a body may sway or lunge from where its entity stands.
const LEASH: f32 = 0.25;

pub(super) struct Probe<'a> {
    skeleton: &'a Skeleton,
    pub bounds: [Vec3; 2],
    body: Vec<Vertex>,
    soles: Vec<Vertex>,
}

/// Where the watched vertices are at one moment.
pub(super) struct Frame {
    pub seconds: f32,
    pub body: Vec<Vec3>,
    pub soles: Vec<Vec3>,
}

impl Frame {
    pub fn centre(&self) -> Vec2 {
        self.body.iter().sum::<Vec3>().xz() / self.body.len() as f32
    }
}

impl<'a> Probe<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (bounds @ [min, max], rest) = (model.bounds(), model.skeleton.pose(None));
        let is_sole = |vertex: &&Vertex| vertex.posed(&rest).y <= min.y + (max.y - min.y) * SOLE;
        let soles: Vec<_> = model.mesh.vertices.iter().filter(is_sole).collect();
        let step = |count: usize| count.div_ceil(MOST_WATCHED).max(1);
        let all = &model.mesh.vertices;
        Self {
            skeleton: &model.skeleton,
            bounds,
            body: all.iter().step_by(step(all.len())).copied().collect(),
            soles: soles.iter().step_by(step(soles.len())).map(|&&vertex| vertex).collect(),
        }
    }

    pub fn height(&self) -> f32 {
        self.bounds[1].y - self.bounds[0].y
    }

    pub fn at_rest(&self) -> Frame {
        self.frame(None)
    }

    /// From the clip's start to its end.
    pub fn watch(&self, clip: &Clip) -> Vec<Frame> {
        let frame = |step| self.frame(Some((clip, clip.seconds * step as f32 / STEPS as f32)));
        (0..=STEPS).map(frame).collect()
    }

    fn frame(&self, time: Option<(&Clip, f32)>) -> Frame {
        let joints = self.skeleton.pose(time);
        let posed = |vertices: &[Vertex]| vertices.iter().map(|it| it.posed(&joints)).collect();
        let seconds = time.map_or(0.0, |(_, seconds)| seconds);
        Frame { seconds, body: posed(&self.body), soles: posed(&self.soles) }
    }

    /// The ground that one loop covers, in X and Z: what the body travels, and what the planted
    /// foot slides the other way. `None` for a clip that goes nowhere, such as a waddle.
    pub fn stride(&self, clip: &Clip) -> Option<Vec2> {
        let frames = self.watch(clip);
        let travel = frames[STEPS].centre() - frames[0].centre();
        let gains = frames.windows(2).filter_map(|pair| {
            let moves = pair[0].soles.iter().zip(&pair[1].soles);
            let (from, to) = moves.min_by(|a, b| (a.0.y + a.1.y).total_cmp(&(b.0.y + b.1.y)))?;
            Some((from - to).xz() * STEPS as f32)
        });
        let gains: Vec<_> = gains.collect();
        let median = |axis: usize| {
            let mut parts: Vec<_> = gains.iter().map(|gain| gain[axis]).collect();
            parts.sort_by(f32::total_cmp);
            parts.get(STEPS / 2).copied().unwrap_or_default()
        };
        let slide = Vec2::new(median(0), median(1));
        // Legs that swing like pendulums slide as much one way as the other.
        let is_steady = gains.iter().filter(|gain| gain.dot(slide) > 0.0).count() > STEPS * 5 / 8;
        let is_long =
            |way: &Vec2| way.is_finite() && way.length() > self.height() * SHORTEST_STRIDE;
        Some(travel).filter(is_long).or(Some(slide).filter(|slide| is_steady && is_long(slide)))
    }

    /// Takes the clip's travel over the ground out of it, and returns how far that was.
    pub fn hold_in_place(&self, clip: &mut Clip) -> f32 {
        let (frames, home, leash) =
            (self.watch(clip), self.at_rest().centre(), self.height() * LEASH);
        let travel = frames[STEPS].centre() - frames[0].centre();
        let travels = travel.length() > self.height() * LEAST_TRAVEL;
        let steady = |step: usize| travel * f32::from(travels) * step as f32 / STEPS as f32;
        let sway = |step: usize| frames[step].centre() - steady(step) - home;
        let mean = (0..=STEPS).map(sway).sum::<Vec2>() / (STEPS + 1) as f32;
        // A clip cut from a longer take may start anywhere.
        let mean = if mean.length() > leash { mean } else { Vec2::ZERO };
        let away = |step: usize| {
            let sway = sway(step) - mean;
            steady(step) + mean + sway - sway.clamp_length_max(leash)
        };
        let furthest = (0..=STEPS).map(|step| away(step).length()).fold(0.0, f32::max);
        if furthest > 0.0 && furthest.is_finite() {
            let key = |step: usize| {
                let back = -away(step);
                (clip.start + frames[step].seconds, Vec3::new(back.x, 0.0, back.y).extend(0.0))
            };
            let keys = (0..=STEPS).map(key);
            clip.channels.push(Channel::linear(Skeleton::CARRIER, Property::Translation, keys));
        }
        furthest
    }

    /// The time at which a blow lands: the end of the clip's fastest move forward or down.
    pub fn impact(&self, clip: &Clip) -> f32 {
        let frames = self.watch(clip);
        let speed = |pair: &[Frame]| {
            let moves = pair[0].body.iter().zip(&pair[1].body).map(|(from, to)| to - from);
            moves.map(|way| way.length() + way.z.max(-way.y)).fold(0.0, f32::max)
        };
        let speeds: Vec<_> = frames.windows(2).map(speed).collect();
        let fastest = (0..STEPS).max_by(|&a, &b| speeds[a].total_cmp(&speeds[b])).unwrap_or(0);
        let slowed = (fastest..STEPS).find(|&step| speeds[step] < speeds[fastest] / 2.0);
        frames[slowed.unwrap_or(fastest + 1)].seconds
    }
}
