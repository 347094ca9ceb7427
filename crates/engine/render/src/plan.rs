//! All of a frame that needs no GPU: culling, levels of detail, and instances as the shaders read them.

use crate::shadow::Covered;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use onigokko_model::{Level, MOST_LEVELS, Model};

use crate::ModelId;
use crate::cull::{Frustums, Sphere};
use crate::layout::{self, Rows, rows};
use crate::lights::LightGrid;
use crate::model_data::{ModelData, Prepared};
use crate::occlusion::Volume;
use crate::{DrawList, Instance, Occlusion, Posture, Result, Shadow, View, sun};

/// As many as fit the smallest storage buffer that a device may offer. Further instances are not drawn.
const MOST_JOINTS: usize = (128 << 20) / size_of::<Rows>();
/// What stands still is looked at for long, and has thin bars and slats that would be missed.
const STILL_LENIENCY: f32 = 0.35;
/// A model has a run of picks to pose, then one for each level seen, one for each level cast, and one for the sun.
const RUNS: usize = 2 + 2 * MOST_LEVELS;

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

    /// With one, the scene has a level, and so the sun casts shadows too.
    fn set_occlusion(&mut self, occlusion: Option<&Occlusion>) -> Result<()>;

    /// Replaces a part of the image that [`Fill::Atlas`](crate::Fill::Atlas) reads, with a byte for
    /// each texel. The part is of whole [`ATLAS_BLOCK`](crate::ATLAS_BLOCK)s.
    fn write_atlas(&mut self, corner: [u32; 2], size: [u32; 2], texels: &[u8]) -> Result<()>;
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
    /// Each instance's model, and the level at which it is seen, casts, and is drawn from the sun.
    sorting: Vec<(u32, [Option<u8>; 3])>,
    /// For each model that has chunks: a part and a range of indices, for each run of them that is seen.
    seen_chunks: Vec<Vec<(usize, Range<u32>)>>,
    /// Spare memory, for where one such model is.
    places: Vec<Affine3A>,
    pub(crate) lights: LightGrid,
    pub(crate) covered: Covered,
    volume: Option<Volume>,
    /// A hash of what the sun's map shows.
    in_the_sun_map: Option<u64>,
    pub(crate) draws_the_sun_map: bool,
}

/// The picks of one model.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub model: ModelId,
    pub model_data: &'a ModelData,
    runs: &'a [Range<u32>; RUNS],
    seen_chunks: &'a [(usize, Range<u32>)],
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

    pub fn in_the_sun(self) -> Range<u32> {
        self.runs[RUNS - 1].clone()
    }

    /// The indices of a part that may be seen.
    pub fn seen_of(self, level: &Level, part: usize) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let whole = self.model_data.chunks.is_empty().then(|| level.parts[part].clone());
        let chunks = self.seen_chunks[self.seen_chunks.partition_point(|it| it.0 < part)..].iter();
        whole.into_iter().chain(chunks.take_while(move |it| it.0 == part).map(|it| it.1.clone()))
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
        self.seen_chunks.push(Vec::with_capacity(model.model_data.chunks.len()));
        Ok(ModelId(self.models_data.len() - 1))
    }

    fn remove_model(&mut self, ModelId(index): ModelId) {
        self.models_data[index] = None;
    }

    fn set_occlusion(&mut self, occlusion: Option<&Occlusion>) -> Result<()> {
        (self.volume, self.in_the_sun_map) = (occlusion.map(|it| it.volume), None);
        Ok(())
    }

    fn write_atlas(&mut self, _: [u32; 2], _: [u32; 2], _: &[u8]) -> Result<()> {
        Ok(())
    }
}

impl Planner {
    /// `size` is that of each view's picture.
    pub fn plan(&mut self, list: &DrawList, views: &[View], size: [u32; 2]) {
        let frustums = Frustums::new(views, size);
        let level =
            self.volume.map(|it| (sun::cascades(frustums.head, list.atmosphere.to_sun), it));
        let in_the_sun = level.map(|(cascades, _)| sun_map_hash(list, &cascades));
        self.draws_the_sun_map =
            std::mem::replace(&mut self.in_the_sun_map, in_the_sun) != in_the_sun;
        self.pack(list, &frustums);
        self.pick();
        self.cull_chunks(list, &frustums);
        self.order_what_blends(frustums.head);

        self.live_joints.clear();
        self.live_joints.extend(list.live_joints.iter().copied().map(rows));
        self.lights.fill(&list.lights, &frustums);
        self.frame = Some(layout::Frame::new(
            list,
            views,
            [frustums.head, frustums.gaze],
            [frustums.cascades, self.covered.bounds()],
            level,
        ));
    }

    pub(crate) fn is_in_a_level(&self) -> bool {
        self.volume.is_some()
    }

