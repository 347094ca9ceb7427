//! The part of a frame that needs no GPU: culling, selecting levels of detail, and sorting and
//! packing the instances for the shaders.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::batch::{Batch, FIRST_CASTER_RUN, Runs, SUN_RUN, VisibleChunks};
use crate::cascades::{CasterExtents, ShadowBounds};
use crate::cull::Culler;
use crate::instance::{pack_attributes, pack_pose, select_lods};
use crate::lamp_shadows::LampMaps;
use crate::layout::{self, LevelLighting, Rows, rows};
use crate::lights::LightGrid;
use crate::model_data::{ModelData, Prepared};
use crate::occlusion::Volume;
use crate::staging::{SceneContent, StagedScene, Stager};
use crate::{Assets, DrawList, Instance, ModelId, Posture, Result, Shadow, View, sun};

/// An instance can be drawn in the views, in the grounding shadow map and in the sun's shadow map.
pub(crate) const MAX_RUNS_PER_INSTANCE: usize = 3;

/// The number of joints that fit in the largest storage buffer that every device supports.
/// Instances beyond this limit are not drawn.
const MAX_JOINTS: usize = (128 << 20) / size_of::<Rows>();

/// How much of a draw list reaches the GPU, including shadows. Both eyes share each draw call.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DrawStats {
    /// The number of instances that are in view or cast a shadow.
    pub instances: usize,
    /// The number of draw calls for meshes.
    pub mesh_draws: u32,
    /// The number of triangles in those draw calls.
    pub triangles: usize,
}

/// Does all of a frame's work except for calling Vulkan. Each [`Renderer`](crate::Renderer) has
/// one, and it can also be used alone, without a GPU.
#[derive(Default)]
pub struct Planner {
    /// Indexed by [`ModelId`]. A removed model leaves `None`.
    pub(crate) model_data: Vec<Option<ModelData>>,
    pub(crate) frame: Option<layout::Frame>,
    /// One for each instance that passed culling, in the draw list's order.
    pub(crate) poses: Vec<layout::InstancePose>,
    /// Indices into `poses`, sorted into runs: first all the runs to pose, then all the runs to
    /// draw.
    pub(crate) sorted_indices: Vec<u32>,
    /// The attributes of the instances to draw, in the order of the second part of
    /// `sorted_indices`.
    pub(crate) instances: Vec<layout::Instance>,
    pub(crate) live_joints: Vec<Rows>,
    /// The number of instances before culling. Buffers are sized for it, so that they need not grow
    /// when the head turns.
    pub(crate) instance_capacity: usize,
    /// The number of joints before culling.
    pub(crate) joint_capacity: usize,
    /// The models that have blended parts, farthest first. Each has the sort key of its nearest
    /// instance.
    pub(crate) blended: Vec<(u32, ModelId)>,
    /// One for each model.
    runs: Vec<Runs>,
    /// One for each element of `poses`.
    packed: Vec<PackedInstance>,
    /// One list for each model. It is empty unless the model is a level.
    visible_chunks: Vec<Vec<VisibleChunks>>,
    /// Scratch space for the transforms of one level's instances.
    chunked_transforms: Vec<Affine3A>,
    pub(crate) lights: LightGrid,
    /// The part of each grounding shadow cascade that casters cover.
    pub(crate) shadow_bounds: ShadowBounds,
    /// The occlusion volume, if the scene has a level.
    volume: Option<Volume>,
    /// A hash of the contents of the sun's shadow map.
    sun_map_hash: Option<u64>,
    /// Whether that hash changed in this frame.
    pub(crate) redraws_sun_map: bool,
}

/// An instance that passed culling, and the runs of its model that it belongs to.
struct PackedInstance {
    attributes: layout::Instance,
    model: u32,
    is_live: bool,
    /// Indices into `Runs::drawn`, for the views, the grounding shadow map and the sun's map.
    drawn_runs: [Option<u8>; MAX_RUNS_PER_INSTANCE],
}

