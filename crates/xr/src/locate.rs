//! Locating spaces and eyes.
//!
//! The openxr crate's own calls pass their output flags uninitialised, and the validation layer
//! rejects whatever bits happen to be there. These pass zeros.

use std::ptr::{from_mut, null, null_mut};

use glam::Vec3;
use openxr::{self as xr, sys};

use crate::pose::vector;
use crate::runtime::STEREO;
use crate::{Pose, Result};

/// The pose of `space` if it is tracked, and its velocity, which is zero if unknown.
pub(crate) fn space(
    space: &xr::Space,
    base: &xr::Space,
    time: xr::Time,
) -> Result<(Option<Pose>, Vec3)> {
    let mut motion = sys::SpaceVelocity {
        ty: sys::SpaceVelocity::TYPE,
        next: null_mut(),
        velocity_flags: xr::SpaceVelocityFlags::EMPTY,
        linear_velocity: xr::Vector3f::default(),
        angular_velocity: xr::Vector3f::default(),
    };
    let mut location = sys::SpaceLocation {
        ty: sys::SpaceLocation::TYPE,
        next: from_mut(&mut motion).cast(),
        location_flags: xr::SpaceLocationFlags::EMPTY,
        pose: xr::Posef::IDENTITY,
    };
    // SAFETY: both spaces are alive and of our one session, and the chain outlives the call.
    check(unsafe {
        (space.instance().fp().locate_space)(space.as_raw(), base.as_raw(), time, &mut location)
    })?;

    let velocity = vector(motion.linear_velocity);
    let has_velocity = motion.velocity_flags.contains(xr::SpaceVelocityFlags::LINEAR_VALID)
        && velocity.is_finite();
    let pose = Pose::located(xr::SpaceLocation {
        location_flags: location.location_flags,
        pose: location.pose,
    });
    Ok((pose, if has_velocity { velocity } else { Vec3::ZERO }))
}

/// Both eyes, if their positions and orientations are valid.
pub(crate) fn eyes(
    session: &xr::Session<xr::Vulkan>,
    base: &xr::Space,
    time: xr::Time,
) -> Result<Option<[(xr::Posef, xr::Fovf); 2]>> {
    let info = sys::ViewLocateInfo {
        ty: sys::ViewLocateInfo::TYPE,
        next: null(),
        view_configuration_type: STEREO,
        display_time: time,
        space: base.as_raw(),
    };
    let mut state = sys::ViewState {
        ty: sys::ViewState::TYPE,
        next: null_mut(),
        view_state_flags: xr::ViewStateFlags::EMPTY,
    };
    let mut views = [sys::View {
        ty: sys::View::TYPE,
        next: null_mut(),
        pose: xr::Posef::IDENTITY,
        fov: xr::Fovf::default(),
    }; 2];
    let (locate_views, mut count) = (session.instance().fp().locate_views, 0);
    // SAFETY: the handles are alive, and `views` has the room that the call is told of.
    check(unsafe {
        locate_views(session.as_raw(), &info, &mut state, 2, &mut count, views.as_mut_ptr())
    })?;

    let valid = xr::ViewStateFlags::POSITION_VALID | xr::ViewStateFlags::ORIENTATION_VALID;
    Ok((count == 2 && state.view_state_flags.contains(valid))
        .then(|| views.map(|view| (view.pose, view.fov))))
}

fn check(result: sys::Result) -> Result<()> {
    if result.into_raw() < 0 { Err(result.into()) } else { Ok(()) }
}
