//! One frame, from begin to end, all at one display time.

use std::ptr::{from_ref, null};
use std::time::Duration;

use onigokko_gpu::View;
use openxr::{self as xr, sys};

use crate::swapchain::{Swapchain, Swapchains};
use crate::{Controller, Depth, Error, Headset, Pose, Result, Side, locate};

/// The metres that a depth of 0 is said to be. It is infinity, which Virtual Desktop may not take.
const FARTHEST: f32 = 100_000.0;

/// One view of a frame.
#[derive(Debug, Clone, Copy)]
pub struct Eye {
    /// At the display time.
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

impl Headset {
    /// Waits until the runtime wants a frame, and begins it. Only while [`Status::Running`](crate::Status::Running).
    pub fn next_frame(&mut self) -> Result<Frame<'_>> {
        let state = self.waiter.wait()?;
        self.gpu.with_queue(|| self.stream.begin())?;
        Ok(Frame::new(self, state))
    }
}

impl<'a> Frame<'a> {
    pub(crate) fn new(headset: &'a mut Headset, state: xr::FrameState) -> Self {
        Self { headset, state }
    }

    /// When it will be seen, on the runtime's own clock.
    pub fn display_time(&self) -> Duration {
        Duration::from_nanos(self.state.predicted_display_time.as_nanos().max(0) as u64)
    }

    /// The time from one frame to the next. A runtime may double it for a program that is late.
    pub fn period(&self) -> Duration {
        Duration::from_nanos(self.state.predicted_display_period.as_nanos().max(0) as u64)
    }

    /// Whether the runtime will show this frame.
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

    /// True in the first frame after the user has had the runtime recentre them.
    pub fn take_recentring(&mut self) -> bool {
        let now = self.state.predicted_display_time.as_nanos();
        self.headset.recentrings.extract_if(.., |time| time.as_nanos() <= now).count() > 0
    }

    /// Left and right; `None` for one that is absent or asleep. A bare hand needs the `head`.
    pub fn controllers(&self, head: Option<Pose>) -> Result<[Option<Controller>; 2]> {
        let (Headset { actions, hands, play_space, .. }, time) =
            (&*self.headset, self.state.predicted_display_time);
        let mut controllers = actions.read(play_space, time)?;
        for (side, controller) in [Side::Left, Side::Right].into_iter().zip(&mut controllers) {
            // Some runtimes guess at the fingers around a controller, and that is no bare hand.
            if let Some((hands, head)) =
                hands.as_ref().zip(head).filter(|_| controller.is_none_or(|it| it.is_bare))
            {
                *controller = hands.read(side, *controller, head, play_space, time)?;
            }
        }
        Ok(controllers)
    }

    /// Has `draw` fill a two-layer image as seen from `eyes`, and one of depth if the headset takes
    /// it, and shows as much of them, from the top left, as `draw` says that it has filled.
    pub fn draw<E: From<Error>>(
        self,
        eyes: [Eye; 2],
        draw: impl FnOnce(&View, Option<&View>) -> std::result::Result<[u32; 2], E>,
    ) -> std::result::Result<(), E> {
        let period = self.period();
        let Headset {
            swapchains: Swapchains { color, depth },
            waiter,
            play_space,
            stream,
            blend_mode,
            gpu,
            wants,
            ..
        } = self.headset;
        let area = draw(color.acquire()?, depth.as_mut().map(Swapchain::acquire).transpose()?)?;
        depth.iter_mut().chain([&mut *color]).try_for_each(Swapchain::release)?;

        let depths = [0, 1].map(|eye| {
            let (depth, Depth { near, .. }) = depth.as_ref().zip(wants.depth)?;
            Some(sys::CompositionLayerDepthInfoKHR {
                ty: sys::CompositionLayerDepthInfoKHR::TYPE,
                next: null(),
                sub_image: depth.eye(eye, area).into_raw(),
                min_depth: 0.0,
                max_depth: 1.0,
                near_z: FARTHEST,
                far_z: near,
            })
        });
        let views = [0, 1].map(|eye| {
            let (pose, fov) = eyes[eye].located;
            let view = xr::CompositionLayerProjectionView::new()
                .pose(pose)
                .fov(fov)
                .sub_image(color.eye(eye, area));
            let next = depths[eye].as_ref().map_or(null(), |depth| from_ref(depth).cast());
            // SAFETY: `depths` and the swapchains that it names outlive the views.
            unsafe {
                xr::CompositionLayerProjectionView::from_raw(sys::CompositionLayerProjectionView {
                    next,
                    ..view.into_raw()
                })
            }
        });
        let flags = match *blend_mode {
            xr::EnvironmentBlendMode::ALPHA_BLEND => {
                xr::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA
            }
            _ => xr::CompositionLayerFlags::EMPTY,
        };
        let layer = xr::CompositionLayerProjection::new()
            .layer_flags(flags)
            .space(play_space)
            .views(&views);
        let time = self.state.predicted_display_time;
        let end = || gpu.with_queue(|| stream.end(time, *blend_mode, &[&layer]));
        Ok(ended(waiter.overlap(period, end))?)
    }

    /// Ends the frame with nothing to show.
    pub fn skip(self) -> Result<()> {
        let Headset { stream, blend_mode, gpu, .. } = self.headset;
        ended(gpu.with_queue(|| stream.end(self.state.predicted_display_time, *blend_mode, &[])))
    }
}

/// A frame whose time is refused is dropped when the next one begins.
fn ended(result: xr::Result<()>) -> Result<()> {
    match result {
        Err(sys::Result::ERROR_TIME_INVALID) => Ok(()),
        result => Ok(result?),
    }
}