impl Assets for Planner {
    fn add_prepared(&mut self, model: &Prepared) -> Result<ModelId> {
        self.model_data.push(Some(model.model_data.clone()));
        self.runs.push(Runs::default());
        self.visible_chunks.push(Vec::with_capacity(model.model_data.chunks.len()));
        Ok(ModelId(self.model_data.len() - 1))
    }

    fn remove_model(&mut self, ModelId(index): ModelId) {
        self.model_data[index] = None;
        // The sun's map may hold the model's shadow. Its instances can stay in the draw list, so
        // the hash alone would not show the change.
        self.sun_map_hash = None;
    }

    fn stager(&self) -> Stager {
        Stager::default()
    }

    fn add_scene(&mut self, content: &SceneContent<'_>, _: StagedScene) -> Result<Vec<ModelId>> {
        self.volume = content.occlusion.map(|occlusion| occlusion.volume);
        self.lights.shadow_maps =
            content.occlusion.map(|occlusion| LampMaps::new(Arc::clone(&occlusion.lamp_maps)));
        // The next frame must redraw the sun's shadow map.
        self.sun_map_hash = None;
        content.models.iter().map(|model| self.add_prepared(model)).collect()
    }

    /// Does nothing, because planning does not need the atlas.
    fn write_atlas(&mut self, _: [u32; 2], _: [u32; 2], _: &[u8]) -> Result<()> {
        Ok(())
    }
}

impl Planner {
    /// Plans a frame: culls, sorts and packs its instances and lights, and decides whether the
    /// sun's shadow map must be redrawn. `size` is the size of each view's image, in pixels.
    pub fn plan(&mut self, list: &DrawList, views: &[View], size: [u32; 2]) {
        let mut culler = Culler::new(views, size);
        if self.is_in_level() {
            culler.frustums = culler.frustums.with_sun_shadows(list.atmosphere.to_sun);
        }
        let level = self.volume.map(|volume| LevelLighting {
            sun_from_world: sun::cascades(culler.head, list.atmosphere.to_sun),
            volume,
        });
        let sun_map_hash = level.map(|level| hash_sun_map(list, &level.sun_from_world));
        self.redraws_sun_map = self.sun_map_hash != sun_map_hash;
        self.sun_map_hash = sun_map_hash;

        self.cull_and_pack(list, &culler);
        self.sort_into_runs();
        self.cull_chunks(list, &culler);
        self.sort_blended(culler.head);
        self.gather_drawn_instances();

        self.live_joints.clear();
        self.live_joints.reserve(list.live_joints.capacity());
        self.live_joints.extend(list.live_joints.iter().copied().map(rows));
        self.lights.fill(&list.lights, &culler);

        let light_count = self.lights.lights.len() as u32;
        self.frame =
            Some(layout::Frame::new(list, views, &culler, self.shadow_bounds, level, light_count));
    }

    /// Whether the scene has a level, and so has sun shadows and ambient occlusion.
    pub(crate) fn is_in_level(&self) -> bool {
        self.volume.is_some()
    }

    /// Returns the statistics of the last planned frame.
    pub fn draw_stats(&self) -> DrawStats {
        let mut stats = DrawStats { instances: self.poses.len(), ..DrawStats::default() };
        for batch in self.batches() {
            let visible_count: usize = batch.visible().map(|(_, instances)| instances.len()).sum();
            // A level takes one draw call for each range of visible chunks.
            for chunks in batch.visible_chunks {
                stats.mesh_draws += 1;
                stats.triangles += chunks.indices.len() / 3 * visible_count;
            }
            // Any other model takes one for each material layer, at each level of detail in use.
            if batch.model_data.chunks.is_empty() {
                for (lod, instances) in batch.visible() {
                    stats.mesh_draws += batch.model_data.layers;
                    stats.triangles += lod.indices.len() / 3 * instances.len();
                }
            }
            // Grounding shadows count as one for each level of detail in use. In a level, moving
            // objects are drawn once more, part by part, for the sun.
            let casts_sun_shadow = self.is_in_level() && batch.runs.has_a_moving_caster;
            for (lod, instances) in batch.casters() {
                let triangles = lod.indices.len() / 3 * instances.len();
                stats.mesh_draws += 1;
                stats.triangles += triangles;
                if casts_sun_shadow {
                    stats.mesh_draws += lod.parts.len() as u32;
                    stats.triangles += triangles;
                }
            }
        }
        stats
    }

