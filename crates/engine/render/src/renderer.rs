//! The renderer, and the order of a frame's passes.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use onigokko_gpu::{
    self as gpu, BindGroup, Binding, Commands, Framebuffer, Gpu, Image, Pass, PassSpec, Result,
    SampleCounter, Sampler, StagingPool, StereoImage, Stopwatch, WindowFrame, vk,
};

use crate::frame::{BufferSizes, FrameBuffers};
use crate::level_maps::LevelMaps;
use crate::model::GpuModel;
use crate::model_data::Prepared;
use crate::passes::{HiddenAreaMesh, Passes};
use crate::pipelines::{Layouts, Pipelines};
use crate::shadow::ShadowMap;
use crate::staging::{GpuScene, GpuStager, SceneContent, StagedScene, Stager};
use crate::targets::Targets;
use crate::{
    Assets, DEPTH_FORMAT, DrawList, DrawStats, Fov, ModelId, OverlayVertex, Planner, View,
};

const FRAMES_IN_FLIGHT: usize = 2;
/// How many extra pixels are drawn past the edges of a scaled-down image, because the compositor's
/// filter reads there too.
const BORDER_PIXELS: u32 = 4;
/// A sharper mipmap than the default keeps small text crisp.
const ATLAS_LOD_BIAS: f32 = -0.6;

/// Describes the images that a renderer draws to.
#[derive(Debug, Clone, Copy)]
pub struct Output {
    /// An sRGB format, so that colour is encoded once, by the hardware.
    pub format: vk::Format,
    /// The number of views: one or two. Each is a layer of the image.
    pub views: u32,
    /// Whether targets are [`Target::Stereo`] with a depth image, which has [`DEPTH_FORMAT`].
    pub keeps_depth: bool,
    /// The layout that the colour image is left in.
    pub final_layout: vk::ImageLayout,
}

impl Output {
    /// Creates the multisampled colour pass for this output. It does not clear the colour, because
    /// the sky covers whatever the meshes do not.
    pub(crate) fn pass(self, gpu: &Gpu) -> Result<Pass> {
        let Self { format, views, keeps_depth, final_layout } = self;
        let depth = Some(DEPTH_FORMAT);
        Pass::new(gpu, PassSpec { views, format, depth, keeps_depth, clear: false, final_layout })
    }
}

