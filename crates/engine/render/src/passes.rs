//! Records the commands of each pass of a frame.

use std::ops::Range;

use onigokko_gpu::{BindGroup, Buffer, Commands, InPass};
use onigokko_model::Lod;

use crate::batch::Batch;
use crate::frame::FrameBuffers;
use crate::layout::{PoseBatch, ROWS_PER_JOINT};
use crate::model::{GpuModel, GpuPart};
use crate::model_data::ModelData;
use crate::pipelines::{AlphaMode, CasterPipelines, Pipelines, ShaderVariant};
use crate::{DrawList, Planner, ScreenFade};

/// The workgroup size in `pose.wgsl`.
const POSE_WORKGROUP_SIZE: u32 = 64;
/// The most workgroups along one axis that every device allows.
const MAX_DISPATCH_WIDTH: u32 = 65_535;

/// Triangles that cover the parts of each view that cannot be seen through the lenses.
pub(crate) struct HiddenAreaMesh {
    pub vertices: Buffer,
    pub vertex_count: usize,
}

/// Which parts of the meshes to draw.
#[derive(Clone, Copy, PartialEq)]
enum MeshParts {
    /// The opaque and the alpha-masked parts, which write depth.
    Solid,
    Blended,
}

/// Everything that the passes of one frame read.
pub(crate) struct Passes<'a> {
    pub list: &'a DrawList,
    pub plan: &'a Planner,
    pub frame: &'a FrameBuffers,
    pub models: &'a [Option<GpuModel>],
    pub pipelines: &'a Pipelines,
    pub atlas: &'a BindGroup,
    /// `None` if no part of the views is hidden.
    pub hidden_area: Option<&'a HiddenAreaMesh>,
}