    /// The batch of each model that has instances in this frame, in the order that the models were
    /// added.
    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        (0..self.model_data.len()).filter_map(|index| self.batch(ModelId(index)))
    }

    /// Returns this frame's instances of one model, or `None` if the model was removed or has no
    /// instances.
    pub(crate) fn batch(&self, model: ModelId) -> Option<Batch<'_>> {
        let batch = Batch {
            model,
            model_data: self.model_data[model.0].as_ref()?,
            runs: &self.runs[model.0],
            visible_chunks: &self.visible_chunks[model.0],
        };
        // Every instance is posed either from baked clips or from live joints.
        let is_empty = batch.runs.baked.is_empty() && batch.runs.live.is_empty();
        (!is_empty).then_some(batch)
    }

    /// Culls the draw list, and converts each remaining instance to the GPU's formats, in `poses`
    /// and `packed`. An instance remains if it is visible or casts a shadow.
    ///
    /// This also sets the capacities that the GPU buffers need, and `shadow_bounds`, which is the
    /// area of the grounding shadow map that casters cover.
    fn cull_and_pack(&mut self, list: &DrawList, culler: &Culler) {
        // The capacities include culled instances, so that turning the head does not allocate.
        let joint_count_of = |model: &ModelId| {
            let model_data = self.model_data.get(model.0)?.as_ref()?;
            Some(model_data.joint_count as usize)
        };
        let culled_joints: usize = list.culled.iter().filter_map(joint_count_of).sum();
        self.joint_capacity = culled_joints.min(MAX_JOINTS);
        self.instance_capacity = list.instances.len() + list.culled.len();
        self.poses.clear();
        self.poses.reserve(self.instance_capacity);
        self.packed.clear();
        self.packed.reserve(self.instance_capacity);

        let mut caster_extents = CasterExtents::default();
        // All the instances' posed joints share one GPU buffer. This is its first free slot.
        let mut next_joint = 0;
        for instance in &list.instances {
            let Some(Some(model_data)) = self.model_data.get(instance.model.0) else { continue };
            let joint_count = model_data.joint_count as usize;
            self.joint_capacity = (self.joint_capacity + joint_count).min(MAX_JOINTS);

            let lods = select_lods(instance, model_data, culler, &mut caster_extents);
            let is_in_sun_pass = self.redraws_sun_map && blocks_sun(instance);
            // A model's instances are drawn in groups, called runs. An instance joins up to three
            // runs, each given by its index in `Runs::drawn`. `None` means that it is not drawn in
            // that pass.
            let drawn_runs = [
                // The views have a run for each level of detail, starting at index 0.
                lods.visible,
                // So does the grounding shadow map, starting at `FIRST_CASTER_RUN`.
                lods.shadow.map(|lod| FIRST_CASTER_RUN as u8 + lod),
                // The sun's shadow map has a single run.
                is_in_sun_pass.then_some(SUN_RUN as u8),
            ];
            let is_culled = drawn_runs == [None; MAX_RUNS_PER_INSTANCE];
            let is_joint_buffer_full = next_joint + joint_count > MAX_JOINTS;
            if is_culled || is_joint_buffer_full {
                continue;
            }

            self.poses.push(pack_pose(instance, model_data, next_joint as u32));
            self.packed.push(PackedInstance {
                attributes: pack_attributes(instance, next_joint as u32, list.passthrough),
                model: instance.model.0 as u32,
                is_live: matches!(instance.posture, Posture::Live(_)),
                drawn_runs,
            });
            next_joint += joint_count;
        }
        self.shadow_bounds = caster_extents.bounds(&culler.cascades);
    }

    /// Fills `runs` and `sorted_indices`, by a counting sort.
    ///
    /// A run is a contiguous range of one model's instances that the GPU handles together. Each
    /// instance joins one run that a compute dispatch poses, and up to three runs that are drawn:
    /// in the views and in the two shadow maps.
    fn sort_into_runs(&mut self) {
        // Count each run's instances in its `end`.
        self.runs.fill_with(Runs::default);
        for instance in &self.packed {
            let runs = &mut self.runs[instance.model as usize];
            runs.posed_mut(instance.is_live).end += 1;
            runs.has_a_moving_caster |=
                instance.attributes.flags & layout::Instance::MOVING_CASTER != 0;
            for &run in instance.drawn_runs.iter().flatten() {
                runs.drawn[usize::from(run)].end += 1;
            }
        }

        // Give each run its place in `sorted_indices`. Its count is replaced by an empty range at
        // that place, which the last loop grows.
        let mut posed_total = 0;
        let mut drawn_total = 0;
        for runs in &mut self.runs {
            start_run(&mut runs.baked, &mut posed_total);
            start_run(&mut runs.live, &mut posed_total);
            for run in &mut runs.drawn {
                start_run(run, &mut drawn_total);
            }
        }

        // Append each instance to the run that poses it, and to the runs that draw it.
        self.sorted_indices.clear();
        self.sorted_indices.reserve((1 + MAX_RUNS_PER_INSTANCE) * self.instance_capacity);
        self.sorted_indices.resize((posed_total + drawn_total) as usize, 0);
        let (posed, drawn) = self.sorted_indices.split_at_mut(posed_total as usize);
        for (index, instance) in (0..).zip(&self.packed) {
            let runs = &mut self.runs[instance.model as usize];
            append_to_run(posed, runs.posed_mut(instance.is_live), index);
            for &run in instance.drawn_runs.iter().flatten() {
                append_to_run(drawn, &mut runs.drawn[usize::from(run)], index);
            }
        }
    }

    /// Fills `visible_chunks`. A level's mesh is split into chunks, and a chunk is kept if it is in
    /// view in any instance of that level. Other models have no chunks.
    fn cull_chunks(&mut self, list: &DrawList, culler: &Culler) {
        let models = self.model_data.iter().zip(&mut self.visible_chunks);
        for (model, (model_data, visible)) in models.enumerate() {
            let Some(ModelData { chunks, .. }) = model_data else { continue };
            if chunks.is_empty() {
                continue;
            }

            let instances = list.instances.iter().filter(|instance| instance.model.0 == model);
            let transforms = &mut self.chunked_transforms;
            transforms.clear();
            transforms.extend(instances.map(|instance| instance.world_from_model));

            visible.clear();
            for chunk in chunks {
                let is_in_view =
                    |transform: &Affine3A| culler.is_box_visible(transform, chunk.bounds);
                if !transforms.iter().any(is_in_view) {
                    continue;
                }
                // A chunk that continues the previous range of the same part joins that range,
                // which saves a draw call.
                if let Some(last) = visible.last_mut()
                    && last.part == chunk.part
                    && last.indices.end == chunk.indices.start
                {
                    last.indices.end = chunk.indices.end;
                } else {
                    visible
                        .push(VisibleChunks { part: chunk.part, indices: chunk.indices.clone() });
                }
            }
        }
    }

    /// Orders blended geometry from far to near. It sorts the instances of each blended model, and
    /// then sorts those models by their nearest instance.
    fn sort_blended(&mut self, head: Vec3) {
        let sort_key = |&index: &u32| {
            // The translation is the last column of the transform.
            let position = self.poses[index as usize].world_from_model.map(|row| row[3]);
            let distance_squared = head.distance_squared(position.into());
            // Positive floats sort in the same order as their bits, so inverting the bits puts the
            // farthest first.
            !distance_squared.to_bits()
        };

        self.blended.clear();
        self.blended.reserve(self.model_data.len());
        // `sorted_indices` starts with one entry for each pose. The runs to draw follow.
        let drawn = &mut self.sorted_indices[self.poses.len()..];
        for (model, runs) in self.runs.iter().enumerate() {
            if self.model_data[model].as_ref().is_some_and(|model_data| model_data.has_blending) {
                // A blended model has only one level of detail, so this run holds all its visible
                // instances.
                let run = runs.finest_visible();
                let indices = &mut drawn[run.start as usize..run.end as usize];
                indices.sort_unstable_by_key(sort_key);
                if let Some(nearest) = indices.last() {
                    self.blended.push((sort_key(nearest), ModelId(model)));
                }
            }
        }
        self.blended.sort_unstable();
    }

    /// Copies the instances' attributes into `instances`, in the order that they are drawn.
    fn gather_drawn_instances(&mut self) {
        self.instances.clear();
        self.instances.reserve(MAX_RUNS_PER_INSTANCE * self.instance_capacity);
        // `sorted_indices` starts with one entry for each pose. The runs to draw follow.
        let drawn = self.sorted_indices[self.poses.len()..].iter();
        self.instances.extend(drawn.map(|&index| self.packed[index as usize].attributes));
    }
}

