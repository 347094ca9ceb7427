//! What each of a frame's passes records.

use std::ops::Range;

use onigokko_gpu::{BindGroup, Buffer, Commands, InPass, Pipeline};
use onigokko_model::Level;

use crate::batch::Batch;
use crate::frame::FrameBuffers;
use crate::layout::ROWS_A_JOINT;
use crate::model::{GpuModel, GpuPart};
use crate::model_data::ModelData;
use crate::pipelines::{Coverage, Detail, Pipelines};
use crate::{DrawList, Planner, ScreenFade};

/// The workgroup size of pose.wgsl, and the widest dispatch that every device allows.
const POSE_THREADS: u32 = 64;
const WIDEST_DISPATCH: u32 = 65_535;

pub(crate) struct Passes<'a> {
    pub list: &'a DrawList,
    pub plan: &'a Planner,
    pub frame: &'a FrameBuffers,
    pub models: &'a [Option<GpuModel>],
    pub pipelines: &'a Pipelines,
    pub atlas: &'a BindGroup,
    /// Triangles over what the lenses hide, and how many vertices they have.
    pub hidden: Option<&'a (Buffer, usize)>,
}

impl Passes<'_> {
    pub fn pose(&self, commands: &mut Commands<'_>) {
        let pipeline = &self.pipelines.pose;
        for (batch, model) in self.with_models(self.plan.batches()) {
            let ([baked, live], &ModelData { joint_count, first_weights, .. }) =
                (batch.posed(), batch.model_data);
            // Live joints come with no morph weights.
            for (picks, joints, stored) in
                [(baked, &model.baked, joint_count), (live, &self.frame.live_group, first_weights)]
            {
                if picks.is_empty() {
                    continue;
                }
                let count = picks.len() as u32;
                let groups = (count * joint_count * ROWS_A_JOINT).div_ceil(POSE_THREADS);
                commands.bind(pipeline, &[&self.frame.early_group, joints]);
                commands.push(pipeline, &[picks.start, count, joint_count, first_weights, stored]);
                commands.dispatch([groups.min(WIDEST_DISPATCH), groups.div_ceil(WIDEST_DISPATCH)]);
            }
        }
        commands.publish_compute();
    }

    pub fn casters(&self, commands: &mut Commands<'_, InPass>) {
        commands.instances(&self.frame.instances);
        let (frame, pipelines) = (&self.frame.early_group, self.pipelines);
        let casting = self.plan.batches().filter(|batch| batch.casting().next().is_some());
        for (batch, model) in self.with_models(casting) {
            if model.parts.iter().any(|it| it.cutout.is_some()) {
                for (level, picks) in batch.casting() {
                    self.cast(commands, &pipelines.casters, model, level, picks, |_| true);
                }
                continue;
            }
            match model.extras.as_ref().filter(|_| model.has_morphs) {
                Some(extras) => commands.bind(&pipelines.morphed_caster, &[frame, extras]),
                None => commands.bind(&pipelines.casters[0], &[frame]),
            }
            commands.vertices(&model.vertices);
            for (level, picks) in batch.casting() {
                commands.draw_indexed(&model.indices, level.indices.clone(), picks);
            }
        }
    }

    pub fn sun_casters(&self, commands: &mut Commands<'_, InPass>) {
        commands.instances(&self.frame.instances);
        for (batch, model) in
            self.with_models(self.plan.batches().filter(|it| !it.in_the_sun().is_empty()))
        {
            let (pipelines, level) = (&self.pipelines.sun_casters, &batch.model_data.levels[0]);
            self.cast(commands, pipelines, model, level, batch.in_the_sun(), |it| it.stops_the_sun);
        }
    }

    /// Draws each part that `casts`, with the pipeline for whole ones or that for ones with holes.
    fn cast(
        &self,
        commands: &mut Commands<'_, InPass>,
        [whole, with_holes]: &[Pipeline; 2],
        model: &GpuModel,
        level: &Level,
        picks: Range<u32>,
        casts: fn(&&GpuPart) -> bool,
    ) {
        // A part that is partly solid has that layer first, and then the one that blends.
        let parts = model.parts.chunk_by(|a, b| a.index == b.index).map(|layers| &layers[0]);
        for part in parts.filter(casts) {
            match &part.cutout {
                Some((cutout, map)) => {
                    commands.bind(with_holes, &[&self.frame.early_group, map]);
                    commands.push(with_holes, cutout);
                }
                None => commands.bind(whole, &[&self.frame.early_group]),
            }
            commands.vertices(&model.vertices);
            commands.draw_indexed(&model.indices, level.parts[part.index].clone(), picks.clone());
        }
    }

    pub fn color(&self, commands: &mut Commands<'_, InPass>) {
        commands.instances(&self.frame.instances);
        let Self { list, plan, frame, pipelines, .. } = *self;
        let backdrop = |commands: &mut Commands<'_, InPass>, pipeline| {
            commands.bind(pipeline, &[&frame.group]);
            commands.draw(0..3);
        };
        let overlay = |commands: &mut Commands<'_, InPass>, pipeline, buffer, count: usize| {
            if count > 0 {
                commands.bind(pipeline, &[&frame.group, self.atlas]);
                commands.vertices(buffer);
                commands.draw(0..count as u32);
            }
        };
        if let Some((buffer, count)) = self.hidden {
            overlay(commands, &pipelines.hidden, buffer, *count);
        }
        self.meshes(commands, plan.batches(), false);
        backdrop(commands, &pipelines.sky);
        self.meshes(commands, plan.blended.iter().filter_map(|&(_, it)| plan.batch(it)), true);
        overlay(commands, &pipelines.overlay, &frame.overlays[0], list.overlay.len());
        if list.screen_fade != ScreenFade::default() {
            backdrop(commands, &pipelines.screen_fade);
        }
        overlay(commands, &pipelines.on_top, &frame.overlays[1], list.on_top.len());
    }

    fn meshes<'b>(
        &self,
        commands: &mut Commands<'_, InPass>,
        batches: impl Iterator<Item = Batch<'b>>,
        blended: bool,
    ) {
        let frame = &self.frame.group;
        for (batch, model) in self.with_models(batches.filter(|it| it.seen().next().is_some())) {
            for part in
                model.parts.iter().filter(|it| (it.style.cover == Coverage::Blended) == blended)
            {
                let pipeline = self.pipelines.mesh(part.style, self.plan.is_in_a_level());
                match model.extras.as_ref().filter(|_| part.style.detail == Detail::Rich) {
                    Some(extras) => commands.bind(pipeline, &[frame, extras, &part.maps]),
                    None => commands.bind(pipeline, &[frame, &part.maps]),
                }
                commands.push(pipeline, &part.material);
                commands.vertices(&model.vertices);
                for (level, picks) in batch.seen() {
                    for indices in batch.seen_of(level, part.index) {
                        commands.draw_indexed(&model.indices, indices, picks.clone());
                    }
                }
            }
        }
    }

    fn with_models<'b>(
        &self,
        batches: impl Iterator<Item = Batch<'b>>,
    ) -> impl Iterator<Item = (Batch<'b>, &GpuModel)> {
        batches.filter_map(|batch| Some((batch, self.models[batch.model.0].as_ref()?)))
    }
}
