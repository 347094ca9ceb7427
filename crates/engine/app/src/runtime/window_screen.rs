//! A desktop window, with everything that draws in it.

use std::sync::Arc;

use onigokko_gpu::WindowSurface;
use onigokko_gpu::vk::ImageLayout;
use onigokko_render::{Output, Renderer};
use winit::dpi::PhysicalPosition;
use winit::event::MouseScrollDelta;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Window, WindowAttributes};

use super::pipeline_cache::PipelineCacheFile;
use crate::app::App;
use crate::failure::{Failure, Result};
use crate::present::Composer;

/// The size of a new window, in pixels.
pub const SIZE: [u32; 2] = [960, 540];

/// The field order matters: the renderer's views of the window's images must be dropped before the
/// surface.
pub struct WindowScreen {
    pub composer: Composer,
    pub renderer: Renderer,
    _pipeline_cache: PipelineCacheFile,
    pub surface: WindowSurface,
    pub window: Arc<Window>,
    pub is_pointer_locked: bool,
}

impl WindowScreen {
    /// Creates the window, with a Vulkan device and a renderer of its own. `upload` puts the first
    /// scene on that renderer.
    pub fn open(
        events: &ActiveEventLoop,
        app: &App,
        attributes: WindowAttributes,
        upload: impl FnOnce(&mut Renderer) -> Result<Composer>,
    ) -> Result<Self> {
        let window = events.create_window(attributes);
        let window = Arc::new(
            window.map_err(|error| Failure::Device(format!("cannot open a window: {error}")))?,
        );
        let surface =
            WindowSurface::new(Arc::clone(&window), window.inner_size().into(), &app.gpu)?;
        let pipeline_cache = PipelineCacheFile::open(app.id(), surface.gpu());
        let output = Output {
            format: surface.format(),
            views: 1,
            keeps_depth: false,
            final_layout: ImageLayout::PRESENT_SRC_KHR,
        };
        let mut renderer = Renderer::new(surface.gpu(), output)?;
        Ok(Self {
            composer: upload(&mut renderer)?,
            renderer,
            _pipeline_cache: pipeline_cache,
            surface,
            window,
            is_pointer_locked: false,
        })
    }

    /// Captures the pointer for mouse look, or releases it.
    pub fn set_pointer_locked(&mut self, locked: bool) {
        let window = &self.window;
        let grabbed = if locked {
            // X11 can only confine the pointer, and macOS can only lock it.
            window
                .set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined))
        } else {
            window.set_cursor_grab(CursorGrabMode::None)
        };
        if let Err(error) = grabbed {
            tracing::warn!("the pointer is not held in the window: {error}");
        }
        window.set_cursor_visible(!locked);

        self.is_pointer_locked = locked;
        if !locked {
            // Put the cursor in the middle, on a menu's first row. Wayland does not allow this,
            // which is harmless.
            let size = window.inner_size();
            window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2)).ok();
        }
    }
}

/// How many notches the mouse wheel has turned away from the user.
pub fn notches(delta: MouseScrollDelta) -> f32 {
    const PIXELS_PER_NOTCH: f32 = 40.0;
    match delta {
        MouseScrollDelta::LineDelta(_, lines) => lines,
        MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
    }
}
