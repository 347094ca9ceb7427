//! Translates the player's settings into options for the OpenXR session.

use onigokko_render::{DEPTH_FORMAT, NEAR};
use onigokko_xr::{Depth, SessionOptions};

use crate::settings::Settings;

/// The options for an OpenXR session that match the player's headset settings.
pub fn session_options(settings: &Settings, passthrough: bool) -> SessionOptions {
    SessionOptions {
        passthrough,
        render_scale: settings.render_scale,
        fastest_refresh: settings.fastest_refresh,
        depth: settings.depth_layer.then_some(Depth { format: DEPTH_FORMAT, near: NEAR }),
        visibility_mask: settings.visibility_mask,
        swapchain_per_eye: settings.swapchain_per_eye,
    }
}
