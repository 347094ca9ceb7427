//! Gives Monado's remote controllers the grip pose of a real Index controller.
//!
//! The remote driver reports one pose for both the aim and the grip, which would hide any confusion
//! of the two. So the grip's action space is created with an offset, from which Monado computes the
//! grip's pose and velocity.

use std::ffi::CStr;
use std::sync::Mutex;

use openxr_sys as xr;

use crate::chain::wrappers;

/// The right grip's position relative to its aim pose, in metres. The left one is its mirror image.
/// `tests/rig/src/devices.rs` has the same numbers.
const RIGHT_GRIP_POSITION: xr::Vector3f = xr::Vector3f { x: 0.004, y: -0.071, z: 0.084 };
const GRIP_PITCH_DEGREES: f32 = 55.0;

/// The latest action named `grip`, and the path of its first hand, which is the left one.
static GRIP_ACTION: Mutex<Option<(xr::Action, xr::Path)>> = Mutex::new(None);

fn aim_from_grip(is_left: bool) -> xr::Posef {
    let (sin, cos) = (GRIP_PITCH_DEGREES.to_radians() / 2.0).sin_cos();
    let x = if is_left { -RIGHT_GRIP_POSITION.x } else { RIGHT_GRIP_POSITION.x };
    xr::Posef {
        orientation: xr::Quaternionf { x: sin, y: 0.0, z: 0.0, w: cos },
        position: xr::Vector3f { x, ..RIGHT_GRIP_POSITION },
    }
}

wrappers! {
    c"xrCreateAction" fn create_action(set: xr::ActionSet, info: *const xr::ActionCreateInfo, action: *mut xr::Action) |real| {
        let result = real(set, info, action);
        let is_grip = CStr::from_ptr((*info).action_name.as_ptr()) == c"grip";
        if is_grip && (*info).count_subaction_paths > 0 {
            *GRIP_ACTION.lock().unwrap() = Some((*action, *(*info).subaction_paths));
        }
        result
    }

    c"xrCreateActionSpace" fn create_action_space(
        session: xr::Session,
        info: *const xr::ActionSpaceCreateInfo,
        space: *mut xr::Space,
    ) |real| {
        let mut info = *info;
        if let Some((action, left_hand)) = *GRIP_ACTION.lock().unwrap() && action == info.action {
            info.pose_in_action_space = aim_from_grip(info.subaction_path == left_hand);
        }
        real(session, &info, space)
    }
}
