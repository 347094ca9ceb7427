//! The buffers of one frame in flight, beside the submission that reads them.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Result, Submission};

use crate::OverlayVertex;
use crate::batch::Batches;
use crate::layout::{self, Rows};
use crate::pipelines::Layouts;
use crate::shadow::ShadowMap;

/// The bytes needed for instances, joints, live joints and the two overlays.
#[derive(Clone, Copy, Default)]
pub(crate) struct Room([usize; 5]);

impl Room {
    pub fn needed(batches: &Batches, overlays: [&[OverlayVertex]; 2]) -> Self {
        Self([
            size_of_val(batches.instances.as_slice()),
            batches.joint_count as usize * size_of::<Rows>(),
            size_of_val(batches.live_joints.as_slice()),
            size_of_val(overlays[0]),
            size_of_val(overlays[1]),
        ])
    }

    /// Room for both, if `self` is not enough already.
    pub fn grown_for(self, needed: Self) -> Option<Self> {
        let grown = std::array::from_fn(|index| self.0[index].max(needed.0[index]));
        (grown != self.0).then_some(Self(grown))
    }
}

pub(crate) struct FrameBuffers {
    pub submission: Submission,
    pub room: Room,
    pub group: BindGroup,
    pub early_group: BindGroup,
    pub overlays: [Buffer; 2],
    frame: Buffer,
    instances: Buffer,
    live_joints: Buffer,
}

impl FrameBuffers {
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        shadow: &ShadowMap,
        Room(needed): Room,
    ) -> Result<Self> {
        // Doubling keeps regrowth rare.
        let room = needed.map(|bytes| bytes.max(1 << 16).next_power_of_two());
        let frame = Buffer::writable(gpu, size_of::<layout::Frame>(), Usage::UNIFORM_BUFFER)?;
        let instances = Buffer::writable(gpu, room[0], Usage::STORAGE_BUFFER)?;
        let joints = Buffer::on_gpu(gpu, room[1], Usage::STORAGE_BUFFER)?;
        let live_joints = Buffer::writable(gpu, room[2], Usage::STORAGE_BUFFER)?;
        let overlay = |bytes| Buffer::writable(gpu, bytes, Usage::VERTEX_BUFFER);
        let bindings = [
            Binding::Uniform(&frame),
            Binding::Storage(&instances),
            Binding::Storage(&joints),
            Binding::Storage(&live_joints),
            Binding::Texture(&shadow.view),
            Binding::Sampler(&shadow.sampler),
        ];
        Ok(Self {
            submission: Submission::default(),
            room: Room(room),
            group: layouts.frame.bind(&bindings)?,
            early_group: layouts.early_frame.bind(&bindings[..4])?,
            overlays: [overlay(room[3])?, overlay(room[4])?],
            frame,
            instances,
            live_joints,
        })
    }

    pub fn write(
        &mut self,
        frame: layout::Frame,
        batches: &Batches,
        overlays: [&[OverlayVertex]; 2],
    ) {
        self.frame.write(&[frame]);
        self.instances.write(&batches.instances);
        self.live_joints.write(&batches.live_joints);
        self.overlays
            .iter_mut()
            .zip(overlays)
            .for_each(|(buffer, vertices)| buffer.write(vertices));
    }
}
