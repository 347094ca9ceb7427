//! All of a frame that needs no GPU: culling, levels of detail, and instances as the shaders read them.

use std::ops::Range;

use glam::Vec3;
use onigokko_model::{Level, MOST_LEVELS, Model};

use crate::ModelId;
use crate::cull::{Frustums, Sphere};
use crate::layout::{self, Rows, rows};
use crate::model_data::{ModelData, Prepared};
use crate::{DrawList, Instance, Light, Posture, Result, Shadow, View};

/// As many as fit the smallest storage buffer that a device may offer. Further instances are not drawn.
const MOST_JOINTS: usize = (128 << 20) / size_of::<Rows>();
/// What stands still is looked at for long, and has thin bars and slats that would be missed.
const STILL_LENIENCY: f32 = 0.35;
/// A model has a run of picks to pose, then one for each level seen, then one for each level cast.
const RUNS: usize = 1 + 2 * MOST_LEVELS;

/// Whatever keeps the models and the atlas that draw lists refer to.
pub trait Assets {
    /// What is opaque is drawn in the order that it was added, and what blends from far to near.
    fn add_prepared(&mut self, model: &Prepared) -> Result<ModelId>;

    /// Prepares `model` with those of its `clips` that will play, and keeps it.
    fn add_model(&mut self, model: &Model, clips: &[usize]) -> Result<ModelId> {
        self.add_prepared(&Prepared::new(model.clone(), clips))
    }

    /// Instances of it are then not drawn.
    fn remove_model(&mut self, model: ModelId);

    /// Replaces the image, in RGBA bytes, whose alpha [`Fill::Atlas`](crate::Fill::Atlas) reads.
    fn set_atlas(&mut self, size: [u32; 2], pixels: &[u8]) -> Result<()>;
}

/// How much of a draw list the GPU is given, shadows included. Both eyes share each draw.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Load {
    /// Those that are in view or cast a shadow.
    pub instances: usize,
    /// Draw calls for meshes.
    pub mesh_draws: u32,
    /// In all those draws.
    pub triangles: usize,
}

/// A [`Renderer`](crate::Renderer) has one. Alone, it does a frame's work short of calling Vulkan.
#[derive(Default)]
pub struct Planner {
    pub(crate) models_data: Vec<Option<ModelData>>,
    pub(crate) frame: Option<layout::Frame>,
    pub(crate) instances: Vec<layout::Instance>,
    pub(crate) picks: Vec<u32>,
    pub(crate) live_joints: Vec<Rows>,
    /// What the whole list would take, so that buffers need not grow when the head turns.
    pub(crate) most_instances: usize,
    pub(crate) most_joints: usize,
    /// The models that blend, the farthest first, each with the nearness of its nearest instance.
    pub(crate) blended: Vec<(u32, ModelId)>,
    /// For each model, its runs of `picks`.
    runs: Vec<[Range<u32>; RUNS]>,
    /// Each instance's model, and the level at which it is seen and at which it casts.
    sorting: Vec<(u32, [Option<u8>; 2])>,
    nearest_lights: Vec<Light>,
}

/// The picks of one model.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub model: ModelId,
    pub model_data: &'a ModelData,
    runs: &'a [Range<u32>; RUNS],
}

impl<'a> Batch<'a> {
    pub fn posed(self) -> Range<u32> {
        self.runs[0].clone()
    }

    /// The finest level first, which is also about the nearest.
    pub fn seen(self) -> impl Iterator<Item = (&'a Level, Range<u32>)> {
        self.by_level(1)
    }

    pub fn casting(self) -> impl Iterator<Item = (&'a Level, Range<u32>)> {
        self.by_level(1 + MOST_LEVELS)
    }

    fn by_level(self, first: usize) -> impl Iterator<Item = (&'a Level, Range<u32>)> {
        self.model_data
            .levels
            .iter()
            .zip(self.runs[first..].iter().cloned())
            .filter(|it| !it.1.is_empty())
    }
}

impl Assets for Planner {
    fn add_prepared(&mut self, model: &Prepared) -> Result<ModelId> {
        self.models_data.push(Some(model.model_data.clone()));
        self.runs.push(Default::default());
        Ok(ModelId(self.models_data.len() - 1))
    }

    fn remove_model(&mut self, ModelId(index): ModelId) {
        self.models_data[index] = None;
    }

    fn set_atlas(&mut self, _: [u32; 2], _: &[u8]) -> Result<()> {
        Ok(())
    }
}

impl Planner {
    /// `size` is that of each view's picture.
    pub fn plan(&mut self, list: &DrawList, views: &[View], size: [u32; 2]) {
        let frustums = Frustums::new(views, size);
        self.pack(list, &frustums);
        self.pick();
        self.order_what_blends(frustums.head);

        self.live_joints.clear();
        self.live_joints.extend(list.live_joints.iter().copied().map(rows));
        self.nearest_lights.clone_from(&list.lights);
        self.nearest_lights
            .sort_unstable_by_key(|it| it.position.distance_squared(frustums.head).to_bits());
        self.frame = Some(layout::Frame::new(
            list,
            &self.nearest_lights,
            views,
            frustums.gaze,
            frustums.cascades,
        ));
    }

