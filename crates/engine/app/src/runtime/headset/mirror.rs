//! A desktop window that shows spectators what the player sees.
//!
//! The window runs on its own thread and uses no Vulkan, so it can never block a headset frame.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::app::App;

/// The width and height of the mirrored picture, in pixels.
pub const SIZE: [u32; 2] = [960, 540];
const POLL_INTERVAL: Duration = Duration::from_millis(30);

/// The window opens when the first picture arrives. Once the user closes it, it stays closed.
#[derive(Default)]
pub enum Mirror {
    #[default]
    Unopened,
    Open(Arc<Mutex<SharedPicture>>),
    Closed,
}

/// The mailbox between the frame loop and the window, which locks it while painting.
#[derive(Default)]
pub struct SharedPicture {
    picture: Vec<u8>,
    is_new: bool,
}

impl Mirror {
    /// Whether the user has closed the window, or it could not be opened.
    pub fn is_closed(&self) -> bool {
        match self {
            Self::Unopened => false,
            // The window's thread drops its reference when it ends.
            Self::Open(shared_picture) => Arc::strong_count(shared_picture) == 1,
            Self::Closed => true,
        }
    }

    /// Whether the window has finished painting the previous picture.
    pub fn is_ready_for_picture(&self) -> bool {
        match self {
            Self::Open(shared) => shared.try_lock().is_ok_and(|shared| !shared.is_new),
            Self::Unopened | Self::Closed => true,
        }
    }

    /// Hides the window by posting an empty picture. Its thread keeps running, because winit can
    /// create only one event loop in a process.
    pub fn hide(&self) {
        self.post(&[]);
    }

    /// Shows a BGRA picture of [`SIZE`] in the mirror window. The first call starts the window's
    /// thread. The picture is dropped if the window is busy.
    pub fn show(&mut self, app: &'static App, picture: &[u8]) {
        if matches!(self, Self::Unopened) {
            let shared_picture = Arc::default();
            let shared = Arc::clone(&shared_picture);
            let run_window = move || {
                run(app, shared)
                    .unwrap_or_else(|error| tracing::warn!("there is no mirror window: {error}"))
            };
            *self = thread::Builder::new()
                .name("mirror".into())
                .spawn(run_window)
                .map_or(Self::Closed, |_| Self::Open(shared_picture));
        }
        self.post(picture);
    }

    /// Hands `picture` to the window's thread. It is dropped if that thread is painting, so that
    /// the frame loop never waits.
    fn post(&self, picture: &[u8]) {
        if let Self::Open(shared_picture) = self
            && let Ok(mut shared_picture) = shared_picture.try_lock()
        {
            picture.clone_into(&mut shared_picture.picture);
            shared_picture.is_new = true;
        }
    }
}

struct MirrorWindow {
    app: &'static App,
    shared_picture: Arc<Mutex<SharedPicture>>,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    outcome: Result<(), Box<dyn Error>>,
}

/// Runs the mirror window's event loop on this thread, until the window closes or fails.
fn run(app: &'static App, shared_picture: Arc<Mutex<SharedPicture>>) -> Result<(), Box<dyn Error>> {
    #[cfg(windows)]
    use winit::platform::windows::EventLoopBuilderExtWindows;
    // On Linux, this X11 option applies to Wayland too.
    #[cfg(not(windows))]
    use winit::platform::x11::EventLoopBuilderExtX11;

    let mut window = MirrorWindow { app, shared_picture, surface: None, outcome: Ok(()) };
    EventLoop::builder().with_any_thread(true).build()?.run_app(&mut window)?;
    window.outcome
}

impl MirrorWindow {
    /// Shows `picture` in the window, which is opened first if necessary. An empty picture closes
    /// it.
    fn paint(&mut self, events: &ActiveEventLoop, picture: &[u8]) -> Result<(), Box<dyn Error>> {
        // Wayland cannot hide a window, so close this one and open another when needed.
        if picture.is_empty() {
            self.surface = None;
            return Ok(());
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            no_surface => {
                let attributes = crate::runtime::identity::window(
                    self.app.id(),
                    &format!("{} mirror", self.app.menus.title),
                    SIZE,
                );
                let window = Rc::new(events.create_window(attributes.with_active(false))?);
                no_surface.insert(Surface::new(&Context::new(Rc::clone(&window))?, window)?)
            }
        };
        let size = surface.window().inner_size();
        // A window with no area, such as a minimised one, cannot be painted.
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        surface.resize(width, height)?;

        let mut buffer = surface.buffer_mut()?;
        scale_to_cover(picture, &mut buffer, size.width, size.height);
        Ok(buffer.present()?)
    }
}

/// Scales a BGRA `picture` of [`SIZE`] to cover a window's buffer. It keeps the aspect ratio by
/// cropping, and takes the nearest pixel.
fn scale_to_cover(picture: &[u8], buffer: &mut [u32], width: u32, height: u32) {
    const RGB_MASK: u32 = 0xff_ffff;
    // Picture pixels for each window pixel. The smaller ratio crops instead of leaving bars.
    let step = (SIZE[0] as f32 / width as f32).min(SIZE[1] as f32 / height as f32);
    // Maps a row or column of the window to one of the picture, with their centres aligned.
    let source_index = |index: usize, window_side: u32, picture_side: u32| {
        let from_centre = (index as f32 - window_side as f32 / 2.0) * step;
        ((from_centre + picture_side as f32 / 2.0) as usize).min(picture_side as usize - 1)
    };

    let (pixels, _) = picture.as_chunks::<4>();
    for (y, row) in buffer.chunks_mut(width as usize).enumerate() {
        let source_row = &pixels[source_index(y, height, SIZE[1]) * SIZE[0] as usize..];
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = u32::from_le_bytes(source_row[source_index(x, width, SIZE[0])]) & RGB_MASK;
        }
    }
}

impl ApplicationHandler for MirrorWindow {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            events.exit();
        }
    }

    /// Paints the shared picture if it is new, and schedules the next check.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::wait_duration(POLL_INTERVAL));
        let shared_picture = Arc::clone(&self.shared_picture);
        if let Ok(mut shared_picture) = shared_picture.lock()
            && std::mem::take(&mut shared_picture.is_new)
            && let Err(error) = self.paint(events, &shared_picture.picture)
        {
            self.outcome = Err(error);
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }
}
