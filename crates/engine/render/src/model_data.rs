//! The data that the planner needs for a model: its baked clips, its bounds and its levels of
//! detail.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};
use onigokko_model::{Alpha, Chunk, Lod, Lods, Model};

use crate::ClipTime;
use crate::layout::{Rows, WEIGHTS_PER_JOINT, rows, weight_rows};
use crate::material::layers;

const BAKED_FRAMES_PER_SECOND: f32 = 60.0;
/// A long clip on a large skeleton is baked at a lower frame rate, to stay within 12 MiB.
const MAX_BAKED_JOINTS_PER_CLIP: usize = 1 << 18;
/// Scales a model's bounds to allow for live joints, such as wheels, which no baked frame shows.
const BOUNDS_PADDING: f32 = 1.1;

/// A model whose clips are baked and whose levels of detail are built. This is the slow part of
/// adding a model. It needs no GPU, so it can run on any thread.
pub struct Prepared {
    pub(crate) model: Model,
    pub(crate) model_data: ModelData,
    pub(crate) baked: Baked,
}

impl Prepared {
    /// Does the slow work of adding a model: it samples (bakes) clips into frames of joints, and
    /// builds levels of detail. `clips` lists the indices of the clips that its instances will
    /// play. Nodes that are marked as not drawn are left out.
    pub fn new(mut model: Model, clips: &[usize]) -> Self {
        model.remove_hidden_triangles();
        let (model_data, baked) = ModelData::new(&model, clips, Lods::new(&model));
        Self { model, model_data, baked }
    }

    /// Prepares a model as a game level's scenery. It stays in its rest pose, and is split into
    /// chunks that are culled separately. Returns `None` if all its nodes are marked as not drawn.
    pub fn level(model: &Model) -> Option<Self> {
        let (model, chunks) = model.chunked();
        if chunks.is_empty() {
            return None;
        }
        let (model_data, baked) = ModelData::new(&model, &[], Lods::whole(&model.mesh));
        Some(Self { model, model_data: ModelData { chunks, ..model_data }, baked })
    }

    /// An upper bound on the distance from the origin to any point of the transformed model, in any
    /// pose.
    pub fn reach(&self, transform: Affine3A) -> f32 {
        let ModelData { centre, half_extent, .. } = self.model_data;
        let to_centre = transform.transform_point3(centre).length();
        let centre_to_corner = (transform.matrix3.abs() * half_extent).length();
        to_centre + centre_to_corner
    }

    /// The model that was prepared.
    pub fn model(&self) -> &Model {
        &self.model
    }
}

#[derive(Clone)]
pub(crate) struct ModelData {
    /// The number of joint slots per instance, including the slots that hold morph weights.
    pub joint_count: u32,
    /// The first slot that holds morph weights instead of a joint.
    pub first_weight_slot: u32,
    /// The centre of a box that contains the model in every pose.
    pub centre: Vec3,
    pub half_extent: Vec3,
    pub lods: Vec<Lod>,
    /// The separately culled pieces of a level. It is empty for other models.
    pub chunks: Vec<Chunk>,
    /// The number of material layers, and so of draw calls for each level of detail.
    pub layers: u32,
    pub has_blending: bool,
    /// The range of baked frames for each clip. A clip that was not baked has only the rest pose.
    clips: Vec<Range<u32>>,
}

/// The data that is uploaded to the GPU along with the model's vertices and images.
pub(crate) struct Baked {
    /// The rest pose, then each frame of each baked clip.
    pub joints: Arc<[Rows]>,
    /// The indices of every level of detail.
    pub indices: Vec<u32>,
}

impl ModelData {
    /// Bakes the rest pose and `clips_to_bake` into frames of joints, and measures the model's
    /// bounds over all those frames. Returns the data for the planner, and the data for the GPU.
    fn new(
        model: &Model,
        clips_to_bake: &[usize],
        Lods { indices, levels: lods }: Lods,
    ) -> (Self, Baked) {
        let mut baker = ClipBaker::new(model);
        baker.bake(None);
        // Only the rest pose is baked so far, so this is the size of one frame.
        let joint_count = baker.joints.len();

        // Frame 0 is the rest pose, which stands in for each clip that is not baked.
        let mut clips = vec![0..1; model.clips.len()];
        for &clip in clips_to_bake {
            let first_frame = (baker.joints.len() / joint_count) as u32;
            let seconds = model.clips[clip].seconds;
            let full_rate_steps = (seconds * BAKED_FRAMES_PER_SECOND).ceil() as usize;
            // A clip that is costly to pose gets fewer frames, to limit the time and the memory
            // that baking takes.
            let affordable_steps = MAX_BAKED_JOINTS_PER_CLIP / model.cost_of_posing(clip);
            let steps = full_rate_steps.min(affordable_steps).max(1);
            // Both ends of the clip are baked, so there is one more frame than there are steps.
            for step in 0..=steps {
                baker.bake(Some((clip, seconds * step as f32 / steps as f32)));
            }
            clips[clip] = first_frame..first_frame + steps as u32 + 1;
        }

        let [min, max] = baker.bounds;
        let materials = || model.mesh.parts.iter().map(|part| &part.material);
        let model_data = Self {
            joint_count: joint_count as u32,
            first_weight_slot: model.skeleton.joint_count() as u32,
            centre: min.midpoint(max).into(),
            half_extent: ((max - min) / 2.0 * BOUNDS_PADDING).into(),
            lods,
            chunks: Vec::new(),
            layers: materials().flat_map(layers).count() as u32,
            has_blending: materials().any(|material| material.alpha == Alpha::Blend),
            clips,
        };
        (model_data, Baked { joints: baker.joints.into(), indices })
    }