    /// Of the last plan.
    pub fn load(&self) -> Load {
        let mut load = Load { instances: self.instances.len(), ..Load::default() };
        for batch in self.batches() {
            let copies: usize = batch.seen().map(|it| it.1.len()).sum();
            load.mesh_draws += batch.seen_chunks.len() as u32;
            load.triangles +=
                batch.seen_chunks.iter().map(|it| it.1.len() / 3 * copies).sum::<usize>();
            let whole = batch.seen().filter(|_| batch.model_data.chunks.is_empty());
            let seen = whole.map(|run| (run, batch.model_data.layers));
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
            seen_chunks: &self.seen_chunks[model.0],
        };
        (!batch.posed().is_empty()).then_some(batch)
    }

    fn pack(&mut self, list: &DrawList, frustums: &Frustums) {
        (self.most_instances, self.most_joints) = (list.instances.len(), 0);
        self.instances.clear();
        self.instances.reserve(self.most_instances);
        self.sorting.clear();
        self.sorting.reserve(self.most_instances);
        self.covered = Covered::default();
        let mut joints = 0;
        for instance in &list.instances {
            let Some(Some(model_data)) = self.models_data.get(instance.model.0) else { continue };
            self.most_joints =
                (self.most_joints + model_data.joint_count as usize).min(MOST_JOINTS);
            let (sphere, [seen, cast]) = levels(instance, model_data, frustums);
            if cast.is_some() {
                self.covered.add(&frustums.cascades, sphere.centre.xz(), sphere.radius);
            }
            let levels =
                [seen, cast, (self.draws_the_sun_map && stops_the_sun(instance)).then_some(0)];
            if levels != [None; 3] && joints + model_data.joint_count as usize <= MOST_JOINTS {
                self.instances.push(packed(instance, model_data, joints as u32, list.passthrough));
                self.sorting.push((instance.model.0 as u32, levels));
                joints += model_data.joint_count as usize;
            }
        }
    }

    /// A counting sort of the instances into their models' runs.
    fn pick(&mut self) {
        let runs_of = |[seen, cast, sun]: [Option<u8>; 3]| {
            let (seen, cast) = (seen.map(usize::from), cast.map(usize::from));
            [
                Some(0),
                seen.map(|level| 1 + level),
                cast.map(|level| 1 + MOST_LEVELS + level),
                sun.map(|_| RUNS - 1),
            ]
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
        self.picks.reserve(4 * self.most_instances);
        self.picks.resize(total as usize, 0);
        for (instance, &(model, levels)) in (0..).zip(&self.sorting) {
            for run in runs_of(levels).into_iter().flatten() {
                let run = &mut self.runs[model as usize][run];
                self.picks[run.end as usize] = instance;
                run.end += 1;
            }
        }
    }

    fn cull_chunks(&mut self, list: &DrawList, frustums: &Frustums) {
        for (index, (model_data, seen)) in
            self.models_data.iter().zip(&mut self.seen_chunks).enumerate()
        {
            let Some(ModelData { chunks, .. }) =
                model_data.as_ref().filter(|it| !it.chunks.is_empty())
            else {
                continue;
            };
            self.places.clear();
            self.places.extend(
                list.instances
                    .iter()
                    .filter(|it| it.model.0 == index)
                    .map(|it| it.world_from_model),
            );
            seen.clear();
            for chunk in chunks
                .iter()
                .filter(|chunk| self.places.iter().any(|it| frustums.sees_box(it, chunk.bounds)))
            {
                match seen.last_mut() {
                    Some((part, run)) if (*part, run.end) == (chunk.part, chunk.indices.start) => {
                        run.end = chunk.indices.end
                    }
                    _ => seen.push((chunk.part, chunk.indices.clone())),
                }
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

fn stops_the_sun(instance: &Instance) -> bool {
    matches!(instance.shadow, Shadow::Fixed | Shadow::Level)
}

fn sun_map_hash(list: &DrawList, cascades: &[Rows; 2]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytemuck::bytes_of(cascades));
    for instance in list.instances.iter().filter(|it| stops_the_sun(it)) {
        hasher.write_usize(instance.model.0);
        hasher.write(bytemuck::bytes_of(&rows(instance.world_from_model)));
    }
    hasher.finish()
}

/// What holds it, the level at which it is seen, and that at which its shadow is.
fn levels(
    instance: &Instance,
    model_data: &ModelData,
    frustums: &Frustums,
) -> (Sphere, [Option<u8>; 2]) {
    let axes = instance.world_from_model.matrix3;
    let squares = Vec3::from([axes.x_axis, axes.y_axis, axes.z_axis].map(|it| it.length_squared()));
    let sphere = Sphere {
        centre: instance.world_from_model.transform_point3(model_data.centre),
        radius: squares.dot(model_data.half * model_data.half).sqrt(),
    };
    let casts = matches!(instance.shadow, Shadow::Fixed | Shadow::Moving);
    let leniency = if instance.shadow == Shadow::Moving { 1.0 } else { STILL_LENIENCY };
    let level = |metres: f32| model_data.level_within(metres / squares.max_element().sqrt());
    let seen = frustums.sees(sphere).map(|metres| level(metres * leniency));
    (sphere, [seen, casts.then(|| frustums.sees_shadow_of(sphere)).flatten().map(level)])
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
