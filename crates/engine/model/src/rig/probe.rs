//! Measures clips by tracking a sample of the vertices, so that it does not depend on bone names.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::clip::{Channel, Property};
use crate::{Clip, Model, Skeleton, Vertex};

/// The number of intervals at which a clip is sampled.
const STEPS: usize = 48;
const MAX_TRACKED_VERTICES: usize = 512;

// The next four are fractions of the model's height.
/// Vertices this close to the bottom of the rest pose count as the soles of the feet.
const SOLE_HEIGHT: f32 = 0.03;
const MIN_STRIDE: f32 = 0.15;
/// A loop that ends closer than this to its start is imprecise, and is not travelling.
const MIN_TRAVEL: f32 = 0.05;
/// How far a body may sway or lunge from its entity's position.
const MAX_SWAY: f32 = 0.25;

/// A sample of a model's vertices, which is posed to measure how a clip moves the model.
pub(super) struct Probe<'a> {
    skeleton: &'a Skeleton,
    pub bounds: [Vec3; 2],
    body: Vec<Vertex>,
    soles: Vec<Vertex>,
}

/// The positions of the tracked vertices at one time.
pub(super) struct Frame {
    pub seconds: f32,
    pub body: Vec<Vec3>,
    pub soles: Vec<Vec3>,
}

impl Frame {
    /// The mean X and Z of the tracked vertices.
    pub fn centre(&self) -> Vec2 {
        self.body.iter().sum::<Vec3>().xz() / self.body.len() as f32
    }
}

impl<'a> Probe<'a> {
    /// Picks up to [`MAX_TRACKED_VERTICES`] evenly spaced vertices of the whole model, and as many
    /// from the soles of its feet.
    pub fn new(model: &'a Model) -> Self {
        let bounds @ [min, max] = model.bounds();
        let rest = model.skeleton.pose(None);
        let is_sole =
            |vertex: &&Vertex| vertex.posed(&rest).y <= min.y + (max.y - min.y) * SOLE_HEIGHT;
        let soles: Vec<_> = model.mesh.vertices.iter().filter(is_sole).collect();

        // Taking every `step`th of `count` vertices keeps the sample within the limit.
        let step = |count: usize| count.div_ceil(MAX_TRACKED_VERTICES).max(1);
        let all = &model.mesh.vertices;
        Self {
            skeleton: &model.skeleton,
            bounds,
            body: all.iter().step_by(step(all.len())).copied().collect(),
            soles: soles.iter().step_by(step(soles.len())).map(|&&vertex| vertex).collect(),
        }
    }

    /// The height of the rest pose, in model units.
    pub fn height(&self) -> f32 {
        self.bounds[1].y - self.bounds[0].y
    }

    /// The positions of the tracked vertices in the rest pose.
    pub fn at_rest(&self) -> Frame {
        self.frame(None)
    }

    /// Samples a clip at even intervals, including both its start and its end.
    pub fn sample_clip(&self, clip: &Clip) -> Vec<Frame> {
        let frame = |step| self.frame(Some((clip, clip.seconds * step as f32 / STEPS as f32)));
        (0..=STEPS).map(frame).collect()
    }

    /// Poses the tracked vertices at a time in a clip, or in the rest pose for `None`.
    fn frame(&self, time: Option<(&Clip, f32)>) -> Frame {
        let joints = self.skeleton.pose(time);
        let posed =
            |vertices: &[Vertex]| vertices.iter().map(|vertex| vertex.posed(&joints)).collect();
        let seconds = time.map_or(0.0, |(_, seconds)| seconds);
        Frame { seconds, body: posed(&self.body), soles: posed(&self.soles) }
    }

    /// Returns the displacement, in X and Z, that one loop of a walk clip covers.
    ///
    /// If the clip moves the body along, this is how far the body travels. If the clip walks in
    /// place, this is how far the planted foot slides backward. Returns `None` for a clip that does
    /// neither, such as a waddle.
    pub fn stride(&self, clip: &Clip) -> Option<Vec2> {
        let frames = self.sample_clip(clip);
        let travel = frames[STEPS].centre() - frames[0].centre();

        let is_long =
            |offset: &Vec2| offset.is_finite() && offset.length() > self.height() * MIN_STRIDE;
        if is_long(&travel) {
            Some(travel)
        } else {
            Self::steady_foot_slide(&frames).filter(is_long)
        }
    }

