//! The name and the icon by which a desktop knows the game's windows.

use winit::dpi::LogicalSize;
use winit::window::{Window, WindowAttributes};

/// `id` is the game's.
pub fn window(id: &str, title: &str, size: [u32; 2]) -> WindowAttributes {
    let size = LogicalSize::<u32>::from(size);
    with_icon(id, Window::default_attributes().with_title(title).with_inner_size(size))
}

/// X11 and Wayland alike find the icon by the desktop entry's name.
#[cfg(not(windows))]
fn with_icon(id: &str, window: WindowAttributes) -> WindowAttributes {
    winit::platform::x11::WindowAttributesExtX11::with_name(window, id, id)
}

#[cfg(windows)]
fn with_icon(_: &str, window: WindowAttributes) -> WindowAttributes {
    use winit::platform::windows::{IconExtWindows, WindowAttributesExtWindows};

    // The program's own, which `build.rs` gives this number.
    let icon = winit::window::Icon::from_resource(1, None).ok();
    // OLE, which dropping files needs, cannot share a thread with the COM of a sound device or a runtime.
    window.with_window_icon(icon.clone()).with_taskbar_icon(icon).with_drag_and_drop(false)
}