/// The destination of a frame.
pub enum Target<'a> {
    /// A colour image.
    Image(&'a gpu::View),
    /// A headset's images. If the eyes have images of their own, the frame ends by copying to
    /// them, which needs an [`Output::final_layout`] of `COLOR_ATTACHMENT_OPTIMAL`.
    Stereo {
        /// Receives the resolved colour.
        color: StereoImage<'a>,
        /// Receives the resolved depth, if [`Output::keeps_depth`] is set.
        depth: Option<StereoImage<'a>>,
    },
    /// A window's next image, which is then presented.
    Window(WindowFrame<'a>),
}

/// The time that each pass of a frame took, measured with GPU timestamps.
#[derive(Debug, Clone, Copy)]
pub struct GpuTimes {
    /// Posing joints.
    pub pose: Duration,
    /// Drawing and blurring the shadow maps.
    pub shadow: Duration,
    /// Drawing the views.
    pub color: Duration,
    /// Copying the views to an image for each eye, if the target has such images.
    pub copy: Duration,
}

impl GpuTimes {
    /// The total time of all the passes.
    pub fn total(self) -> Duration {
        self.pose + self.shadow + self.color + self.copy
    }
}

/// Draws [`DrawList`]s.
pub struct Renderer {
    /// The fraction of a target's width and height that is drawn to, starting at its top left.
    pub scale: f32,
    /// Whether to measure [`Renderer::gpu_times`], which costs a few calls per frame.
    pub is_timed: bool,
    /// If set, counts the samples that the colour pass shades.
    pub(crate) sample_counter: Option<SampleCounter>,
    pub(crate) gpu: Gpu,
    pub(crate) pass: Arc<Pass>,
    layouts: Arc<Layouts>,
    pipelines: Arc<Pipelines>,
    shadow: ShadowMap,
    level: Option<LevelMaps>,
    models: Vec<Option<GpuModel>>,
    atlas: BindGroup,
    /// Created when the atlas is first written.
    atlas_image: Option<Image>,
    atlas_staging: StagingPool,
    targets: Targets,
    /// Set by [`Renderer::set_hidden_areas`].
    hidden_area: Option<HiddenAreaMesh>,
    /// The frames in flight, oldest first. The next frame reuses the first one's buffers.
    frames: Vec<FrameBuffers>,
    planner: Planner,
    gpu_times: Option<GpuTimes>,
}

impl Assets for Renderer {
    /// Uploads the model, compiles any pipeline that its materials need, and adds it to the
    /// planner.
    fn add_prepared(&mut self, prepared: &Prepared) -> Result<ModelId> {
        let model = self
            .gpu
            .upload_now(|uploads| GpuModel::new(&self.gpu, &self.layouts, prepared, uploads))?;
        let in_level = self.level.is_some();
        for part in &model.parts {
            self.pipelines.prepare(part.style, in_level, &self.pass)?;
        }
        self.models.push(Some(model));
        self.planner.add_prepared(prepared)
    }

    fn remove_model(&mut self, model: ModelId) {
        self.models[model.0] = None;
        self.planner.remove_model(model);
    }

    fn stager(&self) -> Stager {
        let parts = self.models.iter().flatten().flat_map(|model| &model.parts);
        Stager(Some(GpuStager {
            gpu: self.gpu.clone(),
            color_pass: Arc::clone(&self.pass),
            layouts: Arc::clone(&self.layouts),
            pipelines: Arc::clone(&self.pipelines),
            styles_in_use: parts.map(|part| part.style).collect(),
        }))
    }

    fn add_scene(
        &mut self,
        content: &SceneContent<'_>,
        staged: StagedScene,
    ) -> Result<Vec<ModelId>> {
        let GpuScene { models, level, uploads } = staged.0.expect("a renderer staged the scene");
        uploads.submit_all()?;
        self.level = level;
        for frame in &mut self.frames {
            frame.bind_level(&self.layouts, &self.shadow, self.level.as_ref())?;
        }

        // Staging has compiled the existing models' pipelines, unless one was added after it began.
        for part in self.models.iter().flatten().flat_map(|model| &model.parts) {
            self.pipelines.prepare(part.style, self.level.is_some(), &self.pass)?;
        }

        // The models are added last, so that an error cannot leave them with different ids here and
        // in the planner.
        self.models.extend(models.into_iter().map(Some));
        self.planner.add_scene(content, StagedScene(None))
    }

    /// Writes a rectangle of the glyph atlas. The first call creates the atlas.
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
        image.write_coverage(corner, size, texels, &mut self.atlas_staging)
    }
}

