//! The renderer, and the order of a frame's passes.

use glam::{Vec2, Vec3};
use onigokko_gpu::vk::{self, ImageUsageFlags as Usage};
use onigokko_gpu::{
    self as gpu, BindGroup, Binding, Commands, Framebuffer, Gpu, Image, ImageSpec, Pass, PassSpec,
    Result, WindowFrame,
};
use onigokko_model::Model;

use crate::batch::{Batch, Batches};
use crate::frame::{FrameBuffers, Room};
use crate::model::GpuModel;
use crate::pipelines::{Cover, Detail, Layouts, Pipelines};
use crate::shadow::{self, ShadowMap};
use crate::{DrawList, Fov, Light, ModelId, OverlayVertex, Veil, View, layout};

const FRAMES_IN_FLIGHT: usize = 2;
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// The workgroup size of pose.wgsl, and the widest dispatch that every device allows.
const POSE_THREADS: u32 = 64;
const WIDEST_DISPATCH: u32 = 65_535;

/// The kind of image that a renderer draws to.
#[derive(Debug, Clone, Copy)]
pub struct Output {
    /// An sRGB format, so that colour is encoded once, by the hardware.
    pub format: vk::Format,
    /// One or two, each a layer of the image.
    pub views: u32,
    /// The target is a [`Target::WithDepth`], whose second image is of [`DEPTH_FORMAT`].
    pub keeps_depth: bool,
    /// The layout that its owner wants it back in.
    pub afterwards: vk::ImageLayout,
}