/// One step of a counting sort. On entry, `run.end` is the number of instances that the run will
/// get, and `total` is the room that earlier runs have taken. This leaves `run` empty at the start
/// of its own room, and adds that room to `total`.
fn start_run(run: &mut Range<u32>, total: &mut u32) {
    let length = run.end;
    *run = *total..*total;
    *total += length;
}

/// Writes `index` just past the end of `run` in `indices`, and extends the run over it.
#[inline]
fn append_to_run(indices: &mut [u32], run: &mut Range<u32>, index: u32) {
    indices[run.end as usize] = index;
    run.end += 1;
}

/// Whether an instance is drawn into the sun's cached shadow map. Only static ones are.
fn blocks_sun(instance: &Instance) -> bool {
    matches!(instance.shadow, Shadow::Fixed | Shadow::Level)
}

/// Hashes everything that determines the contents of the sun's shadow map: the cascades'
/// transforms, and the model and transform of each caster. The map is redrawn only when this hash
/// changes.
fn hash_sun_map(list: &DrawList, cascades: &[Rows; 2]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytemuck::bytes_of(cascades));
    for instance in list.instances.iter().filter(|instance| blocks_sun(instance)) {
        hasher.write_usize(instance.model.0);
        hasher.write(bytemuck::bytes_of(&rows(instance.world_from_model)));
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use onigokko_model::{Material, Mesh, Model, Part, Vertex};

    use super::*;
    use crate::Fov;
    use crate::Occlusion;

    #[test]
    fn removing_a_model_redraws_the_sun_map() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::NEG_Z];
        let mesh = Mesh {
            vertices: corners.map(|corner| Vertex::new(corner, Vec3::Y)).into(),
            indices: vec![0, 1, 2],
            parts: vec![Part { indices: 0..3, material: Material::default() }],
            ..Mesh::default()
        };
        let mut planner = Planner::default();
        let roof = planner.add_model(&Model::rigid(mesh, Vec::new()), &[]).unwrap();
        planner
            .set_occlusion(Some(&Occlusion::new([corners].into_iter(), Vec3::ZERO, &[])))
            .unwrap();

        let caster = Instance { shadow: Shadow::Fixed, ..Instance::new(roof, Affine3A::IDENTITY) };
        let list = DrawList { instances: vec![caster], ..DrawList::default() };
        let size = [64, 64];
        let fov = Fov::symmetric(1.0, size);
        let view = View { position: Vec3::Y, rotation: Quat::IDENTITY, fov };
        let next_frame_redraws = |planner: &mut Planner| {
            planner.plan(&list, &[view], size);
            planner.redraws_sun_map
        };
        assert!(next_frame_redraws(&mut planner));
        assert!(!next_frame_redraws(&mut planner));

        planner.remove_model(roof);
        assert!(next_frame_redraws(&mut planner));
        assert!(!next_frame_redraws(&mut planner));
    }
}
