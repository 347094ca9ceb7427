//! One frame, from begin to end, all at one display time.

use std::time::Duration;

use onigokko_gpu::View;
use openxr as xr;

use crate::{Controller, Error, Headset, Pose, Result, locate};

#[derive(Debug, Clone, Copy)]
pub struct Eye {
    pub pose: Pose,
    /// Radians to the left, right, upper and lower sides; left and lower are negative.
    pub fov: [f32; 4],
    located: (xr::Posef, xr::Fovf),
}

/// A begun frame. End it with [`Frame::draw`] or [`Frame::skip`].
#[must_use]
pub struct Frame<'a> {
    headset: &'a mut Headset,
    state: xr::FrameState,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(headset: &'a mut Headset, state: xr::FrameState) -> Self {
        Self { headset, state }
    }

    /// When it will be seen, on the runtime's own clock.
    pub fn display_time(&self) -> Duration {
        Duration::from_nanos(self.state.predicted_display_time.as_nanos().max(0) as u64)
    }

    pub fn should_draw(&self) -> bool {
        self.state.should_render
    }

    /// The eyes at the display time, or `None` while the head is not tracked. A later call in the
    /// same frame gives a better prediction.
    pub fn eyes(&self) -> Result<Option<[Eye; 2]>> {
        let Headset { session, play_space, .. } = &*self.headset;
        let eye = |(pose, fov): (xr::Posef, xr::Fovf)| {
            let angles = [fov.angle_left, fov.angle_right, fov.angle_up, fov.angle_down];
            Some(Eye { pose: Pose::checked(pose)?, fov: angles, located: (pose, fov) })
        };
        let located = locate::eyes(session, play_space, self.state.predicted_display_time)?;
        Ok(located.and_then(|[left, right]| Some([eye(left)?, eye(right)?])))
    }

    /// Left and right; `None` for one that is absent or asleep.
    pub fn controllers(&self) -> Result<[Option<Controller>; 2]> {
        self.headset.actions.read(&self.headset.play_space, self.state.predicted_display_time)
    }

    /// Has `draw` fill a two-layer image as seen from `eyes`, and shows it.
    pub fn draw<E: From<Error>>(
        self,
        eyes: [Eye; 2],
        draw: impl FnOnce(&View) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let Headset { swapchain, play_space, stream, blend_mode, gpu, .. } = self.headset;
        swapchain.draw(draw)?;
        let views = [0, 1].map(|layer| {
            let (pose, fov) = eyes[layer as usize].located;
            xr::CompositionLayerProjectionView::new()
                .pose(pose)
                .fov(fov)
                .sub_image(swapchain.eye(layer))
        });
        let layer = xr::CompositionLayerProjection::new().space(play_space).views(&views);
        Ok(gpu
            .with_queue(|| stream.end(self.state.predicted_display_time, *blend_mode, &[&layer]))
            .map_err(Error::from)?)
    }

    /// Ends the frame with nothing to show.
    pub fn skip(self) -> Result<()> {
        let Headset { stream, blend_mode, gpu, .. } = self.headset;
        Ok(gpu.with_queue(|| stream.end(self.state.predicted_display_time, *blend_mode, &[]))?)
    }
}