    /// Returns the coarsest level of detail whose error is at most `error`, in model units.
    pub fn coarsest_lod_within(&self, error: f32) -> u8 {
        // Level 0 is the full mesh, and errors grow from there. The number of further levels that
        // are accurate enough is therefore the index of the coarsest.
        self.lods[1..].iter().take_while(|lod| lod.error <= error).count() as u8
    }

    /// Finds the two baked frames on either side of `time`. Returns the index of each frame's first
    /// joint in [`Baked::joints`], and the blend factor from the earlier frame to the later. A
    /// `time` of `None` gives the rest pose.
    pub fn frames_around(&self, time: Option<ClipTime>) -> ([u32; 2], f32) {
        const REST_POSE: ([u32; 2], f32) = ([0, 0], 0.0);
        let Some(time) = time else { return REST_POSE };
        let Some(frames) = self.clips.get(time.clip) else { return REST_POSE };

        // `phase` runs from 0 to 1 over the clip. `position` is the same time, counted in frames.
        let position = time.phase.clamp(0.0, 1.0) * (frames.len() - 1) as f32;
        let whole_frames = position as u32;
        let before = frames.start + whole_frames;
        let after = (before + 1).min(frames.end - 1);
        let first_joints = [before * self.joint_count, after * self.joint_count];
        let blend = position - whole_frames as f32;
        (first_joints, blend)
    }
}

struct ClipBaker<'a> {
    model: &'a Model,
    /// For each joint, the box around the vertices that it moves. A skinned vertex is a blend of
    /// points in these boxes, so a frame's bounds can be found without skinning every vertex.
    joint_bounds: Vec<[Vec3A; 2]>,
    /// For each morph target, the farthest that it moves any vertex.
    max_displacements: Vec<f32>,
    joints: Vec<Rows>,
    bounds: [Vec3A; 2],
}

const EMPTY_BOUNDS: [Vec3A; 2] = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];

impl<'a> ClipBaker<'a> {
    /// Measures the vertices that each joint moves, and how far each morph target moves any vertex.
    /// No frame is baked yet.
    fn new(model: &'a Model) -> Self {
        let mut joint_bounds = vec![EMPTY_BOUNDS; model.skeleton.joint_count()];
        for vertex in &model.mesh.vertices {
            let position = Vec3A::from(vertex.position);
            for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                if weight > 0.0 {
                    let [min, max] = &mut joint_bounds[usize::from(joint)];
                    *min = min.min(position);
                    *max = max.max(position);
                }
            }
        }

        // The rest weights are all zero, so this starts as one zero for each morph target.
        let mut max_displacements = model.morph_weights(None);
        for morph in &model.mesh.morphs {
            let displacement = &mut max_displacements[morph.weight as usize];
            *displacement = displacement.max(morph.position.length());
        }
        Self { model, joint_bounds, max_displacements, joints: Vec::new(), bounds: EMPTY_BOUNDS }
    }

    /// Samples the model at `time`, which is a clip's index and a time in seconds, or `None` for
    /// the rest pose. Appends the joints' transforms and then the morph weights to `self.joints`,
    /// as one frame. Also grows `self.bounds` to contain the model in that pose.
    fn bake(&mut self, time: Option<(usize, f32)>) {
        let Model { skeleton, clips, .. } = self.model;
        let joints = skeleton.pose(time.map(|(clip, seconds)| (&clips[clip], seconds)));
        let weights = self.model.morph_weights(time);
        // The farthest that all the morph targets together can move a vertex in this frame.
        let displacement: f32 = weights
            .iter()
            .zip(&self.max_displacements)
            .map(|(weight, distance)| weight.abs() * distance)
            .sum();

        for (joint, &[min, max]) in joints.iter().zip(&self.joint_bounds) {
            let Affine3A { matrix3, translation } = *joint;
            // The box of a joint that moves no vertex is still `EMPTY_BOUNDS`, which is inverted.
            let moves_any_vertex = min.x <= max.x;
            if moves_any_vertex {
                // Transform the joint's box, and take the axis-aligned box around the result.
                let centre = matrix3 * min.midpoint(max) + translation;
                let half_extent = matrix3.abs() * ((max - min) / 2.0 + displacement);
                self.bounds = [
                    self.bounds[0].min(centre - half_extent),
                    self.bounds[1].max(centre + half_extent),
                ];
            }
        }

        self.joints.extend(joints.into_iter().map(rows));
        self.joints.extend(weights.chunks(WEIGHTS_PER_JOINT).map(weight_rows));
    }
}