    /// Of the last plan.
    pub fn load(&self) -> Load {
        let mut load = Load { instances: self.instances.len(), ..Load::default() };
        for batch in self.batches() {
            let seen = batch.seen().map(|run| (run, batch.model_data.layers));
            for ((level, picks), draws) in seen.chain(batch.casting().map(|run| (run, 1))) {
                load.mesh_draws += draws;
                load.triangles += level.indices.len() / 3 * picks.len();
            }
        }
        load
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        (0..self.models_data.len()).filter_map(|index| self.batch(ModelId(index)))
    }

    pub(crate) fn batch(&self, model: ModelId) -> Option<Batch<'_>> {
        let batch = Batch {
            model,
            model_data: self.models_data[model.0].as_ref()?,
            runs: &self.runs[model.0],
        };
        (!batch.posed().is_empty()).then_some(batch)
    }

    fn pack(&mut self, list: &DrawList, frustums: &Frustums) {
        (self.most_instances, self.most_joints) = (list.instances.len(), 0);
        self.instances.clear();
        self.instances.reserve(self.most_instances);
        self.sorting.clear();
        self.sorting.reserve(self.most_instances);
        let mut joints = 0;
        for instance in &list.instances {
            let Some(Some(model_data)) = self.models_data.get(instance.model.0) else { continue };
            self.most_joints =
                (self.most_joints + model_data.joint_count as usize).min(MOST_JOINTS);
            let levels = levels(instance, model_data, frustums);
            if levels != [None; 2] && joints + model_data.joint_count as usize <= MOST_JOINTS {
                self.instances.push(packed(instance, model_data, joints as u32, list.passthrough));
                self.sorting.push((instance.model.0 as u32, levels));
                joints += model_data.joint_count as usize;
            }
        }
    }

    /// A counting sort of the instances into their models' runs.
    fn pick(&mut self) {
        let runs_of = |[seen, cast]: [Option<u8>; 2]| {
            let (seen, cast) = (seen.map(usize::from), cast.map(usize::from));
            [Some(0), seen.map(|level| 1 + level), cast.map(|level| 1 + MOST_LEVELS + level)]
        };
        self.runs.as_flattened_mut().fill(0..0);
        for &(model, levels) in &self.sorting {
            runs_of(levels)
                .into_iter()
                .flatten()
                .for_each(|run| self.runs[model as usize][run].end += 1);
        }
        let mut total = 0;
        for run in self.runs.as_flattened_mut() {
            (*run, total) = (total..total, total + run.end);
        }
        self.picks.clear();
        self.picks.reserve(3 * self.most_instances);
        self.picks.resize(total as usize, 0);
        for (instance, &(model, levels)) in (0..).zip(&self.sorting) {
            for run in runs_of(levels).into_iter().flatten() {
                let run = &mut self.runs[model as usize][run];
                self.picks[run.end as usize] = instance;
                run.end += 1;
            }
        }
    }

    fn order_what_blends(&mut self, head: Vec3) {
        // The bits of positive numbers are in the numbers' own order.
        let nearness = |&pick: &u32| {
            let place = self.instances[pick as usize].world_from_model.map(|row| row[3]);
            !head.distance_squared(place.into()).to_bits()
        };
        self.blended.clear();
        self.blended.reserve(self.models_data.len());
        for (index, [_, seen, ..]) in self.runs.iter().enumerate() {
            if self.models_data[index].as_ref().is_some_and(|model_data| model_data.has_blending) {
                let picks = &mut self.picks[seen.start as usize..seen.end as usize];
                picks.sort_unstable_by_key(nearness);
                self.blended.extend(picks.last().map(|pick| (nearness(pick), ModelId(index))));
            }
        }
        self.blended.sort_unstable();
    }
}

/// The level at which it is seen, and that at which its shadow is.
fn levels(instance: &Instance, model_data: &ModelData, frustums: &Frustums) -> [Option<u8>; 2] {
    let axes = instance.world_from_model.matrix3;
    let squares = Vec3::from([axes.x_axis, axes.y_axis, axes.z_axis].map(|it| it.length_squared()));
    let sphere = Sphere {
        centre: instance.world_from_model.transform_point3(model_data.centre),
        radius: squares.dot(model_data.half * model_data.half).sqrt(),
    };
    let casts = instance.shadow != Shadow::None;
    let leniency = if instance.shadow == Shadow::Moving { 1.0 } else { STILL_LENIENCY };
    [
        frustums.sees(sphere).map(|metres| metres * leniency),
        casts.then(|| frustums.sees_shadow_of(sphere)).flatten(),
    ]
    .map(|metres| Some(model_data.level_within(metres? / squares.max_element().sqrt())))
}

fn packed(
    instance: &Instance,
    model_data: &ModelData,
    first_joint: u32,
    passthrough: bool,
) -> layout::Instance {
    let (poses, blends, live) = match instance.posture {
        Posture::Rest => ([0; 4], [0.0; 3], 0),
        Posture::Live(first) => ([first; 4], [0.0; 3], layout::Instance::LIVE),
        Posture::Clips { from, to, amount } => {
            // The shader skips the second clip when it has no weight, so the usual one goes first.
            let (([a, b], along_to), ([c, d], along_from)) =
                (model_data.frames(to), model_data.frames(from));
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
