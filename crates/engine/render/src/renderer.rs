//! The renderer, and the order of a frame's passes.

use std::time::Duration;

use glam::Vec2;
use onigokko_gpu::{
    self as gpu, BindGroup, Binding, Commands, Gpu, Image, Pass, PassSpec, Result, SampleCounter,
    Sampler, Stopwatch, WindowFrame, vk,
};

use crate::frame::{BufferSizes, FrameBuffers, LevelMaps};
use crate::model::GpuModel;
use crate::model_data::Prepared;
use crate::passes::Passes;
use crate::pipelines::{Layouts, Pipelines};
use crate::shadow::ShadowMap;
use crate::sun::SunMap;
use crate::targets::Targets;
use crate::{
    Assets, DEPTH_FORMAT, DrawList, DrawStats, Fov, ModelId, Occlusion, OverlayVertex, Planner,
    View,
};

const FRAMES_IN_FLIGHT: usize = 2;
/// Pixels that are drawn past the edges of a shrunken picture, where a compositor's filter reads too.
const BORDER: u32 = 4;
/// A sharper mipmap than the default keeps small text crisp.
const ATLAS_LOD_BIAS: f32 = -0.6;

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

impl Output {
    pub(crate) fn pass(self, gpu: &Gpu) -> Result<Pass> {
        let Self { format, views, keeps_depth, afterwards } = self;
        let depth = Some(DEPTH_FORMAT);
        Pass::new(gpu, PassSpec { views, format, depth, keeps_depth, clear: false, afterwards })
    }
}

