//! Reads a model's baked clips on the CPU, for a caller that adjusts a pose before it is drawn.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec4};

use crate::layout::Rows;
use crate::model_data::{ModelData, Prepared};
use crate::{ClipTime, Posture};

/// The baked frames of one model. Clones share them.
#[derive(Clone)]
pub struct BakedPoses {
    model_data: Arc<ModelData>,
    joints: Arc<[Rows]>,
}

impl BakedPoses {
    /// Shares the frames that were baked for `model`.
    pub fn of(model: &Prepared) -> Self {
        let model_data = Arc::new(model.model_data.clone());
        Self { model_data, joints: Arc::clone(&model.baked.joints) }
    }

    /// The length of a [`Posture::Live`] of this model: its joints, and then its morph weights.
    pub fn slot_count(&self) -> usize {
        self.model_data.joint_count as usize
    }

    /// Appends the pose that the GPU would compute for `posture`, in the form that a
    /// [`Posture::Live`] needs. A posture that is already live gives the rest pose.
    pub fn append(&self, posture: Posture, live_joints: &mut Vec<Affine3A>) {
        let (from, to, amount) = match posture {
            Posture::Clips { from, to, amount } => (from, to, amount),
            Posture::Rest | Posture::Live(_) => (None, None, 1.0),
        };
        let [from, to] = [from, to].map(|time| self.slots_at(time));
        for (from, to) in from.zip(to) {
            let [x, y, z] = [0, 1, 2].map(|row| from[row].lerp(to[row], amount));
            live_joints.push(Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose()));
        }
    }

    /// The three rows of each slot, interpolated between the frames on either side of `time`.
    fn slots_at(&self, time: Option<ClipTime>) -> impl Iterator<Item = [Vec4; 3]> {
        let (first_joints, blend) = self.model_data.frames_around(time);
        let [before, after] =
            first_joints.map(|first| &self.joints[first as usize..][..self.slot_count()]);
        before.iter().zip(after).map(move |(before, after)| {
            [0, 1, 2].map(|row| Vec4::from(before[row]).lerp(after[row].into(), blend))
        })
    }
}
