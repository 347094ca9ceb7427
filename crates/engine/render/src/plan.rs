//! All of a frame that needs no GPU: culling, levels of detail, and instances as the shaders read them.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use glam::{Affine3A, Vec3};
use onigokko_model::MOST_LEVELS;

use crate::batch::{Batch, DRAWN_RUNS, Runs};
use crate::cull::Frustums;
use crate::instance::{levels, packed, posing};
use crate::layout::{self, Rows, rows};
use crate::lights::LightGrid;
use crate::model_data::{ModelData, Prepared};
use crate::occlusion::Volume;
use crate::shadow::Covered;
use crate::{Assets, DrawList, Instance, ModelId, Occlusion, Posture, Result, Shadow, View, sun};

/// As many as fit the smallest storage buffer that a device may offer. Further instances are not drawn.
const MOST_JOINTS: usize = (128 << 20) / size_of::<Rows>();

/// How much of a draw list the GPU is given, shadows included. Both eyes share each draw.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DrawStats {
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
    /// In the list's order.
    pub(crate) posings: Vec<layout::Posing>,
    /// Places in `posings`: those that each dispatch poses, and then those that each draw draws.
    pub(crate) picks: Vec<u32>,
    /// One for each pick that is drawn.
    pub(crate) instances: Vec<layout::Instance>,
    pub(crate) live_joints: Vec<Rows>,
    /// What the whole list would take, so that buffers need not grow when the head turns.
    pub(crate) most_instances: usize,
    pub(crate) most_joints: usize,
    /// The models that blend, the farthest first, each with the nearness of its nearest instance.
    pub(crate) blended: Vec<(u32, ModelId)>,
    /// One for each model.
    runs: Vec<Runs>,
    /// One for each of `posings`.
    unsorted: Vec<Unsorted>,
    /// For each model that has chunks: a part and a range of indices, for each run of them that is seen.
    seen_chunks: Vec<Vec<(usize, Range<u32>)>>,
    /// Spare memory, for where one such model is.
    places: Vec<Affine3A>,
    pub(crate) lights: LightGrid,
    /// What casters cover of each cascade.
    pub(crate) shadow_bounds: [[f32; 4]; 2],
    volume: Option<Volume>,
    /// A hash of what the sun's map shows.
    in_the_sun_map: Option<u64>,
    pub(crate) draws_the_sun_map: bool,
}

/// An instance, and which of its model's runs it is in.
struct Unsorted {
    instance: layout::Instance,
    model: u32,
    is_live: bool,
    /// To be seen, to cast, and to be drawn from the sun.
    drawn: [Option<u8>; 3],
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
        self.instances.clear();
        self.instances.reserve(3 * self.most_instances);
        let drawn = self.picks[self.posings.len()..].iter();
        self.instances.extend(drawn.map(|&pick| self.unsorted[pick as usize].instance));

        self.live_joints.clear();
        self.live_joints.extend(list.live_joints.iter().copied().map(rows));
        self.lights.fill(&list.lights, &frustums);
        self.frame = Some(layout::Frame::new(
            list,
            views,
            [frustums.head, frustums.gaze],
            [frustums.cascades, self.shadow_bounds],
            level,
            self.lights.lights.len() as u32,
        ));
    }

    pub(crate) fn is_in_a_level(&self) -> bool {
        self.volume.is_some()
    }

    /// Of the last plan.
    pub fn load(&self) -> DrawStats {
        let mut load = DrawStats { instances: self.posings.len(), ..DrawStats::default() };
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
        (!batch.posed().iter().all(Range::is_empty)).then_some(batch)
    }

    fn pack(&mut self, list: &DrawList, frustums: &Frustums) {
        let joints_of =
            |model: &ModelId| Some(self.models_data.get(model.0)?.as_ref()?.joint_count as usize);
        self.most_instances = list.instances.len() + list.left_out.len();
        self.most_joints =
            list.left_out.iter().filter_map(joints_of).sum::<usize>().min(MOST_JOINTS);
        self.posings.clear();
        self.posings.reserve(self.most_instances);
        self.unsorted.clear();
        self.unsorted.reserve(self.most_instances);
        let (mut covered, mut joints) = (Covered::default(), 0);
        for instance in &list.instances {
            let Some(Some(model_data)) = self.models_data.get(instance.model.0) else { continue };
            self.most_joints =
                (self.most_joints + model_data.joint_count as usize).min(MOST_JOINTS);
            let [seen, cast] = levels(instance, model_data, frustums, &mut covered);
            let from_the_sun = self.draws_the_sun_map && stops_the_sun(instance);
            let drawn = [
                seen,
                cast.map(|it| MOST_LEVELS as u8 + it),
                from_the_sun.then_some(DRAWN_RUNS as u8 - 1),
            ];
            if drawn != [None; 3] && joints + model_data.joint_count as usize <= MOST_JOINTS {
                self.posings.push(posing(instance, model_data, joints as u32));
                self.unsorted.push(Unsorted {
                    instance: packed(instance, joints as u32, list.passthrough),
                    model: instance.model.0 as u32,
                    is_live: matches!(instance.posture, Posture::Live(_)),
                    drawn,
                });
                joints += model_data.joint_count as usize;
            }
        }
        self.shadow_bounds = covered.bounds(&frustums.cascades);
    }

    /// A counting sort of the instances into their models' runs.
    fn pick(&mut self) {
        let Self { runs, unsorted, picks, .. } = self;
        runs.fill_with(Runs::default);
        for it in &*unsorted {
            let runs = &mut runs[it.model as usize];
            runs.posed[usize::from(it.is_live)].end += 1;
            it.drawn.iter().flatten().for_each(|&run| runs.drawn[usize::from(run)].end += 1);
        }
        let (mut posed, mut drawn) = (0, 0);
        let begin = |run: &mut Range<u32>, total: &mut u32| {
            (*run, *total) = (*total..*total, *total + run.end)
        };
        for runs in &mut *runs {
            runs.posed.iter_mut().for_each(|run| begin(run, &mut posed));
            runs.drawn.iter_mut().for_each(|run| begin(run, &mut drawn));
        }
        picks.clear();
        picks.reserve(4 * self.most_instances);
        picks.resize((posed + drawn) as usize, 0);
        let (posed, drawn) = picks.split_at_mut(posed as usize);
        for (number, it) in (0..).zip(&*unsorted) {
            let (runs, add) =
                (&mut runs[it.model as usize], |picks: &mut [u32], run: &mut Range<u32>| {
                    picks[run.end as usize] = number;
                    run.end += 1;
                });
            add(posed, &mut runs.posed[usize::from(it.is_live)]);
            it.drawn
                .iter()
                .flatten()
                .for_each(|&run| add(drawn, &mut runs.drawn[usize::from(run)]));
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
            let place = self.posings[pick as usize].world_from_model.map(|row| row[3]);
            !head.distance_squared(place.into()).to_bits()
        };
        self.blended.clear();
        self.blended.reserve(self.models_data.len());
        for (index, Runs { drawn: [seen, ..], .. }) in self.runs.iter().enumerate() {
            if self.models_data[index].as_ref().is_some_and(|model_data| model_data.has_blending) {
                let picks =
                    &mut self.picks[self.posings.len()..][seen.start as usize..seen.end as usize];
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
