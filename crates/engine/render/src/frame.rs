//! The buffers of one frame in flight, beside the submission that reads them.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Result, Stopwatch, Submission, View};

use crate::layout::{self, Rows};
use crate::lights::{MOST_LIGHTS, MOST_PICKS, PackedLight};
use crate::pipelines::Layouts;
use crate::shadow::ShadowMap;
use crate::sun::SunMap;
use crate::{OverlayVertex, Planner};

/// Enough that the game's own scenes seldom make a frame wait for new buffers.
const LEAST_BYTES: usize = 1 << 20;

/// The bytes needed for posings, joints, live joints, picks, the two overlays and instances.
#[derive(Clone, Copy, Default)]
pub(crate) struct BufferSizes([usize; 7]);

impl BufferSizes {
    pub fn needed(plan: &Planner, overlays: [&[OverlayVertex]; 2]) -> Self {
        Self([
            plan.most_instances * size_of::<layout::Posing>(),
            plan.most_joints * size_of::<Rows>(),
            size_of_val(plan.live_joints.as_slice()),
            plan.most_instances * size_of::<u32>(),
            size_of_val(overlays[0]),
            size_of_val(overlays[1]),
            plan.most_instances * size_of::<[layout::Instance; 3]>(),
        ])
    }

    /// Room for both, if `self` is not enough already.
    pub fn grown_for(self, needed: Self) -> Option<Self> {
        let grown = std::array::from_fn(|index| self.0[index].max(needed.0[index]));
        (grown != self.0).then_some(Self(grown))
    }
}

/// What frames read in a scene with a level.
pub(crate) struct LevelMaps {
    pub sun: SunMap,
    pub occlusion: View,
}

pub(crate) struct FrameBuffers {
    pub submission: Submission,
    pub room: BufferSizes,
    pub group: BindGroup,
    pub early_group: BindGroup,
    pub live_group: BindGroup,
    pub instances: Buffer,
    pub overlays: [Buffer; 2],
    pub stopwatch: Option<Stopwatch<3>>,
    frame: Buffer,
    posings: Buffer,
    live_joints: Buffer,
    picks: Buffer,
    lights: Buffer,
    light_picks: Buffer,
}

impl FrameBuffers {
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        shadow: &ShadowMap,
        level: Option<&LevelMaps>,
        BufferSizes(needed): BufferSizes,
    ) -> Result<Self> {
        // Doubling keeps regrowth rare.
        let room = needed.map(|bytes| bytes.max(LEAST_BYTES).next_power_of_two());
        let frame = Buffer::writable(gpu, size_of::<layout::Frame>(), Usage::UNIFORM_BUFFER)?;
        let posings = Buffer::writable(gpu, room[0], Usage::STORAGE_BUFFER)?;
        let joints = Buffer::on_gpu(gpu, room[1], Usage::STORAGE_BUFFER)?;
        let live_joints = Buffer::writable(gpu, room[2], Usage::STORAGE_BUFFER)?;
        let picks = Buffer::writable(gpu, room[3], Usage::STORAGE_BUFFER)?;
        let lights =
            Buffer::writable(gpu, MOST_LIGHTS * size_of::<PackedLight>(), Usage::UNIFORM_BUFFER)?;
        let light_picks =
            Buffer::writable(gpu, MOST_PICKS * size_of::<u32>(), Usage::STORAGE_BUFFER)?;
        let attributes = |bytes| Buffer::writable(gpu, bytes, Usage::VERTEX_BUFFER);
        let bindings = [
            Binding::Uniform(&frame),
            Binding::Storage(&posings),
            Binding::Storage(&joints),
            Binding::Storage(&picks),
            Binding::Texture(&shadow.view),
            Binding::Sampler(&shadow.sampler),
            Binding::Uniform(&lights),
            Binding::Storage(&light_picks),
            Binding::Texture(level.map_or(&shadow.view, |it| &it.sun.view)),
            Binding::Texture(level.map_or(&layouts.white, |it| &it.occlusion)),
        ];
        Ok(Self {
            submission: Submission::default(),
            room: BufferSizes(room),
            group: layouts.frame.bind(&bindings)?,
            early_group: layouts.early_frame.bind(&bindings[..4])?,
            overlays: [attributes(room[4])?, attributes(room[5])?],
            instances: attributes(room[6])?,
            live_group: layouts.stored_joints.bind(&[Binding::Storage(&live_joints)])?,
            stopwatch: Stopwatch::new(gpu)?,
            frame,
            posings,
            live_joints,
            picks,
            lights,
            light_picks,
        })
    }

    pub fn write(&mut self, plan: &Planner, overlays: [&[OverlayVertex]; 2]) {
        self.frame.write(plan.frame.as_slice());
        self.posings.write(&plan.posings);
        self.instances.write(&plan.instances);
        self.live_joints.write(&plan.live_joints);
        self.picks.write(&plan.picks[..plan.posings.len()]);
        self.lights.write(&plan.lights.lights);
        self.light_picks.write(&plan.lights.picks);
        self.overlays
            .iter_mut()
            .zip(overlays)
            .for_each(|(buffer, vertices)| buffer.write(vertices));
    }
}
