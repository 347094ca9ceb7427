//! One frame, from `xrWaitFrame` to `xrEndFrame`. Every pose in it is predicted for the same
//! display time.

use std::ptr::{from_ref, null};
use std::time::Duration;

use onigokko_gpu::StereoImage;
use openxr::{self as xr, sys};

use crate::swapchain::{Swapchain, Swapchains};
use crate::{Controller, Depth, Error, Headset, Pose, Result, Side, locate};

/// The distance in metres that the runtime is told a depth of 0 means. The true distance is
/// infinite, which Virtual Desktop may reject.
const FAR_DISTANCE: f32 = 100_000.0;

/// The pose and field of view of one eye in one frame.
#[derive(Debug, Clone, Copy)]
pub struct Eye {
    /// The predicted pose at the display time.
    pub pose: Pose,
    /// The angles in radians to the left, right, top and bottom edges. Left and bottom are
    /// negative.
    pub fov: [f32; 4],
    /// The runtime's own values, which are handed back unchanged when the frame ends.
    located: (xr::Posef, xr::Fovf),
}

/// A frame that has begun. End it with [`Frame::draw`] or [`Frame::skip`].
#[must_use]
pub struct Frame<'a> {
    headset: &'a mut Headset,
    state: xr::FrameState,
}

impl Headset {
    /// Calls `xrWaitFrame`, which blocks until the runtime wants a frame, and then `xrBeginFrame`.
    /// Call this only while the status is [`Status::Running`](crate::Status::Running).
    pub fn next_frame(&mut self) -> Result<Frame<'_>> {
        let state = self.waiter.wait()?;
        self.gpu.with_queue(|| self.stream.begin())?;
        Ok(Frame::new(self, state))
    }
}

impl<'a> Frame<'a> {
    /// Wraps a frame for which `xrBeginFrame` has been called. `state` comes from `xrWaitFrame`.
    pub(crate) fn new(headset: &'a mut Headset, state: xr::FrameState) -> Self {
        Self { headset, state }
    }

    /// The predicted time at which this frame will be displayed, on the runtime's clock.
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

    /// Calls `xrLocateViews`. Returns the left and right eyes, or `None` while the head is not
    /// tracked. Calling it again later in the frame gives a more accurate prediction.
    pub fn eyes(&self) -> Result<Option<[Eye; 2]>> {
        let Headset { session, play_space, .. } = &*self.headset;
        let eye = |(pose, fov): (xr::Posef, xr::Fovf)| {
            let angles = [fov.angle_left, fov.angle_right, fov.angle_up, fov.angle_down];
            Some(Eye { pose: Pose::checked(pose)?, fov: angles, located: (pose, fov) })
        };
        let located = locate::eyes(session, play_space, self.state.predicted_display_time)?;
        Ok(located.and_then(|[left, right]| Some([eye(left)?, eye(right)?])))
    }

    /// Whether the user has recentred the play space through the runtime.
    ///
    /// The runtime announces each recentring ahead of time. This returns true once for it, in the
    /// first frame that is displayed after it takes effect.
    pub fn take_recentring(&mut self) -> bool {
        let now = self.state.predicted_display_time.as_nanos();
        let pending = &mut self.headset.pending_recentrings;
        let count_before = pending.len();
        // Remove the recentrings that have taken effect, and report whether there were any.
        pending.retain(|time| time.as_nanos() > now);
        pending.len() < count_before
    }

    /// Reads the left and right controllers. A controller that is absent or asleep is `None`.
    ///
    /// A tracked bare hand is reported as a controller too, but only if `head` is given, because
    /// its pointing ray starts from an estimated shoulder.
    pub fn controllers(&self, head: Option<Pose>) -> Result<[Option<Controller>; 2]> {
        let Headset { actions, hands, play_space, .. } = &*self.headset;
        let time = self.state.predicted_display_time;
        let mut controllers = actions.read(play_space, time)?;

        let (Some(hands), Some(head)) = (hands, head) else { return Ok(controllers) };
        for (side, controller) in [Side::Left, Side::Right].into_iter().zip(&mut controllers) {
            // Use hand tracking only for a hand that holds no controller. Some runtimes also
            // estimate the fingers around a held one.
            if controller.is_none_or(|controller| controller.is_bare) {
                *controller = hands.read(side, *controller, head, play_space, time)?;
            }
        }
        Ok(controllers)
    }

