//! Groups a draw list's instances into runs that one call each can pose and draw.

use std::ops::Range;

use glam::Vec3;

use crate::layout::{self, Rows, rows};
use crate::model::GpuModel;
use crate::{DrawList, ModelId, Posture, Shadow};

/// As many as fit the smallest storage buffer that a device may offer. Further instances are not drawn.
const MOST_JOINTS: u32 = (128 << 20) / size_of::<Rows>() as u32;

/// All the instances of one model.
pub(crate) struct Batch {
    pub model: ModelId,
    pub instances: Range<u32>,
    /// The tail of `instances` that casts shadows.
    pub casters: Range<u32>,
    /// Of its nearest instance, where the model blends.
    nearness: u32,
}

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub(crate) struct Batches {
    pub runs: Vec<Batch>,
    /// The places in `runs` of the models that blend, the farthest first.
    pub blended: Vec<usize>,
    pub instances: Vec<layout::Instance>,
    pub live_joints: Vec<Rows>,
    /// How many joints all the instances have.
    pub joint_count: u32,
    order: Vec<(ModelId, Shadow, u32, usize)>,
}

impl Batches {
    pub fn fill(&mut self, list: &DrawList, models: &[Option<GpuModel>], head: Vec3) {
        let blends = |id: ModelId| matches!(models.get(id.0), Some(Some(it)) if it.has_blending);
        // The bits of positive numbers are in the numbers' own order.
        let nearness = |instance: &crate::Instance| match blends(instance.model) {
            true => !head.distance_squared(instance.world_from_model.translation.into()).to_bits(),
            false => 0,
        };
        self.order.clear();
        self.order.extend(
            (list.instances.iter().enumerate())
                .map(|(index, it)| (it.model, it.shadow, nearness(it), index)),
        );
        self.order.sort_unstable();
        self.live_joints.clear();
        self.live_joints.extend(list.live_joints.iter().copied().map(rows));
        self.runs.clear();
        self.instances.clear();
        self.joint_count = 0;

        for run in self.order.chunk_by(|a, b| a.0 == b.0) {
            let (id, start) = (run[0].0, self.instances.len() as u32);
            let Some(Some(model)) = models.get(id.0) else { continue };
            let room = (MOST_JOINTS - self.joint_count) / model.joint_count;
            let run = &run[..run.len().min(room as usize)];
            for &(.., index) in run {
                let instance = &list.instances[index];
                self.instances.push(pack(instance, model, self.joint_count, list.passthrough));
                self.joint_count += model.joint_count;
            }
            let (end, shadowless) =
                (self.instances.len() as u32, run.partition_point(|entry| entry.1 == Shadow::None));
            self.runs.push(Batch {
                model: id,
                instances: start..end,
                casters: start + shadowless as u32..end,
                nearness: run.iter().map(|entry| entry.2).max().unwrap_or(0),
            });
        }
        self.blended.clear();
        self.blended.extend((0..self.runs.len()).filter(|&run| blends(self.runs[run].model)));
        self.blended.sort_by_key(|&run| self.runs[run].nearness);
    }
}

fn pack(
    instance: &crate::Instance,
    model: &GpuModel,
    first_joint: u32,
    passthrough: bool,
) -> layout::Instance {
    let (poses, blends, live) = match instance.posture {
        Posture::Rest => ([0; 4], [0.0; 3], 0),
        Posture::Live(first) => ([first; 4], [0.0; 3], layout::Instance::LIVE),
        Posture::Clips { from, to, amount } => {
            // The shader skips the second clip when it has no weight, so the usual one goes first.
            let (([a, b], along_to), ([c, d], along_from)) = (model.frames(to), model.frames(from));
            ([a, b, c, d], [along_to, along_from, 1.0 - amount], 0)
        }
    };
    let flag = |flag, is_on: bool| if is_on { flag } else { 0 };
    layout::Instance {
        world_from_model: rows(instance.world_from_model),
        tint: instance.tint.map_or([0.0; 4], |tint| tint.extend(1.0).into()),
        poses,
        blends,
        glow: instance.glow,
        first_joint,
        flags: live
            | flag(layout::Instance::MOVING_CASTER, instance.shadow == Shadow::Moving)
            | flag(layout::Instance::SHADOW_CATCHER, passthrough && instance.catches_shadows),
        emission: instance.emission,
        padding: 0,
    }
}
