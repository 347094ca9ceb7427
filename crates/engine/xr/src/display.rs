//! What a runtime may offer about its display: its refresh rate, and the parts that the lenses hide.

use std::ptr::null_mut;

use glam::Vec2;
use openxr as xr;

use crate::Result;
use crate::locate::check;
use crate::runtime::STEREO;

/// What a request gives for the runtime's own choice.
const NO_PREFERENCE: f32 = 0.0;

/// Asks for the fastest rate, or takes that back.
pub(crate) fn request_rate(session: &xr::Session<xr::Vulkan>, fastest: bool) {
    try_rate(session, fastest)
        .unwrap_or_else(|error| tracing::debug!("the refresh rate stays as it is: {error}"));
}

fn try_rate(session: &xr::Session<xr::Vulkan>, fastest: bool) -> Result<()> {
    let Some(extension) = session.instance().exts().fb_display_refresh_rate else { return Ok(()) };
    let (enumerate, mut count) = (extension.enumerate_display_refresh_rates, 0);
    // SAFETY: the session is alive, and with no room nothing is written but the count.
    check(unsafe { enumerate(session.as_raw(), 0, &mut count, null_mut()) })?;
    let mut rates = vec![0.0; count as usize];
    // SAFETY: as above, and `rates` has the room that the call is told of.
    check(unsafe { enumerate(session.as_raw(), count, &mut count, rates.as_mut_ptr()) })?;
    let rate = rates.into_iter().filter(|_| fastest).fold(NO_PREFERENCE, f32::max);
    tracing::debug!("asking for {rate} Hz");
    // SAFETY: the session is alive.
    check(unsafe { (extension.request_display_refresh_rate)(session.as_raw(), rate) })
}

/// For each eye, the corners of triangles on a plane 1 m ahead.
pub(crate) fn hidden_areas(session: &xr::Session<xr::Vulkan>) -> [Vec<Vec2>; 2] {
    [0, 1].map(|eye| {
        let mask = session.get_visibility_mask_khr(
            STEREO,
            eye,
            xr::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH,
        );
        let corners = mask
            .inspect_err(|error| tracing::debug!("there is no visibility mask: {error}"))
            .ok()
            .and_then(|mask| {
                let corner = |&index: &u32| {
                    mask.vertices.get(index as usize).map(|it| Vec2::new(it.x, it.y))
                };
                mask.indices.iter().map(corner).collect::<Option<Vec<_>>>()
            });
        corners.filter(|corners| corners.len().is_multiple_of(3)).unwrap_or_default()
    })
}
