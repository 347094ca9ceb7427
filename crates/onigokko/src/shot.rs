//! Draws the world's last tick to a PNG file.

use std::path::Path;

use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use onigokko_gpu::Gpu;
use onigokko_render::Picture;
use onigokko_sim::Pose;

use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::load::Stage;
use crate::present::{Front, HandPose, Presenter, Viewer, flat_view};

const BETWEEN_THE_EYES: f32 = 0.063;

pub struct Shot {
    /// Of the whole picture.
    pub size: [u32; 2],
    pub stereo: bool,
    pub debug: bool,
    pub passthrough: bool,
}

impl Shot {
    pub fn take(&self, game: &Game) -> Result<RgbaImage> {
        let offsets: &[f32] =
            if self.stereo { &[-BETWEEN_THE_EYES / 2.0, BETWEEN_THE_EYES / 2.0] } else { &[0.0] };
        let eyes = offsets.len() as u32;
        let size = [self.size[0] / eyes, self.size[1]];
        let mut picture = Picture::new(&Gpu::headless()?, size, eyes)?;
        let mut presenter =
            Presenter::new(&mut picture.renderer, &Stage::of(game.sim.scene()), self.debug)?;

        let hands = [game.input.left, game.input.right]
            .map(|hand| hand.map(|hand| HandPose::from_aim(hand.pose)));
        let viewer = Viewer {
            hands,
            immersed: self.stereo,
            passthrough: self.passthrough,
            ..Viewer::player(&game.sim)
        };
        let list = presenter.compose(&mut picture.renderer, game, &viewer, Front::default())?;
        let eye = |&offset: &f32| {
            flat_view(
                viewer.world_from_play
                    * viewer.head
                    * Pose { pos: Vec3::X * offset, ..Pose::IDENTITY },
                size,
            )
        };
        let pixels = picture.take(list, &offsets.iter().map(eye).collect::<Vec<_>>())?;
        Ok(RgbaImage::from_raw(size[0] * eyes, size[1], pixels)
            .expect("a picture has four bytes a pixel"))
    }
}

pub fn save(picture: &RgbaImage, path: &Path) -> Result<()> {
    picture
        .save_with_format(path, ImageFormat::Png)
        .map_err(|error| Failure::writing(path, std::io::Error::other(error)))
}
