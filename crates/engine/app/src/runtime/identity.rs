//! Gives the game's windows the name and the icon that the desktop shows for them.

use winit::dpi::LogicalSize;
use winit::window::{Icon, Window, WindowAttributes};

use crate::app::App;
use crate::exported::Exported;

/// The attributes for a window of `app`. `size` is in logical pixels.
pub fn window(app: &App, title: &str, size: [u32; 2]) -> WindowAttributes {
    let size = LogicalSize::<u32>::from(size);
    let window = Window::default_attributes().with_title(title).with_inner_size(size);
    let window = with_icon(app.id(), window);
    // An export has no desktop entry to take an icon from.
    match app.export.and_then(icon_of) {
        Some(icon) => window.with_window_icon(Some(icon)),
        None => window,
    }
}

fn icon_of(export: &Exported) -> Option<Icon> {
    let picture = image::open(export.icon()).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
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
    let icon = Icon::from_resource(1, None).ok();
    // Drag and drop needs OLE, which cannot share a thread with the COM mode that sound devices and
    // OpenXR runtimes use.
    window.with_window_icon(icon.clone()).with_taskbar_icon(icon).with_drag_and_drop(false)
}