impl Renderer {
    /// Creates a renderer for targets that match `output`.
    pub fn new(gpu: &Gpu, output: Output) -> Result<Self> {
        let pass = output.pass(gpu)?;
        let layouts = Layouts::new(gpu)?;
        let shadow = ShadowMap::new(gpu, &layouts)?;
        let frames = (0..FRAMES_IN_FLIGHT).map(|_| {
            FrameBuffers::new(
                gpu,
                &layouts,
                &shadow,
                None,
                BufferSizes::default(),
                Stopwatch::new(gpu)?,
            )
        });
        Ok(Self {
            scale: 1.0,
            is_timed: true,
            sample_counter: None,
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, &layouts, &pass, &shadow.pass)?.into(),
            // A white texture stands in until `write_atlas` creates the glyph atlas.
            atlas: layouts.one_texture.bind(&[
                Binding::Texture(&layouts.white),
                Binding::Sampler(&layouts.texture_sampler),
            ])?,
            frames: frames.collect::<Result<_>>()?,
            pass: pass.into(),
            layouts: layouts.into(),
            shadow,
            level: None,
            atlas_image: None,
            atlas_staging: StagingPool::default(),
            models: Vec::new(),
            targets: Targets::default(),
            hidden_area: None,
            planner: Planner::default(),
            gpu_times: None,
        })
    }

    /// Sets the hidden-area mesh: the parts of each view that cannot be seen through the lens, and
    /// so are not shaded. Each view has a list of triangle corners on a plane 1 m ahead.
    pub fn set_hidden_areas(&mut self, areas: [(Fov, &[Vec2]); 2]) -> Result<()> {
        let mut vertices = Vec::new();
        for (view, (fov, corners)) in (0..).zip(areas) {
            for &corner in corners {
                vertices.push(OverlayVertex::hidden(fov.clip_from_plane(corner), view));
            }
        }

        let usage = vk::BufferUsageFlags::VERTEX_BUFFER;
        self.hidden_area = Some(HiddenAreaMesh {
            vertices: self.gpu.upload_now(|uploads| uploads.buffer(&vertices, usage))?,
            vertex_count: vertices.len(),
        });
        Ok(())
    }

    /// Waits until the oldest frame in flight has finished. [`Renderer::draw`] also waits, but
    /// calling this first lets the caller sample the head pose after the wait instead of before it.
    pub fn wait_for_frame_slot(&self) -> Result<()> {
        self.gpu.wait_for(self.frames[0].submission)
    }

    /// Submits a frame without waiting for it. Returns the size in pixels of the part of the target
    /// that shows `views`.
    ///
    /// # Panics
    /// If the number of `views` differs from [`Output::views`].
    pub fn draw(
        &mut self,
        list: &DrawList,
        views: &[View],
        target: Target<'_>,
    ) -> Result<[u32; 2]> {
        assert_eq!(views.len(), self.pass.spec.views as usize);
        let (color, depth) = match &target {
            Target::Image(color) => (*color, None),
            Target::Stereo { color, depth } => (color.layers, depth.map(|depth| depth.layers)),
            Target::Window(frame) => (frame.view(), None),
        };
        let stereo_images = match target {
            Target::Stereo { color, depth } => [Some(color), depth],
            Target::Image(_) | Target::Window(_) => [None; 2],
        };

        // With a `scale` below 1, only the top left `area` of the target is shown. The compositor's
        // filter also reads just past that area, so a small border is drawn there. Each view's
        // field of view is widened to cover the border.
        let area =
            color.size().map(|side| ((side as f32 * self.scale).round() as u32).clamp(1, side));
        let padded_area = [0, 1].map(|axis| (area[axis] + BORDER_PIXELS).min(color.size()[axis]));
        let widen = |view: View| View { fov: view.fov.extended(area, padded_area), ..view };
        // There are one or two views, so an array holds them without allocating. A single view
        // fills both slots, and the slice below drops the copy.
        let padded_views = [views[0], views[views.len() - 1]].map(widen);
        let views = if padded_area == area { views } else { &padded_views[..views.len()] };

        self.planner.plan(list, views, padded_area);
        self.upload(list)?;

        let recorder = FrameRecorder {
            framebuffer: self.targets.framebuffer(&self.gpu, &self.pass, color, depth)?,
            color_pass: &self.pass,
            area: padded_area,
            stereo_images,
            shadow: &self.shadow,
            level: self.level.as_ref(),
            stopwatch: self.frames[0].stopwatch.as_ref().filter(|_| self.is_timed),
            sample_counter: self.sample_counter.as_ref(),
            passes: Passes {
                list,
                plan: &self.planner,
                frame: &self.frames[0],
                models: &self.models,
                pipelines: &self.pipelines,
                atlas: &self.atlas,
                hidden_area: self.hidden_area.as_ref(),
            },
        };
        let record = |commands: &mut Commands<'_>| recorder.record(commands);
        self.frames[0].submission = match target {
            Target::Image(_) | Target::Stereo { .. } => self.gpu.submit(record)?,
            Target::Window(frame) => frame.submit(record)?,
        };
        // This frame is now the newest in flight, so it moves to the back.
        self.frames.rotate_left(1);
        Ok(area)
    }

    /// Returns the statistics of the last frame.
    pub fn draw_stats(&self) -> DrawStats {
        self.planner.draw_stats()
    }

    /// Returns how long the GPU took for the latest frame that is certain to have finished. Two
    /// frames can be in flight, so that frame was drawn two calls before the latest
    /// [`Renderer::draw`].
    pub fn gpu_times(&self) -> Option<GpuTimes> {
        self.gpu_times
    }

    /// Releases every image that has been drawn to, so that its owner can destroy it.
    pub fn forget_targets(&mut self) {
        self.targets.clear();
    }

    /// Copies the planned frame into the GPU buffers of the oldest frame in flight. It first waits
    /// for that old frame to finish and reads its GPU timings. If the buffers are too small, they
    /// are replaced with larger ones.
    fn upload(&mut self, list: &DrawList) -> Result<()> {
        self.wait_for_frame_slot()?;
        let frame = &mut self.frames[0];
        let times = frame.stopwatch.as_ref().filter(|_| self.is_timed).and_then(Stopwatch::read);
        self.gpu_times =
            times.map(|[pose, shadow, color, copy]| GpuTimes { pose, shadow, color, copy });

        if let Some(capacity) = frame.capacity.grown_for(BufferSizes::needed(&self.planner, list)) {
            *frame = FrameBuffers::new(
                &self.gpu,
                &self.layouts,
                &self.shadow,
                self.level.as_ref(),
                capacity,
                // Creating a stopwatch waits for the GPU, so the old one is kept.
                frame.stopwatch.take(),
            )?;
        }
        frame.write(&self.planner, list);
        Ok(())
    }
}