impl Passes<'_> {
    /// Records the compute pass that poses every instance's joints in world space.
    ///
    /// Each model takes up to two dispatches. One is for the instances that play baked clips, whose
    /// frames are already on the GPU. The other is for instances with live joints, which the CPU
    /// supplies in each frame.
    pub fn pose_joints(&self, commands: &mut Commands<'_>) {
        let pipeline = &self.pipelines.pose;
        for (batch, model) in self.with_models(self.plan.batches()) {
            let &ModelData { joint_count, first_weight_slot, .. } = batch.model_data;
            // Poses the instances in `run`. `source` binds the stored poses to read.
            let mut dispatch = |run: &Range<u32>, source: &BindGroup| {
                if run.is_empty() {
                    return;
                }
                let instance_count = run.len() as u32;
                let constants = PoseBatch {
                    first_index: run.start,
                    instance_count,
                    joint_count,
                    first_weight_slot,
                };
                // One thread computes one row of one joint.
                let threads = instance_count * joint_count * ROWS_PER_JOINT;
                let groups = threads.div_ceil(POSE_WORKGROUP_SIZE);

                commands.bind(pipeline, &[&self.frame.prepass_group, source]);
                commands.push_constants(pipeline, &constants);
                // Workgroups that do not fit along X wrap into further rows along Y.
                commands.dispatch([
                    groups.min(MAX_DISPATCH_WIDTH),
                    groups.div_ceil(MAX_DISPATCH_WIDTH),
                ]);
            };
            dispatch(&batch.runs.baked, &model.baked);
            dispatch(&batch.runs.live, &self.frame.live_group);
        }
        // A barrier lets the later passes read the posed joints.
        commands.publish_compute();
    }

    /// Draws instances from above into the map of grounding shadows, which are the soft shadows
    /// that fall straight down from objects.
    pub fn draw_casters(&self, commands: &mut Commands<'_, InPass>) {
        commands.bind_instances(&self.frame.instances);
        let frame = &self.frame.prepass_group;
        let pipelines = self.pipelines;
        let casters = self.plan.batches().filter(|batch| batch.casters().next().is_some());
        for (batch, model) in self.with_models(casters) {
            // A cutout is an alpha mask that makes holes in a part's shadow. Each part has its own,
            // so a model with any cutout is drawn part by part. Any other model takes one call per
            // level of detail.
            if model.parts.iter().any(|part| part.cutout.is_some()) {
                let every_part = |_: &&GpuPart| true;
                let casters = &pipelines.casters;
                for (lod, instances) in batch.casters() {
                    self.draw_caster_parts(commands, casters, model, lod, instances, every_part);
                }
                continue;
            }

            // A model with morph targets needs a pipeline that applies them. It reads them from the
            // model's `extras` bind group.
            let morph_group = model.extras.as_ref().filter(|_| model.has_morphs);
            match morph_group {
                Some(extras) => commands.bind(&pipelines.morphed_caster, &[frame, extras]),
                None => commands.bind(&pipelines.casters.solid, &[frame]),
            }
            commands.bind_vertices(&model.vertices);
            for (lod, instances) in batch.casters() {
                commands.draw_indexed(&model.indices, lod.indices.clone(), instances);
            }
        }
    }

    /// Draws the casters of the sun's shadow, in full detail.
    pub fn draw_sun_casters(&self, commands: &mut Commands<'_, InPass>) {
        commands.bind_instances(&self.frame.instances);
        let pipelines = &self.pipelines.sun_casters;
        let batches = self.plan.batches().filter(|batch| !batch.sun_casters().is_empty());
        for (batch, model) in self.with_models(batches) {
            let lod = &batch.model_data.lods[0];
            let instances = batch.sun_casters();
            self.draw_caster_parts(commands, pipelines, model, lod, instances, |part| {
                part.blocks_sun
            });
        }
    }

    /// Draws the moving casters of the sun's shadow, with the detail of their grounding shadows.
    ///
    /// A model's casters are drawn together, so any fixed ones among them are drawn too. That is
    /// harmless, since they already cast the same shadow.
    pub fn draw_moving_sun_casters(&self, commands: &mut Commands<'_, InPass>) {
        commands.bind_instances(&self.frame.instances);
        let pipelines = &self.pipelines.moving_sun_casters;
        let batches = self.plan.batches().filter(|batch| batch.runs.has_a_moving_caster);
        for (batch, model) in self.with_models(batches) {
            for (lod, instances) in batch.casters() {
                self.draw_caster_parts(commands, pipelines, model, lod, instances, |part| {
                    part.blocks_sun
                });
            }
        }
    }

    /// Draws each part that passes `should_draw` into a shadow map, with its alpha mask if it has
    /// one.
    fn draw_caster_parts(
        &self,
        commands: &mut Commands<'_, InPass>,
        pipelines: &CasterPipelines,
        model: &GpuModel,
        lod: &Lod,
        instances: Range<u32>,
        should_draw: fn(&&GpuPart) -> bool,
    ) {
        // A partly blended part of the mesh has two entries in `model.parts`: its opaque layer, and
        // then its blended layer. Only a part's first layer casts a shadow.
        let layers_of_each_part = model.parts.chunk_by(|a, b| a.mesh_part == b.mesh_part);
        let first_layers = layers_of_each_part.map(|layers| &layers[0]);
        for part in first_layers.filter(should_draw) {
            match &part.cutout {
                Some(cutout) => {
                    commands
                        .bind(&pipelines.cutout, &[&self.frame.prepass_group, &cutout.color_map]);
                    commands.push_constants(&pipelines.cutout, &cutout.alpha_mask);
                }
                None => commands.bind(&pipelines.solid, &[&self.frame.prepass_group]),
            }
            commands.bind_vertices(&model.vertices);
            commands.draw_indexed(
                &model.indices,
                lod.parts[part.mesh_part].clone(),
                instances.clone(),
            );
        }
    }

    /// Draws the colour pass, in this order: the hidden area, opaque meshes, the sky, blended
    /// meshes, the overlay, the screen fade, and the triangles that go on top of everything.
    pub fn draw_views(&self, commands: &mut Commands<'_, InPass>) {
        commands.bind_instances(&self.frame.instances);
        let Self { list, plan, frame, pipelines, .. } = *self;
        let draw_backdrop = |commands: &mut Commands<'_, InPass>, pipeline| {
            commands.bind(pipeline, &[&frame.group]);
            // The vertex shader makes one triangle that covers the view.
            commands.draw(0..3);
        };
        let draw_overlay = |commands: &mut Commands<'_, InPass>, pipeline, buffer, count: usize| {
            if count > 0 {
                commands.bind(pipeline, &[&frame.group, self.atlas]);
                commands.bind_vertices(buffer);
                commands.draw(0..count as u32);
            }
        };

        if let Some(mesh) = self.hidden_area {
            draw_overlay(commands, &pipelines.hidden, &mesh.vertices, mesh.vertex_count);
        }
        self.draw_meshes(commands, plan.batches(), MeshParts::Solid);
        draw_backdrop(commands, &pipelines.sky);

        let far_to_near = plan.blended.iter().filter_map(|&(_, model)| plan.batch(model));
        self.draw_meshes(commands, far_to_near, MeshParts::Blended);
        draw_overlay(commands, &pipelines.overlay, &frame.overlay, list.overlay.len());

        if list.screen_fade != ScreenFade::default() {
            draw_backdrop(commands, &pipelines.screen_fade);
        }
        draw_overlay(commands, &pipelines.on_top, &frame.on_top, list.on_top.len());
    }

    /// Draws the `wanted` parts of the visible instances in `batches`.
    fn draw_meshes<'b>(
        &self,
        commands: &mut Commands<'_, InPass>,
        batches: impl Iterator<Item = Batch<'b>>,
        wanted: MeshParts,
    ) {
        let frame = &self.frame.group;
        let is_drawn = |part: &&GpuPart| match part.style.alpha_mode {
            AlphaMode::Opaque | AlphaMode::Masked => wanted == MeshParts::Solid,
            AlphaMode::Blended => wanted == MeshParts::Blended,
        };
        let visible_batches = batches.filter(|batch| batch.visible().next().is_some());
        for (batch, model) in self.with_models(visible_batches) {
            for part in model.parts.iter().filter(is_drawn) {
                let pipeline = self.pipelines.mesh(part.style, self.plan.is_in_level());
                // Only the rich shader reads `extras`: morph targets, second UVs and tangents.
                let is_rich = part.style.variant == ShaderVariant::Rich;
                match model.extras.as_ref().filter(|_| is_rich) {
                    Some(extras) => commands.bind(pipeline, &[frame, extras, &part.maps]),
                    None => commands.bind(pipeline, &[frame, &part.maps]),
                }
                commands.push_constants(pipeline, &part.material);
                commands.bind_vertices(&model.vertices);

                for (lod, instances) in batch.visible() {
                    for indices in batch.visible_indices(lod, part.mesh_part) {
                        commands.draw_indexed(&model.indices, indices, instances.clone());
                    }
                }
            }
        }
    }

    /// Pairs each batch with its model's GPU data, and skips a batch whose model was removed.
    fn with_models<'b>(
        &self,
        batches: impl Iterator<Item = Batch<'b>>,
    ) -> impl Iterator<Item = (Batch<'b>, &GpuModel)> {
        batches.filter_map(|batch| Some((batch, self.models[batch.model.0].as_ref()?)))
    }
}
