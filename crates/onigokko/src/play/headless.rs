//! A headset's frames with no headset: all that one does, short of calling OpenXR and Vulkan.

use std::time::Duration;

use glam::Vec3;
use onigokko_render::{Fov, Planner, View};
use onigokko_sim::{Input, Pose};

use super::{Live, Sample};
use crate::failure::Result;
use crate::input::Wishes;
use crate::input::prompts::Device;
use crate::present::{Presenter, Viewer};
use crate::shot::BETWEEN_THE_EYES;

/// The pixels and the field of view of each eye of a common headset.
const EYE: [u32; 2] = [2016, 2240];
const DEGREES: f32 = 105.0;

pub struct Headless {
    pub live: Live,
    planner: Planner,
    presenter: Presenter,
}

impl Headless {
    pub fn new(live: Live) -> Result<Self> {
        let mut planner = Planner::default();
        Ok(Self { presenter: live.presenter(&mut planner)?, planner, live })
    }

    /// Of `input`, it takes the head, the controls and the commands.
    pub fn frame(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        let Self { live, planner, presenter } = self;
        let wishes =
            Wishes { controls: input.controls, device: Device::Keyboard, ..Wishes::default() };
        let (head, wishes) = (input.head, [Some(wishes), None]);
        live.advance(Sample { elapsed, input, wishes, ray: None, immersed: true, focused: true })?;

        let viewer = live.viewer(Viewer { head, immersed: true, ..Viewer::player(&live.game.sim) });
        let list = live.compose(presenter, planner, &viewer)?;
        let views = [-0.5, 0.5].map(|side| {
            let eye = Pose { pos: Vec3::X * side * BETWEEN_THE_EYES, ..Pose::IDENTITY };
            let Pose { pos, rot } = viewer.world_from_play * head * eye;
            View { position: pos, rotation: rot, fov: Fov::symmetric(DEGREES.to_radians(), EYE) }
        });
        planner.plan(list, &views, EYE);
        live.note_shown(None)
    }
}
