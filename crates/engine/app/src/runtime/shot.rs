//! Screenshots: renders a run's latest tick to a PNG file.

use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use onigokko_gpu::Gpu;
use onigokko_render::Picture;
use onigokko_world::Pose;

use crate::failure::{Failure, Result};
use crate::input::prompts::{Device, Prompts};
use crate::language::Language;
use crate::options::ShotOptions;
use crate::output;
use crate::present::{
    Composer, HandPose, Orbit, Overlays, Viewer, Viewpoint, flat_view, free_camera,
};
use crate::runtime::run::Run;

/// The distance between the eyes, in metres.
pub const EYE_SEPARATION: f32 = 0.063;

/// The options for a screenshot.
#[derive(Clone, Copy)]
pub struct Shot {
    /// The size of the whole picture in pixels. A stereo picture has the two eyes side by side.
    pub size: [u32; 2],
    pub stereo: bool,
    pub debug: bool,
    pub passthrough: bool,
    pub language: Language,
    pub viewpoint: Viewpoint,
}

/// Takes any number of pictures of one run, reusing its renderer.
pub struct Camera {
    shot: Shot,
    picture: Picture,
    composer: Composer,
    /// A pose in the world that replaces the shot's viewpoint.
    free_pose: Option<Pose>,
}

impl Shot {
    /// Renders one picture with a new renderer. Use a [`Camera`] to take several.
    pub fn take(&self, run: &Run) -> Result<RgbaImage> {
        Camera::new(*self, run)?.take(run)
    }

    /// The viewpoint of a screenshot: the player's head and hands at the run's last tick, with
    /// button prompts in the shot's language.
    fn viewer(self, run: &Run) -> Viewer {
        let hands = HandPose::both_in(&run.input, Pose::IDENTITY);

        // A recording does not name its input device, so guess one for the prompts. With no tracked
        // main hand, or when aiming with the head, it is a gamepad. `pointing` marks a device with
        // too few buttons. Anything else is two controllers, with the usual button labels.
        let device = if self.viewpoint == Viewpoint::Guest
            || run.input.right.is_none()
            || run.input.aim_with_head
        {
            Device::Gamepad
        } else if run.input.pointing {
            Device::Pointer("trigger")
        } else {
            Device::Controllers([["X", "Y"], ["A", "B"]])
        };
        let messages = run.app.catalogue.messages(self.language);
        let prompts = Prompts::new(device, &run.app.default_settings(), messages);

        let viewer = Viewer {
            hands,
            viewpoint: self.viewpoint,
            has_two_players: run.input.guest.is_some(),
            immersed: self.stereo,
            passthrough: self.passthrough,
            ..Viewer::player(&run.sim, Arc::new(prompts))
        };
        if self.viewpoint == Viewpoint::Player {
            return viewer;
        }
        viewer.seen_from(Orbit::of(&run.sim, self.viewpoint, 1.0).pose(&run.sim), &run.input)
    }

    /// Each eye's offset to the right of the head in metres, and the size of one eye's image.
    fn eyes(self) -> (&'static [f32], [u32; 2]) {
        let offsets: &[f32] =
            if self.stereo { &[-EYE_SEPARATION / 2.0, EYE_SEPARATION / 2.0] } else { &[0.0] };
        (offsets, [self.size[0] / offsets.len() as u32, self.size[1]])
    }
}

impl Camera {
    /// Creates a renderer with no window, and uploads the scene of `run` to it.
    pub fn new(shot: Shot, run: &Run) -> Result<Self> {
        let (offsets, size) = shot.eyes();
        let gpu = Gpu::headless_on(&run.app.gpu)?;
        let mut picture = Picture::new(&gpu, size, offsets.len() as u32)?;
        Ok(Self {
            composer: Composer::new(
                &run.app.looks,
                &mut picture.renderer,
                &run.loaded_scene()?,
                shot.debug,
            )?,
            picture,
            shot,
            free_pose: None,
        })
    }

    /// Renders the run's latest tick from the shot's viewpoint.
    pub fn take(&mut self, run: &Run) -> Result<RgbaImage> {
        let Self { shot, picture, composer, free_pose } = self;
        if !composer.shows(run.sim.scene()) {
            composer.change_scene(&mut picture.renderer, &run.loaded_scene()?)?;
        }
        let (offsets, size) = shot.eyes();
        let mut viewer = shot.viewer(run);
        if let Some(pose) = *free_pose {
            viewer =
                Viewer { viewpoint: Viewpoint::Spectator, ..viewer }.seen_from(pose, &run.input);
        }
        let eye_view = |&offset: &f32| {
            let head_from_eye = Pose { pos: Vec3::X * offset, ..Pose::IDENTITY };
            flat_view(viewer.world_from_play * viewer.head * head_from_eye, size)
        };
        let views = Vec::from_iter(offsets.iter().map(eye_view));

        let list = composer.compose(
            &mut picture.renderer,
            &run.sim,
            &run.effects,
            &viewer,
            &views,
            Overlays::default(),
        )?;
        let pixels = picture.take(list, &views)?;
        Ok(RgbaImage::from_raw(size[0] * offsets.len() as u32, size[1], pixels)
            .expect("a picture has four bytes a pixel"))
    }
}

/// The picture that `--shot` takes at the end of a run. Its camera is created before the run
/// starts, so that a missing Vulkan driver is reported before any output is written.
pub struct LastPicture<'a> {
    options: &'a ShotOptions,
    camera: Option<Camera>,
}

impl<'a> LastPicture<'a> {
    /// Creates the camera if the options have a `--shot` path. Otherwise no GPU is opened.
    pub fn new(
        options: &'a ShotOptions,
        debug: bool,
        passthrough: bool,
        run: &Run,
    ) -> Result<Self> {
        let &ShotOptions { size, stereo, language, view, .. } = options;
        let language = language.unwrap_or_default();
        let shot = Shot { size, stereo, debug, passthrough, language, viewpoint: view };
        let camera = options.shot.as_ref().map(|_| Camera::new(shot, run)).transpose()?;
        Ok(Self { options, camera })
    }

    /// Takes the picture and writes it, if one was requested.
    pub fn save(self, run: &Run) -> Result<()> {
        let ShotOptions { shot, camera: pose, look_at, .. } = self.options;
        let Some((mut camera, path)) = self.camera.zip(shot.as_ref()) else { return Ok(()) };
        camera.free_pose = free_camera(&run.sim, *pose, look_at.as_deref())?;
        save(&camera.take(run)?, path)
    }
}

/// Writes `picture` as a PNG file.
pub fn save(picture: &RgbaImage, path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    picture
        .write_to(&mut png, ImageFormat::Png)
        .map_err(|error| Failure::writing(path, io::Error::other(error)))?;
    output::write(path, png.get_ref())
}