/// Where a frame goes.
pub enum Target<'a> {
    /// A colour image.
    Image(&'a gpu::View),
    /// A colour image, and one that keeps the depth.
    WithDepth(&'a gpu::View, &'a gpu::View),
    /// A window's next image, which is then presented.
    Window(WindowFrame<'a>),
}

/// How long the GPU took over each pass of a frame, by its own clock.
#[derive(Debug, Clone, Copy)]
pub struct GpuTimes {
    /// Posing joints.
    pub pose: Duration,
    /// Drawing and blurring the shadow maps.
    pub shadow: Duration,
    /// Drawing the views.
    pub color: Duration,
}

impl GpuTimes {
    /// Of all passes.
    pub fn total(self) -> Duration {
        self.pose + self.shadow + self.color
    }
}

/// Draws [`DrawList`]s.
pub struct Renderer {
    /// The share of a target's width and height that is drawn to, from its top left.
    pub scale: f32,
    /// Whether there are [`Renderer::gpu_times`], which cost a few calls a frame.
    pub is_timed: bool,
    /// Of the colour pass.
    pub(crate) sample_counter: Option<SampleCounter>,
    pub(crate) gpu: Gpu,
    pub(crate) pass: Pass,
    layouts: Layouts,
    pipelines: Pipelines,
    shadow: ShadowMap,
    level: Option<LevelMaps>,
    models: Vec<Option<GpuModel>>,
    atlas: BindGroup,
    /// There is none until something is written.
    atlas_image: Option<Image>,
    targets: Targets,
    /// Triangles over what the lenses hide, and how many vertices they have.
    hidden: Option<(gpu::Buffer, usize)>,
    /// The oldest first.
    frames: Vec<FrameBuffers>,
    planner: Planner,
    gpu_times: Option<GpuTimes>,
}

impl Assets for Renderer {
    fn add_prepared(&mut self, prepared: &Prepared) -> Result<ModelId> {
        let model = GpuModel::new(&self.gpu, &self.layouts, &prepared.model, &prepared.baked)?;
        let in_a_level = self.level.is_some();
        model
            .parts
            .iter()
            .try_for_each(|part| self.pipelines.prepare(part.style, in_a_level, &self.pass))?;
        self.models.push(Some(model));
        self.planner.add_prepared(prepared)
    }

    fn remove_model(&mut self, model: ModelId) {
        self.models[model.0] = None;
        self.planner.remove_model(model);
    }

    fn set_occlusion(&mut self, occlusion: Option<&Occlusion>) -> Result<()> {
        if self.level.is_none() && occlusion.is_none() {
            return Ok(());
        }
        let upload = |it: &Occlusion| -> Result<_> {
            let occlusion = Image::texture(&self.gpu, it.image_size, false, &it.pixels)?.view()?;
            Ok(LevelMaps { sun: SunMap::new(&self.gpu)?, occlusion })
        };
        self.level = occlusion.map(upload).transpose()?;
        for part in self.models.iter().flatten().flat_map(|it| &it.parts) {
            self.pipelines.prepare(part.style, occlusion.is_some(), &self.pass)?;
        }
        for frame in &mut self.frames {
            *frame = FrameBuffers::new(
                &self.gpu,
                &self.layouts,
                &self.shadow,
                self.level.as_ref(),
                frame.room,
            )?;
        }
        self.planner.set_occlusion(occlusion)
    }

    fn write_atlas(&mut self, corner: [u32; 2], size: [u32; 2], texels: &[u8]) -> Result<()> {
        let image = match &self.atlas_image {
            Some(image) => image,
            None => {
                let image = Image::coverage(&self.gpu, crate::ATLAS_SIZE)?;
                let sampler = Sampler::for_textures(&self.gpu, ATLAS_LOD_BIAS)?;
                self.atlas = self
                    .layouts
                    .one_texture
                    .bind(&[Binding::Texture(&image.view()?), Binding::Sampler(&sampler)])?;
                self.atlas_image.insert(image)
            }
        };
        image.write_coverage(corner, size, texels)
    }
}

impl Renderer {
    /// For targets that are as `output` says.
    pub fn new(gpu: &Gpu, output: Output) -> Result<Self> {
        let pass = output.pass(gpu)?;
        let layouts = Layouts::new(gpu)?;
        let shadow = ShadowMap::new(gpu, &layouts)?;
        let frames = (0..FRAMES_IN_FLIGHT)
            .map(|_| FrameBuffers::new(gpu, &layouts, &shadow, None, BufferSizes::default()));
        Ok(Self {
            scale: 1.0,
            is_timed: true,
            sample_counter: None,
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
            level: None,
            atlas_image: None,
            models: Vec::new(),
            targets: Targets::default(),
            hidden: None,
            planner: Planner::default(),
            gpu_times: None,
        })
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

    /// Submits a frame, and does not wait for it. Gives the size of the part that shows `views`.
    ///
    /// # Panics
    /// If `views` are not as many as the [`Output`] said.
    pub fn draw(
        &mut self,
        list: &DrawList,
        views: &[View],
        target: Target<'_>,
    ) -> Result<[u32; 2]> {
        assert_eq!(views.len(), self.pass.spec.views as usize);
        let (color, depth) = match &target {
            Target::Image(color) => (*color, None),
            Target::WithDepth(color, depth) => (*color, Some(*depth)),
            Target::Window(frame) => (frame.view(), None),
        };
        let area =
            color.size().map(|side| ((side as f32 * self.scale).round() as u32).clamp(1, side));
        let drawn = [0, 1].map(|axis| (area[axis] + BORDER).min(color.size()[axis]));
        let widened = [views[0], views[views.len() - 1]]
            .map(|view| View { fov: view.fov.extended(area, drawn), ..view });
        self.planner.plan(list, if drawn == area { views } else { &widened[..views.len()] }, drawn);
        self.upload(list)?;

        let framebuffer = self.targets.framebuffer(&self.gpu, &self.pass, color, depth)?;
        let passes = Passes {
            list,
            plan: &self.planner,
            frame: &self.frames[0],
            models: &self.models,
            pipelines: &self.pipelines,
            atlas: &self.atlas,
            hidden: self.hidden.as_ref(),
        };
        let record = |commands: &mut Commands<'_>| {
            Stopwatch::time(
                passes.frame.stopwatch.as_ref().filter(|_| self.is_timed),
                commands,
                [
                    &|it| passes.pose(it),
                    &|it| {
                        self.shadow.record(
                            it,
                            &self.pipelines.shadow_blur,
                            self.planner.shadow_bounds,
                            |it| passes.casters(it),
                        );
                        if let Some(LevelMaps { sun, .. }) =
                            self.level.as_ref().filter(|_| self.planner.draws_the_sun_map)
                        {
                            it.pass(&sun.pass, &sun.framebuffer, |it| passes.sun_casters(it));
                        }
                    },
                    &|it| {
                        SampleCounter::count(self.sample_counter.as_ref(), it, |it| {
                            it.pass_within(&self.pass, framebuffer, drawn, |it| passes.color(it))
                        })
                    },
                ],
            )
        };
        self.frames[0].submission = match target {
            Target::Image(_) | Target::WithDepth(..) => self.gpu.submit(record)?,
            Target::Window(frame) => frame.submit(record)?,
        };
        self.frames.rotate_left(1);
        Ok(area)
    }

    /// Of the last frame.
    pub fn load(&self) -> DrawStats {
        self.planner.load()
    }

    /// Of the frame two before the last, which is the latest that is sure to have finished.
    pub fn gpu_times(&self) -> Option<GpuTimes> {
        self.gpu_times
    }

    /// Lets go of every image that it has drawn to, so that their owner can destroy them.
    pub fn forget_targets(&mut self) {
        self.targets.forget();
    }

    fn upload(&mut self, list: &DrawList) -> Result<()> {
        self.wait_for_room()?;
        let (frame, overlays) = (&mut self.frames[0], [list.overlay.as_slice(), &list.on_top]);
        let times = frame.stopwatch.as_ref().filter(|_| self.is_timed).and_then(Stopwatch::read);
        self.gpu_times = times.map(|[pose, shadow, color]| GpuTimes { pose, shadow, color });
        if let Some(room) = frame.room.grown_for(BufferSizes::needed(&self.planner, overlays)) {
            *frame = FrameBuffers::new(
                &self.gpu,
                &self.layouts,
                &self.shadow,
                self.level.as_ref(),
                room,
            )?;
        }
        frame.write(&self.planner, overlays);
        Ok(())
    }
}
