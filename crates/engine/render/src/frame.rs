//! The GPU buffers of one frame in flight, and the submission that reads them.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Result, Stopwatch, Submission};

use crate::lamp_shadows::MAX_FRAME_MAP_BYTES;
use crate::layout::{self, Rows};
use crate::level_maps::LevelMaps;
use crate::lights::{MAX_LIGHT_INDICES, MAX_LIGHTS, PackedLight};
use crate::pipelines::{Layouts, PREPASS_BINDINGS};
use crate::plan::MAX_RUNS_PER_INSTANCE;
use crate::shadow::ShadowMap;
use crate::{DrawList, Planner};

/// The smallest size of a growable buffer. It is large enough that the game's own scenes seldom
/// make a frame wait for new buffers.
const MIN_BUFFER_BYTES: usize = 1 << 20;

/// The size in bytes of each buffer that grows with the scene.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct BufferSizes {
    poses: usize,
    joints: usize,
    live_joints: usize,
    pose_indices: usize,
    overlay: usize,
    on_top: usize,
    instances: usize,
}

impl BufferSizes {
    /// The sizes that a planned frame needs. They allow for the culled instances too, so that
    /// turning the head does not grow a buffer.
    pub fn needed(plan: &Planner, list: &DrawList) -> Self {
        Self {
            poses: plan.instance_capacity * size_of::<layout::InstancePose>(),
            joints: plan.joint_capacity * size_of::<Rows>(),
            live_joints: size_of_val(plan.live_joints.as_slice()),
            pose_indices: plan.instance_capacity * size_of::<u32>(),
            overlay: size_of_val(list.overlay.as_slice()),
            on_top: size_of_val(list.on_top.as_slice()),
            instances: plan.instance_capacity
                * size_of::<[layout::Instance; MAX_RUNS_PER_INSTANCE]>(),
        }
    }

    /// Returns the sizes that the buffers must grow to in order to hold `needed`, or `None` if they
    /// are all large enough already. No buffer shrinks.
    pub fn grown_for(self, needed: Self) -> Option<Self> {
        let grown = Self {
            poses: self.poses.max(needed.poses),
            joints: self.joints.max(needed.joints),
            live_joints: self.live_joints.max(needed.live_joints),
            pose_indices: self.pose_indices.max(needed.pose_indices),
            overlay: self.overlay.max(needed.overlay),
            on_top: self.on_top.max(needed.on_top),
            instances: self.instances.max(needed.instances),
        };
        (grown != self).then_some(grown)
    }

    /// Rounds each size up to a power of two, so that buffers seldom need to grow again.
    fn rounded_up(self) -> Self {
        let round_up = |bytes: usize| bytes.max(MIN_BUFFER_BYTES).next_power_of_two();
        Self {
            poses: round_up(self.poses),
            joints: round_up(self.joints),
            live_joints: round_up(self.live_joints),
            pose_indices: round_up(self.pose_indices),
            overlay: round_up(self.overlay),
            on_top: round_up(self.on_top),
            instances: round_up(self.instances),
        }
    }
}

/// The buffers that the shaders read through a frame's bind groups.
struct BoundBuffers {
    frame: Buffer,
    poses: Buffer,
    joints: Buffer,
    pose_indices: Buffer,
    lights: Buffer,
    light_indices: Buffer,
    /// The shadow maps of the lamps that have no baked one.
    lamp_maps: Buffer,
}

impl BoundBuffers {
    /// Lists the bindings of [`Layouts::frame`].
    fn bindings<'a>(
        &'a self,
        layouts: &'a Layouts,
        shadow: &'a ShadowMap,
        level: Option<&'a LevelMaps>,
    ) -> Vec<Binding<'a>> {
        // Without a level, the last five bindings are placeholders that no shader reads.
        vec![
            Binding::Uniform(&self.frame),
            Binding::Storage(&self.poses),
            Binding::Storage(&self.joints),
            Binding::Storage(&self.pose_indices),
            Binding::Texture(&shadow.view),
            Binding::Sampler(&shadow.sampler),
            Binding::Uniform(&self.lights),
            Binding::Storage(&self.light_indices),
            Binding::Texture(level.map_or(&shadow.view, |maps| &maps.sun.view)),
            Binding::Texture(level.map_or(&layouts.white, |maps| &maps.occlusion)),
            Binding::Storage(level.map_or(&self.lamp_maps, |maps| &maps.lamp_maps)),
            Binding::Storage(&self.lamp_maps),
            Binding::Texture(level.map_or(&layouts.white, |maps| &maps.moving_sun.view)),
        ]
    }
}