/// Records a frame's passes in order.
struct FrameRecorder<'a> {
    passes: Passes<'a>,
    color_pass: &'a Pass,
    framebuffer: &'a Framebuffer,
    /// The size in pixels of the part of `framebuffer` to draw to.
    area: [u32; 2],
    /// The colour and the depth of a [`Target::Stereo`].
    stereo_images: [Option<StereoImage<'a>>; 2],
    shadow: &'a ShadowMap,
    level: Option<&'a LevelMaps>,
    stopwatch: Option<&'a Stopwatch<4>>,
    sample_counter: Option<&'a SampleCounter>,
}

impl FrameRecorder<'_> {
    /// Records the pose, shadow and colour passes, and then any copies to the eyes' own images. It
    /// times each of the four if there is a stopwatch.
    fn record(&self, commands: &mut Commands<'_>) {
        Stopwatch::time(
            self.stopwatch,
            commands,
            [
                &|commands| self.passes.pose_joints(commands),
                &|commands| self.record_shadows(commands),
                &|commands| self.record_color(commands),
                &|commands| self.record_copies(commands),
            ],
        );
    }

    /// Records the grounding shadow map, and in a level those of the sun's maps that are out of date.
    fn record_shadows(&self, commands: &mut Commands<'_>) {
        let Passes { plan, pipelines, .. } = self.passes;
        self.shadow.record(commands, &pipelines.shadow_blur, plan.shadow_bounds, |commands| {
            self.passes.draw_casters(commands)
        });

        let Some(LevelMaps { sun, moving_sun, .. }) = self.level else { return };
        if plan.redraws_sun_map {
            commands.pass(&sun.pass, &sun.framebuffer, |commands| {
                self.passes.draw_sun_casters(commands)
            });
        }
        commands.pass(&moving_sun.pass, &moving_sun.framebuffer, |commands| {
            self.passes.draw_moving_sun_casters(commands)
        });
    }

    /// Copies the part that was drawn to each eye's own images, if the target has them.
    fn record_copies(&self, commands: &mut Commands<'_>) {
        for image in self.stereo_images.iter().flatten() {
            image.copy_to_eyes(commands, self.area);
        }
    }

    /// Records the colour pass, and counts its samples if there is a counter.
    fn record_color(&self, commands: &mut Commands<'_>) {
        SampleCounter::count(self.sample_counter, commands, |commands| {
            commands.pass_within(self.color_pass, self.framebuffer, self.area, |commands| {
                self.passes.draw_views(commands)
            })
        });
    }
}
