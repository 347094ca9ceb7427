//! A window for onlookers, on a thread of its own. The headset only ever leaves it a picture.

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

pub const SIZE: [u32; 2] = [960, 540];
const LOOK_EVERY: Duration = Duration::from_millis(30);

/// The window opens with the first picture. Once it is closed it stays so.
#[derive(Default)]
pub enum Mirror {
    #[default]
    Unopened,
    Open(Arc<Mutex<SharedPicture>>),
    Closed,
}

/// Where the headset leaves a picture. The window locks it while it paints.
#[derive(Default)]
pub struct SharedPicture {
    picture: Vec<u8>,
    is_new: bool,
}

impl Mirror {
    pub fn is_closed(&self) -> bool {
        match self {
            Self::Unopened => false,
            Self::Open(shared_picture) => Arc::strong_count(shared_picture) == 1,
            Self::Closed => true,
        }
    }

    /// Whether the window has painted the last one.
    pub fn wants_a_picture(&self) -> bool {
        !matches!(self, Self::Open(shared_picture) if !shared_picture.try_lock().is_ok_and(|shared_picture| !shared_picture.is_new))
    }

    /// An empty picture takes the window away. Its thread stays, since winit has only one life.
    pub fn hide(&self) {
        self.leave(&[]);
    }

    /// Takes blue, green, red and alpha bytes at [`SIZE`]. They are dropped if the window is busy.
    pub fn show(&mut self, app: &'static App, picture: &[u8]) {
        if matches!(self, Self::Unopened) {
            let shared_picture = Arc::default();
            let shared = Arc::clone(&shared_picture);
            let run = move || {
                run(app, shared)
                    .unwrap_or_else(|error| tracing::warn!("there is no mirror window: {error}"))
            };
            *self = thread::Builder::new()
                .name("mirror".into())
                .spawn(run)
                .map_or(Self::Closed, |_| Self::Open(shared_picture));
        }
        self.leave(picture);
    }

    fn leave(&self, picture: &[u8]) {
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

fn run(app: &'static App, shared_picture: Arc<Mutex<SharedPicture>>) -> Result<(), Box<dyn Error>> {
    #[cfg(windows)]
    use winit::platform::windows::EventLoopBuilderExtWindows;
    // On Linux this one setting serves X11 and Wayland alike.
    #[cfg(not(windows))]
    use winit::platform::x11::EventLoopBuilderExtX11;

    let mut pane = MirrorWindow { app, shared_picture, surface: None, outcome: Ok(()) };
    EventLoop::builder().with_any_thread(true).build()?.run_app(&mut pane)?;
    pane.outcome
}

impl MirrorWindow {
    fn paint(&mut self, events: &ActiveEventLoop, picture: &[u8]) -> Result<(), Box<dyn Error>> {
        // Wayland cannot hide a window, so it is closed, and another is opened later.
        if picture.is_empty() {
            self.surface = None;
            return Ok(());
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            empty => {
                let attributes = crate::runtime::identity::window(
                    self.app.id(),
                    &format!("{} mirror", self.app.menus.title),
                    SIZE,
                );
                let window = Rc::new(events.create_window(attributes.with_active(false))?);
                empty.insert(Surface::new(&Context::new(Rc::clone(&window))?, window)?)
            }
        };
        let size = surface.window().inner_size();
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        surface.resize(width, height)?;

        // The picture covers the window, and keeps its shape.
        let step = (SIZE[0] as f32 / size.width as f32).min(SIZE[1] as f32 / size.height as f32);
        let source = |at: usize, side: u32, own: u32| {
            (((at as f32 - side as f32 / 2.0) * step + own as f32 / 2.0) as usize)
                .min(own as usize - 1)
        };
        let (mut buffer, pixels) = (surface.buffer_mut()?, picture.as_chunks::<4>().0);
        for (y, row) in buffer.chunks_mut(size.width as usize).enumerate() {
            let from = &pixels[source(y, size.height, SIZE[1]) * SIZE[0] as usize..];
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = u32::from_le_bytes(from[source(x, size.width, SIZE[0])]) & 0xff_ffff;
            }
        }
        Ok(buffer.present()?)
    }
}

impl ApplicationHandler for MirrorWindow {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            events.exit();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::wait_duration(LOOK_EVERY));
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
