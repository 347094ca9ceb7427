//! The headless frame loop, for benchmarks and tests.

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
use crate::runtime::shot::EYE_SEPARATION;

/// The size in pixels of each eye's image in a common headset.
const EYE_SIZE: [u32; 2] = [2016, 2240];
const FOV_DEGREES: f32 = 105.0;

/// Runs frames with no device. Each does all the work of a headset frame except for the calls to
/// OpenXR and Vulkan.
pub struct Headless {
    pub(crate) game_loop: GameLoop,
    planner: Planner,
    composer: Composer,
    /// The head pose of the last frame, in the play space.
    head: Pose,
    /// A real renderer and its composer, created by the first call to [`Self::overdraw`].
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

    /// The simulation, as of the last frame.
    pub fn sim(&self) -> &Sim {
        &self.game_loop.run.sim
    }

    /// Statistics of the drawing that the last frame would have sent to the GPU.
    pub fn draw_stats(&self) -> DrawStats {
        self.planner.draw_stats()
    }

    /// Whether the frame callback, Ctrl-C or a menu has asked to quit.
    pub fn wants_to_quit(&self) -> bool {
        self.game_loop.wants_to_quit()
    }

    /// Opens the pause menu.
    pub fn pause(&mut self) {
        self.game_loop.pause();
    }

    /// Reloads the scene as a hot reload does, but on this thread. The next frame switches to it.
    pub fn reload(&mut self) -> Result<()> {
        self.game_loop.reload()
    }

    /// Runs one frame, `elapsed` after the previous one, with the head pose, the controls and the
    /// commands in `input`.
    pub fn frame(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        self.skip_frame(elapsed, input)?;

        let Self { game_loop, planner, composer, head, .. } = self;
        let (viewer, views) = viewer_and_views(game_loop, *head);
        let list = game_loop.compose(composer, planner, &viewer, &views)?;
        // The planner does the CPU side of rendering, and sends nothing to a GPU.
        planner.plan(list, &views, EYE_SIZE);
        game_loop.note_shown(None)
    }

    /// Like [`Self::frame`], but it only advances the game, and builds no draw list.
    pub fn skip_frame(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        self.head = input.head;
        self.game_loop.advance(scripted_sample(elapsed, input))
    }

    /// Renders the last frame with Vulkan, and returns the mean number of times that a pixel was
    /// shaded.
    pub fn overdraw(&mut self) -> Result<f64> {
        let (picture, composer) = match &mut self.picture {
            Some(made) => made,
            None => {
                // Overdraw is a mean for each pixel, so a small picture of both eyes is enough.
                let gpu = Gpu::headless_on(&self.game_loop.run.app.gpu)?;
                let mut picture = Picture::new(&gpu, EYE_SIZE.map(|side| side / 4), 2)?;
                let mut composer = self.game_loop.composer(&mut picture.renderer)?;
                composer.is_live = false;
                self.picture.insert((picture, composer))
            }
        };
        let (viewer, views) = viewer_and_views(&mut self.game_loop, self.head);
        let list = self.game_loop.compose(composer, &mut picture.renderer, &viewer, &views)?;
        Ok(picture.overdraw(list, &views)?)
    }
}

/// What a headset would have read from its devices, in a frame whose `input` comes from a program.
pub(super) fn scripted_sample(elapsed: Duration, input: Input) -> Sample {
    // The game loop takes its controls from a device, so pass them on as if from a keyboard.
    let keyboard = DeviceInput {
        controls: input.controls,
        device: Device::Keyboard,
        ..DeviceInput::default()
    };
    let device_input = [Some(keyboard), None];
    Sample {
        elapsed,
        input,
        device_input,
        second_window: None,
        ray: None,
        immersed: true,
        focused: true,
    }
}

/// The viewer at `head`, and the cameras for its left and right eyes.
fn viewer_and_views(game_loop: &mut GameLoop, head: Pose) -> (Viewer, [View; 2]) {
    let viewer =
        game_loop.viewer(|last_tick_viewer| Viewer { head, immersed: true, ..last_tick_viewer });
    // Each eye is half of the eye separation to one side of the head.
    let views = [-0.5, 0.5].map(|side| {
        let eye = Pose { pos: Vec3::X * side * EYE_SEPARATION, ..Pose::IDENTITY };
        let Pose { pos, rot } = viewer.world_from_play * head * eye;
        View {
            position: pos,
            rotation: rot,
            fov: Fov::symmetric(FOV_DEGREES.to_radians(), EYE_SIZE),
        }
    });
    (viewer, views)
}