pub enum Target<'a> {
    Image(&'a gpu::View),
    WithDepth(&'a gpu::View, &'a gpu::View),
    Window(WindowFrame<'a>),
}

pub struct Renderer {
    gpu: Gpu,
    pass: Pass,
    layouts: Layouts,
    pipelines: Pipelines,
    shadow: ShadowMap,
    models: Vec<Option<GpuModel>>,
    atlas: BindGroup,
    /// The multisampled colour and depth, and a framebuffer for each image lately drawn to.
    attachments: Option<[gpu::View; 2]>,
    framebuffers: Vec<(gpu::View, Option<gpu::View>, Framebuffer)>,
    /// Triangles over what the lenses hide, and how many vertices they have.
    hidden: Option<(gpu::Buffer, usize)>,
    /// The oldest first.
    frames: Vec<FrameBuffers>,
    batches: Batches,
    nearest_lights: Vec<Light>,
}

impl Renderer {
    pub fn new(
        gpu: &Gpu,
        Output { format, views, keeps_depth, afterwards }: Output,
    ) -> Result<Self> {
        let pass = Pass::new(
            gpu,
            PassSpec {
                views,
                format,
                depth: Some(DEPTH_FORMAT),
                keeps_depth,
                clear: false,
                afterwards,
            },
        )?;
        let layouts = Layouts::new(gpu)?;
        let shadow = ShadowMap::new(gpu, &layouts)?;
        let frames = (0..FRAMES_IN_FLIGHT)
            .map(|_| FrameBuffers::new(gpu, &layouts, &shadow, Room::default()));
        Ok(Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, &layouts, &pass, &shadow.pass)?,
            atlas: layouts.one_texture.bind(&[
                Binding::Texture(&layouts.white),
                Binding::Sampler(&layouts.texture_sampler),
            ])?,
            frames: frames.collect::<Result<_>>()?,
            pass,
            layouts,
            shadow,
            models: Vec::new(),
            attachments: None,
            framebuffers: Vec::new(),
            hidden: None,
            batches: Batches::default(),
            nearest_lights: Vec::new(),
        })
    }

    /// Uploads a model, and bakes the clips that instances of it will play. What is opaque is drawn
    /// in the order that it was added, and what blends from far to near.
    pub fn add_model(&mut self, model: &Model, clips: &[usize]) -> Result<ModelId> {
        let model = GpuModel::new(&self.gpu, &self.layouts, model, clips)?;
        model.parts.iter().try_for_each(|part| self.pipelines.prepare(part.style, &self.pass))?;
        self.models.push(Some(model));
        Ok(ModelId(self.models.len() - 1))
    }

    /// Frees a model. Instances of it are not drawn.
    pub fn remove_model(&mut self, ModelId(index): ModelId) {
        self.models[index] = None;
    }

    /// Replaces the image, in RGBA bytes, whose alpha [`Fill::Atlas`](crate::Fill::Atlas) reads.
    pub fn set_atlas(&mut self, size: [u32; 2], pixels: &[u8]) -> Result<()> {
        let view = Image::texture(&self.gpu, size, false, pixels)?.view()?;
        self.atlas = self
            .layouts
            .one_texture
            .bind(&[Binding::Texture(&view), Binding::Sampler(&self.layouts.texture_sampler)])?;
        Ok(())
    }

    /// From now on nothing is shaded under these triangles: for each view, on a plane 1 m ahead.
    pub fn hide(&mut self, areas: [(Fov, &[Vec2]); 2]) -> Result<()> {
        let corners = (0..).zip(areas).flat_map(|(view, (fov, corners))| {
            corners
                .iter()
                .map(move |&corner| OverlayVertex::hidden(fov.clip_from_plane(corner), view))
        });
        let vertices: Vec<_> = corners.collect();
        self.hidden = Some((
            gpu::Buffer::with_data(&self.gpu, &vertices, vk::BufferUsageFlags::VERTEX_BUFFER)?,
            vertices.len(),
        ));
        Ok(())
    }

    /// Waits until another frame may be in flight. [`Renderer::draw`] does so too; calling this
    /// first lets the caller sample the head after the wait and not before it.
    pub fn wait_for_room(&self) -> Result<()> {
        self.gpu.wait_for(self.frames[0].submission)
    }

    /// Submits a frame, and does not wait for it.
    ///
    /// # Panics
    /// If `views` are not as many as the [`Output`] said.
    pub fn draw(&mut self, list: &DrawList, views: &[View], target: Target<'_>) -> Result<()> {
        assert_eq!(views.len(), self.pass.spec.views as usize);
        let framebuffer = match &target {
            Target::Image(view) => self.framebuffer_for(view, None)?,
            Target::WithDepth(view, depth) => self.framebuffer_for(view, Some(depth))?,
            Target::Window(frame) => self.framebuffer_for(frame.view(), None)?,
        };
        self.upload(list, views)?;
        let record = |commands: &mut Commands<'_>| {
            self.record(commands, list, &self.framebuffers[framebuffer].2)
        };
        let submission = match target {
            Target::Image(_) | Target::WithDepth(..) => self.gpu.submit(record)?,
            Target::Window(frame) => frame.submit(record)?,
        };
        self.frames[0].submission = submission;
        self.frames.rotate_left(1);
        Ok(())
    }

    /// Lets go of every image that it has drawn to, so that their owner can destroy them.
    pub fn forget_targets(&mut self) {
        self.framebuffers.clear();
    }

    fn framebuffer_for(
        &mut self,
        target: &gpu::View,
        kept_depth: Option<&gpu::View>,
    ) -> Result<usize> {
        /// More than any two swapchains have pairs of images; beyond it, some are of swapchains that are gone.
        const MOST_TARGETS: usize = 32;
        if let Some(known) = self
            .framebuffers
            .iter()
            .position(|(view, depth, _)| view == target && depth.as_ref() == kept_depth)
        {
            return Ok(known);
        }
        let [color, depth] = match self
            .attachments
            .take()
            .filter(|[color, _]| color.size() == target.size())
        {
            Some(attachments) if self.framebuffers.len() < MOST_TARGETS => attachments,
            _ => {
                self.framebuffers.clear();
                let spec = self.pass.spec;
                let attachment = |format, usage| {
                    let image =
                        ImageSpec::new(target.size(), format, usage | Usage::TRANSIENT_ATTACHMENT);
                    Image::new(
                        &self.gpu,
                        ImageSpec { layers: spec.views, samples: spec.samples(), ..image },
                    )?
                    .view()
                };
                [
                    attachment(spec.format, Usage::COLOR_ATTACHMENT)?,
                    attachment(DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT)?,
                ]
            }
        };
        let all: Vec<_> = [&color, &depth, target].into_iter().chain(kept_depth).collect();
        self.framebuffers.push((target.clone(), kept_depth.cloned(), self.pass.framebuffer(&all)?));
        self.attachments = Some([color, depth]);
        Ok(self.framebuffers.len() - 1)
    }

    fn upload(&mut self, list: &DrawList, views: &[View]) -> Result<()> {
        let head = views.iter().map(|view| view.position).sum::<Vec3>() / views.len() as f32;
        let gaze = views
            .iter()
            .map(|view| view.rotation * Vec3::NEG_Z)
            .sum::<Vec3>()
            .normalize_or(Vec3::NEG_Z);
        self.batches.fill(list, &self.models, head);
        self.nearest_lights.clone_from(&list.lights);
        self.nearest_lights.sort_unstable_by(|a, b| {
            a.position.distance(head).total_cmp(&b.position.distance(head))
        });

        self.wait_for_room()?;
        let overlays = [list.overlay.as_slice(), &list.on_top];
        if let Some(room) = self.frames[0].room.grown_for(Room::needed(&self.batches, overlays)) {
            self.frames[0] = FrameBuffers::new(&self.gpu, &self.layouts, &self.shadow, room)?;
        }
        let frame = layout::Frame::new(
            list,
            &self.nearest_lights,
            views,
            gaze,
            shadow::cascades(head, gaze),
        );
        self.frames[0].write(frame, &self.batches, overlays);
        Ok(())
    }

    fn record(&self, commands: &mut Commands<'_>, list: &DrawList, framebuffer: &Framebuffer) {
        let (frame, pipelines) = (&self.frames[0], &self.pipelines);
        for (batch, model) in self.runs() {
            let count = batch.instances.len() as u32;
            let groups = (count * model.joint_count).div_ceil(POSE_THREADS);
            commands.bind(&pipelines.pose, &[&frame.early_group, &model.baked]);
            commands.push(
                &pipelines.pose,
                &[batch.instances.start, count, model.joint_count, model.first_weights],
            );
            commands.dispatch([groups.min(WIDEST_DISPATCH), groups.div_ceil(WIDEST_DISPATCH)]);
        }
        commands.publish_compute();

        self.shadow.record(commands, &pipelines.soften, |commands| {
            for (batch, model) in self.runs().filter(|(batch, _)| !batch.casters.is_empty()) {
                match model.extras.as_ref().filter(|_| model.has_morphs) {
                    Some(extras) => {
                        commands.bind(&pipelines.morphed_caster, &[&frame.early_group, extras])
                    }
                    None => commands.bind(&pipelines.caster, &[&frame.early_group]),
                }
                commands.vertices(&model.vertices);
                commands.draw_indexed(&model.indices, 0..model.index_count, batch.casters.clone());
            }
        });

        commands.pass(&self.pass, framebuffer, |commands| {
            let backdrop = |commands: &mut Commands<'_>, pipeline| {
                commands.bind(pipeline, &[&frame.group]);
                commands.draw(0..3);
            };
            let overlay = |commands: &mut Commands<'_>, pipeline, buffer, count: usize| {
                if count > 0 {
                    commands.bind(pipeline, &[&frame.group, &self.atlas]);
                    commands.vertices(buffer);
                    commands.draw(0..count as u32);
                }
            };
            if let Some((buffer, count)) = &self.hidden {
                overlay(commands, &pipelines.hidden, buffer, *count);
            }
            self.draw_meshes(commands, self.runs(), false);
            backdrop(commands, &pipelines.sky);
            let blended = self.batches.blended.iter().map(|&run| &self.batches.runs[run]);
            self.draw_meshes(commands, blended.filter_map(|it| self.with_model(it)), true);
            overlay(commands, &pipelines.overlay, &frame.overlays[0], list.overlay.len());
            if list.veil != Veil::default() {
                backdrop(commands, &pipelines.veil);
            }
            overlay(commands, &pipelines.on_top, &frame.overlays[1], list.on_top.len());
        });
    }

    fn draw_meshes<'a>(
        &self,
        commands: &mut Commands<'_>,
        runs: impl Iterator<Item = (&'a Batch, &'a GpuModel)>,
        blended: bool,
    ) {
        let frame = &self.frames[0].group;
        for (batch, model) in runs {
            for part in
                model.parts.iter().filter(|it| (it.style.cover == Cover::Blended) == blended)
            {
                let pipeline = self.pipelines.mesh(part.style);
                match model.extras.as_ref().filter(|_| part.style.detail == Detail::Rich) {
                    Some(extras) => commands.bind(pipeline, &[frame, extras, &part.maps]),
                    None => commands.bind(pipeline, &[frame, &part.maps]),
                }
                commands.push(pipeline, &part.material);
                commands.vertices(&model.vertices);
                commands.draw_indexed(
                    &model.indices,
                    part.indices.clone(),
                    batch.instances.clone(),
                );
            }
        }
    }

    fn runs(&self) -> impl Iterator<Item = (&Batch, &GpuModel)> {
        self.batches.runs.iter().filter_map(|batch| self.with_model(batch))
    }

    fn with_model<'a>(&'a self, batch: &'a Batch) -> Option<(&'a Batch, &'a GpuModel)> {
        Some((batch, self.models[batch.model.0].as_ref()?))
    }
}
