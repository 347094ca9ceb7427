//! Locating spaces, eyes and the joints of hands.
//!
//! The openxr crate's wrappers pass their output flags uninitialised, and the validation layer
//! rejects whatever bits happen to be there. These functions call OpenXR directly, with initialised
//! flags.

use std::ptr::{from_mut, null, null_mut};

use glam::Vec3;
use openxr::{self as xr, sys};

use crate::pose::vector;
use crate::runtime::STEREO;
use crate::{Pose, Result};

/// Calls `xrLocateSpace`. Returns the pose of `space` if it is tracked, and its velocity in metres
/// per second, which is zero if unknown.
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
    // SAFETY: both spaces are alive and belong to the same session, and `motion`, which `location`
    // points to, outlives the call.
    check(unsafe {
        (space.instance().fp().locate_space)(space.as_raw(), base.as_raw(), time, &mut location)
    })?;

    let velocity = known_velocity(motion.velocity_flags, motion.linear_velocity);
    let pose = Pose::located(xr::SpaceLocation {
        location_flags: location.location_flags,
        pose: location.pose,
    });
    Ok((pose, if pose.is_some() { velocity } else { Vec3::ZERO }))
}

/// Calls `xrLocateViews`. Returns both eyes if their positions and orientations are valid.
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
    let locate_views = session.instance().fp().locate_views;
    let mut count = 0;
    // SAFETY: the handles are alive, and `views` holds the two elements that the call may write.
    check(unsafe {
        locate_views(session.as_raw(), &info, &mut state, 2, &mut count, views.as_mut_ptr())
    })?;

    let valid = xr::ViewStateFlags::POSITION_VALID | xr::ViewStateFlags::ORIENTATION_VALID;
    if count != 2 || !state.view_state_flags.contains(valid) {
        return Ok(None);
    }
    Ok(Some(views.map(|view| (view.pose, view.fov))))
}

/// Calls `xrLocateHandJointsEXT`. Returns the joints and the palm's velocities if every joint is
/// tracked.
pub(crate) fn joints(
    hand: &xr::HandTracker,
    base: &xr::Space,
    time: xr::Time,
) -> Result<Option<(xr::HandJointLocations, Velocities)>> {
    let Some(extension) = base.instance().exts().ext_hand_tracking else { return Ok(None) };
    // OpenXR overwrites these arrays, but the validation layer rejects them if their flags are
    // empty. So each element starts with one flag set. Neither flag does harm if it is left in
    // place: `POSITION_TRACKED` is never read, and the angular velocity starts at zero.
    let unlocated = xr::HandJointLocation {
        location_flags: xr::SpaceLocationFlags::POSITION_TRACKED,
        ..Default::default()
    };
    let still = xr::HandJointVelocity {
        velocity_flags: xr::SpaceVelocityFlags::ANGULAR_VALID,
        ..Default::default()
    };
    let mut joints = [unlocated; xr::HAND_JOINT_COUNT];
    let mut motions = [still; xr::HAND_JOINT_COUNT];

    let joint_count = xr::HAND_JOINT_COUNT as u32;
    let mut velocities = sys::HandJointVelocitiesEXT {
        ty: sys::HandJointVelocitiesEXT::TYPE,
        next: null_mut(),
        joint_count,
        joint_velocities: motions.as_mut_ptr(),
    };
    let mut locations = sys::HandJointLocationsEXT {
        ty: sys::HandJointLocationsEXT::TYPE,
        next: from_mut(&mut velocities).cast(),
        is_active: false.into(),
        joint_count,
        joint_locations: joints.as_mut_ptr(),
    };
    let info = sys::HandJointsLocateInfoEXT {
        ty: sys::HandJointsLocateInfoEXT::TYPE,
        next: null(),
        base_space: base.as_raw(),
        time,
    };
    // SAFETY: both handles are alive and belong to the same session, and both arrays have
    // `joint_count` elements.
    check(unsafe { (extension.locate_hand_joints)(hand.as_raw(), &info, &mut locations) })?;

    let is_located = |joint: &xr::HandJointLocation| {
        Pose::located(xr::SpaceLocation { location_flags: joint.location_flags, pose: joint.pose })
            .is_some()
    };
    let [palm, ..] = motions;
    let palm_velocities = Velocities::known(palm);
    let is_tracked = bool::from(locations.is_active) && joints.iter().all(is_located);
    Ok(is_tracked.then_some((joints, palm_velocities)))
}

/// The motion of a joint. Each velocity is zero if the runtime does not report it.
#[derive(Clone, Copy)]
pub(crate) struct Velocities {
    /// In metres per second.
    pub linear: Vec3,
    /// In radians per second.
    pub angular: Vec3,
}

impl Velocities {
    /// Keeps each of the joint's velocities that is flagged as valid and is finite.
    fn known(joint: xr::HandJointVelocity) -> Self {
        let angular = vector(joint.angular_velocity);
        let has_angular = joint.velocity_flags.contains(xr::SpaceVelocityFlags::ANGULAR_VALID);
        Self {
            linear: known_velocity(joint.velocity_flags, joint.linear_velocity),
            angular: if has_angular && angular.is_finite() { angular } else { Vec3::ZERO },
        }
    }

    /// The velocity of a point that is fixed to the joint, `offset` metres away in the base space.
    /// It is zero if the joint's own velocity is unknown.
    pub fn at(self, offset: Vec3) -> Vec3 {
        if self.linear == Vec3::ZERO {
            Vec3::ZERO
        } else {
            self.linear + self.angular.cross(offset)
        }
    }
}

/// The linear velocity, or zero unless it is flagged as valid and is finite.
fn known_velocity(flags: xr::SpaceVelocityFlags, linear: xr::Vector3f) -> Vec3 {
    let velocity = vector(linear);
    let is_known = flags.contains(xr::SpaceVelocityFlags::LINEAR_VALID) && velocity.is_finite();
    if is_known { velocity } else { Vec3::ZERO }
}

/// Converts a raw result code. Negative codes are errors.
pub(crate) fn check(result: sys::Result) -> Result<()> {
    if result.into_raw() < 0 { Err(result.into()) } else { Ok(()) }
}