    /// Acquires the swapchain images, calls `draw` to fill them, and submits them with `xrEndFrame`.
    ///
    /// `draw` gets a colour image, and a matching depth image if [`Headset::submits_depth`]. It
    /// must draw the view from `eyes`, and call [`StereoImage::copy_to_eyes`] on each image. It
    /// returns the size in pixels that it filled, measured from the top left. Only that part is
    /// shown.
    pub fn draw<E: From<Error>>(
        self,
        eyes: [Eye; 2],
        draw: impl FnOnce(StereoImage<'_>, Option<StereoImage<'_>>) -> std::result::Result<[u32; 2], E>,
    ) -> std::result::Result<(), E> {
        let Swapchains { color, depth } = &mut self.headset.swapchains;
        let color_image = color.acquire()?;
        let depth_image = depth.as_mut().map(Swapchain::acquire).transpose()?;

        let drawn_size = draw(color_image, depth_image)?;

        if let Some(depth) = depth {
            depth.release()?;
        }
        color.release()?;
        Ok(self.submit(eyes, drawn_size)?)
    }

    /// Calls `xrEndFrame` with one projection layer that shows the released swapchain images, with
    /// their depth if there is a depth swapchain. `drawn_size` is the part of each eye's image that
    /// was drawn, in pixels from the top left.
    fn submit(self, eyes: [Eye; 2], drawn_size: [u32; 2]) -> Result<()> {
        let period = self.period();
        let Headset { swapchains, waiter, play_space, stream, blend_mode, gpu, options, .. } =
            self.headset;

        let depth_infos = [0, 1].map(|eye| {
            let (depth, Depth { near, .. }) = swapchains.depth.as_ref().zip(options.depth)?;
            Some(sys::CompositionLayerDepthInfoKHR {
                ty: sys::CompositionLayerDepthInfoKHR::TYPE,
                next: null(),
                sub_image: depth.sub_image(eye, drawn_size).into_raw(),
                min_depth: 0.0,
                max_depth: 1.0,
                // OpenXR's `near_z` is the distance at `min_depth`, and `far_z` the distance at
                // `max_depth`. Our depth is reversed, so the two are swapped.
                near_z: FAR_DISTANCE,
                far_z: near,
            })
        });
        let views = [0, 1].map(|eye| {
            let (pose, fov) = eyes[eye].located;
            let view = xr::CompositionLayerProjectionView::new()
                .pose(pose)
                .fov(fov)
                .sub_image(swapchains.color.sub_image(eye, drawn_size));
            // The openxr crate's builder cannot chain the depth info, so `next` is set on the raw
            // struct.
            let next = depth_infos[eye].as_ref().map_or(null(), |info| from_ref(info).cast());
            // SAFETY: `depth_infos` and the swapchains that it refers to outlive the views.
            unsafe {
                xr::CompositionLayerProjectionView::from_raw(sys::CompositionLayerProjectionView {
                    next,
                    ..view.into_raw()
                })
            }
        });

        // With passthrough, the image's alpha decides where the real room shows through.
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
        let end_frame = || gpu.with_queue(|| stream.end(time, *blend_mode, &[&layer]));
        ignore_invalid_time(waiter.end_frame(period, end_frame))
    }

    /// Calls `xrEndFrame` with nothing to show.
    pub fn skip(self) -> Result<()> {
        let Headset { stream, blend_mode, gpu, .. } = self.headset;
        let time = self.state.predicted_display_time;
        ignore_invalid_time(gpu.with_queue(|| stream.end(time, *blend_mode, &[])))
    }
}

/// Treats a rejected display time as success. It is harmless, because the runtime discards that
/// frame when the next one begins.
fn ignore_invalid_time(result: xr::Result<()>) -> Result<()> {
    match result {
        Err(sys::Result::ERROR_TIME_INVALID) => Ok(()),
        result => Ok(result?),
    }
}
