//! What goes wrong from frame to frame, and what the program submits.

use std::sync::atomic::Ordering;
use std::{slice, thread};

use openxr_sys as xr;

use crate::chain::wrappers;
use crate::control::{is_on, report, words};
use crate::life;

/// `result`, unless the fault names this call.
fn unless_time_is_refused(call: &str, result: xr::Result) -> xr::Result {
    if !words("time-invalid").is_some_and(|calls| calls.iter().any(|it| it == call)) {
        return result;
    }
    report("refused the time of", call.into());
    xr::Result::ERROR_TIME_INVALID
}

wrappers! {
    c"xrWaitFrame" fn wait_frame(session: xr::Session, info: *const xr::FrameWaitInfo, state: *mut xr::FrameState) |real| {
        if life::is_stopped() {
            return xr::Result::ERROR_SESSION_NOT_RUNNING;
        }
        while is_on("wait-hangs") {
            report("wait", "hangs".into());
            thread::park();
        }
        let is_alone = life::OPEN_FRAMES.fetch_add(1, Ordering::SeqCst) == 0;
        report("wait", if is_alone { "follows the last frame" } else { "overlaps the last frame" }.into());
        let result = real(session, info, state);
        life::DISPLAY_TIME.store((*state).predicted_display_time.as_nanos(), Ordering::Relaxed);
        if is_on("should-not-render") {
            (*state).should_render = false.into();
        }
        result
    }

    c"xrLocateViews" fn locate_views(
        session: xr::Session,
        info: *const xr::ViewLocateInfo,
        state: *mut xr::ViewState,
        capacity: u32,
        count: *mut u32,
        views: *mut xr::View,
    ) |real| {
        let result = real(session, info, state, capacity, count, views);
        if is_on("head-lost") {
            (*state).view_state_flags = xr::ViewStateFlags::ORIENTATION_VALID;
        }
        if is_on("head-zeroed") {
            for view in slice::from_raw_parts_mut(views, capacity as usize) {
                view.pose = xr::Posef::default();
            }
        }
        unless_time_is_refused("xrLocateViews", result)
    }

    c"xrLocateSpace" fn locate_space(space: xr::Space, base: xr::Space, time: xr::Time, out: *mut xr::SpaceLocation) |real| {
        let result = real(space, base, time, out);
        if is_on("controllers-lost") {
            ((*out).location_flags, (*out).pose) = (xr::SpaceLocationFlags::EMPTY, xr::Posef::IDENTITY);
        }
        unless_time_is_refused("xrLocateSpace", result)
    }

    /// Monado's hands curl their fingers, but never far enough to pinch.
    c"xrLocateHandJointsEXT" fn locate_joints(
        hand: xr::HandTrackerEXT,
        info: *const xr::HandJointsLocateInfoEXT,
        out: *mut xr::HandJointLocationsEXT,
    ) |real| {
        let result = real(hand, info, out);
        if is_on("pinch") {
            let joint = |name: xr::HandJointEXT| (*out).joint_locations.add(name.into_raw() as usize);
            (*joint(xr::HandJointEXT::THUMB_TIP)).pose = (*joint(xr::HandJointEXT::INDEX_TIP)).pose;
        }
        result
    }

    c"xrApplyHapticFeedback" fn vibrate(
        session: xr::Session,
        info: *const xr::HapticActionInfo,
        feedback: *const xr::HapticBaseHeader,
    ) |real| {
        report("pulse", (*feedback.cast::<xr::HapticVibration>()).amplitude.to_string());
        real(session, info, feedback)
    }

    c"xrEndFrame" fn end_frame(session: xr::Session, info: *const xr::FrameEndInfo) |real| {
        let info = *info;
        report("frame", if info.layer_count == 0 { "empty".into() } else { describe(&info) });
        let result = real(session, &xr::FrameEndInfo { environment_blend_mode: xr::EnvironmentBlendMode::OPAQUE, ..info });
        life::OPEN_FRAMES.fetch_sub(1, Ordering::SeqCst);
        unless_time_is_refused("xrEndFrame", result)
    }
}

unsafe fn describe(info: &xr::FrameEndInfo) -> String {
    let layer = *(*info.layers).cast::<xr::CompositionLayerProjection>();
    let [left, right] = *layer.views.cast::<[xr::CompositionLayerProjectionView; 2]>();
    let is_blended = info.environment_blend_mode == xr::EnvironmentBlendMode::ALPHA_BLEND
        && layer.layer_flags.contains(xr::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA);
    report("width", left.sub_image.image_rect.extent.width.to_string());
    format!(
        "{}, {}, {}",
        if left.sub_image.swapchain == right.sub_image.swapchain {
            "one swapchain"
        } else {
            "two swapchains"
        },
        match left.next.cast::<xr::CompositionLayerDepthInfoKHR>().as_ref() {
            None => "no depth",
            Some(depth) if depth.near_z.is_finite() && depth.far_z.is_finite() => "depth",
            Some(_) => "infinite depth",
        },
        if is_blended { "blended" } else { "opaque" },
    )
}
