//! The desktop window's frame loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use onigokko_gpu::WindowSurface;
use onigokko_gpu::vk::ImageLayout;
use onigokko_render::{Output, Renderer, Target};
use onigokko_sim::Input;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::Live;
use crate::failure::{Failure, Result};
use crate::input::keyboard::{Control, Keyboard};
use crate::present::{Presenter, Viewer, flat_view};

const HELP: &str =
    "Click to look around. WASD walks, the arrows drive, a click throws, and Escape pauses.";
const HIDDEN_POLL: Duration = Duration::from_millis(10);

struct App {
    live: Live,
    screen: Option<Screen>,
    keyboard: Keyboard,
    locked: bool,
    last_frame: Option<Instant>,
    outcome: Result<()>,
}

/// The renderer's views of the window's images go before the surface does.
struct Screen {
    presenter: Presenter,
    renderer: Renderer,
    surface: WindowSurface,
    window: Arc<Window>,
}

pub fn play(events: EventLoop<()>, live: Live) -> Result<()> {
    let mut app = App {
        live,
        screen: None,
        keyboard: Keyboard::default(),
        locked: false,
        last_frame: None,
        outcome: Ok(()),
    };
    events.set_control_flow(ControlFlow::Poll);
    events
        .run_app(&mut app)
        .map_err(|error| Failure::Device(format!("the window failed: {error}")))?;
    app.outcome.and(app.live.game.finish())
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes()
            .with_title("Onigokko")
            .with_inner_size(LogicalSize::new(960, 540));
        let window = Arc::new(
            events
                .create_window(attributes)
                .map_err(|error| Failure::Device(format!("cannot open a window: {error}")))?,
        );
        let surface = WindowSurface::new(Arc::clone(&window))?;
        let mut renderer = Renderer::new(
            surface.gpu(),
            Output { format: surface.format(), views: 1, afterwards: ImageLayout::PRESENT_SRC_KHR },
        )?;
        tracing::info!("playing in a window, drawn by {}. {HELP}", surface.gpu().name());
        self.screen = Some(Screen {
            presenter: self.live.presenter(&mut renderer)?,
            renderer,
            surface,
            window,
        });
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let Some(Screen { presenter, renderer, surface, window }) = &mut self.screen else {
            return Ok(());
        };
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);
        let (head, wishes) = (self.keyboard.head(), self.keyboard.read(self.live.sticks().walking));
        self.live.advance(
            elapsed,
            Input { head, ..Input::default() },
            [Some(wishes), None],
            true,
        )?;

        let Some(frame) = surface.acquire(window.inner_size().into())? else {
            std::thread::sleep(HIDDEN_POLL);
            return Ok(());
        };
        let viewer =
            self.live.viewer(Viewer { head, reticle: true, ..Viewer::player(&self.live.game.sim) });
        let list = self.live.compose(presenter, renderer, &viewer, "Click to go on.")?;
        let view = flat_view(viewer.world_from_play * viewer.head, frame.view().size());
        Ok(renderer.draw(list, &[view], Target::Window(frame))?)
    }

    /// Losing the lock pauses, and taking it goes on.
    fn set_locked(&mut self, locked: bool) {
        let Some(Screen { window, .. }) = &self.screen else { return };
        let grabbed = match locked {
            // X11 can only confine the pointer, and macOS can only lock it.
            true => window
                .set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined)),
            false => window.set_cursor_grab(CursorGrabMode::None),
        };
        if let Err(error) = grabbed {
            tracing::warn!("the pointer is not held in the window: {error}");
        }
        window.set_cursor_visible(!locked);
        self.keyboard.release_all();
        (self.locked, self.live.paused) = (locked, !locked);
    }

    fn attempt(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let outcome = self.open(events);
            self.attempt(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(false) if self.locked => self.set_locked(false),
            WindowEvent::Focused(false) => self.keyboard.release_all(),
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && (!self.locked || self.live.paused) =>
            {
                self.set_locked(true)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.keyboard.set(Control::Mouse(button), state.is_pressed())
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => match (key, state.is_pressed(), &mut self.screen) {
                (KeyCode::Escape, true, _) => self.set_locked(false),
                (KeyCode::F3, true, Some(screen)) => screen.presenter.debug ^= true,
                (_, down, _) => self.keyboard.set(Control::Key(key), down),
            },
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.locked
        {
            self.keyboard.look(Vec2::new(x as f32, y as f32));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.live.wants_to_quit() || events.exiting() {
            return events.exit();
        }
        let outcome = self.frame();
        self.attempt(events, outcome);
    }

    /// A surface must not outlive the connection to its display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
