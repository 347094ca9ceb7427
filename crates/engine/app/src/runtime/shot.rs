//! Draws the world's last tick to a PNG file.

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
use crate::present::{Composer, HandPose, Overlays, Viewer, flat_view};
use crate::runtime::run::Run;

pub const BETWEEN_THE_EYES: f32 = 0.063;

#[derive(Clone, Copy)]
pub struct Shot {
    /// Of the whole picture.
    pub size: [u32; 2],
    pub stereo: bool,
    pub debug: bool,
    pub passthrough: bool,
    pub language: Language,
}

/// Takes pictures of one run, each as its [`Shot`] says.
pub struct Camera {
    shot: Shot,
    picture: Picture,
    composer: Composer,
}

impl Shot {
    pub fn take(&self, run: &Run) -> Result<RgbaImage> {
        Camera::new(*self, run)?.take(run)
    }

    /// Where each eye is, to the right of the head, and the size of what it sees.
    fn eyes(self) -> (&'static [f32], [u32; 2]) {
        let offsets: &[f32] =
            if self.stereo { &[-BETWEEN_THE_EYES / 2.0, BETWEEN_THE_EYES / 2.0] } else { &[0.0] };
        (offsets, [self.size[0] / offsets.len() as u32, self.size[1]])
    }
}

impl Camera {
    pub fn new(shot: Shot, run: &Run) -> Result<Self> {
        let (offsets, size) = shot.eyes();
        let mut picture = Picture::new(&Gpu::headless()?, size, offsets.len() as u32)?;
        Ok(Self {
            composer: Composer::new(
                &run.app.looks,
                &mut picture.renderer,
                &run.loaded_scene()?,
                shot.debug,
            )?,

            picture,
            shot,
        })
    }

    pub fn take(&mut self, run: &Run) -> Result<RgbaImage> {
        let Self { shot, picture, composer } = self;
        if !composer.shows(run.sim.scene()) {
            composer.change_scene(&mut picture.renderer, &run.loaded_scene()?)?;
        }
        let (offsets, size) = shot.eyes();
        let hands = [run.input.left, run.input.right]
            .map(|hand| hand.map(|hand| HandPose::from_aim(hand.pose)));
        // A recording does not say what its device was called.
        let device = match (hands[1].filter(|_| !run.input.aim_with_head), run.input.pointing) {
            (None, _) => Device::Gamepad,
            (Some(_), true) => Device::Pointer("trigger"),
            (Some(_), false) => Device::Controllers([["X", "Y"], ["A", "B"]]),
        };
        let prompts = Prompts::new(
            device,
            &run.app.default_settings(),
            run.app.catalogue.messages(shot.language),
        );
        let viewer = Viewer {
            hands,
            immersed: shot.stereo,
            passthrough: shot.passthrough,
            ..Viewer::player(&run.sim, Arc::new(prompts))
        };
        let eye = |&offset: &f32| {
            flat_view(
                viewer.world_from_play
                    * viewer.head
                    * Pose { pos: Vec3::X * offset, ..Pose::IDENTITY },
                size,
            )
        };
        let views = Vec::from_iter(offsets.iter().map(eye));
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

/// A run's `--shot`. It is made ready first, so that a run with no Vulkan driver writes nothing.
pub struct LastPicture<'a>(Option<(Camera, &'a Path)>);

impl<'a> LastPicture<'a> {
    pub fn new(
        &ShotOptions { ref shot, size, stereo, language }: &'a ShotOptions,
        debug: bool,
        passthrough: bool,
        run: &Run,
    ) -> Result<Self> {
        let language = language.unwrap_or_default();
        let ready = |path| {
            Ok((Camera::new(Shot { size, stereo, debug, passthrough, language }, run)?, path))
        };
        shot.as_deref().map(ready).transpose().map(Self)
    }

    pub fn save(self, run: &Run) -> Result<()> {
        self.0.map_or(Ok(()), |(mut camera, path)| save(&camera.take(run)?, path))
    }
}

pub fn save(picture: &RgbaImage, path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    (picture.write_to(&mut png, ImageFormat::Png))
        .map_err(|error| Failure::writing(path, io::Error::other(error)))?;
    output::write(path, png.get_ref())
}
