//! Gives the game's windows the name and the icon that the desktop shows for them.

use winit::dpi::LogicalSize;
use winit::window::{Window, WindowAttributes};

/// The attributes for a window of the game `id`. `size` is in logical pixels.
pub fn window(id: &str, title: &str, size: [u32; 2]) -> WindowAttributes {
    let size = LogicalSize::<u32>::from(size);
    with_icon(id, Window::default_attributes().with_title(title).with_inner_size(size))
}

/// Names the window after the game `id`, because both X11 and Wayland look its icon up by the name
/// of the desktop entry.
#[cfg(not(windows))]
fn with_icon(id: &str, window: WindowAttributes) -> WindowAttributes {
    winit::platform::x11::WindowAttributesExtX11::with_name(window, id, id)
}

/// Gives the window the icon that is embedded in the executable.
#[cfg(windows)]
fn with_icon(_: &str, window: WindowAttributes) -> WindowAttributes {
    use winit::platform::windows::{IconExtWindows, WindowAttributesExtWindows};

    // `build.rs` embeds the program's icon as resource 1.
    let icon = winit::window::Icon::from_resource(1, None).ok();
    // Drag and drop needs OLE, which cannot share a thread with the COM mode that sound devices and
    // OpenXR runtimes use.
    window.with_window_icon(icon.clone()).with_taskbar_icon(icon).with_drag_and_drop(false)
}
