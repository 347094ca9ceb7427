//! Draws the world's last tick to a PNG file.

use std::path::Path;

use glam::Vec3;
use image::{ColorType, ImageError, ImageFormat};
use onigokko_gpu::Gpu;
use onigokko_render::Picture;
use onigokko_sim::{Input, Pose};

use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::load::Stage;
use crate::present::{HandPose, Presenter, Viewer, flat_view};

const BETWEEN_THE_EYES: f32 = 0.063;

pub struct Shot {
    /// Of the whole picture.
    pub size: [u32; 2],
    pub stereo: bool,
    pub debug: bool,
}

impl Shot {
    pub fn save(&self, path: &Path, stage: &Stage, game: &Game, input: &Input) -> Result<()> {
        let offsets: &[f32] =
            if self.stereo { &[-BETWEEN_THE_EYES / 2.0, BETWEEN_THE_EYES / 2.0] } else { &[0.0] };
        let eyes = offsets.len() as u32;
        let size = [self.size[0] / eyes, self.size[1]];
        let mut picture = Picture::new(&Gpu::headless()?, size, eyes)?;
        let mut presenter = Presenter::new(&mut picture.renderer, stage, self.debug)?;

        let player = game.sim.world().player();
        let hands =
            [input.left, input.right].map(|hand| hand.map(|hand| HandPose::from_aim(hand.pose)));
        let viewer =
            Viewer { head: player.play_from_head, hands, immersed: self.stereo, reticle: false };
        let list = presenter.compose(&mut picture.renderer, game, 1.0, &viewer, None)?;
        let eye = |&offset: &f32| {
            flat_view(
                player.world_from_head() * Pose { pos: Vec3::X * offset, ..Pose::IDENTITY },
                size,
            )
        };
        let pixels = picture.take(list, &offsets.iter().map(eye).collect::<Vec<_>>())?;

        image::save_buffer_with_format(
            path,
            &pixels,
            size[0] * eyes,
            size[1],
            ColorType::Rgb8,
            ImageFormat::Png,
        )
        .map_err(|error| match error {
            ImageError::IoError(error) => Failure::writing(path, error),
            other => Failure::writing(path, std::io::Error::other(other)),
        })
    }
}
