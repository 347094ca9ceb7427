//! What planning a frame needs to know of a model: its clips baked to joints, its bounds and its levels.

use std::ops::Range;

use glam::{Affine3A, Vec3, Vec3A};
use onigokko_model::{Alpha, Chunk, Level, Lods, Model};

use crate::ClipTime;
use crate::layout::{Rows, WEIGHTS_A_JOINT, rows, weight_rows};
use crate::material::layers;

const BAKED_FRAMES_A_SECOND: f32 = 60.0;
/// A long clip of a large skeleton is baked more coarsely, to stay within 12 MiB.
const MOST_BAKED_JOINTS_A_CLIP: usize = 1 << 18;
/// For joints that are posed live, as wheels are, and so in no baked frame.
const LEEWAY: f32 = 1.1;

/// A model with its clips baked and its levels made. That is the slow part of adding one, and it needs
/// no GPU, so any thread can do it.
pub struct Prepared {
    pub(crate) model: Model,
    pub(crate) model_data: ModelData,
    pub(crate) baked: Baked,
}

impl Prepared {
    /// `clips` are those that instances of it will play.
    pub fn new(model: Model, clips: &[usize]) -> Self {
        let (model_data, baked) = ModelData::new(&model, clips, Lods::new(&model));
        Self { model, model_data, baked }
    }

    /// For a level: it stands at rest, and has its chunks culled one by one. `None` if all its nodes
    /// are marked as not drawn.
    pub fn level(model: &Model) -> Option<Self> {
        let (model, chunks) = Some(model.chunked()).filter(|it| !it.1.is_empty())?;
        let (model_data, baked) = ModelData::new(&model, &[], Lods::whole(&model.mesh));
        Some(Self { model, model_data: ModelData { chunks, ..model_data }, baked })
    }

    /// How far from the origin any part of it gets, in any pose, once it is transformed.
    pub fn reach(&self, transform: Affine3A) -> f32 {
        let ModelData { centre, half, .. } = self.model_data;
        transform.transform_point3(centre).length() + (transform.matrix3.abs() * half).length()
    }

    /// What it was prepared from.
    pub fn model(&self) -> &Model {
        &self.model
    }
}

#[derive(Clone)]
pub(crate) struct ModelData {
    /// Of an instance, with the rows from `first_weights` on that hold its morph weights.
    pub joint_count: u32,
    pub first_weights: u32,
    /// A box that holds it in every pose.
    pub centre: Vec3,
    pub half: Vec3,
    pub levels: Vec<Level>,
    /// Only a level has any.
    pub chunks: Vec<Chunk>,
    /// How many draws each level takes.
    pub layers: u32,
    pub has_blending: bool,
    /// The frames of each clip. One that was not baked has the rest pose alone.
    clips: Vec<Range<u32>>,
}

/// What goes to the GPU beside the model's own vertices and images.
pub(crate) struct Baked {
    /// The rest pose, then each frame of each baked clip.
    pub joints: Vec<Rows>,
    pub indices: Vec<u32>,
}

impl ModelData {
    fn new(
        model: &Model,
        clips_to_bake: &[usize],
        Lods { indices, levels }: Lods,
    ) -> (Self, Baked) {
        let mut baker = ClipBaker::new(model);
        baker.bake(None);
        let joint_count = baker.joints.len();
        let mut clips = vec![0..1; model.clips.len()];
        for &clip in clips_to_bake {
            let (first, seconds) =
                ((baker.joints.len() / joint_count) as u32, model.clips[clip].seconds);
            let steps = ((seconds * BAKED_FRAMES_A_SECOND).ceil() as usize)
                .min(MOST_BAKED_JOINTS_A_CLIP / model.cost_of_posing(clip))
                .max(1);
            (0..=steps)
                .for_each(|step| baker.bake(Some((clip, seconds * step as f32 / steps as f32))));
            clips[clip] = first..first + steps as u32 + 1;
        }

        let [min, max] = baker.bounds;
        let materials = || model.mesh.parts.iter().map(|part| &part.material);
        let model_data = Self {
            joint_count: joint_count as u32,
            first_weights: model.skeleton.joint_count() as u32,
            centre: min.midpoint(max).into(),
            half: ((max - min) / 2.0 * LEEWAY).into(),
            levels,
            chunks: Vec::new(),
            layers: materials().flat_map(layers).count() as u32,
            has_blending: materials().any(|material| material.alpha == Alpha::Blend),
            clips,
        };
        (model_data, Baked { joints: baker.joints, indices })
    }

    /// The coarsest level that strays by no more than `error`, in the model's units.
    pub fn level_within(&self, error: f32) -> u8 {
        self.levels[1..].iter().take_while(|level| level.error <= error).count() as u8
    }

    /// The first joint of the two baked frames around a time, and how far it is between them.
    pub fn frames(&self, time: Option<ClipTime>) -> ([u32; 2], f32) {
        let Some((frames, phase)) =
            time.and_then(|time| Some((self.clips.get(time.clip)?, time.phase)))
        else {
            return ([0, 0], 0.0);
        };
        let place = phase.clamp(0.0, 1.0) * (frames.len() - 1) as f32;
        let before = frames.start + place as u32;
        (
            [before, (before + 1).min(frames.end - 1)].map(|frame| frame * self.joint_count),
            place - (place as u32) as f32,
        )
    }
}

struct ClipBaker<'a> {
    model: &'a Model,
    /// For each joint, a box around the vertices that it moves. A posed vertex is a blend of points in
    /// these, so their corners bound it, and a frame need not look at each vertex.
    reaches: Vec<[Vec3A; 2]>,
    /// For each morph weight, the farthest that it moves a vertex.
    swells: Vec<f32>,
    joints: Vec<Rows>,
    bounds: [Vec3A; 2],
}

const NOTHING: [Vec3A; 2] = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];

impl<'a> ClipBaker<'a> {
    fn new(model: &'a Model) -> Self {
        let mut reaches = vec![NOTHING; model.skeleton.joint_count()];
        for vertex in &model.mesh.vertices {
            for (joint, _) in vertex.joints.into_iter().zip(vertex.weights).filter(|it| it.1 > 0.0)
            {
                let ([min, max], at) = (&mut reaches[usize::from(joint)], vertex.position.into());
                (*min, *max) = (min.min(at), max.max(at));
            }
        }
        let mut swells = model.morph_weights(None);
        for morph in &model.mesh.morphs {
            let swell = &mut swells[morph.weight as usize];
            *swell = swell.max(morph.position.length());
        }
        Self { model, reaches, swells, joints: Vec::new(), bounds: NOTHING }
    }

    /// Adds one frame: the joints, then the morph weights.
    fn bake(&mut self, time: Option<(usize, f32)>) {
        let Model { skeleton, clips, .. } = self.model;
        let joints = skeleton.pose(time.map(|(clip, seconds)| (&clips[clip], seconds)));
        let weights = self.model.morph_weights(time);
        let swell: f32 = weights.iter().zip(&self.swells).map(|(a, b)| a.abs() * b).sum();
        for (&Affine3A { matrix3, translation }, &[min, max]) in joints.iter().zip(&self.reaches) {
            if min.x <= max.x {
                let centre = matrix3 * min.midpoint(max) + translation;
                let half = matrix3.abs() * ((max - min) / 2.0 + swell);
                self.bounds =
                    [self.bounds[0].min(centre - half), self.bounds[1].max(centre + half)];
            }
        }
        self.joints.extend(joints.into_iter().map(rows));
        self.joints.extend(weights.chunks(WEIGHTS_A_JOINT).map(weight_rows));
    }
}