pub(crate) struct FrameBuffers {
    pub submission: Submission,
    pub capacity: BufferSizes,
    /// The bind group for the colour pass.
    pub group: BindGroup,
    /// The bind group for the pose and shadow passes, which cannot read the shadow maps.
    pub prepass_group: BindGroup,
    /// Binds `live_joints` as the source of the pose pass.
    pub live_group: BindGroup,
    pub instances: Buffer,
    pub overlay: Buffer,
    pub on_top: Buffer,
    pub stopwatch: Option<Stopwatch<4>>,
    live_joints: Buffer,
    bound: BoundBuffers,
}

impl FrameBuffers {
    /// Creates the buffers and bind groups of one frame in flight. Each buffer that grows with the
    /// scene is at least as large as `needed` says.
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        shadow: &ShadowMap,
        level: Option<&LevelMaps>,
        needed: BufferSizes,
        stopwatch: Option<Stopwatch<4>>,
    ) -> Result<Self> {
        let capacity = needed.rounded_up();
        let frame = Buffer::writable(gpu, size_of::<layout::Frame>(), Usage::UNIFORM_BUFFER)?;
        let poses = Buffer::writable(gpu, capacity.poses, Usage::STORAGE_BUFFER)?;
        let joints = Buffer::on_gpu(gpu, capacity.joints, Usage::STORAGE_BUFFER)?;
        let live_joints = Buffer::writable(gpu, capacity.live_joints, Usage::STORAGE_BUFFER)?;
        let pose_indices = Buffer::writable(gpu, capacity.pose_indices, Usage::STORAGE_BUFFER)?;
        let lights =
            Buffer::writable(gpu, MAX_LIGHTS * size_of::<PackedLight>(), Usage::UNIFORM_BUFFER)?;
        let light_indices =
            Buffer::writable(gpu, MAX_LIGHT_INDICES * size_of::<u32>(), Usage::STORAGE_BUFFER)?;
        let lamp_maps = Buffer::writable(gpu, MAX_FRAME_MAP_BYTES, Usage::STORAGE_BUFFER)?;
        let vertex_buffer = |bytes| Buffer::writable(gpu, bytes, Usage::VERTEX_BUFFER);

        let bound =
            BoundBuffers { frame, poses, joints, pose_indices, lights, light_indices, lamp_maps };
        let bindings = bound.bindings(layouts, shadow, level);
        Ok(Self {
            submission: Submission::default(),
            capacity,
            group: layouts.frame.bind(&bindings)?,
            prepass_group: layouts.prepass_frame.bind(&bindings[..PREPASS_BINDINGS])?,
            overlay: vertex_buffer(capacity.overlay)?,
            on_top: vertex_buffer(capacity.on_top)?,
            instances: vertex_buffer(capacity.instances)?,
            live_group: layouts.stored_joints.bind(&[Binding::Storage(&live_joints)])?,
            stopwatch,
            live_joints,
            bound,
        })
    }

    /// Makes later frames read the textures of `level`.
    pub fn bind_level(
        &mut self,
        layouts: &Layouts,
        shadow: &ShadowMap,
        level: Option<&LevelMaps>,
    ) -> Result<()> {
        self.group = layouts.frame.bind(&self.bound.bindings(layouts, shadow, level))?;
        Ok(())
    }

    /// Copies a planned frame into the buffers. The GPU must have finished `self.submission`, which
    /// is the last frame that read them.
    pub fn write(&mut self, plan: &Planner, list: &DrawList) {
        self.bound.frame.write(plan.frame.as_slice());
        self.bound.poses.write(&plan.poses);
        self.instances.write(&plan.instances);
        self.live_joints.write(&plan.live_joints);
        // `sorted_indices` lists the instances to pose, and then the instances to draw. The GPU
        // needs only the first list, which has one entry for each pose.
        self.bound.pose_indices.write(&plan.sorted_indices[..plan.poses.len()]);
        self.bound.lights.write(&plan.lights.lights);
        self.bound.light_indices.write(&plan.lights.indices);
        if let Some(maps) = &plan.lights.shadow_maps {
            self.bound.lamp_maps.write(maps.frame_samples());
        }
        self.overlay.write(&list.overlay);
        self.on_top.write(&list.on_top);
    }
}
