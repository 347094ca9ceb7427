//! Draws the world's last tick to a PNG file.

use std::io::{self, Cursor};
use std::path::Path;

use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use onigokko_gpu::Gpu;
use onigokko_render::Picture;
use onigokko_sim::Pose;

use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::output;
use crate::present::{Front, HandPose, Presenter, Viewer, flat_view};

pub const BETWEEN_THE_EYES: f32 = 0.063;

#[derive(Clone, Copy)]
pub struct Shot {
    /// Of the whole picture.
    pub size: [u32; 2],
    pub stereo: bool,
    pub debug: bool,
    pub passthrough: bool,
}

/// Takes pictures of one run, each as its [`Shot`] says.
pub struct Camera {
    shot: Shot,
    picture: Picture,
    presenter: Presenter,
}

impl Shot {
    pub fn take(&self, game: &Game) -> Result<RgbaImage> {
        Camera::new(*self, game)?.take(game)
    }

    /// Where each eye is, to the right of the head, and the size of what it sees.
    fn eyes(self) -> (&'static [f32], [u32; 2]) {
        let offsets: &[f32] =
            if self.stereo { &[-BETWEEN_THE_EYES / 2.0, BETWEEN_THE_EYES / 2.0] } else { &[0.0] };
        (offsets, [self.size[0] / offsets.len() as u32, self.size[1]])
    }
}

impl Camera {
    pub fn new(shot: Shot, game: &Game) -> Result<Self> {
        let (offsets, size) = shot.eyes();
        let mut picture = Picture::new(&Gpu::headless()?, size, offsets.len() as u32)?;
        Ok(Self {
            presenter: Presenter::new(&mut picture.renderer, &game.stage()?, shot.debug)?,
            picture,
            shot,
        })
    }

    pub fn take(&mut self, game: &Game) -> Result<RgbaImage> {
        let Self { shot, picture, presenter } = self;
        if !presenter.shows(game.sim.scene()) {
            presenter.change_stage(&mut picture.renderer, &game.stage()?)?;
        }
        let (offsets, size) = shot.eyes();
        let hands = [game.input.left, game.input.right]
            .map(|hand| hand.map(|hand| HandPose::from_aim(hand.pose)));
        let viewer = Viewer {
            hands,
            immersed: shot.stereo,
            passthrough: shot.passthrough,
            ..Viewer::player(&game.sim)
        };
        let list = presenter.compose(
            &mut picture.renderer,
            &game.sim,
            &game.effects,
            &viewer,
            Front::default(),
        )?;
        let eye = |&offset: &f32| {
            flat_view(
                viewer.world_from_play
                    * viewer.head
                    * Pose { pos: Vec3::X * offset, ..Pose::IDENTITY },
                size,
            )
        };
        let pixels = picture.take(list, &offsets.iter().map(eye).collect::<Vec<_>>())?;
        Ok(RgbaImage::from_raw(size[0] * offsets.len() as u32, size[1], pixels)
            .expect("a picture has four bytes a pixel"))
    }
}

pub fn save(picture: &RgbaImage, path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    (picture.write_to(&mut png, ImageFormat::Png))
        .map_err(|error| Failure::writing(path, io::Error::other(error)))?;
    output::write(path, png.get_ref())
}
