//! A headset's frames with no headset: all that one does, short of calling OpenXR and Vulkan.

use std::time::Duration;

use glam::Vec3;
use onigokko_gpu::Gpu;
use onigokko_render::{DrawStats, Fov, Picture, Planner, View};
use onigokko_world::{Input, Pose, Sim};

use super::game_loop::{GameLoop, Sample};
use crate::failure::Result;
use crate::input::DeviceInput;
use crate::input::prompts::Device;
use crate::present::{Composer, Viewer};
use crate::runtime::shot::BETWEEN_THE_EYES;

/// The pixels and the field of view of each eye of a common headset.
const EYE: [u32; 2] = [2016, 2240];
const DEGREES: f32 = 105.0;

/// Runs frames with no device: each does all that a headset's does, short of calling OpenXR and Vulkan.
pub struct Headless {
    pub(crate) game_loop: GameLoop,
    planner: Planner,
    composer: Composer,
    /// The last frame's, in the play space.
    head: Pose,
    picture: Option<(Picture, Composer)>,
}

impl Headless {
    pub(crate) fn new(game_loop: GameLoop) -> Result<Self> {
        let mut planner = Planner::default();
        Ok(Self {
            composer: game_loop.composer(&mut planner)?,
            planner,
            game_loop,
            head: Input::STANDING_HEAD,
            picture: None,
        })
    }

    /// As the last frame left it.
    pub fn sim(&self) -> &Sim {
        &self.game_loop.run.sim
    }

    /// What the last frame would have given the GPU.
    pub fn load(&self) -> DrawStats {
        self.planner.load()
    }

    /// Whether the frame callback, Ctrl-C or a menu has asked for the end.
    pub fn wants_to_quit(&self) -> bool {
        self.game_loop.wants_to_quit()
    }

    /// Opens the pause menu.
    pub fn pause(&mut self) {
        self.game_loop.pause();
    }

    /// Loads the scene again, as saving its file does on another thread. The next frame takes it up.
    pub fn reload(&mut self) -> Result<()> {
        self.game_loop.reload()
    }

    /// One frame, `elapsed` after the last. Of `input`, it takes the head, the controls and the commands.
    pub fn frame(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        let Self { game_loop, planner, composer, head, .. } = self;
        let device_input = DeviceInput {
            controls: input.controls,
            device: Device::Keyboard,
            ..DeviceInput::default()
        };
        *head = input.head;
        let device_input = [Some(device_input), None];
        game_loop.advance(Sample {
            elapsed,
            input,
            device_input,
            ray: None,
            immersed: true,
            focused: true,
        })?;

        let (viewer, views) = look(game_loop, *head);
        let list = game_loop.compose(composer, planner, &viewer, &views)?;
        planner.plan(list, &views, EYE);
        game_loop.note_shown(None)
    }

    /// Draws the last frame with Vulkan after all, and gives how many times its mean pixel was shaded.
    pub fn overdraw(&mut self) -> Result<f64> {
        let (picture, composer) = match &mut self.picture {
            Some(made) => made,
            None => {
                let mut picture = Picture::new(&Gpu::headless()?, EYE.map(|it| it / 4), 2)?;
                let mut composer = self.game_loop.composer(&mut picture.renderer)?;
                composer.is_live = false;
                self.picture.insert((picture, composer))
            }
        };
        let (viewer, views) = look(&mut self.game_loop, self.head);
        let list = self.game_loop.compose(composer, &mut picture.renderer, &viewer, &views)?;
        Ok(picture.overdraw(list, &views)?)
    }
}

fn look(game_loop: &mut GameLoop, head: Pose) -> (Viewer, [View; 2]) {
    let viewer = game_loop.viewer(|player| Viewer { head, immersed: true, ..player });
    let views = [-0.5, 0.5].map(|side| {
        let eye = Pose { pos: Vec3::X * side * BETWEEN_THE_EYES, ..Pose::IDENTITY };
        let Pose { pos, rot } = viewer.world_from_play * head * eye;
        View { position: pos, rotation: rot, fov: Fov::symmetric(DEGREES.to_radians(), EYE) }
    });
    (viewer, views)
}
