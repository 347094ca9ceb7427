//! The off-screen frame loop, which draws a headset's frames on a GPU with no OpenXR runtime.

use std::time::Duration;

use glam::Vec3;
use image::RgbaImage;
use onigokko_gpu::Gpu;
use onigokko_render::{DrawStats, Fov, GpuTimes, Renderer, StereoTarget, View};
use onigokko_world::{Input, Pose, Sim};

use super::game_loop::GameLoop;
use super::headless::scripted_sample;
use super::shot::EYE_SEPARATION;
use crate::failure::{Failure, Result};
use crate::present::{Composer, HandPose, Viewer};

// Each eye's field of view, in degrees from its axis. As in a real headset, an eye sees further
// away from the nose than towards it, and further down than up.
const OUTWARD_DEGREES: f32 = 54.0;
const INWARD_DEGREES: f32 = 40.0;
const UP_DEGREES: f32 = 44.0;
const DOWN_DEGREES: f32 = 55.0;

/// Describes the headset that an [`Offscreen`] imitates.
#[derive(Clone, Copy)]
pub struct OffscreenOptions {
    /// The width and height of each eye's image, in pixels.
    pub eye_size: [u32; 2],
    /// Whether each frame ends by copying both eyes to images of their own, as on SteamVR.
    pub swapchain_per_eye: bool,
}

/// Runs frames that do all the work of a headset frame except for the calls to OpenXR.
pub struct Offscreen {
    pub(crate) game_loop: GameLoop,
    gpu: Gpu,
    renderer: Renderer,
    composer: Composer,
    images: StereoTarget,
    eye_size: [u32; 2],
    has_drawn: bool,
}

impl Offscreen {
    /// Opens the GPU that `--gpu` chose, and uploads the scene to it.
    pub(crate) fn new(game_loop: GameLoop, options: OffscreenOptions) -> Result<Self> {
        let OffscreenOptions { eye_size, swapchain_per_eye } = options;
        let gpu = Gpu::headless_on(&game_loop.run.app.gpu)?;
        tracing::info!("drawing off screen with {}", gpu.name());
        if gpu.is_software() {
            tracing::warn!("this driver draws in software, so its times say nothing of a real GPU");
        }

        let images = StereoTarget::new(&gpu, eye_size, swapchain_per_eye)?;
        let mut renderer = Renderer::new(&gpu, images.output())?;
        let composer = game_loop.composer(&mut renderer)?;
        Ok(Self { game_loop, gpu, renderer, composer, images, eye_size, has_drawn: false })
    }

    /// The GPU's name.
    pub fn device(&self) -> String {
        self.gpu.name()
    }

    /// The name and version of the GPU's driver.
    pub fn driver(&self) -> String {
        self.gpu.driver()
    }

    /// The simulation, as of the last frame.
    pub fn sim(&self) -> &Sim {
        &self.game_loop.run.sim
    }

    /// Statistics of the last frame that was drawn.
    pub fn draw_stats(&self) -> DrawStats {
        self.renderer.draw_stats()
    }

    /// The GPU's times for the frame that was drawn two frames before the last. It is `None` until
    /// there is such a frame, and on a GPU that has no timestamps.
    pub fn gpu_times(&self) -> Option<GpuTimes> {
        self.renderer.gpu_times()
    }

    /// Whether Ctrl-C or a menu has asked to quit.
    pub fn wants_to_quit(&self) -> bool {
        self.game_loop.wants_to_quit()
    }

    /// Waits until the GPU has room for another frame. [`Self::frame`] waits too, so call this only
    /// to keep the wait out of a measurement.
    pub fn wait_for_gpu(&self) -> Result<()> {
        Ok(self.renderer.wait_for_frame_slot()?)
    }

    /// Runs one frame, `elapsed` after the previous one, with the poses, the controls and the
    /// commands in `input`. It returns without waiting for the GPU to finish that frame.
    pub fn frame(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        let head = input.head;
        let hands = HandPose::both_in(&input, Pose::IDENTITY);
        self.skip_frame(elapsed, input)?;

        let Self { game_loop, renderer, composer, images, .. } = self;
        let viewer = game_loop.viewer(|last_tick_viewer| Viewer {
            head,
            hands,
            immersed: true,
            ..last_tick_viewer
        });
        let views = eye_views(viewer.world_from_play * head);
        let list = game_loop.compose(composer, renderer, &viewer, &views)?;
        renderer.draw(list, &views, images.target())?;
        self.has_drawn = true;
        game_loop.note_shown(Some(renderer))
    }

    /// Like [`Self::frame`], but it only advances the game, and draws nothing.
    pub fn skip_frame(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        self.game_loop.advance(scripted_sample(elapsed, input))
    }

    /// Reads back the last frame that was drawn, with the eyes side by side.
    pub(crate) fn last_picture(&self) -> Result<RgbaImage> {
        if !self.has_drawn {
            return Err(Failure::Input("there is no picture to save: no frame was drawn".into()));
        }
        let [width, height] = self.eye_size;
        let picture = RgbaImage::from_raw(2 * width, height, self.images.read()?);
        Ok(picture.expect("a picture has four bytes a pixel"))
    }
}

/// The cameras of the left and the right eye.
fn eye_views(world_from_head: Pose) -> [View; 2] {
    let [outward, inward, up, down] =
        [OUTWARD_DEGREES, INWARD_DEGREES, UP_DEGREES, DOWN_DEGREES].map(f32::to_radians);
    let view = |metres_right: f32, fov| {
        let head_from_eye = Pose { pos: Vec3::X * metres_right, ..Pose::IDENTITY };
        let Pose { pos, rot } = world_from_head * head_from_eye;
        View { position: pos, rotation: rot, fov }
    };
    [
        view(-EYE_SEPARATION / 2.0, Fov { left: -outward, right: inward, up, down: -down }),
        view(EYE_SEPARATION / 2.0, Fov { left: -inward, right: outward, up, down: -down }),
    ]
}
