//! Optional display extensions: the refresh rate and the visibility mask.

use std::ptr::null_mut;

use glam::Vec2;
use openxr as xr;

use crate::Result;
use crate::locate::check;
use crate::runtime::STEREO;

/// Requesting this refresh rate leaves the choice to the runtime.
const NO_PREFERENCE: f32 = 0.0;

/// Requests the fastest refresh rate, or withdraws that request if `fastest` is false.
pub(crate) fn request_rate(session: &xr::Session<xr::Vulkan>, fastest: bool) {
    try_request_rate(session, fastest)
        .unwrap_or_else(|error| tracing::debug!("the refresh rate stays as it is: {error}"));
}

/// Does the work of [`request_rate`]. It does nothing if the runtime lacks
/// `XR_FB_display_refresh_rate`.
fn try_request_rate(session: &xr::Session<xr::Vulkan>, fastest: bool) -> Result<()> {
    let Some(extension) = session.instance().exts().fb_display_refresh_rate else { return Ok(()) };

    let enumerate = extension.enumerate_display_refresh_rates;
    let mut count = 0;
    // SAFETY: the session is alive, and with a capacity of 0 only the count is written.
    check(unsafe { enumerate(session.as_raw(), 0, &mut count, null_mut()) })?;
    let mut rates = vec![0.0; count as usize];
    // SAFETY: the session is alive, and `rates` has `count` elements.
    check(unsafe { enumerate(session.as_raw(), count, &mut count, rates.as_mut_ptr()) })?;

    let rate =
        if fastest { rates.into_iter().fold(NO_PREFERENCE, f32::max) } else { NO_PREFERENCE };
    tracing::debug!("asking for {rate} Hz");
    // SAFETY: the session is alive.
    check(unsafe { (extension.request_display_refresh_rate)(session.as_raw(), rate) })
}

/// The parts of each eye's image that the lens hides, as a triangle list on a plane 1 m ahead.
pub(crate) fn hidden_areas(session: &xr::Session<xr::Vulkan>) -> [Vec<Vec2>; 2] {
    [0, 1].map(|eye| hidden_area(session, eye).unwrap_or_default())
}

/// The triangles that the lens hides from one eye, as three corners each. Returns `None` if the
/// runtime has no mask for this eye, or a malformed one.
fn hidden_area(session: &xr::Session<xr::Vulkan>, eye: u32) -> Option<Vec<Vec2>> {
    let mask = session
        .get_visibility_mask_khr(STEREO, eye, xr::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH)
        .inspect_err(|error| tracing::debug!("there is no visibility mask: {error}"))
        .ok()?;

    let corner = |&index: &u32| {
        let vertex = mask.vertices.get(index as usize)?;
        Some(Vec2::new(vertex.x, vertex.y))
    };
    let corners: Vec<Vec2> = mask.indices.iter().map(corner).collect::<Option<_>>()?;
    corners.len().is_multiple_of(3).then_some(corners)
}