    /// Measures the stride of a clip that walks in place, from its sampled `frames`. The stride is
    /// how far the foot on the ground slides backward in one loop, in X and Z.
    ///
    /// Returns `None` if that foot does not keep to one direction, as with legs that swing like
    /// pendulums.
    fn steady_foot_slide(frames: &[Frame]) -> Option<Vec2> {
        // Between each two frames, the lowest sole vertex is the one on the ground. Multiplying its
        // backward slide by `STEPS` gives the slide of a whole loop at that speed.
        let mut slides = Vec::new();
        for pair in frames.windows(2) {
            let moves = pair[0].soles.iter().zip(&pair[1].soles);
            let height = |(from, to): &(&Vec3, &Vec3)| from.y + to.y;
            if let Some((from, to)) = moves.min_by(|a, b| height(a).total_cmp(&height(b))) {
                slides.push((from - to).xz() * STEPS as f32);
            }
        }

        // The typical slide is the median on each axis. There is one slide for each of the `STEPS`
        // intervals, or none at all if no sole vertices are tracked.
        let median = |axis: usize| {
            let mut components: Vec<_> = slides.iter().map(|slide| slide[axis]).collect();
            components.sort_by(f32::total_cmp);
            components.get(STEPS / 2).copied().unwrap_or_default()
        };
        let typical = Vec2::new(median(0), median(1));

        // Count the intervals in which the foot slides in the typical direction. A swinging leg
        // does so in half of them, so a walk must do so in more than five eighths.
        let agreeing = slides.iter().filter(|slide| slide.dot(typical) > 0.0).count();
        (agreeing > STEPS * 5 / 8).then_some(typical)
    }

    /// Keeps a clip in place, by adding a channel that cancels its root motion: the horizontal
    /// movement of the whole body. A small sway is kept. Returns the greatest distance that the
    /// channel cancels.
    pub fn remove_root_motion(&self, clip: &mut Clip) -> f32 {
        let frames = self.sample_clip(clip);
        let rest_centre = self.at_rest().centre();
        let max_sway = self.height() * MAX_SWAY;

        // The motion of the body's centre is split into three parts. The first is a steady drift
        // from the start of the clip to its end.
        let travel = frames[STEPS].centre() - frames[0].centre();
        // A loop that ends close to its start is only imprecise, so its drift is scaled to zero.
        let drift_scale: f32 = if travel.length() > self.height() * MIN_TRAVEL { 1.0 } else { 0.0 };
        let drift = |step: usize| travel * drift_scale * step as f32 / STEPS as f32;

        // The second is a constant offset from the rest pose, since a clip that was cut from a longer
        // take may start anywhere. A small offset is left alone.
        let without_drift = |step: usize| frames[step].centre() - drift(step) - rest_centre;
        let mean = (0..=STEPS).map(without_drift).sum::<Vec2>() / (STEPS + 1) as f32;
        let offset = if mean.length() > max_sway { mean } else { Vec2::ZERO };

        // The third is the sway that remains. The root motion to cancel is the drift, the offset,
        // and the part of the sway that exceeds `max_sway`.
        let root_motion = |step: usize| {
            let sway = without_drift(step) - offset;
            drift(step) + offset + sway - sway.clamp_length_max(max_sway)
        };

        let furthest = (0..=STEPS).map(|step| root_motion(step).length()).fold(0.0, f32::max);
        if furthest > 0.0 && furthest.is_finite() {
            // Each keyframe moves the model back by the root motion at that time.
            let key = |step: usize| {
                let back = -root_motion(step);
                (clip.start + frames[step].seconds, Vec3::new(back.x, 0.0, back.y).extend(0.0))
            };
            let keys = (0..=STEPS).map(key);
            clip.channels.push(Channel::linear(Skeleton::MOTION_ROOT, Property::Translation, keys));
        }
        furthest
    }

    /// Estimates when the blow of an attack clip lands, in seconds. That is the end of the clip's
    /// fastest move forward or down.
    pub fn impact_time(&self, clip: &Clip) -> f32 {
        let frames = self.sample_clip(clip);
        // Scores how fast the model strikes between two consecutive frames.
        let speed = |pair: &[Frame]| {
            let moves = pair[0].body.iter().zip(&pair[1].body).map(|(from, to)| to - from);
            // Each vertex scores the distance that it moves, plus its movement forward (+Z) or down
            // (−Y), whichever is greater. A strike therefore outscores an equally fast wind-up,
            // which moves back and up. The best vertex gives the speed of the interval.
            moves.map(|offset| offset.length() + offset.z.max(-offset.y)).fold(0.0, f32::max)
        };
        let speeds: Vec<_> = frames.windows(2).map(speed).collect();
        let fastest = (0..STEPS).max_by(|&a, &b| speeds[a].total_cmp(&speeds[b])).unwrap_or(0);
        // The blow has landed once the speed falls below half of its peak.
        let slowed = (fastest..STEPS).find(|&step| speeds[step] < speeds[fastest] / 2.0);
        // If the move never slows down, use the end of its fastest interval.
        frames[slowed.unwrap_or(fastest + 1)].seconds
    }
}
